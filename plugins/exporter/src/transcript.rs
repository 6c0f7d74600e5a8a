//! The conversation as the host gives it, and what the user is told when it cannot be read.

use crate::render::count;
use crate::settings::Settings;
use serde::Deserialize;
use vaulthook_sdk::state::{self, Lifetime};
use vaulthook_sdk::transcript::{Entry, Reader};
use vaulthook_sdk::{Error, Result, host, reply};

/// In the session's state: set once the user has heard of damaged lines.
const DAMAGE_KEY: &str = "damaged";

/// What a note that is out of order needs of the conversation.
pub trait Transcript {
    /// All stored entries after `cursor`, which is empty for the beginning.
    fn after(&self, cursor: &str) -> Result<Vec<Entry>>;
}

pub struct HostTranscript {
    skipped: Vec<String>,
    /// A running session has no transcript before its first prompt, or if the agent is told to
    /// keep none.
    may_be_absent: bool,
}

impl HostTranscript {
    pub fn new(settings: &Settings, backfill: bool) -> Self {
        Self {
            skipped: settings.skipped().map(String::from).collect(),
            may_be_absent: !backfill,
        }
    }

    pub fn open(&self, cursor: &str) -> Result<Option<Reader>> {
        match Reader::open(Some(cursor).filter(|it| !it.is_empty()), &self.skipped) {
            Err(Error::NotFound(cause)) if self.may_be_absent => {
                host::log(&format!("nothing to export: {cause}"));
                Ok(None)
            }
            other => Ok(Some(other?)),
        }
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

/// What the transcript's reader has learnt.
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

impl Info {
    /// A session hears of damaged lines once, and a backfill each time.
    pub fn report_damage(&self, backfill: bool) -> Result {
        if self.unreadable == 0 {
            return Ok(());
        }
        let lines = count(self.unreadable, "damaged line");
        let text = format!("passed over {lines} of the transcript, so the note may have a gap");
        host::log(&text);
        if backfill {
            reply::notify("a note may have a gap where its transcript is damaged");
        } else if state::get(Lifetime::Session, DAMAGE_KEY).is_none() {
            state::set(Lifetime::Session, DAMAGE_KEY, "")?;
            reply::notify(&text);
        }
        Ok(())
    }
}
