//! The files in which new content waits beside its note, and their removal after a kill.

use crate::files;
use crate::system::disk;
use cap_std::fs::Dir;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// Where a file cannot go without a name, it has one that is hidden from Obsidian, and that iCloud,
/// Dropbox and OneDrive do not upload: it begins with `.~` and ends in `.tmp`.
const PREFIX: &str = ".~vaulthook-";

/// The paths of one commit's temporary files, written down outside the vault before any exists.
/// The list is locked while its commit goes on, and removed with it.
pub struct List(NamedTempFile);

/// New content that has not yet taken its note's place. Dropping it removes it.
pub struct Temporary<'a> {
    pub file: File,
    folder: &'a Dir,
    name: String,
    has_name: bool,
}

impl List {
    /// `folders` has the folder of each file of the commit.
    pub fn new(lists: &Path, folders: impl Iterator<Item = PathBuf>) -> io::Result<Self> {
        files::create_private(lists)?;
        let mut builder = tempfile::Builder::new();
        let file = builder.prefix("").rand_bytes(12).tempfile_in(lists)?;
        file.as_file().lock()?;
        let list = Self(file);
        let paths = folders.enumerate().map(|(index, folder)| {
            let path = folder.join(list.name(index));
            path.into_os_string().into_encoded_bytes()
        });
        let paths: Vec<_> = paths.collect();
        list.0.as_file().write_all(&paths.join(&0))?;
        Ok(list)
    }

    /// Creates the file for the folder at this index.
    pub fn create<'a>(
        &self,
        index: usize,
        folder: &'a Dir,
        is_private: bool,
    ) -> io::Result<Temporary<'a>> {
        let (name, unnamed) = (self.name(index), disk::create_unnamed(folder, is_private));
        let has_name = unnamed.is_none();
        let file = unnamed.map_or_else(|| disk::create_named(folder, &name, is_private), Ok)?;
        Ok(Temporary {
            file,
            folder,
            name,
            has_name,
        })
    }

    fn name(&self, index: usize) -> String {
        let own = self.0.path().file_name().unwrap_or_default();
        format!("{PREFIX}{}-{index}.tmp", own.display())
    }
}

impl Temporary<'_> {
    /// Takes the place of the file with this name. Returns false if `is_unchanged` no longer holds:
    /// a program that makes the rename wait may be an editor that is saving the file.
    pub fn replace(mut self, name: &str, is_unchanged: impl Fn() -> bool) -> io::Result<bool> {
        if !std::mem::replace(&mut self.has_name, true) {
            disk::give_name(&self.file, self.folder, &self.name)?;
        }
        let mut has_waited = false;
        let is_replaced = disk::once_released(|| {
            if std::mem::replace(&mut has_waited, true) && !is_unchanged() {
                return Ok(false);
            }
            self.folder.rename(&self.name, self.folder, name)?;
            Ok(true)
        })?;
        self.has_name = !is_replaced;
        Ok(is_replaced)
    }
}

impl Drop for Temporary<'_> {
    fn drop(&mut self) {
        if self.has_name {
            let _ = self.folder.remove_file(&self.name);
        }
    }
}

/// Removes the files of commits whose process was killed: their lists are no longer locked.
pub fn remove_abandoned(lists: &Path) {
    for list in fs::read_dir(lists).into_iter().flatten().flatten() {
        if File::open(list.path()).is_ok_and(|list| list.try_lock().is_ok())
            && let Ok(paths) = fs::read(list.path())
        {
            // Each name holds that of its list, whatever prefix its release gave it.
            let own = format!("vaulthook-{}-", list.file_name().display());
            let is_ours = |path: &&str| path.contains(&own) && path.ends_with(".tmp");
            for path in String::from_utf8_lossy(&paths).split('\0').filter(is_ours) {
                let _ = fs::remove_file(path);
            }
            // An empty list stays, as its commit may have only just created it and not yet locked it.
            if list.metadata().is_ok_and(|list| list.len() > 0) {
                let _ = fs::remove_file(list.path());
            }
        }
    }
}
