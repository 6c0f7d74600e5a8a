//! A file in the vault, as a note sees it.

use crate::note::File;
use crate::transcript::Transcript;
use crate::{saving, time};
use std::ops::Range;
use vaulthook_sdk::{Result, optional, vault};

#[derive(Clone)]
pub struct VaultFile {
    path: String,
    size: u64,
    modified_unix_ms: u64,
}

impl VaultFile {
    /// A file that does not exist yet.
    pub fn new(path: String) -> Self {
        Self {
            path,
            size: 0,
            modified_unix_ms: 0,
        }
    }

    /// The size comes from `stat`, never from a listing: the host notices only a change that
    /// follows the plugin's first look at the file itself.
    pub fn existing(path: &str) -> Result<Option<Self>> {
        let found = optional(vault::stat(path))?;
        Ok(found.map(|file| Self {
            path: file.path,
            size: file.size,
            modified_unix_ms: file.modified_unix_ms,
        }))
    }

    /// Whether no editor is in the middle of saving it.
    pub fn is_at_rest(&self, transcript: &impl Transcript) -> Result<bool> {
        let look = format!("{} {} {}", self.modified_unix_ms, self.size, self.path);
        Ok(
            !notes::saving::is_recent(self.modified_unix_ms, time::now())
                || saving::has_lasted_a_turn(&look, transcript)?,
        )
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
