//! What the host remembers of a session between its events.

use super::Dirs;
use crate::files;
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::path::PathBuf;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SessionRecord {
    /// Where it was opened; an agent's working folder moves with `cd`.
    pub opened: PathBuf,
    /// The vault of its first event. None while a nearer config awaits a decision.
    pub vault: Option<PathBuf>,
    /// The keys of the notices that the user has had.
    pub told: BTreeSet<String>,
}

impl SessionRecord {
    pub fn load(dirs: &Dirs, agent: &str, id: &str) -> Option<Self> {
        files::read_cached(&Self::path(dirs, agent, id))
    }

    pub fn save(&self, dirs: &Dirs, agent: &str, id: &str) -> Result<()> {
        files::replace_cached(&Self::path(dirs, agent, id), &serde_json::to_vec(self)?)
    }

    fn path(dirs: &Dirs, agent: &str, id: &str) -> PathBuf {
        dirs.state
            .join("sessions")
            .join(files::name_for(&[agent, id]))
    }
}
