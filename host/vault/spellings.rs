//! On a disk that ignores letter case or Unicode form, `Log.md` and `log.md` are one file. A run
//! that took them for two would not see its own write, and one write would undo the other.

use super::Stamp;
use crate::system::paths;
use crate::text::folded;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

/// The files that a run has looked at and may write, by their folded paths.
#[derive(Default)]
pub struct Spellings(HashMap<String, Vec<PathBuf>>);

impl Spellings {
    pub fn add(&mut self, file: &Path) {
        self.0.entry(key(file)).or_default().push(file.into());
    }

    /// The spelling under which this file was added, or else its own.
    pub fn first_of<'a>(&'a self, file: &'a Path) -> &'a Path {
        let similar = (!self.0.is_empty()).then(|| self.0.get(&key(file)));
        let mut similar = similar.flatten().into_iter().flatten();
        let first = similar.find(|other| *other == file || is_one_file(other, file));
        first.map_or(file, PathBuf::as_path)
    }
}

fn key(file: &Path) -> String {
    folded(&*paths::with_slashes(file))
}

/// If either exists the disk itself answers, as any system can have disks of both kinds.
fn is_one_file(a: &Path, b: &Path) -> bool {
    match (Stamp::at(a), Stamp::at(b)) {
        (None, None) => paths::are_spelled_alike(a, b),
        (a, b) => a == b,
    }
}
