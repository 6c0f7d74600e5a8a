//! Samples of what Copilot CLI sends and stores, for `doctor`.

use crate::agent::{Sample, dialect};
use anyhow::Result;
use serde_json::{Value, json};
use std::path::Path;

pub fn payloads(sample: &Sample) -> Result<Vec<Value>> {
    let record = |kind: &str, text: &str| {
        let now = jiff::Timestamp::now();
        json!({"type": kind, "data": {"content": text}, "id": kind, "timestamp": now})
    };
    let records = [
        record("user.message", Sample::PROMPT),
        record("assistant.message", Sample::ANSWER),
    ];
    dialect::samples(sample, super::EVENTS, calls, &records)
}

fn calls(file: &Path) -> [(&'static str, Value); 2] {
    let write = json!({"path": file.to_string_lossy(), "file_text": "sample\n"});
    [("Bash", json!({"command": "ls"})), ("Write", write)]
}
