//! Which notes in the grant may be about a conversation, going by the ids that they name.
//!
//! A backfill asks this for every conversation, so it keeps a catalog of the notes' ids in the
//! vault's state. The catalog is only ever replaced as a whole, so that parallel exports need only
//! read it. A note that is newer than the catalog is found through its own session's state.

use crate::file::VaultFile;
use crate::head::{Head, PROGRESS_KEY};
use crate::progress::{Digest, Progress};
use notes::frontmatter::HEAD_BYTES;
use notes::saving;
use notes::time::{self, now};
use std::fmt::Write;
use vaulthook_sdk::state::{self, Lifetime};
use vaulthook_sdk::{Result, vault};

/// Up to this many notes are all read, which costs less than filtering them or keeping a catalog.
const FEW: usize = 32;
/// Allows for file systems and other machines whose clocks are a little behind.
const CLOCK_SLACK_SECONDS: u64 = 300;
/// A catalog expires after this long, because it misses the notes that the user or a sync adds.
const CATALOG_SECONDS: u64 = 60;
/// The largest catalog. It leaves room, within the state's 1 MiB, for the JSON around it.
const CATALOG_BYTES: usize = 900 << 10;

/// The digests of a conversation's id and of its short id.
type Keys = [Digest; 2];

/// Finds the notes with one of these keys by reading the top of each. Files from before the
/// conversation `started` are skipped, as they cannot be its note. A short file that has just
/// changed is always returned, since an editor may be in the middle of saving it.
pub fn scan(glob: &str, keys: Keys, started: Option<&str>) -> Result<Vec<String>> {
    let now = now();
    let started = started.and_then(time::unix).filter(|time| *time <= now);
    let since_ms = started.map_or(0, |time| time.saturating_sub(CLOCK_SLACK_SECONDS) * 1000);
    let mut files = vault::find(glob)?;
    if files.len() > FEW {
        files.retain(|file| file.modified_unix_ms >= since_ms);
    }
    files.retain(|file| {
        (file.size < HEAD_BYTES.into() && saving::is_recent(file, now))
            || key(&file.path).is_some_and(|key| keys.contains(&key))
    });
    Ok(files.into_iter().map(|file| file.path).collect())
}

/// Finds the notes with one of these keys in the catalog, which is rebuilt if it is old or wrong.
/// `since` is when the conversation last got a note; an earlier catalog would not list that note.
pub fn look_up(glob: &str, keys: Keys, since: u64) -> Result<Vec<String>> {
    let stored = state::get(Lifetime::Vault, glob);
    if let Some(catalog) = stored.filter(|catalog| is_fresh(catalog, since)) {
        let paths = listed(&catalog, keys);
        if paths.contains(&"") {
            return scan(glob, keys, None);
        }
        if paths.iter().all(|path| VaultFile::is_listed(path)) {
            return Ok(paths.into_iter().map(String::from).collect());
        }
    }
    let files = vault::find(glob)?;
    let many = files.len() > FEW;
    let keyed = (files.into_iter()).filter_map(|file| Some((key(&file.path)?, file)));
    let keyed: Vec<(Digest, vault::File)> = keyed.collect();
    if let Some(catalog) = many.then(|| write(now(), &keyed)).flatten() {
        state::set(Lifetime::Vault, glob, &catalog)?;
    }
    let found = keyed.into_iter().filter(move |(key, _)| keys.contains(key));
    Ok(found.map(|(_, file)| file.path).collect())
}

/// The parts of a file's name that look like a short id.
pub fn ids_in_name(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    (notes::file_name(path).split(|c: char| !c.is_ascii_alphanumeric()))
        .filter(|part| part.len() == 8 && part.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

/// Returns the digest of the id that a note names. An unreadable note gives `None` and no error, so
/// that it does not stop the search.
fn key(path: &str) -> Option<Digest> {
    let start = vault::read_range(path, 0, HEAD_BYTES).ok()?;
    let mut start = String::from_utf8_lossy(&start).into_owned();
    // The frontmatter may be longer than what was read, so it is closed here to make it parse.
    start += "\n---\n";
    let head = Head::new(&start);
    (head.session_id().map(|id| Digest::of(&id)))
        .or_else(|| Progress::id(&head.get(PROGRESS_KEY)?))
        .or_else(|| ids_in_name(path).next_back().map(Digest::of))
}

fn is_fresh(catalog: &str, since: u64) -> bool {
    let made = catalog.split('/').next().and_then(|made| made.parse().ok());
    made.is_some_and(|made: u64| made > since && now().abs_diff(made) < CATALOG_SECONDS)
}

/// Writes the catalog: the time, then `//key:path` for each note, which is unambiguous because no
/// path holds `//`. A path that does not fit is left empty, and that note has to be scanned for.
fn write(now: u64, notes: &[(Digest, vault::File)]) -> Option<String> {
    let mut room = CATALOG_BYTES.checked_sub(notes.len() * "//0123456789ab:".len())?;
    let mut catalog = now.to_string();
    for (key, file) in notes {
        let fits = file.path.len() <= room;
        let path = if fits { &file.path } else { "" };
        room -= path.len();
        write!(catalog, "//{key}:{path}").ok()?;
    }
    Some(catalog)
}

fn listed(catalog: &str, keys: Keys) -> Vec<&str> {
    let mut paths = Vec::new();
    for key in keys.map(|key| format!("//{key}:")) {
        for at in memchr::memmem::find_iter(catalog.as_bytes(), &key) {
            paths.extend(catalog[at + key.len()..].split("//").next());
        }
    }
    paths
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_catalog_too_large_for_its_paths_still_knows_every_id() {
        let key = |number: usize| Digest::of(&number.to_string());
        let note = |number| {
            let file = vault::File {
                path: format!("archive/a long name for conversation {number}.md"),
                size: 1,
                modified_unix_ms: 1,
            };
            (key(number), file)
        };
        let catalog = write(1, &(0..30_000).map(note).collect::<Vec<_>>()).unwrap();
        assert!(catalog.len() < 1 << 20);
        let paths = |number| listed(&catalog, [key(number), key(usize::MAX)]);
        assert_eq!(paths(7), ["archive/a long name for conversation 7.md"]);
        assert_eq!(paths(29_999), [""]);
        assert!(paths(30_000).is_empty());
    }
}
