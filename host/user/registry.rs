//! The user's vaults: what is approved in each, and which projects go where.

use super::approval::Approvals;
use super::moving::identity;
use super::{Approval, Dirs, Lock, Patience};
use crate::config::FILE_NAME;
use crate::files;
use crate::system::paths::with_slashes;
use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

const VERSION: u32 = 1;

/// All paths are absolute, with links resolved as they were at the time.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Registry {
    version: u32,
    pub default: Option<PathBuf>,
    /// From a project's folder to its vault.
    pub routes: BTreeMap<PathBuf, PathBuf>,
    /// Folders, and patterns of folders.
    pub ignored: BTreeSet<PathBuf>,
    /// Folders whose `vaulthook.toml` is to be overlooked.
    pub dismissed: BTreeSet<PathBuf>,
    pub vaults: BTreeMap<PathBuf, Approvals>,
    /// Each vault's [`identity`], by which it is recognised after a rename, even once forgotten.
    pub(super) identities: BTreeMap<PathBuf, String>,
}

impl Registry {
    /// If the list was deleted, its backup supplies the rules, and each vault awaits approval.
    pub fn load(dirs: &Dirs) -> Result<Self> {
        Self::load_with(dirs, |registry| {
            registry.vaults.values().try_for_each(Approvals::check)
        })
    }

    /// [`Self::load`] for the hook. If only a vault's approvals are damaged, its plugins ask for
    /// `vaulthook trust`, which names the cause.
    pub fn load_quickly(dirs: &Dirs) -> Result<Self> {
        Self::load_with(dirs, |_| Ok(()))
    }

    fn load_with(dirs: &Dirs, check: fn(&Self) -> serde_json::Result<()>) -> Result<Self> {
        let [list, backup] = Self::paths(dirs);
        let damaged = || {
            let advice = match Self::has_backup(dirs) {
                true => "Your routes and ignored folders then come back from its backup",
                false => {
                    "It has no backup, so that drops your routes and ignored folders: set those again first"
                }
            };
            let list = with_slashes(&list);
            format!(
                "{list} is damaged or from a newer vaulthook; upgrade, or delete it and run `vaulthook trust` in each vault. {advice}"
            )
        };
        if let Some(registry) = Self::read(&list).with_context(damaged)? {
            check(&registry).with_context(damaged)?;
            return Ok(registry);
        }
        let damaged_too = || {
            let backup = with_slashes(&backup);
            format!(
                "{backup} is damaged too; delete it, and set your routes and ignored folders again"
            )
        };
        let saved = Self::read(&backup).with_context(damaged_too)?;
        let mut registry = saved.unwrap_or_default();
        registry.vaults.values_mut().for_each(|it| it.clear());
        Ok(registry)
    }

    pub fn has_backup(dirs: &Dirs) -> bool {
        let [_, backup] = Self::paths(dirs);
        matches!(Self::read(&backup), Ok(Some(_)))
    }

    /// Changes the stored list under the lock, so that no other process's change is lost.
    pub fn update<T>(dirs: &Dirs, change: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let _lock = Lock::take(dirs, Patience::USUAL)?;
        let mut registry = Self::load(dirs)?;
        let result = change(&mut registry)?;
        registry.save(dirs)?;
        Ok(result)
    }

    /// Makes the backup, which release 0.1.0 did not write, unless another process has the lock.
    pub(super) fn add_backup(dirs: &Dirs) {
        if !Self::has_backup(dirs)
            && let Ok(_lock) = Lock::take(dirs, Patience::NONE)
            && let Ok(registry) = Self::load(dirs)
        {
            let _ = registry.save(dirs);
        }
    }

    /// Replaces a vault's approvals. The first vault becomes the default.
    pub fn approve(&mut self, vault: &Path, approvals: BTreeMap<String, Approval>) {
        if self.vaults.is_empty() {
            self.default = Some(vault.into());
        }
        self.dismissed.remove(vault);
        **self.vaults.entry(vault.into()).or_default() = approvals;
    }

    pub fn approval(&self, vault: &Path, plugin: &str) -> Option<&Approval> {
        self.vaults.get(vault)?.get(plugin)
    }

    /// Whether the user has trusted or dismissed the config in this folder.
    pub fn has_decided_on(&self, folder: &Path) -> bool {
        self.vaults.contains_key(folder) || self.dismissed.contains(folder)
    }

    fn read(path: &Path) -> Result<Option<Self>> {
        let Some(text) = files::read(path)? else {
            return Ok(None);
        };
        let registry: Self = serde_json::from_str(text.trim_start_matches('\u{feff}'))?;
        let version = registry.version;
        ensure!(version == VERSION, "its version is {version}");
        Ok(Some(registry))
    }

    fn save(mut self, dirs: &Dirs) -> Result<()> {
        self.version = VERSION;
        for vault in self.vaults.keys().filter(|it| it.join(FILE_NAME).exists()) {
            self.identities
                .extend(identity(vault).map(|it| (vault.clone(), it)));
        }
        let json = serde_json::to_string_pretty(&self)? + "\n";
        // The backup goes first, so that it never lacks a rule that the list has.
        let mut paths = Self::paths(dirs).into_iter().rev();
        paths.try_for_each(|path| files::replace(&path, json.as_bytes()))
    }

    fn paths(dirs: &Dirs) -> [PathBuf; 2] {
        ["vaults.json", "vaults.backup.json"].map(|name| dirs.data.join(name))
    }
}
