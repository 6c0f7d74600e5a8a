//! Finds and reads notes. A missing grant is left to the host, which tells the user of it.

use crate::{clean, decode, template};
use vaulthook_sdk::Error;
use vaulthook_sdk::vault::{self, File};

/// The file at a path that was stored earlier. `stat` would tell the user of a refusal if the grants
/// have changed since, so it is used only where `find` would be wrong or slow.
pub fn listed(path: &str) -> Option<File> {
    match template::is_glob(path) || !path.is_ascii() {
        true => vault::stat(path).ok(),
        false => vault::find(path).ok()?.pop(),
    }
}

/// Reads up to `limit` bytes of a note as [`clean`] text. A missing note is empty, and so is one
/// outside the grants, of which the host itself tells the user. The error names the note.
pub fn read_start(path: &str, limit: u32) -> Result<String, String> {
    match vault::read_range(path, 0, limit) {
        Err(Error::NotFound(_) | Error::Denied(_)) => Ok(String::new()),
        Err(error) => Err(error.message().to_owned()),
        Ok(bytes) => decode(&bytes, bytes.len() == limit as usize)
            .map(|note| clean(note).into())
            .map_err(|cause| format!("{path} is skipped: {cause}")),
    }
}

/// Reads up to `limit` bytes of a note as [`clean`] text. Bytes that are not UTF-8 are replaced, so the
/// text must not be written back.
pub fn read_lossy(path: &str, limit: u32) -> Result<String, Error> {
    let bytes = vault::read_range(path, 0, limit)?;
    Ok(clean(&String::from_utf8_lossy(&bytes)).into_owned())
}
