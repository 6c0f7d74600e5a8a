//! The user's vaults: what is approved in each, and which projects go where.

use super::{Approval, Dirs, Lock};
use crate::files;
use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

const VERSION: u32 = 1;

/// All paths are absolute, with links resolved.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Registry {
    version: u32,
    pub default: Option<PathBuf>,
    /// From a project's folder to its vault.
    pub routes: BTreeMap<PathBuf, PathBuf>,
    pub ignored: BTreeSet<PathBuf>,
    /// Folders whose `vaulthook.toml` is to be overlooked.
    pub dismissed: BTreeSet<PathBuf>,
    /// Each vault's approvals, by plugin name.
    pub vaults: BTreeMap<PathBuf, BTreeMap<String, Approval>>,
}

impl Registry {
    pub fn load(dirs: &Dirs) -> Result<Self> {
        let path = Self::path(dirs);
        let Some(text) = files::read(&path)? else {
            return Ok(Self::default());
        };
        let damaged = || {
            let path = path.display();
            format!(
                "{path} is damaged or from a newer vaulthook; upgrade, or delete it and run `vaulthook trust` in each vault"
            )
        };
        let registry: Self =
            serde_json::from_str(text.trim_start_matches('\u{feff}')).with_context(damaged)?;
        ensure!(registry.version == VERSION, damaged());
        Ok(registry)
    }

    /// Changes the stored list, in turn with any other process that does.
    pub fn update<T>(dirs: &Dirs, change: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let _turn = Lock::take(dirs)?;
        let mut registry = Self {
            version: VERSION,
            ..Self::load(dirs)?
        };
        let result = change(&mut registry)?;
        files::replace(
            &Self::path(dirs),
            (serde_json::to_string_pretty(&registry)? + "\n").as_bytes(),
        )?;
        Ok(result)
    }

    /// Replaces a vault's approvals. The first vault becomes the default.
    pub fn approve(&mut self, vault: &Path, approvals: BTreeMap<String, Approval>) {
        if self.vaults.is_empty() {
            self.default = Some(vault.into());
        }
        self.dismissed.remove(vault);
        self.vaults.insert(vault.into(), approvals);
    }

    pub fn approval(&self, vault: &Path, plugin: &str) -> Option<&Approval> {
        self.vaults.get(vault)?.get(plugin)
    }

    fn path(dirs: &Dirs) -> PathBuf {
        dirs.data.join("vaults.json")
    }
}
