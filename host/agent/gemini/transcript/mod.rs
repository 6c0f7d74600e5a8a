//! Gemini CLI's transcripts. One is a log of changes to a list of messages, so `log` first replays
//! it into a line for each thing that happened, and `records` says what those lines mean.

mod log;
mod records;
#[cfg(test)]
mod tests;

pub use log::marks_compaction;
pub use records::{is_failed_command, text_of, typed};

use crate::transcript::{Transcript, json_lines};
use serde::Deserialize;
use std::path::{Path, PathBuf};
use std::{fs, io};

/// A transcript does not name its project's folder; this file beside `chats` does.
pub const PROJECT_FILE: &str = ".project_root";

pub fn at(path: PathBuf) -> Transcript {
    Transcript::deferred(move || {
        let lines = log::replay(fs::read(&path)?, project_of(&path));
        Ok(Transcript::in_memory(lines, &records::FORMAT))
    })
}

/// Old versions store a conversation as one JSON document.
pub fn is_old_document(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with("session-") && name.ends_with(".json")
}

pub fn project_of(transcript: &Path) -> Option<PathBuf> {
    let project = std::path::absolute(transcript)
        .ok()?
        .parent()?
        .with_file_name(PROJECT_FILE);
    Some(fs::read_to_string(project).ok()?.trim().into())
}

/// What opens a transcript.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Head {
    pub session_id: String,
    pub kind: Option<String>,
    /// Only its presence matters: it tells this format from others.
    #[serde(rename = "projectHash")]
    _project: serde::de::IgnoredAny,
}

impl Head {
    /// `None` if the file is not one of Gemini CLI's transcripts.
    pub fn read(path: &Path) -> io::Result<Option<Self>> {
        if is_old_document(path) {
            return Ok(serde_json::from_str(&crate::json::text(fs::read(path)?)).ok());
        }
        let first = json_lines::<serde_json::Value>(path)?.next().transpose()?;
        Ok(first.and_then(|first| Self::deserialize(first).ok()))
    }
}
