//! How Codex reads hooks.

use super::{Codex, PROFILE, trust};
use crate::agent::Agent;
use crate::agent::dialect::{Rules, Settings};
use crate::agent::settings::{Json, ProjectFolders};
use std::path::{Path, PathBuf};

pub fn at(home: &Path) -> Settings {
    Settings::new(&PROFILE, &RULES, home, Codex.folder(home), "hooks.json")
}

static RULES: Rules = Rules {
    // Any change to an entry voids the user's trust in it, so these must stay as they are.
    hook_arguments: "hook --agent codex",
    handler_name: None,
    blocks_on_failure: false,
    one_second: 1,
    next_step: Some(
        "Codex skips hooks that you have not trusted: start `codex` and trust them when it asks, or with /hooks.",
    ),
    version_check: None,
    json: Json::Strict,
    // Codex stores which hooks are trusted under `hooks.state`, which is no event.
    to_table: |events| events.retain(|key, value| key != "state" || !value.is_object()),
    project_hooks: &[".codex/hooks.json"],
    project_variables: &[],
    events: &[
        "Interrupt",
        "PermissionRequest",
        "PostCompact",
        "PostToolUse",
        "PreCompact",
        "PreToolUse",
        "SessionEnd",
        "SessionStart",
        "Stop",
        "SubagentStart",
        "SubagentStop",
        "UserPromptSubmit",
    ],
    tools: &["Bash", "Edit", "Write", "apply_patch"],
    files,
    off_switch: ("features.hooks", false),
    flaw_is_fatal: |flaw| flaw.is_unparsable,
    merges_equal_hooks: false,
    has_exec_form: false,
    check_trust: trust::check,
};

/// The user's folder, then each `.codex` from the repository's root down.
fn files(settings: &Settings, project: ProjectFolders) -> Vec<PathBuf> {
    let within = (project.opened.ancestors()).take_while(|folder| folder.starts_with(project.root));
    let mut folders: Vec<_> = within.map(|folder| folder.join(".codex")).collect();
    folders.push(settings.folder.clone());
    let both = |folder: &PathBuf| ["hooks.json", "config.toml"].map(|name| folder.join(name));
    folders.iter().rev().flat_map(both).collect()
}
