//! Codex CLI.

mod checkup;
mod fork;
mod history;
mod tools;
pub mod transcript;

use super::settings::{HookEvent, McpFile, Settings};
use super::{Adapter, folder_from};
use crate::reply::ContextLimit;
use std::path::Path;

pub(super) static ADAPTER: Adapter = Adapter {
    id: "codex",
    title: "Codex",
    // One byte more, and the middle is cut out.
    context_limit: ContextLimit {
        units: 10_000,
        units_of: char::len_utf8,
    },
    can_ask: false,
    project_variable: None,
    read_tool: tools::read,
    reports_failures: false,
    transcript: transcript::at,
    history: &["sessions", "archived_sessions"],
    identify: history::identify,
    is_fork_of: fork::is_fork_of,
    events: EVENTS,
    settings,
    checkup: &checkup::CHECKUP,
};

const EVENTS: &[HookEvent] = &[
    HookEvent::new("SessionStart"),
    HookEvent::new("UserPromptSubmit"),
    HookEvent::new("PreToolUse"),
    HookEvent::new("PostToolUse"),
    HookEvent::new("Stop"),
    // Codex allows this event and SessionEnd at most 3 s.
    HookEvent::new("Interrupt").asking_for(3),
    HookEvent::new("PreCompact"),
    HookEvent::new("SessionEnd").asking_for(3),
];

fn settings(home: &Path) -> Settings {
    let folder = folder_from("CODEX_HOME").unwrap_or_else(|| home.join(".codex"));
    Settings {
        program: "codex",
        hooks_file: folder.join("hooks.json"),
        project_hooks: &[".codex/hooks.json"],
        mcp_file: McpFile::Toml(folder.join("config.toml")),
        folder,
        // Any change to an entry voids the user's trust in it, so these must stay as they are.
        hook_arguments: "hook --agent codex",
        events: EVENTS,
        version_check: None,
        after_install: Some(
            "Codex skips hooks that you have not trusted: start `codex` and trust them when it asks, or with /hooks.",
        ),
    }
}
