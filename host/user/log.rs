//! The record of what ran: one JSON object per line, in two files of bounded size.

use super::{Dirs, Lock, Patience};
use crate::event::Ending;
use crate::system::paths::with_slashes;
use crate::{files, text};
use anyhow::{Context, Result};
use jiff::{Timestamp, civil::Date};
use serde::{Deserialize, Serialize};
use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::time::SystemTime;

const MAX_BYTES: u64 = 1 << 20;

/// One plugin's run, or one failure of the host's own. This is also `vaulthook log --json`.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    pub time: Timestamp,
    pub vault: Option<PathBuf>,
    pub agent: String,
    pub session: String,
    /// An event's name, or `command`.
    pub event: String,
    /// The tool's or the command's name.
    pub subject: Option<String>,
    /// The plugin's name, or `None` for a failure of the host's own.
    pub plugin: Option<String>,
    pub ms: f64,
    pub outcome: Status,
    pub error: Option<String>,
    /// The kinds of its replies, without their text: `context`, `notify`, `ask`, `deny`, `resume`,
    /// `answer`, `alert`, and `run` or `start` with a program's name.
    pub replies: Vec<String>,
    pub written: Vec<String>,
    /// Whether the names in `written` may hold a conversation's title.
    #[serde(skip)]
    pub has_titles: bool,
    pub refused: Vec<String>,
    pub log: Vec<String>,
    /// For `program-end`, how the program that `subject` names has run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub program: Option<Program>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Program {
    #[serde(flatten)]
    pub ending: Ending,
    pub ms: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    #[default]
    Ok,
    Failed,
    /// It awaits approval.
    Skipped,
}

impl Record {
    /// Whether it failed, was skipped or refused something, or its program did not run to its end.
    pub fn went_wrong(&self) -> bool {
        let is_cut_short = |program: &Program| !matches!(program.ending, Ending::Exited(_));
        self.outcome != Status::Ok
            || !self.refused.is_empty()
            || self.program.as_ref().is_some_and(is_cut_short)
    }
}

pub fn append(dirs: &Dirs, records: &[Record]) -> Result<()> {
    if records.is_empty() {
        return Ok(());
    }
    let mut lines = Vec::new();
    for record in records {
        let mut record = record.clone();
        for path in record.written.iter_mut().filter(|_| record.has_titles) {
            *path = without_title(path, &record.session);
        }
        serde_json::to_writer(&mut lines, &record)?;
        lines.push(b'\n');
    }
    let [older, newer] = paths(dirs);
    let mut file = files::open_for_appending(&newer)?;
    // One write to a file in append mode does not mix with another process's.
    file.write_all(&lines)?;
    // If another process has the lock, the log grows a little longer and a later event rotates it.
    if file.metadata()?.len() > MAX_BYTES
        && let Ok(_lock) = Lock::take(dirs, Patience::NONE)
        && fs::metadata(&newer).is_ok_and(|file| file.len() > MAX_BYTES)
    {
        fs::rename(newer, older)?;
    }
    Ok(())
}

/// A conversation's note may have its title between the date and the id in its name. The log holds
/// nothing of a conversation, so it has a `*` there.
fn without_title(path: &str, session: &str) -> String {
    let id = format!("-{}", text::cut(text::bare_id(session), 8));
    let is_date = |at: &usize| {
        path.get(*at..at + 10)
            .is_some_and(|it| it.parse::<Date>().is_ok())
    };
    let name = text::folder_of(path).len();
    let start = (name..path.len())
        .find(is_date)
        .map(|date| date + "2026-05-04-".len());
    match start.zip(path.rfind(&id).filter(|_| id.len() > 1)) {
        Some((start, end)) if start < end && path.is_char_boundary(start) => {
            [&path[..start], "*", &path[end..]].concat()
        }
        _ => path.into(),
    }
}

/// All records, oldest first. A line that a crash left incomplete is skipped.
pub fn read(dirs: &Dirs) -> Result<Vec<Record>> {
    let mut records: Vec<Record> = Vec::new();
    for path in paths(dirs).iter().filter(|path| path.exists()) {
        let bytes =
            fs::read(path).with_context(|| format!("cannot read {}", with_slashes(path)))?;
        let lines = bytes.split(|byte| *byte == b'\n');
        records.extend(lines.filter_map(|line| serde_json::from_slice(line).ok()));
    }
    // Parallel hooks write in the order in which they finish.
    records.sort_by_key(|record| record.time);
    Ok(records)
}

/// Notes that an agent really sent this event, even if no plugin wants it.
pub fn mark_fired(dirs: &Dirs, agent: &str, event: &str) -> std::io::Result<()> {
    files::open_for_appending(&fired(dirs, agent, event))?.set_modified(SystemTime::now())
}

pub fn last_fired(dirs: &Dirs, agent: &str, event: &str) -> Option<SystemTime> {
    fired(dirs, agent, event).metadata().ok()?.modified().ok()
}

fn fired(dirs: &Dirs, agent: &str, event: &str) -> PathBuf {
    dirs.state.join("fired").join(format!("{agent}.{event}"))
}

fn paths(dirs: &Dirs) -> [PathBuf; 2] {
    ["log.1.jsonl", "log.jsonl"].map(|name| dirs.state.join(name))
}
