//! Copilot CLI's transcripts: where they are, and when they are complete.

mod records;
#[cfg(test)]
mod tests;

use crate::transcript::{Location, Transcript};
use jiff::Timestamp;
use serde::Deserialize;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// A conversation is in `SESSIONS/ID/FILE` in the agent's folder.
pub const SESSIONS: &str = "session-state";
pub const FILE: &str = "events.jsonl";

/// The wait usually takes under 100 ms. What is still missing after this comes with the next event.
const MAX_WAIT: Duration = Duration::from_secs(2);
/// How far from the end of the file an event's own record is looked for, in bytes.
const TAIL: u64 = 1 << 20;

pub fn at(path: PathBuf) -> Transcript {
    Transcript::in_file(path, |path| Location {
        files: vec![path.into()],
        format: &records::FORMAT,
        title: title(path),
    })
}

/// The client starts a hook before it has written what led up to it: the last answer, or early in a
/// session the whole file. It writes in order, so the transcript is complete once it records a hook
/// that started at the time of the event or later.
pub fn once_written(path: PathBuf, event: Option<Timestamp>) -> Transcript {
    let Some(event) = event else { return at(path) };
    let deadline = Instant::now() + MAX_WAIT;
    Transcript::deferred(move || {
        while last_hook_start(&path).is_none_or(|start| start < event) && Instant::now() < deadline
        {
            std::thread::sleep(Duration::from_millis(5));
        }
        Ok(at(path.clone()))
    })
}

fn last_hook_start(path: &Path) -> Option<Timestamp> {
    #[derive(Deserialize)]
    struct HookStart {
        timestamp: Timestamp,
    }
    let tail = tail(path).ok()?;
    let line = (tail.rsplit(|byte| *byte == b'\n'))
        .find(|line| line.starts_with(br#"{"type":"hook.start""#))?;
    Some(serde_json::from_slice::<HookStart>(line).ok()?.timestamp)
}

fn tail(path: &Path) -> io::Result<Vec<u8>> {
    let (mut file, mut bytes) = (File::open(path)?, Vec::new());
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(TAIL)))?;
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The `name` in a YAML file beside the transcript. A name that spans lines is only the first
/// prompt, and no title.
fn title(transcript: &Path) -> Option<String> {
    let yaml = fs::read_to_string(transcript.with_file_name("workspace.yaml")).ok()?;
    let name = yaml.lines().find_map(|line| line.strip_prefix("name: "))?;
    match name.trim_end().split_at_checked(1)? {
        ("|" | ">", _) => None,
        ("\"", _) => serde_json::from_str(name).ok(),
        ("'", rest) => Some(rest.strip_suffix('\'')?.replace("''", "'")),
        _ => Some(name.trim_end().into()),
    }
}
