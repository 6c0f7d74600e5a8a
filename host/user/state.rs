//! A plugin's private values. Like its writes, changes wait for it to succeed.

use super::Dirs;
use crate::files;
use anyhow::Result;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

pub const MAX_BYTES: usize = 1 << 20;
/// What a key costs us beyond its text, so that a million tiny ones do not fit.
const KEY_BYTES: usize = 16;

type Values = BTreeMap<String, String>;

/// The values of one plugin for one lifetime.
#[derive(Default)]
pub struct State {
    /// The file with the values. A session without an id has none, and so keeps nothing.
    path: Option<PathBuf>,
    /// The values as they were stored when the plugin first asked for one.
    stored: Option<Values>,
    size: usize,
    /// The stored keys that it saw or changed. Another process may change the others meanwhile.
    seen: BTreeSet<String>,
    /// Hashes of keys that it found absent; kept small, as a plugin can ask for any number.
    missed: BTreeSet<u16>,
    changes: BTreeMap<String, Option<String>>,
}

impl State {
    /// `owner` holds everything that sets these values apart from all others.
    pub fn of(dirs: &Dirs, owner: &[&str]) -> Self {
        Self {
            path: Some(dirs.state.join("plugins").join(files::name_for(owner))),
            ..Self::default()
        }
    }

    pub fn get(&mut self, key: &str) -> Option<&String> {
        if self.stored.is_none() {
            let stored = self.read();
            self.size = stored.iter().map(|(key, it)| size_of(key, Some(it))).sum();
            self.stored = Some(stored);
        }
        let stored = self.stored.as_ref().and_then(|stored| stored.get(key));
        match stored {
            Some(_) => self.seen.insert(key.into()),
            None => self.missed.insert(short_hash(key)),
        };
        self.changes.get(key).map_or(stored, Option::as_ref)
    }

    /// Sets or removes a value. False if that would pass [`MAX_BYTES`].
    pub fn set(&mut self, key: String, value: Option<String>) -> bool {
        let old = size_of(&key, self.get(&key));
        let size = self.size - old + size_of(&key, value.as_ref());
        if size > MAX_BYTES && size > self.size {
            return false;
        }
        self.size = size;
        if self.stored.as_ref().and_then(|stored| stored.get(&key)) == value.as_ref() {
            self.changes.remove(&key);
        } else {
            self.changes.insert(key, value);
        }
        true
    }

    pub fn has_changes(&self) -> bool {
        self.path.is_some() && !self.changes.is_empty()
    }

    /// Whether all that the plugin saw still holds. The caller must have the lock.
    pub fn is_current(&self) -> bool {
        let Some(then) = &self.stored else {
            return true;
        };
        let now = self.read();
        let appeared =
            |key: &String| !then.contains_key(key) && self.missed.contains(&short_hash(key));
        self.seen.iter().all(|key| now.get(key) == then.get(key)) && !now.keys().any(appeared)
    }

    /// Stores the changes. The caller must have the lock.
    pub fn save(&self) -> Result<()> {
        let Some(path) = self.path.as_ref().filter(|_| self.has_changes()) else {
            return Ok(());
        };
        let mut values = self.read();
        for (key, value) in &self.changes {
            match value {
                Some(value) => values.insert(key.clone(), value.clone()),
                None => values.remove(key),
            };
        }
        files::replace_cached(path, &serde_json::to_vec(&values)?)
    }

    fn read(&self) -> Values {
        let stored = self.path.as_deref().and_then(files::read_cached);
        stored.unwrap_or_default()
    }
}

fn size_of(key: &str, value: Option<&String>) -> usize {
    value.map_or(0, |value| KEY_BYTES + key.len() + value.len())
}

/// Sixteen bits are enough, because a collision only makes the plugin run once more.
fn short_hash(key: &str) -> u16 {
    use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
    BuildHasherDefault::<DefaultHasher>::new().hash_one(key) as u16
}
