//! What the user agreed to for one plugin of one vault.

use crate::config::{Authority, Config, Entry};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Approval {
    pub code: String,
    pub authority: Authority,
    /// The mounts that its grants use.
    pub mounts: BTreeMap<String, PathBuf>,
}

impl Approval {
    /// The approval that an entry needs as it stands.
    pub fn needed_by(entry: &Entry, config: &Config, home: &Path) -> Self {
        Self {
            code: entry.code(),
            authority: entry.authority.clone(),
            mounts: config.mounts_of(entry, home),
        }
    }

    /// What this asks beyond `given`; each item completes "It may ...". Empty only if approved.
    pub fn beyond(&self, given: Option<&Self>) -> Vec<String> {
        if given == Some(self) {
            return Vec::new();
        }
        let mut more = match given {
            Some(given) => self.authority.beyond(&given.authority),
            None => self.authority.describe(),
        };
        for (name, folder) in &self.mounts {
            if given.and_then(|given| given.mounts.get(name)) != Some(folder) {
                more.push(format!("reach {} as @{name}", folder.display()));
            }
        }
        match given {
            Some(given) if given.code != self.code => {
                more.push(format!("run other code than before ({})", self.code))
            }
            None if more.is_empty() => more.push("be loaded, but do nothing".into()),
            _ => {}
        }
        more
    }
}
