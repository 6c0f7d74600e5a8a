//! Finds a conversation's note: where it was last, where it belongs, or wherever it has gone.

use crate::file::VaultFile;
use crate::note::{File, Note, Opened};
use crate::progress::Digest;
use crate::settings::short_id;
use crate::{catalog, time};
use vaulthook_sdk::state::{self, Lifetime};
use vaulthook_sdk::{Result, Session};

/// In the session's state: where its note is, and since when, in seconds since 1970.
const PATH_KEY: &str = "path";
const SINCE_KEY: &str = "since";

pub type VaultNote = Note<VaultFile>;

pub enum Place {
    Note(Box<VaultNote>),
    /// Something else has exported the conversation, to this path.
    Exported(String),
    /// It has no note, and this path is free.
    Free(String),
}

pub struct Locator<'a> {
    session: &'a Session,
    backfill: bool,
    /// Another exporter's note of this conversation.
    foreign: Option<String>,
}

impl<'a> Locator<'a> {
    pub fn new(session: &'a Session, backfill: bool) -> Self {
        Self {
            session,
            backfill,
            foreign: None,
        }
    }

    /// The note, if it is where the last export left it.
    pub fn remembered(&mut self) -> Result<Option<Box<VaultNote>>> {
        let path = state::get(Lifetime::Session, PATH_KEY);
        match path.filter(|path| VaultFile::is_listed(path)) {
            Some(path) => self.open(VaultFile::existing(&path)?),
            None => Ok(None),
        }
    }

    pub fn remember(&self, path: &str) -> Result {
        state::set(Lifetime::Session, SINCE_KEY, &time::now().to_string())?;
        Ok(state::set(Lifetime::Session, PATH_KEY, path)?)
    }

    /// Looks at `stem.md`, `stem-2.md` and so on, and then through the rest of the grant.
    pub fn search(&mut self, stem: &str, started: &str) -> Result<Place> {
        let mut free = format!("{stem}.md");
        for number in 2.. {
            let Some(file) = VaultFile::existing(&free)? else {
                break;
            };
            if let Some(note) = self.open(Some(file))? {
                return Ok(Place::Note(note));
            }
            free = format!("{stem}-{number}.md");
        }

        let root = match stem.split_once('/') {
            Some((mount, _)) if mount.starts_with('@') => &stem[..=mount.len()],
            _ => "",
        };
        let glob = format!("{root}**/*.md");
        let keys = [&self.session.id, &short_id(self.session)].map(|id| Digest::of(id));
        let since = state::get(Lifetime::Session, SINCE_KEY).and_then(|time| time.parse().ok());
        let candidates = if self.backfill {
            catalog::look_up(&glob, keys, since.unwrap_or(0))?
        } else {
            // A note that is known to have existed is worth the longest search.
            catalog::scan(&glob, keys, since.is_none().then_some(started))?
        };
        for path in candidates {
            if let Some(note) = self.open(VaultFile::existing(&path)?)? {
                return Ok(Place::Note(note));
            }
        }
        // A conversation that is still going on needs a note that can grow.
        Ok(match self.foreign.take().filter(|_| self.backfill) {
            Some(path) => Place::Exported(path),
            None => Place::Free(free),
        })
    }

    fn open(&mut self, file: Option<VaultFile>) -> Result<Option<Box<VaultNote>>> {
        let Some(file) = file else {
            return Ok(None);
        };
        let (path, is_empty) = (file.path().to_owned(), file.size() == 0);
        let named = match Note::open(file, Digest::of(&self.session.id))? {
            Opened::Ours(note) => return Ok(Some(note)),
            Opened::Other(named) => named,
        };
        let short_id = short_id(self.session);
        let same = match named {
            Some(id) => id == self.session.id || id == short_id,
            None => !is_empty && catalog::ids_in_name(&path).any(|id| id == short_id),
        };
        if same {
            self.foreign = Some(path);
        }
        Ok(None)
    }
}
