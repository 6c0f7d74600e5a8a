//! How wasmtime is set up.

use crate::system::process;
use anyhow::Result;
use wasmtime::{Config, Engine};

/// A guest that recurses past this traps. Its thread has room for this and for host calls.
pub const GUEST_STACK: usize = 1 << 20;

pub fn new() -> Result<Engine> {
    let mut config = Config::new();
    config.epoch_interruption(true).max_wasm_stack(GUEST_STACK);
    // Unwind tables and address maps serve only debuggers and backtraces, and every event would
    // have to load them.
    config
        .native_unwind_info(process::NEEDS_UNWIND_TABLES)
        .generate_address_map(false)
        .wasm_backtrace_max_frames(None);
    if process::has_address_limit() {
        // Under `ulimit -v`, check bounds in code rather than reserve 4 GiB for each memory.
        config
            .memory_reservation(0)
            .memory_guard_size(1 << 16)
            .memory_reservation_for_growth(8 << 20);
        // Each thread reserves a heap of its own, which on many cores leaves nothing for plugins.
        config.parallel_compilation(false);
    }
    Ok(Engine::new(&config)?)
}
