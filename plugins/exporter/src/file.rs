//! Reads and edits a note's file by byte ranges, so that a long note is never loaded whole.

use crate::postpone;
use crate::transcript::Transcript;
use notes::{saving, time};
use std::ops::Range;
use vaulthook_sdk::{Result, optional, vault};

/// The size of the first read at either end of a note. Each further read is four times as long.
pub const FIRST_READ: u64 = 8 << 10;
/// The size of the longest read, which is also the most that a note's head can have.
pub const LONGEST_READ: u64 = 8 << 20;

/// The file operations that a note needs. Tests implement them in memory.
pub trait File {
    fn path(&self) -> &str;
    fn size(&self) -> u64;
    fn read(&self, range: Range<u64>) -> Result<Vec<u8>>;
    fn splice(&mut self, range: Range<u64>, text: &str) -> Result;
}

#[derive(Clone)]
pub struct VaultFile(vault::File);

impl VaultFile {
    /// A file that does not exist yet.
    pub fn new(path: String) -> Self {
        Self(vault::File {
            path,
            size: 0,
            modified_unix_ms: 0,
        })
    }

    /// Opens a file, if it exists. Its size comes from `stat` and never from a listing, because the
    /// host detects a concurrent change only after the plugin has looked at the file itself.
    pub fn existing(path: &str) -> Result<Option<Self>> {
        Ok(optional(vault::stat(path))?.map(Self))
    }

    /// Whether the file has stayed the same for so long that no editor can still be saving it.
    pub fn is_fully_saved(&self, transcript: &impl Transcript) -> Result<bool> {
        let file = &self.0;
        let fingerprint = format!("{} {} {}", file.modified_unix_ms, file.size, file.path);
        let is_recent = saving::is_recent(file, time::now());
        Ok(!is_recent || postpone::has_lasted_a_turn(&fingerprint, transcript)?)
    }

    /// Whether a remembered path still exists. This uses `find`, because `stat` would tell the user
    /// of a refusal if the grants have changed since.
    pub fn is_listed(path: &str) -> bool {
        vault::find(path).is_ok_and(|found| found.iter().any(|file| file.path == path))
    }
}

impl File for VaultFile {
    fn path(&self) -> &str {
        &self.0.path
    }

    fn size(&self) -> u64 {
        self.0.size
    }

    fn read(&self, range: Range<u64>) -> Result<Vec<u8>> {
        let length = (range.end - range.start).try_into()?;
        Ok(vault::read_range(&self.0.path, range.start, length)?)
    }

    fn splice(&mut self, range: Range<u64>, text: &str) -> Result {
        let length = range.end - range.start;
        if range.start == self.0.size {
            vault::append(&self.0.path, text)?;
        } else {
            vault::splice(&self.0.path, range.start, length, text)?;
        }
        self.0.size = self.0.size - length + text.len() as u64;
        Ok(())
    }
}
