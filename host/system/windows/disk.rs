//! Files and folders. `unix/disk.rs` and `unix/linux.rs` say what each function is for.
//!
//! A new file takes its access list from its folder, and the user's profile is closed to others. So
//! nothing is done here to make a file private.

use crate::system::paths;
use cap_fs_ext::MetadataExt as _;
use cap_std::fs::{Dir, Metadata, MetadataExt as _, OpenOptions};
use std::fs::{self, File};
use std::io;
use std::os::windows::fs::{FileExt, MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use windows_sys::Win32::Foundation::{
    ERROR_ACCESS_DENIED, ERROR_LOCK_VIOLATION, ERROR_SHARING_VIOLATION,
};
use windows_sys::Win32::Storage::FileSystem::{
    FILE_ADD_FILE, FILE_ATTRIBUTE_RECALL_ON_DATA_ACCESS, FILE_FLAG_BACKUP_SEMANTICS,
    FILE_SHARE_DELETE, FILE_SHARE_READ,
};

pub const EVICTED: &str =
    "it is only in the cloud; choose Always keep on this device in File Explorer";
/// A virus scanner or the search indexer holds a changed file for a moment. The user's lock may be
/// held during this wait, so it is not longer.
const FOR_RELEASE: Duration = Duration::from_secs(1);

/// It also has the letter case that is on the disk, and no short names.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    Ok(paths::native(&fs::canonicalize(path)?.to_string_lossy()))
}

/// Only an open file tells its number on the disk.
pub fn metadata(path: &Path) -> io::Result<Metadata> {
    Metadata::from_file(&open_with_right(path, 0)?)
}

/// The later of its creation and its last write stands in for its last change.
pub fn version(file: &Metadata) -> [i64; 6] {
    // Windows counts tenths of a microsecond since 1601.
    let seconds = |time: u64| (time / 10_000_000).cast_signed() - 11_644_473_600;
    let nanoseconds = |time: u64| (time % 10_000_000 * 100).cast_signed();
    let written = file.last_write_time();
    let changed = written.max(file.creation_time());
    [
        file.ino().cast_signed(),
        file.len().cast_signed(),
        seconds(written),
        nanoseconds(written),
        seconds(changed),
        nanoseconds(changed),
    ]
}

pub fn create_private_folder(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)
}

pub fn private_file() -> fs::OpenOptions {
    File::options()
}

pub fn create_named(folder: &Dir, name: &str, _is_private: bool) -> io::Result<File> {
    let created = folder.open_with(name, OpenOptions::new().write(true).create_new(true));
    Ok(created?.into_std())
}

pub fn create_unnamed(_: &Dir, _: bool) -> Option<File> {
    None
}

pub fn give_name(_: &File, _: &Dir, _: &str) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn is_private(_: &fs::Metadata) -> bool {
    true
}

pub fn can_write_in(folder: &Path) -> bool {
    open_with_right(folder, FILE_ADD_FILE).is_ok()
}

/// The lock is the sole right to write. `File::lock` would not pass to a process that this one starts.
pub fn try_lock(path: &Path) -> io::Result<Option<File>> {
    let mut options = File::options();
    options.read(true).write(true).create(true).truncate(false);
    match (options.share_mode(FILE_SHARE_READ | FILE_SHARE_DELETE)).open(path) {
        Err(error) if is_any_of(&error, &[ERROR_SHARING_VIOLATION]) => Ok(None),
        opened => opened.map(Some),
    }
}

/// Tries again while another program has the file open, which keeps it from being read or replaced.
pub fn once_released<T>(mut use_file: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    // A rename reports an open file as it does a missing right.
    let held = [
        ERROR_ACCESS_DENIED,
        ERROR_LOCK_VIOLATION,
        ERROR_SHARING_VIOLATION,
    ];
    let start = Instant::now();
    loop {
        match use_file() {
            Err(error) if is_any_of(&error, &held) && start.elapsed() >= FOR_RELEASE => {
                let reason = "another program keeps it open, or you lack the right; close it there";
                return Err(io::Error::new(error.kind(), reason));
            }
            Err(error) if is_any_of(&error, &held) => {
                std::thread::sleep(Duration::from_millis(1) + start.elapsed() / 10);
            }
            result => return result,
        }
    }
}

/// A link would need an administrator, or developer mode.
pub fn link_or_copy(from: &Path, to: &Path) -> io::Result<()> {
    fs::copy(from, to).map(drop)
}

pub fn read_exact_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    let mut filled = 0;
    while filled < buffer.len() {
        match file.seek_read(&mut buffer[filled..], offset + filled as u64)? {
            0 => return Err(io::ErrorKind::UnexpectedEof.into()),
            count => filled += count,
        }
    }
    Ok(())
}

/// A listing has no file's number here, so each is given as 0.
pub fn each_name(folder: &Dir, mut each: impl FnMut(&str, u64)) -> io::Result<()> {
    for entry in folder.entries()? {
        if let Some(name) = entry?.file_name().to_str() {
            each(name, 0);
        }
    }
    Ok(())
}

pub fn sync(file: &File) -> io::Result<()> {
    file.sync_all()
}

/// Any program can set a folder's time back, and a sync client does.
pub fn updates_folder_times(_: &Dir) -> bool {
    false
}

pub fn is_evicted(file: &File) -> bool {
    let attributes = file.metadata().map_or(0, |it| it.file_attributes());
    attributes & FILE_ATTRIBUTE_RECALL_ON_DATA_ACCESS != 0
}

/// Opens a file or a folder.
fn open_with_right(path: &Path, right: u32) -> io::Result<File> {
    let mut options = File::options();
    (options.access_mode(right)).custom_flags(FILE_FLAG_BACKUP_SEMANTICS);
    options.open(path)
}

fn is_any_of(error: &io::Error, codes: &[u32]) -> bool {
    (error.raw_os_error()).is_some_and(|code| codes.contains(&code.cast_unsigned()))
}
