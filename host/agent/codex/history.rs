//! Codex's past conversations.

use std::io;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;

use super::transcript;
use crate::transcript::{Past, json_lines};

#[derive(Deserialize)]
struct Head {
    id: String,
    cwd: PathBuf,
    #[serde(default)]
    source: Value,
}

/// The conversation in a file, if it holds one of Codex's. A subagent's is none of the user's.
pub fn identify(path: &Path) -> io::Result<Option<Past>> {
    let first: Value = json_lines(path)?.next().transpose()?.unwrap_or_default();
    let head = Head::deserialize(&first["payload"]).ok();
    let is_own = |head: &Head| first["type"] == "session_meta" && head.source["subagent"].is_null();
    let past = |head: Head| Past::in_file(head.id, head.cwd, transcript::at(path.into()), path);
    Ok(head.filter(is_own).map(past))
}
