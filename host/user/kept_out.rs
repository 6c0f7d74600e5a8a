//! The conversations that must never reach a vault. Each has a file, and that the file exists is
//! all that counts, so damage to it cannot let a conversation in.

use super::Dirs;
use crate::files;
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;
use std::{fmt, fs, io};

/// The file that keeps a folder's conversations out of every vault, on every machine.
pub const MARKER: &str = ".vaulthook-private";

/// Why a conversation is kept out.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum KeptOut {
    SwitchedOff,
    Ignored,
    Marked,
    Erased,
    /// It began as a copy of a conversation that is kept out.
    Copied,
    /// The rules for it could not be read.
    #[default]
    Unknown,
}

impl KeptOut {
    pub fn load(dirs: &Dirs, id: &str) -> Option<Self> {
        match fs::read(path(dirs, id)) {
            Ok(json) => Some(serde_json::from_slice(&json).unwrap_or_default()),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(_) => Some(Self::Unknown),
        }
    }

    /// Keeps the conversation out. If it is kept out already, the earlier reason stays.
    pub fn save(self, dirs: &Dirs, id: &str) -> Result<()> {
        let path = path(dirs, id);
        match path.exists() {
            true => Ok(()),
            false => files::replace(&path, &serde_json::to_vec(&self)?),
        }
    }

    pub fn remove(dirs: &Dirs, id: &str) -> Result<()> {
        files::remove(&path(dirs, id))
    }
}

/// Completes "This conversation is not recorded, as ...".
impl fmt::Display for KeptOut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::SwitchedOff => f.write_str("part of it ran with VAULTHOOK_OFF"),
            Self::Ignored => f.write_str("its folder was ignored while it ran"),
            Self::Marked => write!(f, "its project has or had a {MARKER} file"),
            Self::Erased => f.write_str("you erased it"),
            Self::Copied => f.write_str("it is a fork of one that is kept out"),
            Self::Unknown => f.write_str("your rules for it could not be read"),
        }
    }
}

fn path(dirs: &Dirs, id: &str) -> PathBuf {
    dirs.data.join("kept-out").join(files::name_for(&[id]))
}
