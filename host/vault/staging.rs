//! Writes that wait for the plugin to succeed, and how they then reach the disk.

use super::path::VaultPath;
use super::temporary::{List, Temporary};
use super::{Stamp, disk};
use crate::system::{disk::sync, paths::with_slashes};
use anyhow::{Context, Result, bail};
use cap_std::fs::Dir;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// The new content of one file.
pub struct Staged {
    pub path: VaultPath,
    pub root: PathBuf,
    pub content: Vec<u8>,
    /// Whether only the user may read it, if it is new. An existing file keeps its permissions.
    pub is_private: bool,
    /// The file as the plugin first saw it; `None` if it was absent.
    pub base: Option<Stamp>,
}

impl Staged {
    fn open_folder(&self) -> io::Result<Dir> {
        // Only a mount's folder is created. A vault that is missing is on a disk that is not
        // mounted, and an empty folder in its place would hide that.
        if self.path.split().0.is_some() {
            std::fs::create_dir_all(&self.root)?;
        }
        disk::open_folder(&self.root, self.path.folder(), true)
    }

    fn prepare<'a>(&self, list: &List, index: usize, folder: &'a Dir) -> Result<Temporary<'a>> {
        let old = folder.symlink_metadata(self.path.file_name()).ok();
        let mut new = list.create(index, folder, old.is_some() || self.is_private)?;
        if let Some(permissions) = old.map(|old| old.permissions()) {
            if permissions.readonly() {
                bail!("it is read-only");
            }
            (new.file).set_permissions(permissions.into_std(&new.file)?)?;
        }
        new.file.write_all(&self.content)?;
        sync(&new.file)?;
        Ok(new)
    }

    fn is_current(&self, folder: &Dir) -> bool {
        let now = folder.symlink_metadata(self.path.file_name());
        now.ok().as_ref().map(Stamp::of) == self.base
    }
}

/// Replaces all the files, unless one has changed since the plugin saw it or `proceed` says no.
///
/// All content is on disk before `proceed` is asked, so that it can take a lock that is
/// then held only for the renames, and so that a full disk changes nothing. `lists` is the folder
/// in which [`remove_abandoned`](super::remove_abandoned) learns of the temporary files.
pub fn commit(
    writes: &[Staged],
    lists: &Path,
    proceed: impl FnOnce() -> Result<bool>,
) -> Result<bool> {
    if writes.is_empty() {
        return proceed();
    }
    let failed = |write: &Staged| format!("cannot write `{}`", write.path);
    let open = |write: &Staged| write.open_folder().with_context(|| failed(write));
    let folders = writes.iter().map(open).collect::<Result<Vec<_>>>()?;
    let pairs = || writes.iter().zip(&folders);
    let places = writes.iter().map(|it| it.root.join(it.path.folder()));
    let list = List::new(lists, places)
        .with_context(|| format!("cannot write in {}", with_slashes(lists)))?;
    let files = pairs().enumerate().map(|(index, (write, folder))| {
        (write.prepare(&list, index, folder)).with_context(|| failed(write))
    });
    let files = files.collect::<Result<Vec<_>>>()?;
    if !proceed()? || !pairs().all(|(write, folder)| write.is_current(folder)) {
        return Ok(false);
    }
    for (index, ((write, folder), file)) in pairs().zip(files).enumerate() {
        let replaced = file.replace(write.path.file_name(), || write.is_current(folder));
        match replaced.with_context(|| failed(write))? {
            true => {}
            false if index == 0 => return Ok(false),
            // Running the plugin again would repeat the writes that have been made.
            false => bail!("{}: another program has just changed it", failed(write)),
        }
    }
    Ok(true)
}
