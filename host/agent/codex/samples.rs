//! Samples of what Codex sends and stores, for `doctor`.

use crate::agent::Sample;
use serde_json::{Value, json};
use std::path::Path;

pub fn calls(file: &Path) -> [(&'static str, Value); 2] {
    let file = file.display();
    let patch = format!("*** Begin Patch\n*** Add File: {file}\n+sample\n*** End Patch\n");
    [
        ("Bash", json!({"command": "ls"})),
        ("apply_patch", json!({"command": patch})),
    ]
}

pub fn records(sample: &Sample) -> Vec<Value> {
    let record = |ordinal: u8, kind: &str, payload: Value| {
        let now = jiff::Timestamp::now();
        json!({"timestamp": now, "ordinal": ordinal, "type": kind, "payload": payload})
    };
    let message = |ordinal, kind: &str, block: &str, text: &str| {
        let item = json!({"type": kind, "id": kind, "content": [{"type": block, "text": text}]});
        let event = json!({"type": "item_completed", "item": item});
        record(ordinal, "event_msg", event)
    };
    let meta = json!({"id": Sample::ID, "cwd": sample.project.to_string_lossy(), "source": "cli"});
    vec![
        record(0, "session_meta", meta),
        message(1, "UserMessage", "text", Sample::PROMPT),
        message(2, "AgentMessage", "Text", Sample::ANSWER),
    ]
}
