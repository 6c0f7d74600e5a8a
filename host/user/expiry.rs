//! Clears away state, compiled code and search indexes that nothing has used for a long time.

use super::{Dirs, Registry, SessionRecord, unused_code};
use crate::files;
use std::fs;
use std::time::Duration;

const DAY: Duration = Duration::from_hours(24);

/// Removes the expired files, at most once a day. A failure only leaves files for the next time.
pub fn sweep(dirs: &Dirs, registry: &Registry) {
    let stamp = dirs.state.join("swept");
    if files::age(&stamp).is_some_and(|age| age < DAY)
        || files::replace_cached(&stamp, b"").is_err()
    {
        return;
    }
    SessionRecord::keep_what_must_last(dirs, registry);
    Registry::add_backup(dirs);
    unused_code::remove(dirs);
    let state = |name| dirs.state.join(name);
    // Agents keep a conversation resumable for 30 days, unless their user asks for longer.
    for (folder, days) in [
        (state("calls"), 1),
        (dirs.commits(), 30),
        (state("configs"), 30),
        (state("pending"), 30),
        (state("runs"), 30),
        (state("sessions"), 90),
        (state("plugins"), 90),
        (dirs.cache.clone(), 90),
    ] {
        for file in fs::read_dir(folder).into_iter().flatten().flatten() {
            let last_use = (file.metadata()).and_then(|it| Ok(it.modified()?.max(it.accessed()?)));
            if last_use.is_ok_and(|time| time.elapsed().is_ok_and(|unused| unused > DAY * days)) {
                let _ = fs::remove_file(file.path());
            }
        }
    }
    // Each update of a search index replaces a file in its folder.
    for vault in files::list(&dirs.all_indexes()) {
        for index in files::list(&vault) {
            if files::age(&index).is_some_and(|unused| unused > DAY * 30) {
                let _ = fs::remove_dir_all(index);
            }
        }
        let _ = fs::remove_dir(vault);
    }
}
