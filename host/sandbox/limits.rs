//! Time and memory for one call of a plugin.

use super::engine::GUEST_STACK;
use super::guest::Guest;
use anyhow::{Context, Result, anyhow};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use wasmtime::{Engine, ResourceLimiter, Store, UpdateDeadline};

#[derive(Clone, Copy)]
pub struct Limits {
    pub time: Duration,
    pub bytes: usize,
}

/// Counts all of a plugin's memories and tables together; wasmtime's own limits are per memory.
pub struct Memory {
    used: usize,
    limit: usize,
}

/// Runs `call` on a thread of its own. An epoch stops a guest that computes, but not one that
/// sleeps in a host call; that one is left behind, which is harmless as it has changed nothing.
pub fn run<T: Send + 'static>(
    engine: &Engine,
    guest: Guest,
    call: impl FnOnce(&mut Store<Guest>) -> wasmtime::Result<T> + Send + 'static,
) -> Result<(T, Guest)> {
    let limits = guest.limits;
    let deadline = Instant::now() + limits.time;
    let too_slow = move || {
        format!(
            "it ran past its `timeout-ms` of {}",
            limits.time.as_millis()
        )
    };
    let mut store = Store::new(engine, guest);
    store.limiter(|guest| &mut guest.memory);
    store.set_hostcall_fuel(limits.bytes);
    // The epoch is shared by all running plugins, so each looks at its own clock.
    store.set_epoch_deadline(1);
    store.epoch_deadline_callback(move |_| match Instant::now() < deadline {
        true => Ok(UpdateDeadline::Continue(1)),
        false => Err(wasmtime::Error::msg(too_slow())),
    });
    let (finished, result) = mpsc::sync_channel(1);
    let thread = std::thread::Builder::new().stack_size(4 * GUEST_STACK);
    let work = move || {
        let value = call(&mut store);
        let _ = finished.send(value.map(|value| (value, store.into_data())));
    };
    thread.spawn(work).context("cannot start a thread for it")?;
    match result.recv_timeout(limits.time) {
        Ok(result) => result.map_err(|error| anyhow!("{}", error.root_cause())),
        Err(RecvTimeoutError::Disconnected) => Err(anyhow!("vaulthook crashed while running it")),
        Err(RecvTimeoutError::Timeout) => {
            engine.increment_epoch();
            Err(anyhow!(too_slow()))
        }
    }
}

impl Memory {
    pub fn new(limit: usize) -> Self {
        Self { used: 0, limit }
    }

    /// An error rather than `false`: that traps, and the user gets the real reason.
    fn grow(&mut self, bytes: usize) -> wasmtime::Result<bool> {
        self.used = self.used.saturating_add(bytes);
        wasmtime::ensure!(
            self.used <= self.limit,
            "it needs more than its `memory-mb` of {}",
            self.limit >> 20
        );
        Ok(true)
    }
}

impl ResourceLimiter for Memory {
    fn memory_growing(
        &mut self,
        now: usize,
        wanted: usize,
        _: Option<usize>,
    ) -> wasmtime::Result<bool> {
        self.grow(wanted - now)
    }

    fn memory_grow_failed(&mut self, _: wasmtime::Error) -> wasmtime::Result<()> {
        wasmtime::bail!("it cannot get more memory; check `ulimit -v`, or its own maximum")
    }

    fn table_growing(
        &mut self,
        now: usize,
        wanted: usize,
        _: Option<usize>,
    ) -> wasmtime::Result<bool> {
        self.grow((wanted - now).saturating_mul(size_of::<usize>()))
    }

    // Each of these takes address space or host memory even while it is empty.
    fn instances(&self) -> usize {
        200
    }

    fn tables(&self) -> usize {
        100
    }

    fn memories(&self) -> usize {
        16
    }
}
