//! The signs that an editor is saving a file just now.
//!
//! An editor that saves in place empties the file and then fills it. If the host replaced the
//! file meanwhile, the rest of the user's text would go to a file that no longer has a name.

/// No save pauses for this long between two writes.
pub const PAUSE_SECONDS: u64 = 5;

/// A file that is written in several pieces is written in multiples of this.
const BLOCK_BYTES: u64 = 4096;

/// `now` is in seconds since 1970.
pub fn is_recent(modified_unix_ms: u64, now: u64) -> bool {
    now.abs_diff(modified_unix_ms / 1000) < PAUSE_SECONDS
}

/// Whether a file of this size is empty, or may be waiting for its next piece.
pub fn is_blocks(size: u64) -> bool {
    size.is_multiple_of(BLOCK_BYTES)
}
