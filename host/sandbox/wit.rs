//! The types of `wit/plugin.wit`, and the host's events as those types.

use crate::event;

wasmtime::component::bindgen!({
    path: "wit",
    with: { "vaulthook:plugin/transcript.reader": crate::transcript::Reader },
});

use vaulthook::plugin::events::{CommandCall, Edit, Kind, Session, ToolCall, ToolOutcome};
pub use vaulthook::plugin::{
    errors, events, host, project, reply, search, state, transcript, vault,
};

impl From<event::Event> for Event {
    fn from(event::Event { session, kind }: event::Event) -> Self {
        let session = Session {
            id: session.id,
            agent: session.agent,
            subagent: session.subagent,
            project_dir: session.project_dir,
            project_name: session.project_name,
        };
        let kind = match kind {
            event::Kind::SessionStart(reason) => Kind::SessionStart(reason),
            event::Kind::Prompt(text) => Kind::Prompt(text),
            event::Kind::BeforeTool(call) => Kind::BeforeTool(call.into()),
            event::Kind::AfterTool(outcome) => Kind::AfterTool(ToolOutcome {
                call: outcome.call.into(),
                succeeded: outcome.succeeded,
                output: outcome.output,
            }),
            event::Kind::TurnEnd(reason) => Kind::TurnEnd(reason),
            event::Kind::BeforeCompact => Kind::BeforeCompact,
            event::Kind::SessionEnd => Kind::SessionEnd,
            event::Kind::Command(event::CommandCall { name, arguments }) => {
                Kind::Command(CommandCall { name, arguments })
            }
        };
        Self { session, kind }
    }
}

impl From<event::ToolCall> for ToolCall {
    fn from(call: event::ToolCall) -> Self {
        let edit = |edit: event::Edit| Edit {
            path: edit.path,
            action: edit.action,
            removed: edit.removed,
            added: edit.added,
        };
        Self {
            id: call.id,
            name: call.name,
            cwd: call.cwd,
            input: call.input,
            shell_command: call.shell_command,
            edits: call.edits.into_iter().map(edit).collect(),
        }
    }
}
