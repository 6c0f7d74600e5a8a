//! Reads the project's own files, where a grant allows it. `find` is used and not `stat`, because a
//! missing grant is no fault here, and the user should not be told of one.

use crate::paths;
use std::cmp::Reverse;
use vaulthook_sdk::vault::{self, File};

const MOST_BYTES: u32 = 256 << 10;
const MOST_BESIDE: usize = 24;

/// The start of a file. `path` is from the project's top.
pub fn read(path: &str) -> Option<String> {
    let file = (!path.is_empty()).then(|| find(path, "").pop())??;
    let bytes = vault::read_range(&file.path, 0, MOST_BYTES).ok()?;
    Some(String::from_utf8_lossy(&bytes).into())
}

/// The latest files with the same folder and extension.
pub fn beside(path: &str) -> Vec<String> {
    let folder = notes::folder(path);
    let extension = paths::extension(path).filter(|it| it.chars().all(char::is_alphanumeric));
    let mut files = extension.map_or(Vec::new(), |it| find(folder, &format!("*.{it}")));
    files.sort_by_key(|file| Reverse(file.modified_unix_ms));
    let paths = files
        .iter()
        .filter_map(|file| file.path.strip_prefix("@project/"));
    paths.take(MOST_BESIDE).map(Into::into).collect()
}

fn find(path: &str, wildcard: &str) -> Vec<File> {
    let is_odd = |c: char| c.is_control() || "*{}\\".contains(c);
    let has_odd_part = || {
        path.trim_end_matches('/')
            .split('/')
            .any(|it| matches!(it, "" | "." | ".."))
    };
    let is_too_long = path.len() > 900 || path.matches('/').count() > 30;
    if path.contains(is_odd) || is_too_long || (!path.is_empty() && has_odd_part()) {
        return Vec::new();
    }
    vault::find(&format!("@project/{path}{wildcard}")).unwrap_or_default()
}
