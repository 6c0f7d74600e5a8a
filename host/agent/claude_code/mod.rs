//! Claude Code.

mod checkup;
mod fork;
pub mod history;
mod tools;
pub mod transcript;

use super::settings::{HookEvent, McpFile, Settings, Version, VersionCheck};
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
    is_fork_of: fork::is_fork_of,
    events: EVENTS,
    settings,
    checkup: &checkup::CHECKUP,
};

const EVENTS: &[HookEvent] = &[
    HookEvent::new("SessionStart").since(Version(1, 0, 62)),
    HookEvent::new("UserPromptSubmit")
        .since(Version(1, 0, 53))
        .limited_to(30),
    HookEvent::new("PreToolUse"),
    HookEvent::new("PostToolUse"),
    HookEvent::new("PostToolUseFailure").since(Version(2, 0, 56)),
    HookEvent::new("Stop"),
    // A failed or interrupted turn has no Stop.
    HookEvent::new("StopFailure").since(Version(2, 1, 78)),
    HookEvent::new("Interrupt").since(Version(2, 1, 335)),
    HookEvent::new("PreCompact").since(Version(1, 0, 48)),
    // The default is 1.5 s, and 60 is the most.
    HookEvent::new("SessionEnd").since(OLDEST).asking_for(60),
];

/// The first version with an event for each of the plugins' own.
const OLDEST: Version = Version(1, 0, 85);

fn settings(home: &Path) -> Settings {
    let moved = folder_from("CLAUDE_CONFIG_DIR");
    let folder = moved.clone().unwrap_or_else(|| home.join(".claude"));
    Settings {
        program: "claude",
        hooks_file: folder.join("settings.json"),
        project_hooks: &[".claude/settings.json", ".claude/settings.local.json"],
        mcp_file: McpFile::Json(moved.as_deref().unwrap_or(home).join(".claude.json")),
        hook_arguments: "hook",
        events: EVENTS,
        version_check: Some(VersionCheck {
            programs: vec![home.join(".local/bin/claude"), folder.join("local/claude")],
            embedded: versions_in_editors,
            fallback: OLDEST,
        }),
        folder,
        after_install: None,
    }
}

/// An editor's extension brings a client of its own. Of the versions that it keeps, the newest runs.
fn versions_in_editors(home: &Path) -> Vec<Version> {
    let newest = |editor: &str| {
        let extensions = std::fs::read_dir(home.join(editor).join("extensions")).ok()?;
        let versions = extensions.flatten().filter_map(|extension| {
            let name = extension.file_name().into_string().ok()?;
            Version::lowest_in(name.strip_prefix("anthropic.claude-code-")?)
        });
        versions.max()
    };
    let editors = [".vscode", ".vscode-server", ".cursor", ".windsurf"];
    editors.into_iter().filter_map(newest).collect()
}
