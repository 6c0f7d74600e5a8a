//! Finds the files that hold a conversation of Codex's, and its title.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use memchr::memmem;
use serde::Deserialize;
use serde_json::Value;
use walkdir::WalkDir;

use super::{FORMAT, WITHOUT_EVENTS, prompt};
use crate::transcript::{Location, json_lines};

/// The folders in Codex's own that hold transcripts.
pub const FOLDERS: [&str; 2] = ["sessions", "archived_sessions"];

/// What the first line of a transcript says.
#[derive(Deserialize)]
pub struct Head {
    pub id: String,
    #[serde(default)]
    pub cwd: PathBuf,
    #[serde(default)]
    pub source: Value,
    #[serde(default)]
    history_base: Value,
    #[serde(skip)]
    written: Option<Timestamp>,
    /// Whether the transcript is of the second generation, whose lines have a payload but no
    /// number.
    #[serde(skip)]
    may_lack_events: bool,
}

impl Head {
    /// `None` if the file is not one of Codex's transcripts.
    pub fn read(path: &Path) -> io::Result<Option<Self>> {
        let mut lines = json_lines::<Value>(path)?;
        let first = lines.next().transpose()?.unwrap_or_default();
        let is_bare = first["type"].is_null() && first["timestamp"].is_string();
        let head = match &first["payload"] {
            _ if is_bare => Self::deserialize(&first).ok(),
            payload if first["type"] == "session_meta" => Self::deserialize(payload).ok(),
            _ => None,
        };
        let Some(mut head) = head else {
            return Ok(None);
        };
        head.written = first["timestamp"].as_str().and_then(|it| it.parse().ok());
        head.may_lack_events = !is_bare && first["ordinal"].is_null();
        if is_bare && head.cwd.as_os_str().is_empty() {
            // The oldest transcripts name their folder only to the model, in one of the first messages.
            let folder = |line: Value| prompt::folder(line["content"][0]["text"].as_str()?);
            let mut opening = lines.map_while(Result::ok).take(8);
            head.cwd = opening.find_map(folder).unwrap_or_default().into();
        }
        Ok(Some(head))
    }
}

pub fn locate(path: &Path) -> Location {
    let path = find(path);
    // What is wrong with a file is reported when it is opened.
    let head = Head::read(&path).ok().flatten();
    let earlier = head.as_ref().map(|head| before_rewinds(&path, head));
    let mut files = earlier.unwrap_or_default();
    files.push(path.clone());
    Location {
        files,
        format: match &head {
            Some(head) if head.may_lack_events && lacks_events(&path) => &WITHOUT_EVENTS,
            _ => &FORMAT,
        },
        title: head.and_then(|head| title(&path, &head.id)),
    }
}

/// The file that an event means by `path`.
pub fn find(path: &Path) -> PathBuf {
    moved(path).unwrap_or_else(|| path.into())
}

/// Codex moves a transcript to archive it, and compresses an old one.
fn moved(path: &Path) -> Option<PathBuf> {
    let wanted = name(path).filter(|_| !path.exists())?;
    transcripts(path).find(|other| name(other) == Some(wanted))
}

/// A rewind leaves its file as it is, and goes on in a new one with the same id. The earlier files
/// are read whole, abandoned turns included, so that a cursor in one of them keeps its place.
/// A fork also names a base, but has an id of its own and so a note of its own.
fn before_rewinds(path: &Path, head: &Head) -> Vec<PathBuf> {
    let base = head.history_base["thread_id"].as_str();
    // After a rewind to the very start there is no base, but the name still has a second id.
    let has_second_id = name(path).is_some_and(|it| it.contains(&format!("{}_", head.id)));
    if base.is_none() && !has_second_id {
        return Vec::new();
    }
    let is_related = |other: &PathBuf| {
        name(other)
            .is_some_and(|it| it.contains(&head.id) || base.is_some_and(|id| it.contains(id)))
    };
    let place = |other: PathBuf| {
        let written = match Head::read(&other) {
            Ok(Some(other)) if other.id == head.id => other.written,
            // A damaged part of the conversation must be reported rather than left out.
            Err(_) if name(&other)?.contains(&head.id) => None,
            _ => return None,
        };
        Some((written, name(&other)?.to_owned(), other))
    };
    let mut earlier: Vec<_> = (transcripts(path).filter(is_related).filter_map(place)).collect();
    earlier.retain(|(written, other, _)| {
        Some(&**other) != name(path) && (*written, Some(&**other)) < (head.written, name(path))
    });
    earlier.sort();
    // A file is there both plain and compressed while Codex converts it.
    earlier.dedup_by(|a, b| a.1 == b.1);
    earlier.into_iter().map(|(_, _, path)| path).collect()
}

/// Whether the model has answered in a transcript that has no event for any message.
fn lacks_events(path: &Path) -> bool {
    #[derive(Deserialize)]
    struct Line {
        payload: Payload,
    }
    #[derive(Deserialize)]
    struct Payload {
        r#type: String,
        role: Option<String>,
    }
    let mut is_answered = false;
    for Line { payload } in json_lines(path).into_iter().flatten().map_while(Result::ok) {
        if matches!(&*payload.r#type, "user_message" | "item_completed") {
            return false;
        }
        is_answered |= payload.role.as_deref() == Some("assistant");
    }
    is_answered
}

/// The last name that Codex's index gives to the conversation.
fn title(path: &Path, id: &str) -> Option<String> {
    let folder = home(path).or(path.parent())?;
    let index = Some(folder.join("session_index.jsonl")).filter(|it| it.is_file())?;
    let index = fs::read(index).ok()?;
    memmem::rfind_iter(&index, id).find_map(|at| {
        let start = memchr::memrchr(b'\n', &index[..at]).map_or(0, |end| end + 1);
        let line = index[start..].split(|&byte| byte == b'\n').next()?;
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
        let entry: Value = serde_json::from_slice(line).ok()?;
        let title = entry["thread_name"].as_str()?.trim();
        (entry["id"] == id && !title.is_empty()).then(|| title.into())
    })
}

/// Codex's own folder, if the transcript is in one. A transcript lies below a folder each for the
/// year, the month and the day.
fn home(path: &Path) -> Option<&Path> {
    let is_root = |folder: &&Path| FOLDERS.iter().any(|name| folder.ends_with(name));
    path.ancestors().skip(1).take(4).find(is_root)?.parent()
}

/// All files in Codex's folders, or else those beside a transcript that was copied from there.
fn transcripts(path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let (folders, depth) = match home(path) {
        Some(home) => (FOLDERS.map(|name| home.join(name)).into(), 4),
        None => (vec![path.with_file_name(".")], 1),
    };
    let walk = move |folder| WalkDir::new(folder).follow_links(true).max_depth(depth);
    let entries = folders.into_iter().flat_map(walk).flatten();
    let files = entries.filter(|entry| entry.file_type().is_file());
    files.map(walkdir::DirEntry::into_path)
}

/// A transcript's name, which is the same whether it is compressed or not.
fn name(path: &Path) -> Option<&str> {
    let name = path.file_name()?.to_str()?;
    (name.strip_suffix(".zst").unwrap_or(name)).strip_suffix(".jsonl")
}
