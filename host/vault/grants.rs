//! Which paths a plugin may read and write.

use super::{Exclusion, Glob, MAIN_MOUNT, PROJECT_MOUNT, Roots, VaultPath};
use crate::agent::protected;
use crate::system::paths::portable;
use crate::text::folded;
use serde::{Deserialize, Serialize};
use std::path::Path;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Grants {
    pub read: Patterns,
    pub write: Patterns,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Access {
    Read,
    Write,
}

/// One `read` or `write` list. An exclusion wins wherever it stands in the list.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<String>", into = "Vec<String>")]
pub struct Patterns {
    pub included: Vec<Glob>,
    /// The patterns that were written with a `!` in front, without that mark.
    pub excluded: Vec<Glob>,
}

/// What one list allows beyond an approved one.
#[derive(Debug, Default, PartialEq)]
pub struct Uncovered {
    pub added: Vec<Glob>,
    /// Approved exclusions that no longer hold.
    pub lifted: Vec<Glob>,
}

/// A list's exclusions as places on disk, so that no mount is a way around them.
#[derive(Default)]
pub(super) struct Excluded(Vec<Exclusion>);

impl Grants {
    pub fn of(&self, access: Access) -> &Patterns {
        match access {
            Access::Read => &self.read,
            Access::Write => &self.write,
        }
    }

    /// Whether a pattern includes the path. [`Excluded`] can still take it out.
    pub(super) fn includes(&self, access: Access, path: &VaultPath) -> bool {
        let mut globs = self.of(access).included.iter();
        globs.any(|glob| glob.matches(path) && may_name(access, glob, path.file_name()))
    }

    pub fn can_write(&self) -> bool {
        !self.write.included.is_empty()
    }

    /// The reading and the writing that `approved` does not cover.
    pub fn beyond(&self, approved: &Self) -> [(Access, Uncovered); 2] {
        let Self { read, write } = self;
        [(Access::Read, read), (Access::Write, write)]
            .map(|(access, asked)| (access, asked.beyond(approved.of(access), access)))
    }

    /// The names of the mounts that these grants use, with repeats.
    pub fn mounts(&self) -> impl Iterator<Item = &str> {
        self.read.mounts().chain(self.write.mounts())
    }
}

impl Patterns {
    /// Adds one pattern of a list, which may start with `!` and may have `{a,b}`.
    pub fn add(&mut self, text: &str) -> Result<(), String> {
        let (pattern, list) = match text.strip_prefix('!') {
            Some(pattern) => (pattern, &mut self.excluded),
            None => (text, &mut self.included),
        };
        let globs = Glob::expand(pattern).map_err(|fault| format!("`{text}` {fault}"))?;
        // Such a grant would be read back as an exclusion once it had been stored.
        if pattern == text && globs.iter().any(|glob| glob.to_string().starts_with('!')) {
            return Err(format!(
                "`{text}` has `!` within braces; give the exclusion on its own"
            ));
        }
        list.extend(globs);
        Ok(())
    }

    /// Repeats for the main checkout what the list says of `@project`.
    pub(super) fn extend_to_main_checkout(&mut self) {
        let [project, main] = [PROJECT_MOUNT, MAIN_MOUNT].map(|mount| format!("@{mount}/"));
        let of_project = self
            .as_written()
            .filter(|(_, glob)| glob.mount() == Some(PROJECT_MOUNT));
        let moved = Self::from(Vec::from_iter(
            of_project.map(|(text, _)| text.replacen(&project, &main, 1)),
        ));
        self.included.extend(moved.included);
        self.excluded.extend(moved.excluded);
    }

    pub fn mounts(&self) -> impl Iterator<Item = &str> {
        let globs = self.included.iter().chain(&self.excluded);
        globs.filter_map(Glob::mount)
    }

    /// Each glob, with its text as a list would hold it.
    pub fn as_written(&self) -> impl Iterator<Item = (String, &Glob)> {
        let included = self.included.iter().map(|glob| (glob.to_string(), glob));
        included.chain(self.excluded.iter().map(|glob| (format!("!{glob}"), glob)))
    }

    fn beyond(&self, approved: &Self, access: Access) -> Uncovered {
        let covers =
            |old: &Glob, new: &Glob| old.covers(new) && may_name(access, old, new.file_name());
        let still_holds = |old: &Glob| self.excluded.iter().any(|new| new.excludes(old));
        // A mount can lead anywhere, and so also to what another pattern left out.
        let is_reached = |old: &Glob| {
            let mut new = self.included.iter();
            new.any(|new| new.mount() != old.mount() || old.exclusion().may_meet(new.below_mount()))
        };
        let (mut added, mut lifted) = (self.included.clone(), approved.excluded.clone());
        added.retain(|new| !approved.included.iter().any(|old| covers(old, new)));
        lifted.retain(|old| !still_holds(old) && is_reached(old));
        Uncovered { added, lifted }
    }
}

impl Glob {
    /// Whether, with a `!` in front, it surely leaves out all that the other would.
    pub fn excludes(&self, other: &Self) -> bool {
        self.mount() == other.mount() && self.exclusion().covers(&other.exclusion())
    }

    fn exclusion(&self) -> Exclusion {
        Exclusion::new(self.below_mount())
    }
}

/// A malformed pattern is dropped: configs and manifests have been checked before they get here,
/// and a stored approval must always load.
impl From<Vec<String>> for Patterns {
    fn from(texts: Vec<String>) -> Self {
        let mut patterns = Self::default();
        for text in texts {
            let _ = patterns.add(&text);
        }
        patterns
    }
}

impl From<Patterns> for Vec<String> {
    fn from(patterns: Patterns) -> Self {
        patterns.as_written().map(|(text, _)| text).collect()
    }
}

impl Excluded {
    pub fn new(patterns: &Patterns, roots: &Roots) -> Self {
        let on_disk = |glob: &Glob| {
            let pattern = roots.folder(glob.mount())?.join(glob.below_mount());
            Some(Exclusion::new(&portable(&pattern)))
        };
        Self(patterns.excluded.iter().filter_map(on_disk).collect())
    }

    /// `relative` is a path below the folder `root`.
    pub fn holds(&self, root: &Path, relative: &str) -> bool {
        let path = || portable(&root.join(relative));
        (self.0.iter()).any(|exclusion| exclusion.steps_above(&path()).is_some())
    }
}

/// Agents obey these files, so a wildcard is not enough to write one.
pub fn is_instructions(file_name: &str) -> bool {
    protected::is_instructions(&folded(file_name))
}

/// Whether a glob that matches a file of this name is explicit enough to grant it.
fn may_name(access: Access, glob: &Glob, file_name: &str) -> bool {
    access == Access::Read || !glob.file_name().contains('*') || !is_instructions(file_name)
}
