//! The files of one index, and what they say about how far it can be trusted.

use crate::files;
use crate::search::notes::{Corpus, Unsearched, Watched};
use crate::system::paths::with_slashes;
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

const CORPUS: &str = "corpus.json";
const STATE: &str = "state.json";
/// Marks an index whose update would take too long for an event to wait for it.
const SLOW: &str = "slow";
/// Marks an index that a reader could not use. Only an update, which has the lock, removes it.
const DAMAGED: &str = "damaged";

#[derive(Clone)]
pub struct Folder(pub PathBuf);

/// What the last update left.
#[derive(Default, Serialize, Deserialize)]
pub struct State {
    /// The digest of the survey that the index is up to date with. `None` while notes are missing.
    pub digest: Option<u64>,
    pub watched: Watched,
    pub unsearched: Vec<Unsearched>,
    /// Why the update did not finish.
    pub failure: Option<String>,
}

impl Folder {
    /// Where tantivy keeps its files.
    pub fn segments(&self) -> PathBuf {
        self.0.join("segments")
    }

    pub fn corpus(&self) -> Option<Corpus> {
        files::read_cached(&self.0.join(CORPUS))
    }

    pub fn save_corpus(&self, corpus: &Corpus) -> Result<()> {
        files::replace_cached(&self.0.join(CORPUS), &serde_json::to_vec(corpus)?)
    }

    pub fn state(&self) -> State {
        files::read_cached(&self.0.join(STATE)).unwrap_or_default()
    }

    pub fn save_state(&self, state: &State) -> Result<()> {
        files::replace_cached(&self.0.join(STATE), &serde_json::to_vec(state)?)
    }

    /// How long ago the last update was.
    pub fn age(&self) -> Option<Duration> {
        files::age(&self.0.join(STATE))
    }

    /// The lock that an update holds, or `None` while one runs.
    pub fn try_lock(&self) -> Result<Option<File>> {
        files::try_lock(&self.0.join("lock"))
            .with_context(|| format!("cannot write in {}", with_slashes(&self.0)))
    }

    pub fn is_slow(&self) -> bool {
        self.0.join(SLOW).exists()
    }

    pub fn set_slow(&self, is_slow: bool) {
        set_mark(&self.0.join(SLOW), is_slow);
    }

    pub fn is_damaged(&self) -> bool {
        self.0.join(DAMAGED).exists()
    }

    pub fn mark_damaged(&self) {
        set_mark(&self.0.join(DAMAGED), true);
    }

    /// Removes all that is indexed.
    pub fn clear(&self) -> Result<()> {
        self.save_state(&State::default())?;
        let segments = self.segments();
        match fs::remove_dir_all(&segments).or_else(|_| fs::remove_file(&segments)) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error.into()),
            _ => files::create_private(&segments)?,
        }
        set_mark(&self.0.join(DAMAGED), false);
        Ok(())
    }
}

/// A mark that cannot be changed only costs time, and the update reports why it cannot write.
fn set_mark(path: &Path, is_set: bool) {
    let _ = match is_set {
        true => files::open_for_appending(path).map(drop),
        false => fs::remove_file(path),
    };
}
