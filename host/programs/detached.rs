//! Hands a run that the agent does not wait for to a vaulthook process of its own, which keeps it
//! within its limits and logs how it ended.

use super::Order;
use crate::background;
use crate::files;
use crate::system::input;
use crate::user::Dirs;
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use std::ffi::OsStr;
use std::io::{self, Seek};
use std::path::Path;

/// How many detached runs of one program can be under way, so that they cannot pile up.
const MOST_AT_ONCE: usize = 8;

/// The request for a detached run. It names no command: the new process takes that from the config,
/// and checks the approval again.
#[derive(Serialize, Deserialize)]
pub struct Handover {
    pub plugin: String,
    pub order: Order,
    pub agent: String,
    pub session: String,
}

impl Handover {
    pub fn start(&self, vault: &Path, dirs: &Dirs) -> Result<()> {
        let name = files::name_for(&[&vault.to_string_lossy(), &self.plugin, &self.order.program]);
        let folder = dirs.state.join("runs");
        let lock = |slot| files::try_lock(&folder.join(format!("{name}.{slot}"))).transpose();
        let mut slot = ((0..MOST_AT_ONCE).find_map(lock))
            .with_context(|| format!("{MOST_AT_ONCE} earlier runs of it are still under way"))??;
        slot.set_len(0)?;
        io::Write::write_all(&mut slot, &serde_json::to_vec(self)?)?;
        slot.rewind()?;
        let words = [
            OsStr::new("detached"),
            OsStr::new("--vault"),
            vault.as_ref(),
        ];
        background::start(&words, slot).context("cannot start a process for it")?;
        Ok(())
    }

    /// Reads it from standard input, which is the locked file that [`Self::start`] wrote.
    pub fn receive() -> Result<Self> {
        let handover = serde_json::from_reader(io::stdin().lock())?;
        // The program's input may hold what the user would not want on the disk.
        input::as_file()?.set_len(0)?;
        Ok(handover)
    }
}
