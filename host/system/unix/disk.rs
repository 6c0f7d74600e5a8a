//! Files and folders: who may use them, what tells their versions apart, locks, and syncing.

use cap_std::fs::{Dir, Metadata, MetadataExt as _, OpenOptions, OpenOptionsExt as _};
use rustix::fs::{Access, Mode, OFlags};
use std::fs::{self, DirBuilder, File, TryLockError};
use std::io;
use std::os::unix::fs::{DirBuilderExt, FileExt, MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

#[cfg(not(target_os = "macos"))]
pub use super::linux::*;
#[cfg(target_os = "macos")]
pub use super::macos::*;

/// Why a file that [`is_evicted`] cannot be read, and what to do.
pub const EVICTED: &str = "iCloud has evicted it; choose Download Now or Keep Downloaded in Finder";

/// The path with all its links followed.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    fs::canonicalize(path)
}

/// What the path leads to, as a listing has it.
pub fn metadata(path: &Path) -> io::Result<Metadata> {
    fs::metadata(path).map(Metadata::from_just_metadata)
}

/// The [`version`] of what the path leads to. On Windows it is more exact than a listing's.
pub fn version_at(path: &Path) -> io::Result<[i64; 6]> {
    Ok(version(&metadata(path)?))
}

/// A file's inode, its size, and the seconds and nanoseconds of its last write and of its last
/// change of any kind.
pub fn version(file: &Metadata) -> [i64; 6] {
    [
        file.ino().cast_signed(),
        file.size().cast_signed(),
        file.mtime(),
        file.mtime_nsec(),
        file.ctime(),
        file.ctime_nsec(),
    ]
}

/// Creates a folder and those above it, for the user alone.
pub fn create_private_folder(folder: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder)
}

/// Options with which a new file is for the user alone.
pub fn private_file() -> fs::OpenOptions {
    File::options().mode(0o600).clone()
}

/// Creates a file that must not exist yet.
pub fn create_named(folder: &Dir, name: &str, is_private: bool) -> io::Result<File> {
    let mut options = OpenOptions::new();
    options.write(true).create_new(true);
    options.mode(if is_private { 0o600 } else { 0o666 });
    Ok(folder.open_with(name, &options)?.into_std())
}

/// Whether it is the user's, and no one else can change it.
pub fn is_private(file: &fs::Metadata) -> bool {
    file.uid() == rustix::process::geteuid().as_raw() && file.mode() & 0o022 == 0
}

pub fn can_write_in(folder: &Path) -> bool {
    rustix::fs::access(folder, Access::WRITE_OK).is_ok()
}

/// Opens a file for reading and writing, and locks it; `None` if another has it locked. The lock
/// lasts until the last copy of the handle is closed, in this process or in one that it starts.
pub fn try_lock(path: &Path) -> io::Result<Option<File>> {
    let file = (private_file().read(true).write(true).create(true)).open(path)?;
    match file.try_lock() {
        Ok(()) => Ok(Some(file)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(error)) => Err(error),
    }
}

/// How long to sleep before the next [`try_lock`].
pub fn pause_for_lock(waited: Duration) -> Duration {
    Duration::from_micros(200) + waited / 100
}

/// No program can keep another from opening or replacing a file here.
pub fn once_released<T>(mut use_file: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    use_file()
}

/// Makes `to` a way to read the file `from`.
pub fn link_or_copy(from: &Path, to: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(from, to)
}

pub fn read_exact_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    file.read_exact_at(buffer, offset)
}

/// Hands over each name in a folder that is UTF-8, with its inode. cap-std's own listing copies each
/// name again, which a session's start feels in a folder of thousands of notes.
pub fn each_name(folder: &Dir, mut each: impl FnMut(&str, u64)) -> io::Result<()> {
    let flags = OFlags::RDONLY | OFlags::DIRECTORY | OFlags::CLOEXEC;
    let opened = rustix::fs::openat(folder, ".", flags, Mode::empty())?;
    for entry in rustix::fs::Dir::new(opened)? {
        let entry = entry?;
        match entry.file_name().to_str() {
            Ok("." | "..") | Err(_) => {}
            Ok(name) => each(name, entry.ino()),
        }
    }
    Ok(())
}
