//! The limits on one call of a plugin, and the count of its memory.

use std::time::Duration;
use wasmtime::ResourceLimiter;

/// A plugin's error, or its reason for `ask` or `deny`, is cut to this many bytes.
pub const MAX_REASON: usize = 4000;

#[derive(Clone, Copy, Default)]
pub struct Limits {
    pub time: Duration,
    pub bytes: usize,
}

/// Counts all of a plugin's memories and tables together; wasmtime's own limits are per memory.
#[derive(Default)]
pub struct Memory {
    used: usize,
    pub limit: usize,
}

impl Memory {
    /// Past the limit this returns an error rather than `false`, so that the plugin traps with our
    /// reason instead of failing in its own allocator.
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

    // An instance, a table or a memory takes address space or host memory even while it is empty.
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
