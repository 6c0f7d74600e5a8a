//! The notes under one list of `read` grants.
//!
//! Each such list has an index of its own, made from these notes alone. A shared index would have to
//! filter its hits, and its scores would still tell how many other notes have a word.

use crate::files;
use crate::text::{folded, folder_of};
use crate::vault::{Glob, Grants, Patterns, Roots, Vault};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

pub const ALL_NOTES: &str = "**/*.md";

/// Raise this when a note would be indexed differently. Every index is then built again.
const FORMAT: u32 = 1;

#[derive(Clone, Serialize, Deserialize)]
pub struct Corpus {
    release: String,
    roots: Roots,
    read: Patterns,
    /// The folders that conversations are exported to, each with a `/` at its end.
    pub(super) conversations: Vec<String>,
}

impl Corpus {
    /// It keeps only what decides on the vault's own notes, so that plugins with the same grants
    /// share an index, from whichever project they run.
    pub fn new<'a>(
        mut roots: Roots,
        mut read: Patterns,
        conversations: impl Iterator<Item = &'a Glob>,
    ) -> Self {
        let folder = |glob: &Glob| {
            let fixed = glob.below_mount().split('*').next().unwrap_or_default();
            folder_of(fixed).to_owned()
        };
        let in_vault = conversations.filter(|glob| glob.mount().is_none());
        read.included.retain(|glob| glob.mount().is_none());
        read.included.sort_by_key(ToString::to_string);
        (roots.mounts).retain(|(name, _)| read.mounts().any(|it| it == name));
        let vault = PathBuf::from(folded(&roots.vault));
        let touches_vault = |path: &PathBuf| {
            let path = PathBuf::from(folded(path));
            path.starts_with(&vault) || vault.starts_with(&path)
        };
        roots.protected.retain(touches_vault);
        roots.other_vaults.retain(touches_vault);
        Self {
            release: this_release(),
            roots,
            read,
            conversations: in_vault.map(folder).collect(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.read.included.is_empty()
    }

    pub fn is_of_this_release(&self) -> bool {
        self.release == this_release()
    }

    pub fn root(&self) -> &Path {
        &self.roots.vault
    }

    /// A file name that no other corpus has.
    pub fn name(&self) -> String {
        files::name_for(&[&serde_json::to_string(self).unwrap_or_default()])
    }

    pub fn files(&self) -> Vault {
        let grants = Grants {
            read: self.read.clone(),
            ..Grants::default()
        };
        Vault::new(self.roots.clone(), grants, usize::MAX)
    }
}

fn this_release() -> String {
    format!("{} {FORMAT}", env!("CARGO_PKG_VERSION"))
}
