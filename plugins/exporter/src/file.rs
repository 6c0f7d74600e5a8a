//! A file in the vault, as a note sees it.

use crate::note::File;
use std::ops::Range;
use vaulthook_sdk::{Result, vault};

pub struct VaultFile {
    path: String,
    size: u64,
}

impl VaultFile {
    /// A file that does not exist yet.
    pub fn new(path: String) -> Self {
        Self { path, size: 0 }
    }

    /// The file at a remembered path. Unlike `stat`, this does not alarm the user if the
    /// grants have changed since.
    pub fn remembered(path: &str) -> Option<Self> {
        let mut found = vault::find(path).ok()?.into_iter();
        found.find(|file| file.path == path).map(Self::from)
    }
}

impl From<vault::File> for VaultFile {
    fn from(vault::File { path, size, .. }: vault::File) -> Self {
        Self { path, size }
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
