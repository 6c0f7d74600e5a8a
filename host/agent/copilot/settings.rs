//! How Copilot CLI reads hooks. It runs every file in its `hooks` folder, so ours has one to itself.

use super::{Copilot, PROFILE};
use crate::agent::Agent;
use crate::agent::dialect::{PROJECT_VARIABLE, Rules, Settings};
use crate::agent::settings::{Change, Json, Launch, ProjectFolders};
use crate::files;
use anyhow::Result;
use serde_json::{Map, Value, json};
use std::path::{Path, PathBuf};

pub const FILE: &str = "hooks/vaulthook.json";

pub fn at(home: &Path) -> Settings {
    Settings::new(&PROFILE, &RULES, home, Copilot.folder(home), FILE)
}

pub fn install(home: &Path, launch: &Launch) -> Result<Change> {
    let settings = at(home);
    if RULES.json.read(&settings.hooks_file)? == json!({}) {
        files::replace(&settings.hooks_file, b"{\n  \"version\": 1\n}\n")?;
    }
    settings.install(launch)
}

/// The file goes too, unless the user has added to it.
pub fn uninstall(home: &Path) -> Result<Change> {
    let change = at(home).uninstall()?;
    if RULES.json.read(&change.file)? == json!({"version": 1}) {
        files::remove(&change.file)?;
    }
    Ok(change)
}

static RULES: Rules = Rules {
    hook_arguments: "hook --agent copilot",
    handler_name: None,
    blocks_on_failure: true,
    one_second: 1,
    next_step: None,
    version_check: None,
    json: Json::WithComments,
    to_table,
    project_hooks: &[],
    project_variables: &["COPILOT_PROJECT_DIR", PROJECT_VARIABLE],
    events: &[
        "ErrorOccurred",
        "Notification",
        "PermissionRequest",
        "PostToolUse",
        "PostToolUseFailure",
        "PreCompact",
        "PreToolUse",
        "SessionEnd",
        "SessionStart",
        "Stop",
        "SubagentStart",
        "SubagentStop",
        "UserPromptSubmit",
        "agentStop",
        "errorOccurred",
        "notification",
        "permissionRequest",
        "postToolUse",
        "postToolUseFailure",
        "preCompact",
        "preToolUse",
        "sessionEnd",
        "sessionStart",
        "subagentStart",
        "subagentStop",
        "userPromptSubmitted",
    ],
    // Copilot CLI's tools go by two sets of names, which differ in case.
    tools: &[],
    files,
    off_switch: ("disableAllHooks", true),
    flaw_is_fatal: |_| false,
    merges_equal_hooks: false,
    has_exec_form: false,
    check_trust: |_| Vec::new(),
};

/// Copilot CLI also runs a project's `.claude/settings.json`, which is checked as Claude Code's.
fn files(settings: &Settings, project: ProjectFolders) -> Vec<PathBuf> {
    let mut files = vec![
        settings.hooks_file.clone(),
        settings.folder.join("settings.json"),
    ];
    for folder in [
        settings.folder.join("hooks"),
        project.root.join(".github/hooks"),
    ] {
        let mut listed = files::list(&folder);
        listed.retain(|path| path.extension().is_some_and(|it| it == "json"));
        files.extend(listed);
    }
    files
}

/// In Copilot CLI's own form a handler stands without a group, and has its command under one of several keys.
fn to_table(events: &mut Map<String, Value>) {
    let entries = events
        .values_mut()
        .filter_map(Value::as_array_mut)
        .flatten();
    for entry in entries.filter(|entry| entry.is_object() && entry.get("hooks").is_none()) {
        let mut handler = json!({"type": entry.get("type").unwrap_or(&"command".into())});
        match ["bash", "command"].iter().find_map(|key| entry.get(key)) {
            Some(command) => handler["command"] = command.clone(),
            // No shell of this system runs it, so there is nothing to check.
            None if entry.get("exec").or(entry.get("powershell")).is_some() => {
                handler["command"] = "".into()
            }
            None => {}
        }
        *entry = json!({"hooks": [handler]});
    }
}
