//! From a plugin's code to a plugin that is ready to run, compiling each only once.

use super::code::file_of;
use super::guest::Guest;
use super::wit::PluginPre;
use super::{Access, Code, Limits, Plugin, Sandbox, call, compiling, newer};
use crate::config::{Entry, Manifest, PluginCode};
use crate::files;
use crate::user::Dirs;
use crate::vault::Stamp;
use anyhow::{Context, Result, ensure};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};
use wasmtime::component::Component;

/// The limits on a plugin's `manifest` function, which runs before the user has approved any.
const MANIFEST_LIMITS: Limits = Limits {
    time: Duration::from_secs(5),
    bytes: 256 << 20,
};
const MAX_MANIFEST_BYTES: usize = 256 << 10;

/// A slot is locked while its plugin loads, so that two entries with the same code load it once.
pub(super) type Slot = Arc<Mutex<Option<Arc<Plugin>>>>;

impl Sandbox {
    /// The plugin that an entry of this vault pins. With a deadline, another process compiles it into
    /// the cache, and goes on with that if the deadline passes.
    pub fn load(
        &self,
        entry: &Entry,
        vault: &Path,
        dirs: &Dirs,
        deadline: Option<Instant>,
    ) -> Result<Arc<Plugin>> {
        let compile = |code: &Code| {
            if let Some(deadline) = deadline
                && let Some(lock) = self.cache.lock_file(code.sha256())
            {
                compiling::in_background(entry, vault, code, &lock, deadline)?;
            }
            // If the other process cached nothing, compiling here gives the reason as an error.
            let cached = self.cached(code.sha256());
            cached.map_or_else(|| self.compile(code, deadline), Ok)
        };
        let code = || Code::of(entry, vault, dirs);
        let sha256 = entry.pinned_hash();
        let PluginCode::File(name) = &entry.source else {
            return self.obtain(sha256, || compile(&code()?));
        };
        // Only the pinned code can ever run. The file is checked so that a swap is noticed,
        // and only when it has changed, as hashing megabytes takes longer than a whole event.
        let file = Stamp::at(&file_of(entry, name, vault, dirs));
        let marker = file.map(|file| self.cache.checked_marker(sha256, file));
        if marker.as_ref().is_some_and(|marker| marker.exists()) {
            return self.obtain(sha256, || compile(&code()?));
        }
        let code = code()?;
        let plugin = self.obtain(sha256, || compile(&code))?;
        if let Some(marker) = marker {
            let _ = files::open_for_appending(&marker);
        }
        Ok(plugin)
    }

    pub fn is_compiled(&self, entry: &Entry) -> bool {
        self.cache.has(entry.pinned_hash())
    }

    /// Has another process compile an entry's plugin. Returns false if one is doing that already.
    pub fn start_compiling(&self, entry: &Entry, vault: &Path) -> Result<bool> {
        let lock = self.cache.lock_file(entry.pinned_hash());
        compiling::start(entry, vault, &lock.context("the cache is unusable")?)
    }

    pub fn load_code(&self, code: &Code) -> Result<Arc<Plugin>> {
        self.obtain(code.sha256(), || self.compile(code, None))
    }

    /// The plugin with this hash: from memory, else from the cache, else from `compile`.
    fn obtain(
        &self,
        sha256: &str,
        compile: impl FnOnce() -> Result<Plugin>,
    ) -> Result<Arc<Plugin>> {
        let mut loaded = self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        let slot = loaded.entry(sha256.into()).or_default().clone();
        drop(loaded);
        let mut slot = slot.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(plugin) = &*slot {
            return Ok(plugin.clone());
        }
        let plugin = Arc::new(self.cached(sha256).map_or_else(compile, Ok)?);
        Ok(slot.insert(plugin).clone())
    }

    fn cached(&self, sha256: &str) -> Option<Plugin> {
        let (component, manifest) = self.cache.load(&self.engine, sha256)?;
        Some(Plugin {
            linked: self.linkers.link(&self.engine, &component).ok()?,
            manifest: Manifest::parse(&manifest).ok()?,
        })
    }

    fn compile(&self, code: &Code, deadline: Option<Instant>) -> Result<Plugin> {
        let component = compiling::here(&self.engine, code.component()?, deadline)?;
        let linked = self.linkers.link(&self.engine, &component);
        let linked = linked.map_err(|error| self.why_unlinked(&component, error))?;
        let text = self.ask_manifest(linked.clone());
        let text = text.context("its `manifest` function failed")?;
        Manifest::check_requires(&text)?;
        Manifest::check(&text).map_err(|fault| newer::explain(&self.engine, &component, fault))?;
        self.cache.store(code.sha256(), &component, &text);
        let manifest = Manifest::parse(&text)?;
        Ok(Plugin { manifest, linked })
    }

    /// A plugin that imports what we lack may still say which vaulthook it requires.
    fn why_unlinked(&self, component: &Component, error: anyhow::Error) -> anyhow::Error {
        let stubbed = newer::link_to_stubs(&self.engine, component).ok();
        let manifest = stubbed.and_then(|linked| self.ask_manifest(linked).ok());
        let too_old = manifest.and_then(|text| Manifest::check_requires(&text).err());
        too_old.unwrap_or(error)
    }

    fn ask_manifest(&self, linked: PluginPre<Guest>) -> Result<String> {
        let guest = Guest::new(Access {
            limits: MANIFEST_LIMITS,
            settings: "{}".into(),
            ..Access::default()
        });
        let (manifest, _) = call::run(&self.engine, guest, move |store| {
            linked.instantiate(&mut *store)?.call_manifest(store)
        })?;
        let fits = manifest.len() <= MAX_MANIFEST_BYTES;
        ensure!(fits, "it returned more than 256 KiB");
        Ok(manifest)
    }
}
