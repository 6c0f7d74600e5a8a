//! Samples of what Gemini CLI sends and stores, for `doctor`.

use crate::agent::Sample;
use serde_json::{Value, json};
use std::path::Path;

pub fn calls(file: &Path) -> [(&'static str, Value); 2] {
    let write = json!({"file_path": file.to_string_lossy(), "content": "sample\n"});
    [
        ("run_shell_command", json!({"command": "ls"})),
        ("write_file", write),
    ]
}

pub fn records() -> Vec<Value> {
    let now = jiff::Timestamp::now();
    let message = |kind, text| json!({"id": kind, "timestamp": now, "type": kind, "content": text});
    vec![
        json!({"sessionId": Sample::ID, "projectHash": ""}),
        message("user", Sample::PROMPT),
        message("gemini", Sample::ANSWER),
    ]
}
