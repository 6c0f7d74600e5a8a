//! How Claude Code reads hooks, and samples of what it sends them.

use crate::agent::checkup::{Checkup, Sample};
use crate::agent::settings::Settings;
use crate::routing::Project;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

pub static CHECKUP: Checkup = Checkup {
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
    tools: &["Agent", "Bash", "Edit", "NotebookEdit", "Read", "Write"],
    files,
    off_switch: ("disableAllHooks", true),
    flaw_is_fatal: |flaw| matches!(&*flaw.event, "" | "PreToolUse" | "PermissionRequest"),
    merges_equal_hooks: true,
    has_exec_form: true,
    trust: None,
    sample_calls,
    sample_records,
};

/// From a subfolder, it reads the repository's local settings but not its shared ones.
fn files(settings: &Settings, project: &Project) -> Vec<PathBuf> {
    let mut files = vec![settings.hooks_file.clone()];
    files.extend(settings.project_files(&project.opened));
    files.push(project.dir.join(".claude/settings.local.json"));
    files
}

fn sample_calls(file: &Path) -> [(&'static str, Value); 2] {
    let write = json!({"file_path": file.to_string_lossy(), "content": "sample\n"});
    [("Bash", json!({"command": "ls"})), ("Write", write)]
}

fn sample_records(sample: &Sample) -> Vec<Value> {
    let record = |parent: Option<&str>, role: &str, content: Value| {
        json!({
            "parentUuid": parent, "type": role, "message": {"role": role, "content": content},
            "uuid": role, "timestamp": jiff::Timestamp::now(), "entrypoint": "cli",
            "sessionId": Sample::ID, "cwd": sample.project.to_string_lossy(),
        })
    };
    let answer = json!([{"type": "text", "text": Sample::ANSWER}]);
    vec![
        record(None, "user", Sample::PROMPT.into()),
        record(Some("user"), "assistant", answer),
    ]
}
