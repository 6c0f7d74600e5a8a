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
mod loading;
mod newer;
mod trace;
mod wasi;
mod wit;

pub use code::{Code, path_of};
pub use guest::Access;
pub use limits::Limits;
pub use trace::Trace;

use crate::config::Manifest;
use crate::event::Event;
use crate::programs::Order;
use crate::reply::Reply;
use crate::text;
use crate::user::State;
use crate::vault::Staged;
use anyhow::{Result, anyhow};
use cache::Cache;
use guest::Guest;
use linker::Linkers;
use loading::Slot;
use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex};
use wasmtime::Engine;
use wit::PluginPre;

pub struct Sandbox {
    engine: Engine,
    pub cache: Cache,
    linkers: Linkers,
    /// The plugins that this process has loaded, by the hash of their code.
    loaded: Mutex<HashMap<String, Slot>>,
}

pub struct Plugin {
    pub manifest: Manifest,
    linked: PluginPre<Guest>,
}

/// What a plugin that succeeded wants done.
pub struct Proposal {
    pub reply: Reply,
    pub writes: Vec<Staged>,
    pub orders: Vec<Order>,
    /// The text of a desktop notice.
    pub alert: Option<String>,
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

impl Sandbox {
    pub fn new(cache_folder: &Path) -> Result<Self> {
        let engine = engine::new()?;
        Ok(Self {
            cache: Cache::new(cache_folder, &engine),
            engine,
            linkers: Linkers::default(),
            loaded: Mutex::default(),
        })
    }

    pub fn handle(&self, plugin: &Plugin, event: Arc<Event>, access: Access) -> Result<Proposal> {
        let mut guest = Guest::new(access);
        guest.project_name.clone_from(&event.session.project_name);
        let linked = plugin.linked.clone();
        let (result, guest) = call::run(&self.engine, guest, move |store| {
            let instance = linked.instantiate(&mut *store)?;
            let (edits, details) = (wit::edits(&event), wit::details(&event.kind));
            instance.call_handle(store, wit::event(&event, &edits, &details))
        })?;
        let shown = |reason: String| text::printable(text::cut(&reason, limits::MAX_REASON));
        result.map_err(|reason| anyhow!(PluginError(shown(reason))))?;
        Ok(Proposal {
            reply: guest.reply,
            orders: guest.orders,
            alert: guest.alert,
            writes: guest.access.vault.into_writes(),
            states: [guest.access.session_state, guest.access.vault_state],
        })
    }
}
