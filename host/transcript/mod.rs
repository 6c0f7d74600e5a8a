//! A stored conversation as a stream of entries with secrets removed, the same for every agent.
//!
//! An agent supplies a [`Format`], which understands one line at a time. Lines are therefore
//! decoded in parallel (`lines`, `decode`). What depends on earlier lines, such as duplicates,
//! rewinds and the call that a result belongs to, is settled afterwards (`history`, with `calls`
//! and `queue`), before `reader` gives the entries.

mod bytes;
mod calls;
mod clock;
mod compressed;
pub mod content;
mod copies;
mod cursor;
mod decode;
mod history;
mod lines;
pub mod markup;
mod past;
mod queue;
mod reader;
mod record;
mod redact;
mod subagents;
#[cfg(test)]
pub mod testing;
mod tokens;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::tz::Offset;

pub use calls::{Answer, Call, Effect, Listing, Outcome, Output, Report};
pub use clock::{local_date, local_time};
pub use cursor::fingerprint;
pub use past::{Past, json_lines};
pub use queue::Queueing;
pub use reader::Reader;
pub use record::{Details, Kind, NAMES as KIND_NAMES, Parent, Record, Role, Subagent};
pub use redact::{MARK as REDACTED, Redactor, check_pattern};
pub use tokens::Tokens;

/// One thing that was said or done; see `wit/plugin.wit`.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub id: String,
    pub kind: &'static str,
    pub time: Option<String>,
    pub text: String,
    pub details: String,
}

/// How one agent stores a conversation as lines of JSON.
pub struct Format {
    /// The bytes with which a record opens, to find one that follows a torn record on its line.
    pub opening: &'static str,
    /// Handles a line that says nothing without parsing it, and returns whether it did.
    pub skim: fn(&[u8], &mut Record) -> bool,
    /// Fills in the record from a line.
    pub parse: fn(&str, &mut Record) -> serde_json::Result<()>,
    /// The id and transcript of a subagent of the conversation at this path.
    pub subagent: fn(&Path, &Subagent) -> Option<(String, PathBuf)>,
}

/// Where a conversation is stored. Touches no file until it is opened.
#[derive(Clone)]
pub struct Transcript {
    store: Store,
    last_answer: Option<String>,
    offset: Option<Offset>,
}

#[derive(Clone)]
enum Store {
    File(PathBuf, fn(&Path) -> Location),
    Memory(Arc<[u8]>, &'static Format),
    Deferred(Arc<dyn Fn() -> io::Result<Transcript> + Send + Sync>),
}

/// What an agent has on disk of the conversation that a path stands for.
pub struct Location {
    /// The files are read as one, in this order.
    pub files: Vec<PathBuf>,
    pub format: &'static Format,
    /// A title that is kept outside these files.
    pub title: Option<String>,
}

impl Transcript {
    /// `locate` is called each time that a reader is opened.
    pub fn in_file(path: PathBuf, locate: fn(&Path) -> Location) -> Self {
        Self::in_store(Store::File(path, locate))
    }

    pub fn in_memory(lines: Vec<u8>, format: &'static Format) -> Self {
        Self::in_store(Store::Memory(lines.into(), format))
    }

    fn in_store(store: Store) -> Self {
        Self {
            store,
            last_answer: None,
            offset: None,
        }
    }

    /// For a conversation that must first be fetched, converted or waited for. `make` is called
    /// each time that a reader is opened, so an event whose plugins read nothing pays nothing.
    pub fn deferred(make: impl Fn() -> io::Result<Self> + Send + Sync + 'static) -> Self {
        Self::in_store(Store::Deferred(Arc::new(make)))
    }

    /// Gives times with this UTC offset instead of the user's, for `plugin test`.
    pub fn with_offset(mut self, offset: Offset) -> Self {
        self.offset = Some(offset);
        self
    }

    /// Adds the answer that the agent reported at the end of the turn, and may not have stored yet.
    pub fn with_last_answer(mut self, text: Option<String>) -> Self {
        self.last_answer = text.filter(|text| !text.trim().is_empty());
        self
    }

    /// Starts after `cursor`, leaves out the kinds in `skip`, and removes the built-in secrets
    /// and whatever matches `patterns`. Fails with `NotFound` if the transcript is gone.
    pub fn open(
        &self,
        cursor: Option<&str>,
        skip: &[String],
        patterns: &[String],
    ) -> io::Result<Reader> {
        Reader::open(self, cursor, skip, patterns)
    }
}
