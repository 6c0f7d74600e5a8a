//! Finds a conversation's note: where it was last, where it belongs, or wherever it has gone.

use crate::file::{File, VaultFile};
use crate::note::{Note, Opened, Unclosed};
use crate::postpone::{self, Trigger};
use crate::progress::Digest;
use crate::settings::short_id;
use crate::{Run, catalog};
use notes::time;
use vaulthook_sdk::Result;
use vaulthook_sdk::state::{self, Lifetime};

/// The keys in the session's state for the note's path, and for the time at which that path was
/// recorded, in seconds since 1970.
const PATH_KEY: &str = "path";
const SINCE_KEY: &str = "since";
/// The key for the path at which the note was missing when it was found elsewhere. If the note
/// turns up there again, the other file was only a copy, such as a sync client makes of a conflict.
const FORMER_KEY: &str = "former";

pub type VaultNote = Note<VaultFile>;

pub enum Place {
    Note(Box<VaultNote>),
    /// The conversation's note has lost its closing comment.
    Unclosed(Box<Unclosed<VaultFile>>),
    /// An editor may be saving the conversation's note, which is at this path.
    Saving(String),
    /// Something else has exported the conversation, to this path.
    Exported(String),
    /// The conversation has no note. One can go in this file, which is absent or holds only these
    /// lines of frontmatter.
    Free(VaultFile, String),
}

/// Why a file is looked at.
#[derive(Clone, Copy, PartialEq)]
enum Reason {
    /// The last export wrote this file.
    Remembered,
    /// A new note would get this file's path.
    Expected,
    /// The file names the conversation, or has just changed.
    Listed,
}

pub struct Locator<'a> {
    run: &'a Run<'a>,
    /// The remembered path, if nothing is there.
    missing: Option<String>,
    /// Another exporter's note of this conversation.
    foreign: Option<String>,
    /// A file that has just changed, and is too short to tell whose note it is.
    unnamed: Option<VaultFile>,
}

impl<'a> Locator<'a> {
    pub fn new(run: &'a Run<'a>) -> Self {
        Self {
            run,
            missing: None,
            foreign: None,
            unnamed: None,
        }
    }

    /// The note, if it is where the last export left it.
    pub fn remembered(&mut self) -> Result<Option<Place>> {
        let former = state::get(Lifetime::Session, FORMER_KEY);
        if let Some(path) = former.filter(|path| VaultFile::is_listed(path))
            && let Some(place @ Place::Note(_)) = self.open(&path, Reason::Listed)?
        {
            state::remove(Lifetime::Session, FORMER_KEY);
            self.remember(&path)?;
            return Ok(Some(place));
        }
        match state::get(Lifetime::Session, PATH_KEY) {
            Some(path) if VaultFile::is_listed(&path) => self.open(&path, Reason::Remembered),
            path => {
                self.missing = path;
                Ok(None)
            }
        }
    }

    pub fn remember(&self, path: &str) -> Result {
        postpone::forget();
        state::set(Lifetime::Session, SINCE_KEY, &time::now().to_string())?;
        Ok(state::set(Lifetime::Session, PATH_KEY, path)?)
    }

    /// Looks at `stem.md`, `stem-2.md` and so on, and then through the rest of the grant.
    pub fn search(&mut self, stem: &str, started: &str) -> Result<Place> {
        let mut path = format!("{stem}.md");
        let mut number = 1;
        let (free, kept) = loop {
            if VaultFile::existing(&path)?.is_none() {
                break (VaultFile::new(path), String::new());
            }
            match self.open(&path, Reason::Expected)? {
                Some(Place::Free(file, kept)) => break (file, kept),
                Some(place) => return Ok(place),
                None => number += 1,
            }
            path = format!("{stem}-{number}.md");
        };
        for path in self.candidates(stem, started)? {
            if let Some(place) = self.open(&path, Reason::Listed)? {
                let former = self.missing.as_deref().unwrap_or(free.path());
                state::set(Lifetime::Session, FORMER_KEY, former)?;
                return Ok(place);
            }
        }
        if let Some(path) = self.hidden_by_save(free.path())? {
            return Ok(Place::Saving(path));
        }
        // Only a backfill settles for another exporter's note. A running session needs one of its
        // own, to which turns can be added.
        Ok(match (self.foreign.take(), self.run.trigger) {
            (Some(path), Trigger::Backfill) => Place::Exported(path),
            _ => Place::Free(free, kept),
        })
    }

    /// Lists the files in the grant that may be the note. The shortest path comes first, because a
    /// copy has a longer name than its original.
    fn candidates(&self, stem: &str, started: &str) -> Result<Vec<String>> {
        let root = match stem.split_once('/') {
            Some((mount, _)) if mount.starts_with('@') => &stem[..=mount.len()],
            _ => "",
        };
        let (glob, session) = (format!("{root}**/*.md"), self.run.session);
        let keys = [&session.id, &short_id(session)].map(|id| Digest::of(id));
        let since = state::get(Lifetime::Session, SINCE_KEY).and_then(|time| time.parse().ok());
        let mut paths = if self.run.trigger == Trigger::Backfill {
            catalog::look_up(&glob, keys, since.unwrap_or(0))?
        } else {
            // If a note is known to have existed, files of any age are read to find it.
            catalog::scan(&glob, keys, since.is_none().then_some(started))?
        };
        paths.sort_by_key(String::len);
        Ok(paths)
    }

    /// Returns the path of a file that may be the renamed note in the middle of a save. A note at
    /// the `free` path needs no such care: the editor's version replaces a new note there, and the
    /// next export continues that version.
    fn hidden_by_save(&mut self, free: &str) -> Result<Option<String>> {
        let transcript = &self.run.transcript;
        if self.run.trigger != Trigger::Turn {
            return Ok(None);
        }
        if let Some(path) = self.missing.take().filter(|path| path != free) {
            return Ok((!postpone::has_lasted_a_turn(&path, transcript)?).then_some(path));
        }
        match self.unnamed.take() {
            Some(file) if !file.is_fully_saved(transcript)? => Ok(Some(file.path().into())),
            _ => Ok(None),
        }
    }

    fn open(&mut self, path: &str, reason: Reason) -> Result<Option<Place>> {
        let Some(file) = VaultFile::existing(path)? else {
            return Ok(None);
        };
        let (session, transcript) = (self.run.session, &self.run.transcript);
        let short_id = short_id(session);
        let is_about = |named: Option<String>| match named {
            Some(id) => id == session.id || id == short_id,
            None => catalog::ids_in_name(path).any(|id| id == short_id),
        };
        let unfinished = match Note::open(file.clone(), &session.id, transcript)? {
            Opened::Ours(note) if note.may_lack_end() => Some(Place::Note(note)),
            Opened::Ours(note) => {
                postpone::forget();
                return Ok(Some(Place::Note(note)));
            }
            Opened::Unclosed(unclosed) => return Ok(Some(Place::Unclosed(unclosed))),
            Opened::Incomplete(kept) if reason != Reason::Listed || is_about(None) => {
                Some(Place::Free(file.clone(), kept))
            }
            Opened::Incomplete(_) => {
                self.unnamed = Some(file);
                return Ok(None);
            }
            Opened::Other(named) => {
                if is_about(named) {
                    self.foreign = Some(path.into());
                }
                if reason != Reason::Remembered {
                    return Ok(None);
                }
                None
            }
        };
        Ok(match file.is_fully_saved(transcript)? {
            true => unfinished,
            false => Some(Place::Saving(path.into())),
        })
    }
}
