//! From a payload of Gemini CLI's to an event.

use super::{EVENTS, transcript};
use crate::agent::events::CompactionWatch;
use crate::agent::{HookEvent, Incoming, Payload, notification, resume};
use crate::event::{Kind, ToolCall, ToolOutcome};
use anyhow::Result;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

/// `gemini hooks migrate` copies Claude Code's entries, so these can come without `--agent gemini`.
pub fn is_geminis(payload: &Payload) -> bool {
    let is_shared = |it: &HookEvent| it.name.starts_with("Session") || it.name == "Notification";
    let has_own_name = || matches!(payload.event(EVENTS), Ok(Some(it)) if !is_shared(it));
    let has_own_transcript = || {
        let path = payload.text("transcript_path");
        Path::new(&path)
            .parent()
            .is_some_and(|it| it.ends_with("chats"))
    };
    let is_own_session = || std::env::var("GEMINI_SESSION_ID") == Ok(payload.text("session_id"));
    payload.json("timestamp").is_some()
        && (has_own_name() || has_own_transcript() || is_own_session())
}

pub fn decode(payload: &Payload) -> Result<Option<Incoming>> {
    let Some(event) = payload.event(EVENTS)? else {
        return Ok(None);
    };
    let mut path = (payload.get("transcript_path")?).filter(|it: &PathBuf| it.is_absolute());
    let kind = match event.name {
        "SessionStart" => {
            let source = payload.text("source");
            // On resuming, the path is that of a new file, which is deleted again at once.
            path.take_if(|_| source == "resume");
            Kind::SessionStart(source)
        }
        "BeforeAgent" if resume::is_reason(&payload.text("prompt")) => return Ok(None),
        "BeforeAgent" => Kind::Prompt(transcript::typed(&payload.text("prompt")).into()),
        "BeforeTool" => Kind::BeforeTool(tool_call(payload)?),
        "AfterTool" => {
            let response: Value = payload.get("tool_response")?.unwrap_or_default();
            let (call, output) = (
                tool_call(payload)?,
                transcript::text_of(&response["llmContent"]),
            );
            let failed =
                !response["error"].is_null() || transcript::is_failed_command(&call.name, &output);
            Kind::AfterTool(ToolOutcome {
                call,
                succeeded: Some(!failed),
                output,
            })
        }
        "AfterAgent" => Kind::TurnEnd("completed".into()),
        // This comes before every request to the model, whether or not anything is compressed.
        "PreCompress" if payload.text("trigger") == "auto" => return Ok(None),
        "PreCompress" => Kind::BeforeCompact,
        "Notification" if payload.text("notification_type") == "ToolPermission" => dialog(payload)?,
        "Notification" => return Ok(None),
        _ => Kind::SessionEnd,
    };
    Ok(Some(Incoming {
        compaction: (path.clone()).map(|file| CompactionWatch {
            file,
            is_sign: transcript::marks_compaction,
        }),
        transcript: path.map(transcript::at),
        // Its `stop_hook_active` is false again once the model has called a tool.
        is_first_ending: false,
        ..payload.incoming(event, kind)?
    }))
}

/// A dialog describes its call, but names neither the tool nor its arguments.
fn dialog(payload: &Payload) -> Result<Kind> {
    let details: Value = payload.get("details")?.unwrap_or_default();
    let text = |key| details[key].as_str().unwrap_or_default();
    let (tool, input) = match text("type") {
        "ask_user" => return notification::needs_input("question", String::new()),
        "exec" => (
            "run_shell_command".into(),
            json!({"command": text("command")}),
        ),
        "edit" if text("title").starts_with("Confirm Write") => (
            "write_file".into(),
            json!({"file_path": text("filePath"), "content": text("newContent")}),
        ),
        "edit" => ("replace".into(), json!({"file_path": text("filePath")})),
        "mcp" => (
            format!("mcp_{}_{}", text("serverName"), text("toolName")),
            json!({}),
        ),
        _ => (String::new(), json!({})),
    };
    let call = json!({"tool_name": tool, "tool_input": input, "cwd": payload.text("cwd")});
    tool_call(&Payload::parse(&call.to_string())?).map(Kind::PermissionRequest)
}

fn tool_call(payload: &Payload) -> Result<ToolCall> {
    let (mut call, input) = payload.tool_call("mcp_vaulthook_")?;
    let text = |key| input[key].as_str().unwrap_or_default();
    match call.name.as_str() {
        "run_shell_command" => call.set_command(text("command"), text("dir_path")),
        "write_file" => call.add_edit(text("file_path"), "write", "", text("content")),
        "replace" => call.add_edit(
            text("file_path"),
            "change",
            text("old_string"),
            text("new_string"),
        ),
        _ => {}
    }
    Ok(call)
}
