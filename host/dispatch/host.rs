//! What a process needs whichever vault it serves.

use super::Deadline;
use crate::agent::protected;
use crate::config::{Config, Entry, Widening};
use crate::files;
use crate::sandbox::{Plugin, Sandbox};
use crate::user::{Approval, Busy, Dirs, Lock, Patience, Registry};
use anyhow::{Result, anyhow};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

pub struct Host {
    pub dirs: Dirs,
    pub registry: Registry,
    /// There is a deadline only in the hook, where an agent waits for the answer.
    pub deadline: Option<Deadline>,
    /// Set once the hook has waited for the lock in vain, so that it does not wait again.
    gave_up_on_lock: OnceLock<()>,
    /// Most events run no plugin, and should not pay for an engine.
    sandbox: Arc<OnceLock<Result<Sandbox>>>,
    protected: OnceLock<Vec<PathBuf>>,
}

impl Host {
    pub fn load() -> Result<Self> {
        let dirs = Dirs::find()?;
        Ok(Self::new(Registry::load(&dirs)?, dirs))
    }

    /// If the vault list cannot be read, a host without vaults and the reason.
    pub fn load_or_empty(
        load: fn(&Dirs) -> Result<Registry>,
    ) -> Result<(Self, Option<anyhow::Error>)> {
        let dirs = Dirs::find()?;
        Ok(match load(&dirs) {
            Ok(registry) => (Self::new(registry, dirs), None),
            Err(error) => (Self::new(Registry::default(), dirs), Some(error)),
        })
    }

    pub fn new(registry: Registry, dirs: Dirs) -> Self {
        Self {
            dirs,
            registry,
            deadline: None,
            gave_up_on_lock: OnceLock::new(),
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

    /// What an entry asks beyond its approval.
    pub fn unapproved(&self, config: &Config, entry: &Entry) -> Vec<Widening> {
        let given = self.registry.approval(&config.root, &entry.name);
        Approval::needed_by(entry, config, &self.dirs.home).beyond(given)
    }

    pub fn is_approved(&self, config: &Config, entry: &Entry) -> bool {
        self.unapproved(config, entry).is_empty()
    }

    pub fn sandbox(&self) -> Result<&Sandbox> {
        let sandbox = self.sandbox.get_or_init(|| Sandbox::new(&self.dirs.cache));
        sandbox.as_ref().map_err(|error| anyhow!("{error:#}"))
    }

    /// The plugin that an entry pins. Only the hook gives up on one that takes long to compile.
    pub fn plugin(&self, config: &Config, entry: &Entry) -> Result<Arc<Plugin>> {
        let deadline = self.deadline.map(Deadline::for_compiling);
        self.sandbox()?
            .load(entry, &config.root, &self.dirs, deadline)
    }

    pub fn is_compiled(&self, entry: &Entry) -> bool {
        self.sandbox().is_ok_and(|it| it.is_compiled(entry))
    }

    /// Has another process compile the next of the vault's plugins that needs it. That process then
    /// does the same, so that no later event has to wait. Returns false if none could be started.
    pub fn compile_ahead(&self, config: &Config) -> bool {
        let is_due =
            |it: &&Entry| it.enabled && !self.is_compiled(it) && self.is_approved(config, it);
        let mut due = Vec::from_iter(config.plugins.iter().filter(is_due));
        // A plugin that fails to compile ends the chain, and the bundled ones never fail.
        due.sort_by_key(|entry| !entry.is_bundled());
        let start = |entry| self.sandbox()?.start_compiling(entry, &config.root);
        let mut results = due.into_iter().map(start);
        !matches!(results.find(|it| !matches!(it, Ok(false))), Some(Err(_)))
    }

    pub fn lock(&self) -> Result<Lock> {
        let patience = match self.deadline {
            None => Patience::USUAL,
            Some(_) if self.gave_up_on_lock.get().is_some() => Patience::NONE,
            Some(deadline) => deadline.for_lock(),
        };
        let lock = Lock::take(&self.dirs, patience);
        if lock.as_ref().is_err_and(anyhow::Error::is::<Busy>) {
            self.gave_up_on_lock.get_or_init(|| ());
        }
        lock
    }

    /// Why compiled plugins cannot be cached, if this process has tried and failed.
    pub fn cache_failure(&self) -> Option<String> {
        let reason = self.sandbox.get()?.as_ref().ok()?.cache.failure.get()?;
        let cache = self.dirs.show(&self.dirs.cache);
        Some(format!(
            "plugins are compiled anew on every event, which is slow, as {cache} is unusable: {reason}"
        ))
    }

    /// Our own files and the agents' settings, by their real names: dotfiles are often links.
    pub fn protected(&self) -> &[PathBuf] {
        self.protected.get_or_init(|| {
            let (dirs, home) = (&self.dirs, &self.dirs.home);
            let ours = [&dirs.data, &dirs.state, &dirs.cache].map(PathBuf::clone);
            let ours = ours.into_iter().chain(std::env::current_exe());
            let all = ours.chain(protected::paths(home));
            all.map(|path| files::resolve_near(home, &path)).collect()
        })
    }
}
