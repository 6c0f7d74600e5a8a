//! Builds transcripts in Claude Code's format for the tests beside it.

mod life;
mod queue;
mod records;
mod tokens;

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::at;
use crate::transcript::Transcript;
use crate::transcript::testing::{Reading, samples};

fn sample(name: &str) -> Transcript {
    at(samples("claude-code").join(format!("{name}.jsonl")))
}

/// A line whose id and time both follow from `number`. A `parent` of 0 is none.
fn line(number: u32, parent: u32, rest: Value) -> String {
    let time = jiff::Timestamp::from_second(1_800_000_000 + i64::from(number)).unwrap();
    let mut line =
        json!({"parentUuid": (parent > 0).then(|| format!("id{parent}")), "isSidechain": false});
    let end =
        json!({"uuid": format!("id{number}"), "timestamp": time.to_string(), "cwd": "/project"});
    for fields in [rest, end] {
        (line.as_object_mut().unwrap()).extend(fields.as_object().unwrap().clone());
    }
    format!("{line}\n")
}

/// Lines that follow one another, numbered from `first`.
fn chain(first: u32, records: impl IntoIterator<Item = Value>) -> String {
    let numbered = (first..).zip(records);
    numbered
        .map(|(number, rest)| line(number, number - 1, rest))
        .collect()
}

fn user(content: impl Into<Value>) -> Value {
    json!({"type": "user", "message": {"role": "user", "content": content.into()}})
}

fn answer(text: &str) -> Value {
    json!({"type": "assistant", "message": {"model": "m", "content": [{"type": "text", "text": text}]}})
}

fn call(id: &str, tool: &str, input: Value) -> Value {
    let block = json!({"type": "tool_use", "id": id, "name": tool, "input": input});
    json!({"type": "assistant", "message": {"model": "m", "content": [block]}})
}

fn result(id: &str, failed: bool, content: &str) -> Value {
    user(
        json!([{"type": "tool_result", "tool_use_id": id, "is_error": failed, "content": content}]),
    )
}

fn bookkeeping() -> Value {
    json!({"attachment": {"type": "date"}, "type": "attachment"})
}

fn notification(agent: &str) -> Value {
    user(format!(
        "<task-notification><task-id>{agent}</task-id><summary>done</summary></task-notification>"
    ))
}

fn with(mut record: Value, key: &str, value: impl Into<Value>) -> Value {
    record[key] = value.into();
    record
}

/// A transcript in a scratch folder, and a plugin that keeps reading it.
struct Session {
    folder: tempfile::TempDir,
    reading: Reading,
}

impl Session {
    fn new() -> Self {
        Self {
            folder: tempfile::tempdir().unwrap(),
            reading: Reading::default(),
        }
    }

    fn path(&self) -> PathBuf {
        self.folder.path().join("session.jsonl")
    }

    /// Replaces the file, and returns the entries that are new.
    fn holds(&mut self, content: impl AsRef<[u8]>) -> Vec<String> {
        fs::write(self.path(), content).unwrap();
        self.reading.go_on(&at(self.path()), &[])
    }

    fn subagent(&self, id: &str, call: &str, records: impl IntoIterator<Item = (u32, Value)>) {
        let folder = self.folder.path().join("session/subagents");
        fs::create_dir_all(&folder).unwrap();
        let own = |record| with(with(record, "isSidechain", true), "agentId", id);
        let lines = records
            .into_iter()
            .map(|(number, rest)| line(number, 0, own(rest)));
        fs::write(
            folder.join(format!("agent-{id}.jsonl")),
            lines.collect::<String>(),
        )
        .unwrap();
        let meta = json!({"toolUseId": call}).to_string();
        fs::write(folder.join(format!("agent-{id}.meta.json")), meta).unwrap();
    }
}

fn read(records: impl IntoIterator<Item = Value>) -> Vec<String> {
    Session::new().holds(chain(1, records))
}
