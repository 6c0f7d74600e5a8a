//! From a hook's payload to an event. Codex took over Claude Code's shape, apart from tools.

use super::{Adapter, MCP_SERVER};
use crate::event::{Edit, Kind, ToolCall, ToolOutcome};
use crate::transcript::Transcript;
use crate::{files, json};
use anyhow::{Context, Result, anyhow};
use serde::Deserialize;
use serde_json::Value;
use serde_json::error::Category;
use serde_json::value::RawValue;
use std::path::{Path, PathBuf};

/// Fills in a call's `shell_command` and `edits` from its input. False drops the event.
pub type ReadTool = fn(&mut ToolCall, &Value) -> bool;

pub struct Incoming {
    /// The agent's own name for the event.
    pub hook_event: String,
    pub session_id: String,
    pub subagent: Option<String>,
    /// Where the session was opened, as far as this event tells.
    pub opened: PathBuf,
    pub kind: Kind,
    pub transcript: Option<Transcript>,
    /// The transcript's file, if this event starts a session that goes on from an earlier one.
    pub continued_in: Option<PathBuf>,
}

#[derive(Deserialize)]
struct Payload<'a> {
    hook_event_name: Option<String>,
    session_id: Option<String>,
    agent_id: Option<String>,
    cwd: Option<PathBuf>,
    transcript_path: Option<PathBuf>,
    tool_name: Option<String>,
    tool_use_id: Option<String>,
    // Events that we do not know may use these names for other types.
    #[serde(borrow)]
    tool_input: Option<&'a RawValue>,
    tool_response: Option<&'a RawValue>,
    error: Option<&'a RawValue>,
    source: Option<&'a RawValue>,
    prompt: Option<&'a RawValue>,
    last_assistant_message: Option<&'a RawValue>,
}

pub(super) fn decode(adapter: &Adapter, mut bytes: Vec<u8>) -> Result<Option<Incoming>> {
    json::mend_surrogates(&mut bytes);
    let text = String::from_utf8(bytes)
        .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into());
    let payload = Payload::deserialize(&mut serde_json::Deserializer::from_str(&text));
    let payload = payload.map_err(|error| match error.classify() {
        Category::Eof => anyhow!("the payload is cut off after {} bytes", text.len()),
        Category::Syntax => anyhow!("the payload is not JSON: {error}"),
        // The parser's own message would quote the payload, and end up in the log.
        _ => anyhow!(
            "the payload has an unexpected type at column {}",
            error.column()
        ),
    })?;
    let hook_event = payload
        .hook_event_name
        .clone()
        .context("the payload has no `hook_event_name`")?;
    let cwd = payload
        .cwd
        .clone()
        .map_or_else(std::env::current_dir, Ok)
        .context("the payload has no `cwd`")?;
    let call = || payload.tool_call(adapter, &cwd);
    let outcome = |succeeded, output| {
        Some(Kind::AfterTool(ToolOutcome {
            call: call()?,
            succeeded,
            output: text_of(output),
        }))
    };
    let kind = match hook_event.as_str() {
        "SessionStart" => Some(Kind::SessionStart(
            payload
                .source
                .map_or("startup".into(), |source| text_of(Some(source))),
        )),
        "UserPromptSubmit" => Some(Kind::Prompt(text_of(payload.prompt))),
        "PreToolUse" => call().map(Kind::BeforeTool),
        "PostToolUse" => outcome(
            adapter.reports_failures.then_some(true),
            payload.tool_response,
        ),
        "PostToolUseFailure" => outcome(Some(false), payload.error),
        "Stop" => Some(Kind::TurnEnd("completed".into())),
        "StopFailure" => Some(Kind::TurnEnd("failed".into())),
        "Interrupt" => Some(Kind::TurnEnd("interrupted".into())),
        "PreCompact" => Some(Kind::BeforeCompact),
        "SessionEnd" => Some(Kind::SessionEnd),
        _ => None,
    };
    let Some(kind) = kind else { return Ok(None) };
    let last_answer = Some(text_of(payload.last_assistant_message))
        .filter(|text| hook_event == "Stop" && !text.is_empty());
    let is_continued =
        matches!(&kind, Kind::SessionStart(how) if !matches!(how.as_str(), "startup" | "clear"));
    Ok(Some(Incoming {
        continued_in: payload.transcript_path.clone().filter(|_| is_continued),
        session_id: payload
            .session_id
            .filter(|id| !id.is_empty())
            .context("the payload has no `session_id`")?,
        subagent: payload.agent_id,
        opened: adapter
            .project_variable
            .and_then(super::folder_from)
            .unwrap_or(cwd),
        transcript: payload
            .transcript_path
            .map(|path| (adapter.transcript)(path).with_last_answer(last_answer)),
        hook_event,
        kind,
    }))
}

impl Payload<'_> {
    fn tool_call(&self, adapter: &Adapter, cwd: &Path) -> Option<ToolCall> {
        let input = self.tool_input.map_or("{}", RawValue::get);
        let mut call = ToolCall {
            id: self.tool_use_id.clone(),
            name: self.tool_name.clone().unwrap_or_default(),
            cwd: cwd.to_string_lossy().into(),
            input: input.into(),
            shell_command: None,
            edits: Vec::new(),
        };
        (adapter.read_tool)(&mut call, &serde_json::from_str(input).unwrap_or_default())
            .then_some(call)
    }
}

impl Incoming {
    /// Whether the user sees a message that the hook returns now.
    pub fn shows_notices(&self) -> bool {
        !matches!(
            self.hook_event.as_str(),
            "SessionEnd" | "StopFailure" | "Interrupt"
        )
    }

    /// The command and its arguments, if this announces a call to our own MCP server.
    pub fn own_command(&self) -> Option<(&str, Value)> {
        let Kind::BeforeTool(call) = &self.kind else {
            return None;
        };
        let command = call
            .name
            .strip_prefix("mcp__")?
            .strip_prefix(MCP_SERVER)?
            .strip_prefix("__")?;
        Some((command, serde_json::from_str(&call.input).ok()?))
    }
}

impl ToolCall {
    pub(super) fn add_edit(&mut self, path: &str, action: &str, removed: &str, added: &str) {
        let path = files::normalize(&Path::new(&self.cwd).join(path))
            .to_string_lossy()
            .into();
        self.edits.push(Edit {
            path,
            action: action.into(),
            removed: removed.into(),
            added: added.into(),
        });
    }
}

/// A JSON string's text, or other JSON as it stands.
fn text_of(json: Option<&RawValue>) -> String {
    json.map(|json| serde_json::from_str(json.get()).unwrap_or_else(|_| json.get().into()))
        .unwrap_or_default()
}
