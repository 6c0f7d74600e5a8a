//! Samples of what Gemini CLI sends and stores, for `doctor`.

use crate::agent::{Sample, dialect};
use anyhow::Result;
use serde_json::{Value, json};
use std::path::Path;

pub fn payloads(sample: &Sample) -> Result<Vec<Value>> {
    let mut payloads = dialect::samples(sample, super::EVENTS, calls, &records())?;
    for payload in &mut payloads {
        if payload["hook_event_name"] == "Notification" {
            payload["notification_type"] = "ToolPermission".into();
            payload["details"] = json!({"type": "exec", "command": "ls"});
        }
    }
    Ok(payloads)
}

fn calls(file: &Path) -> [(&'static str, Value); 2] {
    let write = json!({"file_path": file.to_string_lossy(), "content": "sample\n"});
    [
        ("run_shell_command", json!({"command": "ls"})),
        ("write_file", write),
    ]
}

fn records() -> Vec<Value> {
    let now = jiff::Timestamp::now();
    let message = |kind, text| json!({"id": kind, "timestamp": now, "type": kind, "content": text});
    vec![
        json!({"sessionId": Sample::ID, "projectHash": ""}),
        message("user", Sample::PROMPT),
        message("gemini", Sample::ANSWER),
    ]
}
