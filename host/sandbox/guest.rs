//! All that one call of a plugin can reach, and all that it has proposed so far.

use super::limits::{Limits, Memory};
use super::trace::Trace;
use crate::config::{Permission, Program};
use crate::event::{Event, Kind};
use crate::programs::{Order, git};
use crate::reply::Reply;
use crate::routing::{Checkouts, Identity};
use crate::sandbox::wit::errors::Error;
use crate::search::Search;
use crate::transcript::Transcript;
use crate::user::State;
use crate::vault::Vault;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Instant;
use wasmtime::component::ResourceTable;
use wasmtime_wasi::WasiCtx;

/// What a call is handed besides its event. The default grants nothing.
#[derive(Default)]
pub struct Access {
    /// The agent's event, which also decides what a `program-end` that follows it can carry.
    pub cause: Option<Arc<Event>>,
    pub limits: Limits,
    pub trace: Trace,
    pub settings: String,
    pub commands: Vec<String>,
    pub identity: Identity,
    /// The identity's id and names, without what the user has redacted.
    pub project_id: Option<String>,
    pub project_names: Vec<String>,
    pub checkouts: Checkouts,
    /// What keeps the plugin from making up a cursor for `find-changed`.
    pub cursor_key: u64,
    /// A fixed time, for `plugin test`.
    pub now: Option<String>,
    pub allow: Vec<Permission>,
    pub programs: BTreeMap<String, Program>,
    /// Whether the agent has been sent back less often in a row than the entry allows.
    pub may_resume: bool,
    /// How many runs the plugin has asked for on earlier calls for this event.
    pub earlier_orders: usize,
    pub played_git: Option<git::Played>,
    pub vault: Vault,
    /// `None` if the grants cover no note of the vault.
    pub search: Option<Search>,
    pub transcript: Option<Transcript>,
    pub redact: Vec<String>,
    pub session_state: State,
    pub vault_state: State,
}

#[derive(Default)]
pub struct Guest {
    pub(super) access: Access,
    /// When the plugin's time ends.
    pub(super) deadline: Option<Instant>,
    pub(super) project_name: String,
    pub(super) reply: Reply,
    pub(super) orders: Vec<Order>,
    pub(super) alert: Option<String>,
    pub(super) reply_bytes: usize,
    pub(super) open_readers: usize,
    pub(super) memory: Memory,
    pub(super) resources: ResourceTable,
    pub(super) wasi: Option<WasiCtx>,
}

impl Guest {
    pub(super) fn new(access: Access) -> Self {
        let mut guest = Self::default();
        guest.resources.set_max_capacity(1000);
        guest.memory.limit = access.limits.bytes;
        guest.deadline = Some(Instant::now() + access.limits.time);
        Self { access, ..guest }
    }

    pub(super) fn cause(&self) -> Option<&Kind> {
        self.access.cause.as_ref().map(|event| &event.kind)
    }

    pub(super) fn require(&self, permission: Permission) -> Result<(), Error> {
        if self.access.allow.contains(&permission) {
            return Ok(());
        }
        let reason = format!("`allow` lacks {}", serde_json::json!(permission));
        Err(self.refuse(Error::Denied(reason)))
    }

    /// The error for a limit that the plugin has reached.
    pub(super) fn too_large(&self, reason: impl Into<String>) -> Error {
        self.refuse(Error::TooLarge(reason.into()))
    }

    /// Returns the error, after noting it for the user if a grant or a limit caused it.
    pub(super) fn refuse(&self, error: Error) -> Error {
        if let Error::Denied(reason) | Error::TooLarge(reason) = &error {
            self.access.trace.refuse(reason);
        }
        error
    }
}
