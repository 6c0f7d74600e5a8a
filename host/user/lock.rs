//! Parallel hooks take turns here. There is one lock per user, as vaults can share a mount.

use super::Dirs;
use crate::files;
use anyhow::{Context, Result, bail};
use std::fs::{File, TryLockError};
use std::time::{Duration, Instant};

/// Well within the 30 s that an agent gives its most impatient hook.
const PATIENCE: Duration = Duration::from_secs(20);

/// Held until it is dropped or the process ends, however that happens.
pub struct Lock {
    _file: File,
}

impl Lock {
    pub fn take(dirs: &Dirs) -> Result<Self> {
        let path = dirs.state.join("lock");
        let file = files::open_for_appending(&path)
            .with_context(|| format!("cannot open {}", path.display()))?;
        let start = Instant::now();
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(Self { _file: file }),
                Err(TryLockError::WouldBlock) if start.elapsed() < PATIENCE => {
                    std::thread::sleep(Duration::from_micros(200) + start.elapsed() / 100);
                }
                Err(TryLockError::WouldBlock) => {
                    bail!("another vaulthook process keeps {} locked", path.display())
                }
                Err(TryLockError::Error(error)) => bail!("cannot lock {}: {error}", path.display()),
            }
        }
    }
}
