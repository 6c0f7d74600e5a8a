//! How Claude Code reads hooks.

use super::{ClaudeCode, OLDEST, PROFILE};
use crate::agent::Agent;
use crate::agent::dialect::{PROJECT_VARIABLE, Rules, Settings, VersionCheck};
use crate::agent::settings::{Json, ProjectFolders, Version};
use std::path::{Path, PathBuf};

pub fn at(home: &Path) -> Settings {
    Settings::new(
        &PROFILE,
        &RULES,
        home,
        ClaudeCode.folder(home),
        "settings.json",
    )
}

static RULES: Rules = Rules {
    hook_arguments: "hook",
    handler_name: None,
    blocks_on_failure: false,
    one_second: 1,
    next_step: None,
    version_check: Some(VersionCheck {
        programs: |it| {
            vec![
                it.home.join(".local/bin/claude"),
                it.folder.join("local/claude"),
            ]
        },
        embedded: versions_in_editors,
        fallback: OLDEST,
    }),
    json: Json::Strict,
    to_table: |_| {},
    project_hooks: &[".claude/settings.json", ".claude/settings.local.json"],
    project_variables: &[PROJECT_VARIABLE],
    events: &[
        "ConfigChange",
        "CwdChanged",
        "DirectoryAdded",
        "Elicitation",
        "ElicitationResult",
        "FileChanged",
        "InstructionsLoaded",
        "Interrupt",
        "MessageDisplay",
        "Notification",
        "PermissionDenied",
        "PermissionRequest",
        "PostCompact",
        "PostModelSwitch",
        "PostToolBatch",
        "PostToolUse",
        "PostToolUseFailure",
        "PreCompact",
        "PreModelSwitch",
        "PreSkillShellCommand",
        "PreToolUse",
        "SessionEnd",
        "SessionStart",
        "Setup",
        "Stop",
        "StopFailure",
        "SubagentStart",
        "SubagentStop",
        "TaskCompleted",
        "TaskCreated",
        "TeammateIdle",
        "UserPromptExpansion",
        "UserPromptSubmit",
        "WorktreeCreate",
        "WorktreeRemove",
    ],
    tools: &[
        "Agent",
        "Bash",
        "Edit",
        "NotebookEdit",
        "PowerShell",
        "Read",
        "Write",
    ],
    files,
    off_switch: ("disableAllHooks", true),
    flaw_is_fatal: |flaw| matches!(&*flaw.event, "" | "PreToolUse" | "PermissionRequest"),
    merges_equal_hooks: true,
    has_exec_form: true,
    check_trust: |_| Vec::new(),
};

/// From a subfolder, it reads the repository's local settings but not its shared ones.
fn files(settings: &Settings, project: ProjectFolders) -> Vec<PathBuf> {
    let mut files = vec![settings.hooks_file.clone()];
    files.extend(RULES.project_hooks.iter().map(|it| project.opened.join(it)));
    files.push(project.root.join(".claude/settings.local.json"));
    files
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
