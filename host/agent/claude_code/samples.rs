//! Samples of what Claude Code sends and stores, for `doctor`.

use crate::agent::Sample;
use serde_json::{Value, json};
use std::path::Path;

pub fn calls(file: &Path) -> [(&'static str, Value); 2] {
    let write = json!({"file_path": file.to_string_lossy(), "content": "sample\n"});
    [("Bash", json!({"command": "ls"})), ("Write", write)]
}

pub fn records(sample: &Sample) -> Vec<Value> {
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
