//! The payloads of a made-up session in this dialect.

use crate::agent::{HookEvent, Sample};
use anyhow::Result;
use serde_json::{Value, json};
use std::path::Path;

/// `calls` gives the name and input of a shell call and of an edit to a file. `records` are the
/// lines of the transcript.
pub fn samples(
    sample: &Sample,
    events: &[HookEvent],
    calls: fn(&Path) -> [(&'static str, Value); 2],
    records: &[Value],
) -> Result<Vec<Value>> {
    let transcript = sample.folder.join("sample.jsonl");
    let lines: String = records.iter().map(|record| format!("{record}\n")).collect();
    std::fs::write(&transcript, lines)?;
    let call = |(name, input)| {
        json!({
            "tool_name": name, "tool_input": input, "tool_use_id": "sample",
            "tool_response": "", "error": "",
        })
    };
    let mut payloads = Vec::new();
    for event in events {
        let own_fields = match event.kind {
            "session-start" => vec![json!({"source": "startup"})],
            "prompt" => vec![json!({"prompt": Sample::PROMPT})],
            "turn-end" => vec![json!({"last_assistant_message": Sample::ANSWER})],
            "needs-input" => vec![json!({"notification_type": "permission_prompt"})],
            "subagent-start" | "subagent-end" => {
                vec![json!({"agent_id": "sample", "agent_type": "general"})]
            }
            "before-tool" | "after-tool" | "permission-request" => {
                calls(&sample.project.join("sample.txt")).map(call).into()
            }
            _ => vec![json!({})],
        };
        for mut payload in own_fields {
            payload["hook_event_name"] = event.name.into();
            payload["session_id"] = Sample::ID.into();
            payload["cwd"] = sample.project.to_string_lossy().into();
            payload["transcript_path"] = transcript.to_string_lossy().into();
            payloads.push(payload);
        }
    }
    Ok(payloads)
}
