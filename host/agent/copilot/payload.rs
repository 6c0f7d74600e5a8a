//! From a payload of Copilot CLI's to an event.

use super::{Copilot, EVENTS, transcript};
use crate::agent::{Agent, HookEvent, Incoming, Payload, notification, patch, resume};
use crate::event::{Kind, ToolCall, ToolOutcome};
use anyhow::Result;
use serde_json::Value;
use std::path::{Path, PathBuf};

/// Copilot CLI also runs the Claude Code entries in a project's settings. VS Code runs Copilot CLI's, but
/// names a transcript of its own in each payload.
pub fn is_copilots(payload: &Payload) -> bool {
    let has = |name| payload.json(name).is_some();
    has("timestamp")
        && (has("hook_event_name") || has("hookName") || has("agentName"))
        && !has("hookEventName")
        && !has("tool_use_id")
        && (!has("transcript_path")
            || Path::new(&payload.text("transcript_path")).ends_with(transcript::FILE))
}

pub fn decode(payload: &Payload) -> Result<Option<Incoming>> {
    let Some(event) = event_of(payload)? else {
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
        "Notification" => match notification::decode(payload)? {
            Some(kind) => kind,
            None => return Ok(None),
        },
        "SubagentStart" => Kind::SubagentStart(payload.text("agent_type")),
        "SubagentStop" => Kind::SubagentEnd(payload.text("agent_type")),
        _ if parent.is_some() => return Ok(None),
        "SessionStart" if payload.text("source") == "new" => Kind::SessionStart("startup".into()),
        // A resumed session has lost its start context, which is what "compact" means to plugins.
        "SessionStart" => Kind::SessionStart("compact".into()),
        "UserPromptSubmit" if resume::is_reason(&payload.text("prompt")) => return Ok(None),
        "UserPromptSubmit" => Kind::Prompt(payload.text("prompt")),
        "Stop" => Kind::TurnEnd("completed".into()),
        "PreCompact" => Kind::BeforeCompact,
        _ => Kind::SessionEnd,
    };
    let mut incoming = payload.incoming(event, kind)?;
    incoming.session_id = parent.unwrap_or(incoming.session_id);
    if event.kind.starts_with("subagent-") {
        // Older versions give a subagent's name and no id.
        let name = payload.get("agentName")?.or(payload.get("agent_name")?);
        incoming.subagent = incoming.subagent.or(name);
    }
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

/// Two events have the other protocol whatever their spelling, and so lack `hook_event_name`.
fn event_of(payload: &Payload) -> Result<Option<&'static HookEvent>> {
    let has = |name| payload.json(name).is_some();
    match has("hook_event_name") {
        false if has("hookName") => Ok(None),
        false if has("agentName") => Ok(EVENTS.iter().find(|it| it.name == "SubagentStart")),
        _ => payload.event(EVENTS),
    }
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
