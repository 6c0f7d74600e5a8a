//! From a payload of Copilot CLI's to an event.

use super::{Copilot, EVENTS, transcript};
use crate::agent::{Agent, Incoming, Payload, patch};
use crate::event::{Kind, ToolCall, ToolOutcome};
use anyhow::Result;
use serde_json::Value;
use std::path::{Path, PathBuf};

/// It also runs the Claude Code entries in a project's settings. VS Code runs Copilot CLI's, but
/// names a transcript of its own in each payload.
pub fn is_copilots(payload: &Payload) -> bool {
    let has = |name| payload.json(name).is_some();
    has("timestamp")
        && has("hook_event_name")
        && !has("tool_use_id")
        && (!has("transcript_path")
            || Path::new(&payload.text("transcript_path")).ends_with(transcript::FILE))
}

pub fn decode(payload: &Payload) -> Result<Option<Incoming>> {
    let Some(event) = payload.event(EVENTS)? else {
        return Ok(None);
    };
    let after = |succeeded, output| -> Result<_> {
        let (call, succeeded) = (tool_call(payload)?, Some(succeeded));
        Ok(Kind::AfterTool(ToolOutcome {
            call,
            succeeded,
            output,
        }))
    };
    // A subagent is a session of its own here, with prompts and turns that are not the user's.
    let parent: Option<String> = payload.get("parent_agent_id")?;
    let kind = match event.name {
        "PreToolUse" => Kind::BeforeTool(tool_call(payload)?),
        "PostToolUse" => {
            let result: Value = payload.get("tool_result")?.unwrap_or_default();
            let output = result["text_result_for_llm"].as_str().unwrap_or_default();
            // A command that fails counts as a success, and ends in a line with its exit code.
            let last_line = output
                .lines()
                .last()
                .filter(|it| it.starts_with("<shellId: "));
            let code = last_line.and_then(|it| it.split_once("exit code "));
            after(code.is_none_or(|(_, code)| code == "0>"), output.into())?
        }
        "PostToolUseFailure" => after(false, payload.text("error"))?,
        _ if parent.is_some() => return Ok(None),
        "SessionStart" if payload.text("source") == "new" => Kind::SessionStart("startup".into()),
        // A resumed session has lost its start context, which is what "compact" means to plugins.
        "SessionStart" => Kind::SessionStart("compact".into()),
        "UserPromptSubmit" => Kind::Prompt(payload.text("prompt")),
        "Stop" => Kind::TurnEnd("completed".into()),
        "PreCompact" => Kind::BeforeCompact,
        _ => Kind::SessionEnd,
    };
    let mut incoming = payload.incoming(event, kind)?;
    incoming.session_id = parent.unwrap_or(incoming.session_id);
    if let Some(file) = payload
        .get("transcript_path")?
        .or_else(|| usual_transcript(&incoming.session_id))
    {
        let is_resumed = payload.text("source") == "resume";
        // A session that the user leaves before any prompt never gets a transcript.
        let is_unused = payload.text("reason") == "user_exit" && !file.exists();
        let time = payload.text("timestamp").parse().ok();
        incoming.continued_in = is_resumed.then(|| file.clone());
        incoming.transcript = Some(transcript::once_written(file, time.filter(|_| !is_unused)));
    }
    Ok(Some(incoming))
}

/// Only some payloads name the transcript.
fn usual_transcript(session: &str) -> Option<PathBuf> {
    let is_name = session
        .chars()
        .all(|it| it.is_ascii_alphanumeric() || it == '-');
    let folder = Copilot
        .folder(&std::env::home_dir()?)
        .join(transcript::SESSIONS);
    is_name.then(|| folder.join(session).join(transcript::FILE))
}

fn tool_call(payload: &Payload) -> Result<ToolCall> {
    let (mut call, input) = payload.tool_call("vaulthook-")?;
    let text = |key| input[key].as_str().unwrap_or_default();
    match (call.name.as_str(), input.as_str()) {
        ("Bash" | "powershell", _) => call.shell_command = Some(text("command").into()),
        // These type into a shell that is already running.
        ("write_bash" | "write_powershell", _) => call.shell_command = Some(text("input").into()),
        ("Write", _) => call.add_edit(text("path"), "write", "", text("file_text")),
        ("Edit", Some(patch)) => patch::read(&mut call, patch),
        ("Edit", None) => call.add_edit(text("path"), "change", text("old_str"), text("new_str")),
        _ => {}
    }
    Ok(call)
}
