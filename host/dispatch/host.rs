//! What a process needs whichever vault it serves.

use crate::agent::Agent;
use crate::config::{Config, Entry};
use crate::files;
use crate::sandbox::Sandbox;
use crate::user::{Approval, Dirs, Registry};
use anyhow::Result;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

pub struct Host {
    pub dirs: Dirs,
    pub registry: Registry,
    /// Most events run no plugin, and should not pay for an engine.
    sandbox: Arc<OnceLock<Sandbox>>,
    protected: OnceLock<Vec<PathBuf>>,
}

impl Host {
    pub fn load() -> Result<Self> {
        let dirs = Dirs::find()?;
        Ok(Self::new(Registry::load(&dirs)?, dirs))
    }

    /// If the vault list cannot be read, a host without vaults and the reason.
    pub fn load_or_empty() -> Result<(Self, Option<anyhow::Error>)> {
        let dirs = Dirs::find()?;
        Ok(match Registry::load(&dirs) {
            Ok(registry) => (Self::new(registry, dirs), None),
            Err(error) => (Self::new(Registry::default(), dirs), Some(error)),
        })
    }

    pub fn new(registry: Registry, dirs: Dirs) -> Self {
        Self {
            dirs,
            registry,
            sandbox: Arc::default(),
            protected: OnceLock::new(),
        }
    }

    /// The host with the vault list as it is now. Loaded plugins stay loaded.
    pub fn reloaded(&self) -> Result<Self> {
        Ok(Self {
            sandbox: self.sandbox.clone(),
            ..Self::new(Registry::load(&self.dirs)?, self.dirs.clone())
        })
    }

    /// What an entry asks beyond its approval; empty if it may run.
    pub fn unapproved(&self, config: &Config, entry: &Entry) -> Vec<String> {
        let given = self.registry.approval(&config.root, &entry.name);
        Approval::needed_by(entry, config, &self.dirs.home).beyond(given)
    }

    pub fn sandbox(&self) -> Result<&Sandbox> {
        if let Some(sandbox) = self.sandbox.get() {
            return Ok(sandbox);
        }
        let sandbox = Sandbox::new(&self.dirs.cache)?;
        Ok(self.sandbox.get_or_init(|| sandbox))
    }

    /// Why compiled plugins cannot be kept, if that has shown.
    pub fn cache_failure(&self) -> Option<String> {
        let (reason, cache) = (
            self.sandbox.get()?.cache_failure()?,
            self.dirs.show(&self.dirs.cache),
        );
        Some(format!(
            "plugins are compiled anew on every event, which is slow, as {cache} is unusable: {reason}"
        ))
    }

    /// Our own files and the agents' settings, by their real names: dotfiles are often links.
    pub fn protected(&self) -> &[PathBuf] {
        self.protected.get_or_init(|| {
            let Dirs {
                home,
                data,
                state,
                cache,
            } = &self.dirs;
            let ours = [data.clone(), state.clone(), cache.clone()]
                .into_iter()
                .chain(std::env::current_exe());
            let agents = Agent::ALL
                .into_iter()
                .flat_map(|agent| agent.settings(home).paths());
            ours.chain(agents)
                .map(|path| files::resolve_near(home, &path))
                .collect()
        })
    }
}
