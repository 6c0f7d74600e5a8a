//! Samples of what the shim sends and OpenCode stores, for `doctor`.

use super::EVENTS;
use crate::agent::{Sample, dialect};
use anyhow::Result;
use rusqlite::Connection;
use serde_json::{Value, json};
use std::path::Path;

/// The tables and columns of OpenCode's that we read.
pub const TABLES: &str = "
    CREATE TABLE session (id, parent_id, directory, title, permission, time_updated);
    CREATE TABLE message (id, session_id, time_created, data);
    CREATE TABLE part (id, message_id, data);";

pub fn payloads(sample: &Sample) -> Result<Vec<Value>> {
    let path = sample.folder.join("opencode.db");
    let (database, now) = (
        Connection::open(&path)?,
        jiff::Timestamp::now().as_millisecond(),
    );
    database.execute_batch(TABLES)?;
    let session = (Sample::ID, sample.project.to_string_lossy());
    database.execute(
        "INSERT INTO session (id, directory, title) VALUES (?, ?, '')",
        session,
    )?;
    for (id, role, text) in [
        ("1", "user", Sample::PROMPT),
        ("2", "assistant", Sample::ANSWER),
    ] {
        let message = json!({"role": role, "time": {"created": now, "completed": now}});
        let part = json!({"type": "text", "text": text});
        database.execute(
            "INSERT INTO message VALUES (?, ?, ?, ?)",
            (id, Sample::ID, now, message.to_string()),
        )?;
        database.execute(
            "INSERT INTO part VALUES (?1, ?1, ?2)",
            (id, part.to_string()),
        )?;
    }
    let mut payloads = dialect::samples(sample, EVENTS, calls, &[])?;
    for payload in &mut payloads {
        payload["transcript_path"] = path.to_string_lossy().into();
        payload["ending"] = "completed".into();
        payload["error"].take();
    }
    Ok(payloads)
}

fn calls(file: &Path) -> [(&'static str, Value); 2] {
    let write = json!({"filePath": file.to_string_lossy(), "content": "sample\n"});
    [("bash", json!({"command": "ls"})), ("write", write)]
}
