//! Claude Code.

mod checkup;
pub mod history;
mod tools;
pub mod transcript;

use super::settings::{McpFile, Settings};
use super::{Adapter, folder_from};
use crate::reply::ContextLimit;
use std::path::Path;

pub(super) static ADAPTER: Adapter = Adapter {
    id: "claude-code",
    title: "Claude Code",
    // One unit more, and the model gets only the first 2,000.
    context_limit: ContextLimit {
        units: 10_000,
        units_of: char::len_utf16,
    },
    can_ask: true,
    // The payload's `cwd` follows the agent's `cd`.
    project_variable: Some("CLAUDE_PROJECT_DIR"),
    read_tool: tools::read,
    reports_failures: true,
    transcript: transcript::at,
    history: &["projects"],
    identify: history::identify,
    settings,
    checkup: &checkup::CHECKUP,
};

fn settings(home: &Path) -> Settings {
    let moved = folder_from("CLAUDE_CONFIG_DIR");
    let folder = moved.clone().unwrap_or_else(|| home.join(".claude"));
    Settings {
        program: "claude",
        hooks_file: folder.join("settings.json"),
        project_hooks: &[".claude/settings.json", ".claude/settings.local.json"],
        mcp_file: McpFile::Json(moved.as_deref().unwrap_or(home).join(".claude.json")),
        folder,
        hook_arguments: "hook",
        events: &[
            ("SessionStart", None),
            ("UserPromptSubmit", None),
            ("PreToolUse", None),
            ("PostToolUse", None),
            ("PostToolUseFailure", None),
            ("Stop", None),
            // A failed or interrupted turn has no Stop.
            ("StopFailure", None),
            ("Interrupt", None),
            ("PreCompact", None),
            // The default is 1.5 s, and this is the most.
            ("SessionEnd", Some(60)),
        ],
        after_install: None,
    }
}
