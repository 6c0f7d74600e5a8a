//! A file in the vault, as a note sees it.

use crate::note::File;
use std::ops::Range;
use vaulthook_sdk::{Result, optional, vault};

pub struct VaultFile {
    path: String,
    size: u64,
}

impl VaultFile {
    /// A file that does not exist yet.
    pub fn new(path: String) -> Self {
        Self { path, size: 0 }
    }

    /// The size comes from `stat`, never from a listing: the host notices only a change that
    /// follows the plugin's first look at the file itself.
    pub fn existing(path: &str) -> Result<Option<Self>> {
        let found = optional(vault::stat(path))?;
        Ok(found.map(|vault::File { path, size, .. }| Self { path, size }))
    }

    /// Whether a remembered path is still there. Unlike `stat`, this does not alarm the user
    /// if the grants have changed since.
    pub fn is_listed(path: &str) -> bool {
        vault::find(path).is_ok_and(|found| found.iter().any(|file| file.path == path))
    }
}

impl File for VaultFile {
    fn path(&self) -> &str {
        &self.path
    }

    fn size(&self) -> u64 {
        self.size
    }

    fn read(&self, range: Range<u64>) -> Result<Vec<u8>> {
        let length = (range.end - range.start).try_into()?;
        Ok(vault::read_range(&self.path, range.start, length)?)
    }

    fn splice(&mut self, range: Range<u64>, text: &str) -> Result {
        let length = range.end - range.start;
        if range.start == self.size {
            vault::append(&self.path, text)?;
        } else {
            vault::splice(&self.path, range.start, length, text)?;
        }
        self.size = self.size - length + text.len() as u64;
        Ok(())
    }
}
