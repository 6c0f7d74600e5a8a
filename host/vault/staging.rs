//! Writes that wait for the plugin to succeed, and how they then reach the disk.

use super::disk::{self, Stamp};
use super::path::VaultPath;
use anyhow::{Context, Result, bail};
use cap_std::fs::Dir;
use cap_tempfile::TempFile;
use std::io::{self, Write};
use std::path::PathBuf;

/// The new content of one file.
pub struct Staged {
    pub path: VaultPath,
    pub root: PathBuf,
    pub content: Vec<u8>,
    /// The file as the plugin first saw it; `None` if it was absent.
    pub base: Option<Stamp>,
}

impl Staged {
    fn open_folder(&self) -> io::Result<Dir> {
        let (mount, relative) = self.path.split();
        // A missing vault is an unmounted one, and must not come back as an empty folder.
        if mount.is_some() {
            std::fs::create_dir_all(&self.root)?;
        }
        let (folder, _) = relative.rsplit_once('/').unwrap_or_default();
        disk::open_folder(&self.root, folder, true)
    }

    fn prepare<'a>(&self, folder: &'a Dir) -> Result<TempFile<'a>> {
        let mut file = TempFile::new(folder)?;
        if let Ok(old) = folder.symlink_metadata(self.path.file_name()) {
            if old.permissions().readonly() {
                bail!("it is read-only");
            }
            file.as_file().set_permissions(old.permissions())?;
        }
        file.write_all(&self.content)?;
        file.as_file().sync_all()?;
        Ok(file)
    }

    fn is_current(&self, folder: &Dir) -> bool {
        let now = folder.symlink_metadata(self.path.file_name());
        now.ok().as_ref().map(Stamp::of) == self.base
    }
}

/// Replaces all the files, unless one has changed since the plugin saw it or `proceed` says no.
///
/// All content is on disk before `proceed` is asked, so that it can take a lock that is
/// then held only for the renames, and so that a full disk changes nothing.
pub fn commit(writes: &[Staged], proceed: impl FnOnce() -> Result<bool>) -> Result<bool> {
    let failed = |write: &Staged| format!("cannot write `{}`", write.path);
    let folders = writes
        .iter()
        .map(|write| write.open_folder().with_context(|| failed(write)));
    let folders = folders.collect::<Result<Vec<_>>>()?;
    let pairs = || writes.iter().zip(&folders);
    let files = pairs().map(|(write, folder)| write.prepare(folder).with_context(|| failed(write)));
    let files = files.collect::<Result<Vec<_>>>()?;
    if !proceed()? || !pairs().all(|(write, folder)| write.is_current(folder)) {
        return Ok(false);
    }
    for (write, file) in writes.iter().zip(files) {
        file.replace(write.path.file_name())
            .with_context(|| failed(write))?;
    }
    Ok(true)
}
