//! A path as plugins write it: checked once, and trusted afterwards.

use crate::system::paths::fault_of_name;
use std::fmt;

/// No note's path is longer or deeper than these limits, and such a path would make matching slow.
pub const MAX_BYTES: usize = 1024;
pub const MAX_DEPTH: usize = 32;

/// `notes/a.md` or `@mount/notes/a.md`. No part is empty, `.` or `..`. `@Ann.md` is a note.
#[derive(Clone, Debug, PartialEq)]
pub struct VaultPath(String);

impl VaultPath {
    /// The error completes the sentence "the path ...".
    pub fn new(text: &str) -> Result<Self, &'static str> {
        let parts = || text.as_bytes().split(|byte| *byte == b'/');
        if text.len() > MAX_BYTES || parts().count() > MAX_DEPTH {
            return Err("is longer than 1024 bytes or 32 parts");
        }
        if text.starts_with('/') || text.starts_with("~/") {
            return Err("must be relative to the vault, or start with a mount");
        }
        if text.contains(|c: char| c == '\\' || c.is_control()) {
            return Err("holds a backslash or a control character");
        }
        if parts().any(|part| matches!(part, b"" | b"." | b"..")) {
            return Err("has a part that is empty, `.` or `..`");
        }
        if text.starts_with('@') && !text.contains('/') && !text.ends_with(".md") {
            return Err("names a mount but no file in it");
        }
        Ok(Self(text.into()))
    }

    /// [`Self::new`] for a path that is to be opened, and so must mean just that file on this system.
    pub fn on_this_system(text: &str) -> Result<Self, &'static str> {
        let path = Self::new(text)?;
        (path.split().1.split('/').find_map(fault_of_name)).map_or(Ok(path), Err)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The mount's name without `@`, and the path below the mount or the vault.
    pub fn split(&self) -> (Option<&str>, &str) {
        let mounted = self.0.strip_prefix('@').and_then(|it| it.split_once('/'));
        mounted.map_or((None, &self.0), |(mount, rest)| (Some(mount), rest))
    }

    /// The file's folder, below the mount or the vault. It is empty at the top.
    pub fn folder(&self) -> &str {
        self.split().1.rsplit_once('/').unwrap_or_default().0
    }

    pub fn file_name(&self) -> &str {
        self.0.rsplit('/').next().unwrap_or(&self.0)
    }
}

impl fmt::Display for VaultPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
