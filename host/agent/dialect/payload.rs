//! From a payload in this dialect to an event.

use crate::agent::{HookEvent, Incoming, OWN_TOOLS, Payload, notification};
use crate::event::{Kind, ToolCall, ToolOutcome};
use crate::system::paths::portable;
use crate::transcript::Transcript;
use anyhow::Result;
use serde_json::Value;
use std::path::{Path, PathBuf};

/// Where the payloads of two agents that speak the dialect still differ.
pub struct Decoder {
    pub events: &'static [HookEvent],
    /// Fills in a call's `shell_command` and `edits` from its input. False drops the event.
    pub read_tool: fn(&mut ToolCall, Value) -> bool,
    /// Whether `PostToolUse` means success, as failures have an event of their own.
    pub reports_failures: bool,
    pub transcript: fn(PathBuf) -> Transcript,
}

impl Decoder {
    pub fn decode(&self, payload: &Payload) -> Result<Option<Incoming>> {
        let Some(event) = payload.event(self.events)? else {
            return Ok(None);
        };
        let Some(kind) = self.kind(event.name, payload)? else {
            return Ok(None);
        };
        let path: Option<PathBuf> = payload.get("transcript_path")?;
        let last_answer = (event.name == "Stop").then(|| payload.text("last_assistant_message"));
        let is_continued =
            matches!(&kind, Kind::SessionStart(how) if !matches!(&**how, "startup" | "clear"));
        Ok(Some(Incoming {
            continued_in: path.clone().filter(|_| is_continued),
            transcript: path.map(|path| (self.transcript)(path).with_last_answer(last_answer)),
            ..payload.incoming(event, kind)?
        }))
    }

    fn kind(&self, event: &str, payload: &Payload) -> Result<Option<Kind>> {
        let call = || -> Result<_> {
            let (mut call, input) = payload.tool_call(OWN_TOOLS)?;
            Ok((self.read_tool)(&mut call, input).then_some(call))
        };
        let after = |succeeded, field| {
            move |call| {
                let output = payload.text(field);
                Kind::AfterTool(ToolOutcome {
                    call,
                    succeeded,
                    output,
                })
            }
        };
        Ok(match event {
            "SessionStart" if payload.json("source").is_none() => {
                Some(Kind::SessionStart("startup".into()))
            }
            "SessionStart" => Some(Kind::SessionStart(payload.text("source"))),
            "UserPromptSubmit" => Some(Kind::Prompt(payload.text("prompt"))),
            "PreToolUse" => call()?.map(Kind::BeforeTool),
            "PostToolUse" => call()?.map(after(
                self.reports_failures.then_some(true),
                "tool_response",
            )),
            "PostToolUseFailure" => call()?.map(after(Some(false), "error")),
            "Stop" => Some(Kind::TurnEnd("completed".into())),
            "StopFailure" => Some(Kind::TurnEnd("failed".into())),
            "Interrupt" => Some(Kind::TurnEnd("interrupted".into())),
            "PreCompact" => Some(Kind::BeforeCompact),
            "SessionEnd" => Some(Kind::SessionEnd),
            "Notification" => notification::decode(payload)?,
            "PermissionRequest" => call()?.map(Kind::PermissionRequest),
            "SubagentStart" => Some(Kind::SubagentStart(payload.text("agent_type"))),
            "ConfigChange" => Some(Kind::ConfigChange {
                source: payload.text("source"),
                path: portable(payload.text("file_path").as_ref()),
            }),
            "SubagentStop" if is_clients_own(payload) => None,
            "SubagentStop" => Some(Kind::SubagentEnd(payload.text("agent_type"))),
            _ => None,
        })
    }
}

/// Claude Code also reports the end of its own side jobs, such as a compaction, as a subagent's.
/// Those have no type, or that of the main agent, and leave no transcript.
fn is_clients_own(payload: &Payload) -> bool {
    let exists = |name| Path::new(&payload.text(name)).exists();
    let names_transcript = payload.json("agent_transcript_path").is_some();
    payload.json("agent_type") == Some(r#""""#)
        || (names_transcript && exists("transcript_path") && !exists("agent_transcript_path"))
}
