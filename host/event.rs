//! What happened, in the same words for every agent. `wit/plugin.wit` describes each field, and
//! `sandbox/wit.rs` converts to the types that plugins are built against.

use serde::{Deserialize, Serialize};

#[derive(Clone)]
pub struct Event {
    pub session: Session,
    pub kind: Kind,
}

#[derive(Clone)]
pub struct Session {
    pub id: String,
    pub agent: String,
    pub subagent: Option<String>,
    pub project_dir: String,
    pub project_name: String,
}

#[derive(Clone)]
pub enum Kind {
    /// With the reason, such as "startup" or "compact".
    SessionStart(String),
    Prompt(String),
    BeforeTool(ToolCall),
    AfterTool(ToolOutcome),
    /// With how it ended, such as "completed".
    TurnEnd(String),
    BeforeCompact,
    SessionEnd,
    Command(CommandCall),
    NeedsInput(Wait),
    /// The agent is about to ask the user whether this call may run.
    PermissionRequest(ToolCall),
    /// With the agent's name for that type of subagent, which may be empty.
    SubagentStart(String),
    /// With the subagent's type, like `SubagentStart`.
    SubagentEnd(String),
    /// The agent's own settings have changed during the session.
    ConfigChange {
        source: String,
        path: String,
    },
    /// It goes only to the plugin that asked for the run.
    ProgramEnd(ProgramEnd),
}

#[derive(Clone)]
pub struct ProgramEnd {
    /// Its name in the entry.
    pub program: String,
    pub tag: String,
    pub ending: Ending,
    pub output: String,
}

/// How a program's run ended.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "status", content = "exit-code", rename_all = "kebab-case")]
pub enum Ending {
    Exited(i32),
    TimedOut,
    /// By a signal, or by the host for printing without end.
    Killed,
    NotStarted,
}

impl std::fmt::Display for Ending {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Exited(code) => write!(f, "exited with {code}"),
            Self::TimedOut => f.write_str("ran out of time"),
            Self::Killed => f.write_str("was killed"),
            Self::NotStarted => f.write_str("did not start"),
        }
    }
}

/// The agent waits for the user.
#[derive(Clone)]
pub struct Wait {
    /// "permission", "question" or "idle".
    pub reason: String,
    /// The agent's own words for it, which may be empty.
    pub message: String,
}

#[derive(Clone, Default)]
pub struct ToolCall {
    pub id: Option<String>,
    pub name: String,
    pub cwd: String,
    /// JSON, in the agent's own shape.
    pub input: String,
    pub shell_command: Option<String>,
    pub edits: Vec<Edit>,
}

#[derive(Clone)]
pub struct Edit {
    pub path: String,
    pub action: String,
    pub removed: String,
    pub added: String,
}

#[derive(Clone)]
pub struct ToolOutcome {
    pub call: ToolCall,
    pub succeeded: Option<bool>,
    pub output: String,
}

#[derive(Clone)]
pub struct CommandCall {
    pub name: String,
    /// A JSON object.
    pub arguments: String,
}

impl Kind {
    pub const PROGRAM_END: &str = "program-end";
    pub const NAMES: [&str; 14] = [
        "session-start",
        "prompt",
        "before-tool",
        "after-tool",
        "turn-end",
        "before-compact",
        "session-end",
        "command",
        "needs-input",
        "permission-request",
        "subagent-start",
        "subagent-end",
        "config-change",
        Self::PROGRAM_END,
    ];

    /// The name by which `on` asks for this event.
    pub fn name(&self) -> &'static str {
        match self {
            Self::SessionStart(_) => "session-start",
            Self::Prompt(_) => "prompt",
            Self::BeforeTool(_) => "before-tool",
            Self::AfterTool(_) => "after-tool",
            Self::TurnEnd(_) => "turn-end",
            Self::BeforeCompact => "before-compact",
            Self::SessionEnd => "session-end",
            Self::Command(_) => "command",
            Self::NeedsInput(_) => "needs-input",
            Self::PermissionRequest(_) => "permission-request",
            Self::SubagentStart(_) => "subagent-start",
            Self::SubagentEnd(_) => "subagent-end",
            Self::ConfigChange { .. } => "config-change",
            Self::ProgramEnd(_) => Self::PROGRAM_END,
        }
    }

    /// Whether the event with this name shows a tool call, so that `tools` applies to it.
    pub fn is_about_a_tool(name: &str) -> bool {
        matches!(name, "before-tool" | "after-tool" | "permission-request")
    }

    pub fn tool_call(&self) -> Option<&ToolCall> {
        match self {
            Self::BeforeTool(call)
            | Self::AfterTool(ToolOutcome { call, .. })
            | Self::PermissionRequest(call) => Some(call),
            _ => None,
        }
    }

    /// Context at the end of a turn would make the agent start another.
    pub fn carries_context(&self) -> bool {
        matches!(
            self,
            Self::SessionStart(_)
                | Self::Prompt(_)
                | Self::BeforeTool(_)
                | Self::AfterTool(_)
                | Self::SubagentStart(_)
        )
    }

    /// After a turn that failed or that the user stopped, the agent must not go on.
    pub fn can_be_resumed(&self) -> bool {
        matches!(self, Self::TurnEnd(how) if how == "completed")
    }

    /// Whether it stands for a past conversation, which is no reason to run a program now.
    pub fn is_past(&self) -> bool {
        matches!(self, Self::TurnEnd(how) if how == "backfill")
    }

    pub fn can_be_denied(&self) -> bool {
        matches!(self, Self::Prompt(_) | Self::BeforeTool(_))
    }
}
