//! The conversation as the host gives it, and what the user is told when it cannot be read.

use notes::count;
use serde::Deserialize;
use vaulthook_sdk::state::{self, Lifetime};
use vaulthook_sdk::transcript::{Entry, Reader};
use vaulthook_sdk::{Error, Result, host, reply};

/// The key in the session's state that is set once the user has been told of damaged lines.
const DAMAGE_KEY: &str = "damaged";

/// Reads entries again, which is needed to repair a note or to choose between its comments.
pub trait Transcript {
    /// All stored entries after `cursor`, which is empty for the beginning.
    fn after(&self, cursor: &str) -> Result<Vec<Entry>>;
}

pub struct HostTranscript {
    pub skipped: Vec<String>,
    pub backfill: bool,
}

impl HostTranscript {
    pub fn open(&self, cursor: &str) -> Result<Option<Reader>> {
        match Reader::open(Some(cursor).filter(|it| !it.is_empty()), &self.skipped) {
            // A running session has no transcript before its first prompt, or if the agent is told
            // to keep none.
            Err(Error::NotFound(cause)) if !self.backfill => {
                host::log(&format!("nothing to export: {cause}"));
                Ok(None)
            }
            other => Ok(Some(other?)),
        }
    }

    /// Tells the user of damaged lines: once in a session, and every time in a backfill.
    pub fn report_damage(&self, info: &Info) -> Result {
        if info.unreadable == 0 {
            return Ok(());
        }
        let lines = count(info.unreadable, "damaged line");
        let text = format!("passed over {lines} of the transcript, so the note may have a gap");
        host::log(&text);
        if self.backfill {
            reply::notify("a note may have a gap where its transcript is damaged");
        } else if state::get(Lifetime::Session, DAMAGE_KEY).is_none() {
            state::set(Lifetime::Session, DAMAGE_KEY, "")?;
            reply::notify(&text);
        }
        Ok(())
    }
}

impl Transcript for HostTranscript {
    fn after(&self, cursor: &str) -> Result<Vec<Entry>> {
        let mut all = Vec::new();
        if let Some(reader) = self.open(cursor)? {
            while let Some(entries) = Some(reader.next()?).filter(|it| !it.is_empty()) {
                all.extend(entries);
            }
        }
        all.retain(|entry| entry.kind != "pending-answer");
        Ok(all)
    }
}

/// The details of an entry, which the host gives as JSON. Each kind of entry has only some of them.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Details {
    pub queued: bool,
    pub command: bool,
    pub images: u64,
    pub attachments: Vec<String>,
    pub tool: String,
    pub argument: String,
    pub outcome: String,
    pub kind: String,
    pub subagent: String,
}

impl Details {
    pub fn of(entry: &Entry) -> Self {
        serde_json::from_str(&entry.details).unwrap_or_default()
    }
}

/// What the host's reader has found out about the conversation as a whole.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Info {
    pub started: Option<String>,
    pub title: Option<String>,
    pub generated_title: Option<String>,
    pub branch: Option<String>,
    pub model: Option<String>,
    pub interactive: Option<bool>,
    /// How many damaged lines it passed over.
    unreadable: u64,
}

pub fn info(reader: &Reader) -> Result<Info> {
    Ok(serde_json::from_str(&reader.info())?)
}
