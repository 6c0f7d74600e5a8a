//! Reads a note that is about to be replaced, unless an editor seems to be saving it.

use jiff::Timestamp;
use notes::saving::{PAUSE_SECONDS, is_blocks, is_recent};
use vaulthook_sdk::vault::{self, File};
use vaulthook_sdk::{Result, host, optional};

pub fn read(path: &str) -> Result<Option<String>> {
    let Some(file) = optional(vault::stat(path))? else {
        return Ok(None);
    };
    ensure_at_rest(&file)?;
    Ok(optional(vault::read(path))?)
}

pub fn ensure_at_rest(file: &File) -> Result {
    let now = host::now().parse::<Timestamp>()?.as_second().unsigned_abs();
    if is_blocks(file.size) && is_recent(file.modified_unix_ms, now) {
        let (path, advice) = (&file.path, format!("try again in {PAUSE_SECONDS} seconds"));
        return Err(format!("{path} seems to be in the middle of a save; {advice}").into());
    }
    Ok(())
}
