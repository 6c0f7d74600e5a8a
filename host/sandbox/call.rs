//! One call of a plugin, which is ended when it passes its limits.

use super::engine::GUEST_STACK;
use super::guest::Guest;
use anyhow::{Context, Result, anyhow};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Instant;
use wasmtime::{Engine, Store, UpdateDeadline};

/// Runs `call` on a thread of its own. wasmtime's epoch interruption stops a guest that computes,
/// but not one that sleeps in a host call. That one is abandoned, which is harmless because none of
/// its effects have been committed.
pub fn run<T: Send + 'static>(
    engine: &Engine,
    guest: Guest,
    call: impl FnOnce(&mut Store<Guest>) -> wasmtime::Result<T> + Send + 'static,
) -> Result<(T, Guest)> {
    let (limits, trace) = (guest.access.limits, guest.access.trace.clone());
    let deadline = Instant::now() + limits.time;
    let millis = limits.time.as_millis();
    let too_slow = move || format!("it ran past its `timeout-ms` of {millis}");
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
        // The store is dropped only afterwards, so that the event does not wait for its unmapping.
        let _ = finished.send(value.map(|value| (value, std::mem::take(store.data_mut()))));
    };
    thread.spawn(work).context("cannot start a thread for it")?;
    match result.recv_timeout(limits.time) {
        Ok(result) => result.map_err(|error| trace.explain(anyhow!("{}", error.root_cause()))),
        Err(RecvTimeoutError::Disconnected) => Err(anyhow!("vaulthook crashed while running it")),
        Err(RecvTimeoutError::Timeout) => {
            engine.increment_epoch();
            Err(anyhow!(too_slow()))
        }
    }
}
