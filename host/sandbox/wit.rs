//! The types of `wit/plugin.wit`, and the host's events as those types.

use crate::event;
use serde_json::{Value, json};

wasmtime::component::bindgen!({
    path: "wit",
    // An event can hold megabytes, which are then copied only into the plugin.
    ownership: Borrowing { duplicate_if_necessary: false },
    with: { "vaulthook:plugin/transcript.reader": crate::transcript::Reader },
});

use vaulthook::plugin::events::{
    CommandCall, Edit, Kind, LaterEvent, Session, ToolCall, ToolOutcome,
};
pub use vaulthook::plugin::{
    errors, events, git, host, programs, project, reply, search, shell, state, transcript, vault,
};

/// A call's edits, which [`event`] borrows.
pub fn edits(event: &event::Event) -> Vec<Edit<'_>> {
    let edits = event
        .kind
        .tool_call()
        .into_iter()
        .flat_map(|call| &call.edits);
    Vec::from_iter(edits.map(|edit| Edit {
        path: &edit.path,
        action: &edit.action,
        removed: &edit.removed,
        added: &edit.added,
    }))
}

/// The JSON of an event that has no case of its own in the WIT, which [`event`] borrows.
pub fn details(kind: &event::Kind) -> String {
    let details = match kind {
        event::Kind::NeedsInput(wait) => json!({"reason": wait.reason, "message": wait.message}),
        event::Kind::PermissionRequest(call) => json!({
            "tool": call.name, "cwd": call.cwd, "shell-command": call.shell_command,
            "input": serde_json::from_str::<Value>(&call.input).unwrap_or_default(),
            "paths": Vec::from_iter(call.edits.iter().map(|edit| &edit.path)),
        }),
        event::Kind::SubagentStart(kind) | event::Kind::SubagentEnd(kind) => json!({"type": kind}),
        event::Kind::ConfigChange { source, path } => json!({"source": source, "path": path}),
        event::Kind::ProgramEnd(end) => {
            let ending = json!(end.ending);
            json!({
                "program": end.program, "tag": end.tag, "output": end.output,
                "status": ending["status"], "exit-code": ending["exit-code"],
            })
        }
        _ => return String::new(),
    };
    details.to_string()
}

pub fn event<'a>(event: &'a event::Event, edits: &'a [Edit<'a>], details: &'a str) -> Event<'a> {
    let event::Event { session, kind } = event;
    let session = Session {
        id: &session.id,
        agent: &session.agent,
        subagent: session.subagent.as_deref(),
        project_dir: &session.project_dir,
        project_name: &session.project_name,
    };
    let tool_call = |call: &'a event::ToolCall| ToolCall {
        id: call.id.as_deref(),
        name: &call.name,
        cwd: &call.cwd,
        input: &call.input,
        shell_command: call.shell_command.as_deref(),
        edits,
    };
    let kind = match kind {
        event::Kind::SessionStart(reason) => Kind::SessionStart(reason),
        event::Kind::Prompt(text) => Kind::Prompt(text),
        event::Kind::BeforeTool(call) => Kind::BeforeTool(tool_call(call)),
        event::Kind::AfterTool(outcome) => Kind::AfterTool(ToolOutcome {
            call: tool_call(&outcome.call),
            succeeded: outcome.succeeded,
            output: &outcome.output,
        }),
        event::Kind::TurnEnd(reason) => Kind::TurnEnd(reason),
        event::Kind::BeforeCompact => Kind::BeforeCompact,
        event::Kind::SessionEnd => Kind::SessionEnd,
        event::Kind::Command(event::CommandCall { name, arguments }) => {
            Kind::Command(CommandCall { name, arguments })
        }
        event::Kind::NeedsInput(_)
        | event::Kind::PermissionRequest(_)
        | event::Kind::SubagentStart(_)
        | event::Kind::SubagentEnd(_)
        | event::Kind::ConfigChange { .. }
        | event::Kind::ProgramEnd(_) => Kind::Other(LaterEvent {
            name: kind.name(),
            details,
        }),
    };
    Event { session, kind }
}
