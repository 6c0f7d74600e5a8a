//! Lists every note of a corpus with its stamp. An event has no time for that, and compares only a
//! few of the stamps to tell whether something has probably changed.

use super::corpus::{ALL_NOTES, Corpus};
use super::ignored::Ignored;
use crate::text::one_line;
use crate::vault::{FileInfo, Guide, Stamp};
use anyhow::Result;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::hash::BuildHasher;
use std::path::Path;

/// An event asks for the times of this many folders, and as many notes: those that changed last,
/// as they are the likeliest to change again. Each takes about two microseconds.
const WATCHED: usize = 150;

pub struct Survey {
    /// The note that changed last comes first.
    pub notes: Vec<FileInfo>,
    pub unsearched: Vec<Unsearched>,
    pub watched: Watched,
}

/// Something that a search could not look into.
#[derive(Clone, Serialize, Deserialize)]
pub struct Unsearched {
    /// A folder's path ends with `/`. The path is empty if the sentence is about no one place.
    pub path: String,
    pub sentence: String,
}

/// Paths in the vault, each with a hash of its stamp.
#[derive(Default, Serialize, Deserialize)]
pub struct Watched(Vec<(String, u64)>);

struct Surveyor<'a> {
    ignored: Ignored<'a>,
    folders: Vec<(String, Stamp)>,
    unsearched: Vec<Unsearched>,
    count: usize,
    on_progress: &'a dyn Fn(usize),
}

impl Survey {
    /// `on_progress` is given the number of files and folders so far, after each.
    pub fn of(corpus: &Corpus, on_progress: &dyn Fn(usize)) -> Result<Self> {
        let mut surveyor = Surveyor {
            ignored: Ignored::new(corpus),
            folders: Vec::new(),
            unsearched: Vec::new(),
            count: 0,
            on_progress,
        };
        let mut notes = corpus.files().find_guided(ALL_NOTES, &mut surveyor)?.files;
        let Surveyor {
            ignored,
            mut folders,
            mut unsearched,
            ..
        } = surveyor;
        notes.sort_by_cached_key(|note| Reverse(note.stamp.changed()));
        folders.sort_by_key(|(_, stamp)| Reverse(stamp.changed()));
        let latest = notes.iter().map(|it| (it.path.to_string(), it.stamp));
        let stamped = folders
            .into_iter()
            .take(WATCHED)
            .chain(latest.take(WATCHED));
        let rules = ignored.sources.into_iter().take(WATCHED);
        let rules = rules.map(|path| (Stamp::as_listed_at(&corpus.root().join(&path)), path));
        let stamps = rules.chain(stamped.map(|(path, stamp)| (Some(stamp), path)));
        let watched = stamps.map(|(stamp, path)| (path, FxBuildHasher.hash_one(stamp)));
        unsearched.sort_by(|a, b| a.path.cmp(&b.path));
        unsearched.extend(ignored.problem.map(Unsearched::anywhere));
        Ok(Self {
            watched: Watched(watched.collect()),
            notes,
            unsearched,
        })
    }

    /// A number that changes when any note does, or the list of what could not be searched.
    pub fn digest(&self) -> u64 {
        let missed = (self.unsearched.iter()).map(|it| FxBuildHasher.hash_one(&it.sentence));
        let versions = self.notes.iter().map(version_of).chain(missed);
        versions.fold(0, u64::wrapping_add)
    }
}

/// The key under which the index holds one version of a note at one path.
pub fn version_of(note: &FileInfo) -> u64 {
    let hasher = std::hash::BuildHasherDefault::<std::hash::DefaultHasher>::new();
    hasher.hash_one((note.path.as_str(), note.stamp))
}

impl Unsearched {
    /// `reason` completes "PATH, which ...".
    pub fn at(path: &str, reason: &str) -> Self {
        Self {
            path: path.into(),
            sentence: format!("{}, which {reason}", one_line(path, 200)),
        }
    }

    pub fn anywhere(sentence: impl Into<String>) -> Self {
        let (path, sentence) = (String::new(), sentence.into());
        Self { path, sentence }
    }
}

impl Watched {
    pub fn is_unchanged(&self, vault: &Path) -> bool {
        let hash = |path| FxBuildHasher.hash_one(Stamp::as_listed_at(&vault.join(path)));
        self.0.iter().all(|(path, known)| hash(path) == *known)
    }
}

impl Guide for Surveyor<'_> {
    fn leaves_out(&mut self, path: &str) -> bool {
        self.count += 1;
        (self.on_progress)(self.count);
        self.ignored.holds(path)
    }

    fn enters(&mut self, folder: &str, stamp: Stamp) {
        self.folders.push((folder.into(), stamp));
    }

    fn misses(&mut self, path: &str, reason: &str) {
        self.unsearched.push(Unsearched::at(path, reason));
    }
}
