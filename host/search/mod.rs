//! Searches the notes under some `read` grants.
//!
//! `notes` says which notes those are, `text` turns them into terms, `index` keeps the terms in a
//! private cache, and `query` ranks. This file decides how fresh the index must be for a caller.

mod index;
mod notes;
mod query;
mod text;

pub use notes::{ALL_NOTES, Corpus};
pub use query::{Filter, Filters, Hit, MatchedWord, Purpose, Query, Results};

use crate::system::paths::with_slashes;
use crate::user::Dirs;
use anyhow::{Context, Result, bail};
use index::{Folder, Reader, State, Updater, without_panic};
use notes::{Survey, Unsearched};
use std::path::Path;
use std::time::{Duration, Instant};
use tempfile::TempDir;

/// How long an event waits for an update that is known to be quick. It waits for no other.
const EVENT_WAIT: Duration = Duration::from_millis(100);
/// An event looks at only some notes, so it starts an update if the last is older than this.
const TRUSTED_FOR: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, PartialEq)]
pub enum Caller {
    /// An agent waits for the hook, so the index is used as it is.
    Event,
    /// Every note is looked at, and an update is waited for, until this time if there is one.
    Command(Option<Instant>),
}

pub struct Search {
    corpus: Corpus,
    folder: Folder,
    caller: Caller,
    opened: Option<Opened>,
    /// Holds the index if the cache cannot.
    temporary: Option<TempDir>,
}

struct Opened {
    reader: Option<Reader>,
    state: State,
    /// Whether notes are known to be missing from the index, as an update is still running.
    is_behind: bool,
}

impl Search {
    pub fn new(corpus: Corpus, dirs: &Dirs, caller: Caller) -> Self {
        Self {
            folder: Folder(dirs.indexes(corpus.root()).join(corpus.name())),
            corpus,
            caller,
            opened: None,
            temporary: None,
        }
    }

    /// Starts an update of the index, if a search has made one, and does not wait for it. The next
    /// search reports a failure.
    pub fn refresh(&self) {
        if self.folder.age().is_some() {
            let _ = Updater::start(&self.folder, &self.corpus);
        }
    }

    pub fn run(&mut self, query: &Query) -> Result<Results> {
        self.attempt(query).or_else(|error| {
            if self.opened.take().is_none() {
                return Err(error);
            }
            self.folder.mark_damaged();
            self.attempt(query)
        })
    }

    fn attempt(&mut self, query: &Query) -> Result<Results> {
        let opened = self.opened.take().map_or_else(|| self.open(), Ok)?;
        let opened = &*self.opened.insert(opened);
        let search = |reader| without_panic(|| query.run(reader, &self.corpus));
        let results = opened.reader.as_ref().map(search).transpose()?;
        let mut results = results.unwrap_or_default();
        let unsearched = &mut results.unsearched;
        unsearched.extend(opened.state.unsearched.iter().cloned());
        unsearched.retain(|it| query.filters.may_name(&it.path));
        if opened.is_behind {
            let sentence = "some notes, as the index is still being built; try again in a moment";
            unsearched.insert(0, Unsearched::anywhere(sentence));
        }
        if results.met_changes {
            self.refresh();
        }
        Ok(results)
    }

    fn open(&mut self) -> Result<Opened> {
        let state = self.folder.state();
        let is_current = match self.caller {
            Caller::Event => {
                state.digest.is_some() && state.watched.is_unchanged(self.corpus.root())
            }
            Caller::Command(_) => state.digest == Some(Survey::of(&self.corpus, &|_| {})?.digest()),
        };
        if is_current && let reader @ Some(_) = self.reader() {
            if self.caller == Caller::Event && self.folder.age() > Some(TRUSTED_FOR) {
                self.refresh();
            }
            return Ok(Opened {
                reader,
                state,
                is_behind: false,
            });
        }
        let has_finished = match self.update() {
            Err(_) if self.caller != Caller::Event => {
                self.folder = Folder(self.temporary.insert(TempDir::new()?).path().into());
                self.update()
            }
            other => other,
        };
        let has_finished = has_finished.context("cannot update the search index")?;
        let (reader, state) = (self.reader(), self.folder.state());
        // An event must not learn from a late update that a file outside the grants has changed.
        let is_behind = !has_finished && self.caller != Caller::Event;
        Ok(Opened {
            is_behind: is_behind || reader.is_none() || state.digest.is_none(),
            reader,
            state,
        })
    }

    /// Returns whether the update finished in the time that the caller has.
    fn update(&self) -> Result<bool> {
        let (start, folder) = (Instant::now(), &self.folder);
        let gives_up = || match self.caller {
            Caller::Event => start.elapsed() > EVENT_WAIT || folder.is_slow(),
            Caller::Command(deadline) => deadline.is_some_and(|it| Instant::now() > it),
        };
        let has_finished = Updater::run(folder, &self.corpus, gives_up)?;
        match folder.state() {
            State {
                failure: Some(failure),
                ..
            } => bail!(failure),
            State { digest: None, .. } if has_finished => bail!("`vaulthook index` was stopped"),
            _ => Ok(has_finished),
        }
    }

    fn reader(&self) -> Option<Reader> {
        if self.folder.is_damaged() {
            return None;
        }
        Reader::open(&self.folder)
            .inspect_err(|_| self.folder.mark_damaged())
            .ok()?
    }
}

/// The work of `vaulthook index`, which has been handed the folder's lock.
pub fn update_index(folder: &Path) -> Result<()> {
    index::update(&Folder(folder.into()))
}

/// Removes a vault's indexes, and with them the words of notes that have been deleted.
pub fn remove_indexes(dirs: &Dirs, vault: &Path) -> Result<()> {
    let folder = dirs.indexes(vault);
    // An update may be adding files.
    let remove = |_| std::fs::remove_dir_all(&folder).is_ok() || !folder.exists();
    anyhow::ensure!(
        (0..5).any(remove),
        "cannot remove {}",
        with_slashes(&folder)
    );
    Ok(())
}
