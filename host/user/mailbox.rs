//! Notices that wait for a vault's next session, because no one is there to read them now.

use super::Dirs;
use crate::files;
use crate::text::each_once;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

/// The file has room for several notices. Any more would be the same failure over and over.
const MAX_BYTES: u64 = 4096;

pub fn post(dirs: &Dirs, vault: &Path, line: &str) {
    if let Ok(mut file) = files::open_for_appending(&path(dirs, vault))
        && file.metadata().is_ok_and(|file| file.len() < MAX_BYTES)
    {
        let _ = file.write_all(format!("{line}\n").as_bytes());
    }
}

/// The waiting lines, each once. Of parallel callers, only the one that removes the file gets them.
pub fn collect(dirs: &Dirs, vault: &Path) -> Vec<String> {
    let path = path(dirs, vault);
    let text = fs::read_to_string(&path).and_then(|text| fs::remove_file(&path).map(|()| text));
    // The user may have mended the cause since.
    let dated = |line| format!("{line} (from an earlier session)");
    each_once(text.unwrap_or_default().lines().map(dated))
}

/// Records that a new vault's first session that works is to say so.
pub fn post_welcome(dirs: &Dirs, vault: &Path) {
    let _ = files::open_for_appending(&path(dirs, vault).with_extension("welcome"));
}

/// Whether to welcome the user now. `works` is asked only while a welcome waits.
pub fn collect_welcome(dirs: &Dirs, vault: &Path, works: impl FnOnce() -> bool) -> bool {
    let path = path(dirs, vault).with_extension("welcome");
    path.exists() && works() && fs::remove_file(path).is_ok()
}

/// True only the first time that it is asked about this topic in this vault.
pub fn is_news(dirs: &Dirs, vault: &Path, topic: &str) -> bool {
    let told = path(dirs, vault).with_extension(topic);
    !told.exists() && files::open_for_appending(&told).is_ok()
}

fn path(dirs: &Dirs, vault: &Path) -> PathBuf {
    let name = files::name_for_vault(vault);
    dirs.state.join("mail").join(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn failures_that_alternate_are_each_told_once() {
        let folder = tempfile::tempdir().unwrap();
        let [home, data, state, cache] = ["h", "d", "s", "c"].map(|it| folder.path().join(it));
        let dirs = Dirs {
            home,
            data,
            state,
            cache,
        };
        for line in ["a", "b", "a", "b"] {
            post(&dirs, &dirs.home, line);
        }
        assert_eq!(
            collect(&dirs, &dirs.home),
            ["a (from an earlier session)", "b (from an earlier session)"]
        );
    }
}
