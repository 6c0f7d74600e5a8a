//! The types of `wit/plugin.wit`. They are also the host's own words for an event.

wasmtime::component::bindgen!({
    path: "wit",
    with: { "vaulthook:plugin/transcript.reader": crate::transcript::Reader },
    additional_derives: [Clone],
});

pub use vaulthook::plugin::events::{CommandCall, Edit, Kind, Session, ToolCall, ToolOutcome};
pub use vaulthook::plugin::{errors, events, host, reply, state, transcript, vault};

impl Kind {
    pub const NAMES: [&str; 8] = [
        "session-start",
        "prompt",
        "before-tool",
        "after-tool",
        "turn-end",
        "before-compact",
        "session-end",
        "command",
    ];

    /// The name by which `on` asks for this event.
    pub fn name(&self) -> &str {
        match self {
            Self::SessionStart(_) => "session-start",
            Self::Prompt(_) => "prompt",
            Self::BeforeTool(_) => "before-tool",
            Self::AfterTool(_) => "after-tool",
            Self::TurnEnd(_) => "turn-end",
            Self::BeforeCompact => "before-compact",
            Self::SessionEnd => "session-end",
            Self::Command(_) => "command",
            Self::Other(event) => &event.name,
        }
    }

    pub fn tool_call(&self) -> Option<&ToolCall> {
        match self {
            Self::BeforeTool(call) | Self::AfterTool(ToolOutcome { call, .. }) => Some(call),
            _ => None,
        }
    }

    /// Context at the end of a turn would make the agent start another.
    pub fn carries_context(&self) -> bool {
        matches!(self, Self::SessionStart(_) | Self::Prompt(_)) || self.tool_call().is_some()
    }

    pub fn can_be_denied(&self) -> bool {
        matches!(self, Self::Prompt(_) | Self::BeforeTool(_))
    }
}
