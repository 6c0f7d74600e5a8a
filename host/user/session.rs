//! What the host remembers of a session between its events.
//!
//! Most records are state, and expire. One that keeps a conversation from falling to the default
//! vault is stored beside the vault list for good, as a backfill may need it years later.

use super::{Dirs, Registry};
use crate::files;
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct SessionRecord {
    /// Empty in a record of 0.1.0.
    pub id: String,
    /// Where it was opened; an agent's working folder moves with `cd`.
    pub opened: PathBuf,
    /// If that was in a git worktree, the worktree's root and its main checkout.
    pub worktree: Option<[PathBuf; 2]>,
    /// The vault of its first event. None while a nearer config awaits a decision.
    pub vault: Option<PathBuf>,
    /// The folder of that config.
    pub undecided: Option<PathBuf>,
    /// Its transcript, if that may begin with a copy of another conversation and has not been
    /// looked at yet.
    pub possible_copy: Option<PathBuf>,
    /// The keys of the notices that the user has had.
    pub told: BTreeSet<String>,
}

impl SessionRecord {
    pub fn load(dirs: &Dirs, agent: &str, id: &str) -> Option<Self> {
        let name = files::name_for(&[agent, id]);
        let mut folders = folders(dirs).into_iter();
        folders.find_map(|folder| files::read_cached(&folder.join(&name)))
    }

    pub fn save(&self, dirs: &Dirs, registry: &Registry, agent: &str, id: &str) -> Result<()> {
        let name = files::name_for(&[agent, id]);
        let [lasting, expiring] = folders(dirs).map(|folder| folder.join(&name));
        if !self.must_last(registry) && !lasting.exists() {
            return self.save_at(&expiring);
        }
        self.save_at(&lasting)?;
        let _ = fs::remove_file(expiring);
        Ok(())
    }

    pub(super) fn save_at(&self, path: &Path) -> Result<()> {
        files::replace_cached(path, &serde_json::to_vec(self)?)
    }

    /// Every record, with its file.
    pub fn all(dirs: &Dirs) -> impl Iterator<Item = (PathBuf, Self)> + use<> {
        let paths = folders(dirs).into_iter().flat_map(|it| files::list(&it));
        paths.filter_map(|path| Some((path.clone(), files::read_cached(&path)?)))
    }

    /// Saves from expiry the records that have come to matter, as the default vault has changed,
    /// or that 0.1.0 wrote.
    pub(super) fn keep_what_must_last(dirs: &Dirs, registry: &Registry) {
        let [lasting, expiring] = folders(dirs);
        for old in files::list(&expiring) {
            let new = lasting.join(old.file_name().unwrap_or_default());
            if let Some(record) = files::read_cached::<Self>(&old)
                && record.must_last(registry)
                && (new.exists() || record.save_at(&new).is_ok())
            {
                let _ = fs::remove_file(old);
            }
        }
    }

    fn must_last(&self, registry: &Registry) -> bool {
        self.vault != registry.default
            || self.worktree.is_some()
            || self.undecided.is_some()
            || self.possible_copy.is_some()
    }
}

/// The folder of the lasting records, and that of the expiring ones.
fn folders(dirs: &Dirs) -> [PathBuf; 2] {
    [&dirs.data, &dirs.state].map(|folder| folder.join("sessions"))
}
