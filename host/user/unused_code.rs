//! Removes the downloads and the compiled code that no vault needs.

use super::{Dirs, Registry};
use crate::config::FILE_NAME;
use crate::vault::Stamp;
use crate::{bundled, files};
use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::time::{Duration, SystemTime};

/// A build that was only tested or inspected is kept for a while, as `plugin add` often follows.
const KEEP_UNUSED_FOR: Duration = Duration::from_hours(48);
/// A build of this size brings an interpreter. Only so many of those are kept, the newest first.
const LARGE_BYTES: u64 = 8 << 20;
const MAX_LARGE_SPARES: usize = 2;

/// A failure only leaves files for the next time.
pub fn remove(dirs: &Dirs) {
    let Ok(registry) = Registry::load(dirs) else {
        return;
    };
    let approvals = registry.vaults.values().flat_map(|vault| vault.values());
    let approved = approvals.filter_map(|it| it.code.strip_prefix("sha256:"));
    let used = BTreeSet::from_iter(approved.chain(bundled::ALL.iter().map(|it| it.sha256)));
    remove_downloads(dirs, &registry, &used);
    remove_compiled(&dirs.cache, used);
}

fn remove_downloads(dirs: &Dirs, registry: &Registry, used: &BTreeSet<&str>) {
    // A pin that awaits approval counts too, as its origin may no longer have those bytes.
    let is_pinned = |sha256: &str| {
        let mut configs = (registry.vaults.keys()).map(|it| fs::read_to_string(it.join(FILE_NAME)));
        configs.any(|text| text.is_ok_and(|text| text.to_ascii_lowercase().contains(sha256)))
    };
    for path in files::list(&dirs.downloads()) {
        let is_unused = match hash_in_name(&path) {
            Some(sha256) => !used.contains(sha256) && !is_pinned(sha256),
            // This is a temporary file, which a kill may have left.
            None => files::age(&path).is_some_and(|age| age > KEEP_UNUSED_FOR),
        };
        if is_unused {
            let _ = fs::remove_file(path);
        }
    }
}

fn remove_compiled(cache: &Path, mut used: BTreeSet<&str>) {
    let mut paths = files::list(cache);
    paths.retain(|path| path.extension().is_some_and(|kind| kind == "cwasm"));
    let entries = (paths.iter()).filter_map(|path| Some((path, path.metadata().ok()?)));
    let mut entries = Vec::from_iter(entries);
    entries.sort_by_cached_key(|(path, _)| Reverse(Stamp::at(path).map(Stamp::changed)));
    let mut large_spares = 0;
    for (path, file) in entries {
        // Only the newest entry for a hash is in use. The others are from an earlier vaulthook.
        if hash_in_name(path).is_some_and(|sha256| used.remove(sha256)) {
            continue;
        }
        let is_large = file.len() > LARGE_BYTES;
        large_spares += usize::from(is_large);
        let is_one_too_many = is_large && large_spares > MAX_LARGE_SPARES;
        let is_stale = |used: SystemTime| used.elapsed().is_ok_and(|idle| idle > KEEP_UNUSED_FOR);
        if is_one_too_many || file.accessed().is_ok_and(is_stale) {
            for kind in ["cwasm", "json", "lock"] {
                let _ = fs::remove_file(path.with_extension(kind));
            }
        }
    }
}

fn hash_in_name(path: &Path) -> Option<&str> {
    path.file_name()?.to_str()?.get(..64)
}
