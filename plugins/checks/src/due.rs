//! The programs that must run before this turn may end, kept in the session's state.

use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use vaulthook_sdk::Result;
use vaulthook_sdk::state::{self, Lifetime};

const KEY: &str = "due";
/// With more files than this, the state could pass its limit.
const MAX_FILES: usize = 1000;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Check {
    /// The edited files, for a command that has `{files}`.
    pub files: BTreeSet<String>,
    /// Whether it has failed, and the agent has done nothing since.
    pub has_failed: bool,
}

pub struct Due {
    checks: BTreeMap<String, Check>,
    stored: BTreeMap<String, Check>,
}

impl Due {
    pub fn load() -> Self {
        let stored =
            state::get(Lifetime::Session, KEY).and_then(|it| serde_json::from_str(&it).ok());
        let stored: BTreeMap<_, _> = stored.unwrap_or_default();
        Self {
            checks: stored.clone(),
            stored,
        }
    }

    pub fn add<'a>(&mut self, program: &str, files: impl Iterator<Item = &'a str>) {
        let check = self.checks.entry(program.into()).or_default();
        let room = MAX_FILES.saturating_sub(check.files.len());
        check.files.extend(files.take(room).map(Into::into));
    }

    pub fn repeat_failed(&mut self) {
        self.checks
            .values_mut()
            .for_each(|check| check.has_failed = false);
    }

    pub fn take(&mut self) -> BTreeMap<String, Check> {
        std::mem::take(&mut self.checks)
    }

    pub fn keep(&mut self, program: String, check: Check) {
        self.checks.insert(program, check);
    }

    /// Takes in a program's result. It stays only if the agent is sent back to mend it.
    pub fn settle(&mut self, program: &str, is_sent_back: bool) {
        match is_sent_back {
            true => self.checks.entry(program.into()).or_default().has_failed = true,
            // It may have failed in another worktree just now.
            false => self
                .checks
                .retain(|name, check| name != program || check.has_failed),
        }
    }

    /// Stores the checks, but only if they have changed, which most tool calls do not cause.
    pub fn save(self) -> Result {
        if self.checks != self.stored {
            state::set(
                Lifetime::Session,
                KEY,
                &serde_json::to_string(&self.checks)?,
            )?;
        }
        Ok(())
    }
}
