//! Compiling during an event, which cannot wait long. A process of its own does the work, and
//! finishes it after the hook has answered.

use super::code::Code;
use crate::config::Entry;
use crate::{background, files};
use anyhow::{Context, Result, anyhow, bail};
use std::ffi::OsStr;
use std::path::Path;
use std::sync::mpsc;
use std::time::{Duration, Instant};
use wasmtime::Engine;
use wasmtime::component::Component;

/// A plugin of this size brings a language runtime, and takes far longer than an event can wait.
const LARGE_BYTES: usize = 4 << 20;
/// An event waits only this long for a large plugin, so that its other plugins still have time.
const WAIT_FOR_LARGE: Duration = Duration::from_secs(1);

/// Starts `vaulthook compile`, and returns false if that is running already.
pub fn start(entry: &Entry, vault: &Path, lock_file: &Path) -> Result<bool> {
    let Some(lock) = files::try_lock(lock_file)? else {
        return Ok(false);
    };
    let words = ["compile", &entry.name, "--vault"].map(OsStr::new);
    let started = background::start(&[&words[..], &[vault.as_ref()]].concat(), lock);
    started.context("cannot start a process to compile it")?;
    Ok(true)
}

/// [`start`], and a wait for that process until the deadline.
pub fn in_background(
    entry: &Entry,
    vault: &Path,
    code: &Code,
    lock_file: &Path,
    mut deadline: Instant,
) -> Result<()> {
    if code.bytes().len() > LARGE_BYTES {
        deadline = deadline.min(Instant::now() + WAIT_FOR_LARGE);
    }
    start(entry, vault, lock_file)?;
    while files::try_lock(lock_file)?.is_none() {
        if Instant::now() >= deadline {
            bail!(
                "it is still being compiled, in the background, and runs again once that is done"
            );
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    Ok(())
}

/// Compiles in this process. Past the deadline, the work is left to end with the process.
pub fn here(engine: &Engine, code: &[u8], deadline: Option<Instant>) -> Result<Component> {
    let compiled = match deadline {
        None => Component::from_binary(engine, code),
        Some(deadline) => {
            let (engine, code) = (engine.clone(), code.to_vec());
            let (sender, receiver) = mpsc::channel();
            let work = move || drop(sender.send(Component::from_binary(&engine, &code)));
            std::thread::Builder::new().spawn(work)?;
            let waited = receiver.recv_timeout(deadline.saturating_duration_since(Instant::now()));
            waited.map_err(|_| {
                anyhow!("compiling it takes longer than an event can wait; run `vaulthook doctor`")
            })?
        }
    };
    compiled.map_err(|error| anyhow!("it is not a valid component: {error:#}"))
}
