//! How Codex reads and trusts hooks, and samples of what it sends them.

use crate::agent::checkup::{Checkup, Sample, Trust};
use crate::agent::settings::Settings;
use crate::agent::settings::hooks::{Handler, Table};
use crate::files;
use crate::routing::Project;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

pub static CHECKUP: Checkup = Checkup {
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
    trust: Some(trust),
    sample_calls,
    sample_records,
};

/// The user's folder, then each `.codex` from the repository's root down.
fn files(settings: &Settings, project: &Project) -> Vec<PathBuf> {
    let within = (project.opened.ancestors()).take_while(|folder| folder.starts_with(&project.dir));
    let mut folders: Vec<_> = within.map(|folder| folder.join(".codex")).collect();
    folders.push(settings.folder.clone());
    let both = |folder: &PathBuf| ["hooks.json", "config.toml"].map(|name| folder.join(name));
    folders.iter().rev().flat_map(both).collect()
}

/// Trust is kept under `FILE:event_name:GROUP:HANDLER`.
fn trust(tables: &[Table], file: &Path, handler: &Handler) -> Trust {
    let mut place = String::new();
    for letter in handler.event.chars() {
        if letter.is_uppercase() {
            place.push(if place.is_empty() { ':' } else { '_' });
        }
        place.push(letter.to_ascii_lowercase());
    }
    place += &format!(":{}:{}", handler.position.0, handler.position.1);
    let is_for_it = |key: &str| {
        let named = key.strip_suffix(&place);
        named.is_some_and(|named| files::resolve(Path::new(named)) == files::resolve(file))
    };
    let mut entries = (tables.iter())
        .filter_map(|table| table.settings["hooks"]["state"].as_object())
        .flatten();
    match entries.find(|(key, _)| is_for_it(key)) {
        Some((_, entry)) if entry["enabled"] == false => Trust::Disabled,
        Some((_, entry)) if entry["trusted_hash"].is_string() => Trust::Given,
        _ => Trust::Missing,
    }
}

fn sample_calls(file: &Path) -> [(&'static str, Value); 2] {
    let file = file.display();
    let patch = format!("*** Begin Patch\n*** Add File: {file}\n+sample\n*** End Patch\n");
    [
        ("Bash", json!({"command": "ls"})),
        ("apply_patch", json!({"command": patch})),
    ]
}

fn sample_records(sample: &Sample) -> Vec<Value> {
    let record = |ordinal: u8, kind: &str, payload: Value| {
        let now = jiff::Timestamp::now();
        json!({"timestamp": now, "ordinal": ordinal, "type": kind, "payload": payload})
    };
    let message = |kind: &str, block: &str, text: &str| {
        let item = json!({"type": kind, "id": kind, "content": [{"type": block, "text": text}]});
        json!({"type": "item_completed", "item": item})
    };
    let meta = json!({"id": Sample::ID, "cwd": sample.project.to_string_lossy(), "source": "cli"});
    vec![
        record(0, "session_meta", meta),
        record(
            1,
            "event_msg",
            message("UserMessage", "text", Sample::PROMPT),
        ),
        record(
            2,
            "event_msg",
            message("AgentMessage", "Text", Sample::ANSWER),
        ),
    ]
}
