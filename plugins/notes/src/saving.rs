//! The signs that an editor is saving a file just now.
//!
//! An editor that saves in place empties the file and then fills it. If the host replaced the
//! file meanwhile, the rest of the user's text would go to a file that no longer has a name.

use crate::time;
use vaulthook_sdk::vault::{self, File};
use vaulthook_sdk::{Result, optional};

/// No editor pauses for this long between two writes of one save.
const PAUSE_SECONDS: u64 = 5;

/// Whether a file changed so recently that its save may still be going on. `now` is in seconds.
pub fn is_recent(file: &File, now: u64) -> bool {
    now.abs_diff(file.modified_unix_ms / 1000) < PAUSE_SECONDS
}

/// Whether a save could have paused at this size, as editors write in multiples of 4 KiB.
pub fn may_be_partial(size: u64) -> bool {
    size.is_multiple_of(4096)
}

/// Words the error for a file that is being saved, with what the user should `retry` afterwards.
pub fn error(path: &str, retry: &str) -> String {
    format!("{path} seems to be in the middle of a save; {retry} in {PAUSE_SECONDS} seconds")
}

/// Fails if an editor seems to be saving the file.
pub fn ensure_finished(file: &File) -> Result {
    if may_be_partial(file.size) && is_recent(file, time::now()) {
        return Err(error(&file.path, "try again").into());
    }
    Ok(())
}

/// Reads a note that the caller is about to replace, and fails if an editor seems to be saving it.
pub fn read(path: &str) -> Result<Option<String>> {
    let Some(file) = optional(vault::stat(path))? else {
        return Ok(None);
    };
    ensure_finished(&file)?;
    Ok(optional(vault::read(path))?)
}
