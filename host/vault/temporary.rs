//! The files in which new content waits beside its note, and their removal after a kill.

use crate::files;
use cap_std::fs::{Dir, OpenOptions, OpenOptionsExt};
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

const PREFIX: &str = ".vaulthook-";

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

    /// Creates the file for the folder at this index. `mode` is subject to the user's umask.
    pub fn create<'a>(
        &self,
        index: usize,
        folder: &'a Dir,
        mode: u32,
    ) -> io::Result<Temporary<'a>> {
        let (name, unnamed) = (self.name(index), unnamed::create(folder, mode));
        let has_name = unnamed.is_none();
        let mut options = OpenOptions::new();
        options.write(true).create_new(true).mode(mode);
        let file = match unnamed {
            Some(file) => file,
            None => folder.open_with(&name, &options)?.into_std(),
        };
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
    pub fn replace(mut self, name: &str) -> io::Result<()> {
        if !std::mem::replace(&mut self.has_name, true) {
            unnamed::link(&self.file, self.folder, &self.name)?;
        }
        self.folder.rename(&self.name, self.folder, name)?;
        self.has_name = false;
        Ok(())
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
            let paths = paths.split(|byte| *byte == 0).map(OsStr::from_bytes);
            let is_ours = |name: &OsStr| name.as_bytes().starts_with(PREFIX.as_bytes());
            for path in paths.filter(|path| Path::new(path).file_name().is_some_and(is_ours)) {
                let _ = fs::remove_file(path);
            }
            // An empty list stays, as its commit may have only just created it and not yet locked it.
            if list.metadata().is_ok_and(|list| list.len() > 0) {
                let _ = fs::remove_file(list.path());
            }
        }
    }
}

/// Linux can keep a file nameless while it is written, so that no sync client sees it.
#[cfg(target_os = "linux")]
mod unnamed {
    use super::{Dir, File, io};
    use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat, openat};
    use std::os::fd::AsRawFd;

    pub fn create(folder: &Dir, mode: u32) -> Option<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let opened = openat(folder, ".", flags, Mode::from_raw_mode(mode));
        opened.ok().map(File::from)
    }

    pub fn link(file: &File, folder: &Dir, name: &str) -> io::Result<()> {
        let path = format!("/proc/self/fd/{}", file.as_raw_fd());
        Ok(linkat(CWD, path, folder, name, AtFlags::SYMLINK_FOLLOW)?)
    }
}

#[cfg(not(target_os = "linux"))]
mod unnamed {
    use super::{Dir, File, io};

    pub fn create(_: &Dir, _: u32) -> Option<File> {
        None
    }

    pub fn link(_: &File, _: &Dir, _: &str) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
