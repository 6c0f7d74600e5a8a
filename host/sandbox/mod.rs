//! Loads plugins and runs them in wasmtime. A run changes nothing: it returns a [`Proposal`].

mod cache;
mod call;
mod code;
mod compiling;
mod engine;
mod guest;
mod imports;
mod limits;
mod linker;
mod trace;
mod wasi;
mod wit;

pub use code::{Code, path_of};
pub use guest::Access;
pub use limits::Limits;
pub use trace::Trace;

use crate::config::{Entry, Manifest, PluginCode};
use crate::event::{Event, Kind};
use crate::reply::Reply;
use crate::user::State;
use crate::vault::Staged;
use crate::{files, text};
use anyhow::{Context, Result, ensure};
use cache::Cache;
use guest::{Carries, Guest};
use linker::Linkers;
use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};
use wasmtime::Engine;
use wit::PluginPre;

/// The limits on a plugin's `manifest` function, which runs before the user has approved any.
const MANIFEST_LIMITS: Limits = Limits {
    time: Duration::from_secs(5),
    bytes: 256 << 20,
};
const MAX_MANIFEST_BYTES: usize = 256 << 10;

pub struct Sandbox {
    engine: Engine,
    cache: Cache,
    linkers: Linkers,
    /// The plugins that this process has loaded, by the hash of their code.
    loaded: Mutex<HashMap<String, Arc<Plugin>>>,
    cache_failure: OnceLock<String>,
}

pub struct Plugin {
    pub manifest: Manifest,
    linked: PluginPre<Guest>,
}

/// What a plugin that succeeded wants done.
pub struct Proposal {
    pub reply: Reply,
    pub writes: Vec<Staged>,
    /// The state for the session, and that for the vault.
    pub states: [State; 2],
}

/// The error that a plugin itself returned, in its own words.
#[derive(Debug)]
pub struct PluginError(String);

impl std::fmt::Display for PluginError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for PluginError {}

impl Sandbox {
    pub fn new(cache_folder: &Path) -> Result<Self> {
        let engine = engine::new()?;
        Ok(Self {
            cache: Cache::new(cache_folder, &engine),
            engine,
            linkers: Linkers::default(),
            loaded: Mutex::default(),
            cache_failure: OnceLock::new(),
        })
    }

    /// The plugin that an entry of this vault pins, however long it takes to compile.
    pub fn load(&self, entry: &Entry, vault: &Path) -> Result<Arc<Plugin>> {
        self.load_before(entry, vault, None)
    }

    /// [`Self::load`] for an event. With a deadline, another process compiles the plugin into the
    /// cache, and goes on with that if the deadline passes.
    pub fn load_before(
        &self,
        entry: &Entry,
        vault: &Path,
        deadline: Option<Instant>,
    ) -> Result<Arc<Plugin>> {
        let compile = |code: &Code| {
            if let Some(deadline) = deadline {
                match self.cache.lock_file(code.sha256()) {
                    Ok(lock) => compiling::in_background(entry, vault, code, &lock, deadline)?,
                    Err(error) => self.note_cache_failure(&error),
                }
            }
            // If the other process cached nothing, compiling here gives the reason as an error.
            let cached = self.cached(code.sha256());
            cached.map_or_else(|| self.compile(code, deadline), Ok)
        };
        let code = || Code::of(entry, vault);
        let (name, sha256) = match &entry.source {
            PluginCode::Bundled(plugin) => return self.obtain(plugin.sha256, || compile(&code()?)),
            PluginCode::File(name) => (name, entry.sha256.as_deref().unwrap_or_default()),
        };
        // Only the pinned code can ever run. The file is checked so that a swap is noticed,
        // and only when it has changed, as hashing megabytes takes longer than a whole event.
        let file = std::fs::metadata(path_of(vault, name));
        let marker = file
            .ok()
            .map(|file| self.cache.checked_marker(sha256, &file));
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

    pub fn load_code(&self, code: &Code) -> Result<Arc<Plugin>> {
        self.obtain(code.sha256(), || self.compile(code, None))
    }

    /// Drops the compiled code with this hash from the cache.
    pub fn forget(&self, sha256: &str) {
        self.cache.remove(sha256);
    }

    /// Why compiled code could not be cached. Plugins then still run, but are compiled every time.
    pub fn cache_failure(&self) -> Option<&String> {
        self.cache_failure.get()
    }

    pub fn handle(
        &self,
        plugin: &Plugin,
        event: Event,
        access: Access,
        limits: Limits,
        trace: &Trace,
    ) -> Result<Proposal> {
        let carries = Carries {
            context: event.kind.carries_context(),
            ask: matches!(event.kind, Kind::BeforeTool(_)),
            deny: event.kind.can_be_denied(),
            answer: matches!(event.kind, Kind::Command(_)),
        };
        let mut guest = Guest::new(access, limits, carries, trace.clone());
        guest.project_name.clone_from(&event.session.project_name);
        let linked = plugin.linked.clone();
        let (result, guest) = call::run(&self.engine, guest, move |store| {
            let instance = linked.instantiate(&mut *store)?;
            instance.call_handle(store, &event.into())
        })?;
        result.map_err(|reason| {
            PluginError(text::printable(text::cut(&reason, limits::MAX_REASON)))
        })?;
        Ok(Proposal {
            reply: guest.reply,
            writes: guest.vault.into_writes(),
            states: [guest.access.session_state, guest.access.vault_state],
        })
    }

    /// The plugin with this hash: from memory, else from the cache, else from `compile`.
    fn obtain(
        &self,
        sha256: &str,
        compile: impl FnOnce() -> Result<Plugin>,
    ) -> Result<Arc<Plugin>> {
        let loaded = || self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(plugin) = loaded().get(sha256) {
            return Ok(plugin.clone());
        }
        let plugin = Arc::new(self.cached(sha256).map_or_else(compile, Ok)?);
        loaded().insert(sha256.into(), plugin.clone());
        Ok(plugin)
    }

    fn cached(&self, sha256: &str) -> Option<Plugin> {
        let (component, manifest) = self.cache.load(&self.engine, sha256)?;
        Some(Plugin {
            linked: self.linkers.link(&self.engine, &component).ok()?,
            manifest: Manifest::parse(&manifest).ok()?,
        })
    }

    fn note_cache_failure(&self, error: &anyhow::Error) {
        self.cache_failure.get_or_init(|| format!("{error:#}"));
    }

    fn compile(&self, code: &Code, deadline: Option<Instant>) -> Result<Plugin> {
        let component = compiling::here(&self.engine, code.component()?, deadline)?;
        let linked = self.linkers.link(&self.engine, &component)?;
        let text = self.ask_manifest(linked.clone());
        let text = text.context("its `manifest` function failed")?;
        Manifest::check(&text)?;
        if let Err(error) = self.cache.store(code.sha256(), &component, &text) {
            self.note_cache_failure(&error);
        }
        let manifest = Manifest::parse(&text)?;
        Ok(Plugin { manifest, linked })
    }

    fn ask_manifest(&self, linked: PluginPre<Guest>) -> Result<String> {
        let access = Access {
            settings: "{}".into(),
            ..Access::default()
        };
        let guest = Guest::new(
            access,
            MANIFEST_LIMITS,
            Carries::default(),
            Trace::default(),
        );
        let (manifest, _) = call::run(&self.engine, guest, move |store| {
            linked.instantiate(&mut *store)?.call_manifest(store)
        })?;
        let fits = manifest.len() <= MAX_MANIFEST_BYTES;
        ensure!(fits, "it returned more than 256 KiB");
        Ok(manifest)
    }
}
