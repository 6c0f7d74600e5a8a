//! What the user agreed to for one plugin of one vault.

use crate::config::{Authority, Config, Entry, Widening};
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

    /// What this asks beyond `given`. It is empty only if the plugin is approved.
    pub fn beyond(&self, given: Option<&Self>) -> Vec<Widening> {
        if given == Some(self) {
            return Vec::new();
        }
        let Self {
            code,
            authority,
            mounts,
        } = self;
        let mut more = match given {
            Some(given) => authority.beyond(&given.authority),
            None => authority.beyond_nothing(),
        };
        for (name, folder) in mounts.clone() {
            if given.and_then(|given| given.mounts.get(&name)) != Some(&folder) {
                more.push(Widening::Mount { name, folder });
            }
        }
        match given {
            Some(given) if given.code != *code => more.push(Widening::Code(code.clone())),
            None if more.is_empty() => more.push(Widening::Loading),
            _ => {}
        }
        more
    }
}
