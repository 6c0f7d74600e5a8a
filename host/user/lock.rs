//! The lock under which parallel hooks commit. There is one per user, as vaults can share a mount.

use super::Dirs;
use crate::files;
use crate::system::disk::pause_for_lock;
use crate::system::paths::with_slashes;
use anyhow::{Context, Result};
use std::fmt;
use std::fs::File;
use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};

/// The lock is held until it is dropped or the process ends, however that happens.
pub struct Lock {
    _file: File,
}

/// How long to wait for the lock.
#[derive(Clone, Copy)]
pub struct Patience {
    /// The whole wait, while the lock passes from one process to the next.
    pub in_all: Duration,
    /// The wait while one and the same process keeps the lock, as a suspended one does.
    pub for_one_holder: Duration,
}

/// The error for a lock that did not come free in time.
#[derive(Debug)]
pub struct Busy(PathBuf);

impl Patience {
    pub const USUAL: Self = Self::of(Duration::from_secs(20));
    pub const NONE: Self = Self::of(Duration::ZERO);

    const fn of(time: Duration) -> Self {
        Self {
            in_all: time,
            for_one_holder: time,
        }
    }
}

impl Lock {
    pub fn take(dirs: &Dirs, patience: Patience) -> Result<Self> {
        let path = dirs.state.join("lock");
        let failed = || format!("cannot lock {}", with_slashes(&path));
        let start = Instant::now();
        // Each holder sets the file's time, which tells those who wait that the queue moves.
        let (mut holder, mut held_since) = (None, start);
        loop {
            if let Some(file) = files::try_lock(&path).with_context(failed)? {
                let _ = file.set_modified(SystemTime::now());
                return Ok(Self { _file: file });
            }
            let taken = path.metadata().and_then(|file| file.modified()).ok();
            if taken != holder {
                (holder, held_since) = (taken, Instant::now());
            }
            if start.elapsed() >= patience.in_all || held_since.elapsed() >= patience.for_one_holder
            {
                return Err(Busy(path).into());
            }
            std::thread::sleep(pause_for_lock(start.elapsed()));
        }
    }
}

impl fmt::Display for Busy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = with_slashes(&self.0);
        write!(
            f,
            "another vaulthook process keeps {path} locked; if you suspended one, resume or end it"
        )
    }
}

impl std::error::Error for Busy {}
