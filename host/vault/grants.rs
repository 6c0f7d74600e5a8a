//! Which paths a plugin may read and write.

use super::{Glob, VaultPath};
use crate::text::folded;
use serde::{Deserialize, Serialize};

/// Agents obey these files, so a wildcard is not enough to write one.
const INSTRUCTIONS: [&str; 5] = [
    "agents.md",
    "agents.override.md",
    "claude.local.md",
    "claude.md",
    "gemini.md",
];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Grants {
    pub read: Vec<Glob>,
    pub write: Vec<Glob>,
}

impl Grants {
    pub fn may_read(&self, path: &VaultPath) -> bool {
        self.read.iter().any(|glob| glob.matches(path))
    }

    pub fn may_write(&self, path: &VaultPath) -> bool {
        (self.write.iter()).any(|glob| glob.matches(path) && may_name(glob, path.file_name()))
    }

    /// The part of these grants that `approved` does not cover.
    pub fn beyond(&self, approved: &Self) -> Self {
        let mut beyond = self.clone();
        (beyond.read).retain(|new| !approved.read.iter().any(|old| old.covers(new)));
        beyond.write.retain(|new| {
            !(approved.write.iter()).any(|old| old.covers(new) && may_name(old, new.file_name()))
        });
        beyond
    }

    /// The names of the mounts that these grants use, with repeats.
    pub fn mounts(&self) -> impl Iterator<Item = &str> {
        self.read.iter().chain(&self.write).filter_map(Glob::mount)
    }
}

pub fn is_instructions(file_name: &str) -> bool {
    INSTRUCTIONS.contains(&folded(file_name).as_str())
}

fn may_name(glob: &Glob, file_name: &str) -> bool {
    !glob.file_name().contains('*') || !is_instructions(file_name)
}
