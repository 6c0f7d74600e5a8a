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
use std::os::windows::io::AsRawHandle;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use windows_sys::Win32::Foundation::{
    ERROR_ACCESS_DENIED, ERROR_LOCK_VIOLATION, ERROR_NO_MORE_FILES, ERROR_SHARING_VIOLATION,
};
use windows_sys::Win32::Storage::FileSystem::{
    FILE_ADD_FILE, FILE_ATTRIBUTE_RECALL_ON_DATA_ACCESS, FILE_BASIC_INFO,
    FILE_FLAG_BACKUP_SEMANTICS, FILE_ID_BOTH_DIR_INFO, FILE_SHARE_DELETE, FILE_SHARE_READ,
    FileBasicInfo, FileIdBothDirectoryInfo, FileIdBothDirectoryRestartInfo,
    GetFileInformationByHandleEx,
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

pub fn metadata(path: &Path) -> io::Result<Metadata> {
    Metadata::from_file(&open_with_right(path, 0)?)
}

/// Only an open file tells its number on the disk, and when it last changed.
pub fn version_at(path: &Path) -> io::Result<[i64; 6]> {
    let (file, mut times) = (open_with_right(path, 0)?, FILE_BASIC_INFO::default());
    let (metadata, size) = (Metadata::from_file(&file)?, size_of_val(&times) as u32);
    // SAFETY: The pointer is to a live value of this kind and size. A failure leaves it at 0.
    unsafe {
        GetFileInformationByHandleEx(
            file.as_raw_handle(),
            FileBasicInfo,
            (&raw mut times).cast(),
            size,
        )
    };
    Ok(match times.ChangeTime.cast_unsigned() {
        // FAT has no such time.
        0 => version(&metadata),
        changed => version_with(&metadata, changed),
    })
}

/// The later of its creation and its last write stands in for its last change, as in Git for
/// Windows. The true time would cost a listing a second opening of each file.
pub fn version(file: &Metadata) -> [i64; 6] {
    version_with(file, file.last_write_time().max(file.creation_time()))
}

fn version_with(file: &Metadata, changed: u64) -> [i64; 6] {
    // Windows counts tenths of a microsecond since 1601.
    let seconds = |time: u64| (time / 10_000_000).cast_signed() - 11_644_473_600;
    let nanoseconds = |time: u64| (time % 10_000_000 * 100).cast_signed();
    let written = file.last_write_time();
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

/// Opening a file costs far more here, and many who wait would slow down the one who has the lock.
pub fn pause_for_lock(waited: Duration) -> Duration {
    Duration::from_millis(1) + waited / 20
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

/// The standard library's listing drops the files' numbers, without which a replaced note would pass
/// for the old one. A disk that tells no numbers gives each as 0.
pub fn each_name(folder: &Dir, mut each: impl FnMut(&str, u64)) -> io::Result<()> {
    let mut buffer = vec![0u64; 8 << 10];
    let (size, entries) = (size_of_val(&buffer[..]) as u32, buffer.as_mut_ptr().cast());
    // SAFETY: The buffer is live, aligned, and of this size.
    let fill = |kind| match unsafe {
        GetFileInformationByHandleEx(folder.as_raw_handle(), kind, entries, size)
    } {
        0 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    };
    let mut filled = fill(FileIdBothDirectoryRestartInfo);
    if filled.is_err() {
        for entry in folder.entries()? {
            entry?
                .file_name()
                .to_str()
                .into_iter()
                .for_each(|name| each(name, 0));
        }
        return Ok(());
    }
    while filled.is_ok() {
        let mut next = Some(entries.cast::<FILE_ID_BOTH_DIR_INFO>());
        while let Some(place) = next {
            // SAFETY: Windows has written a chain of entries, each with its name and the way to the
            // next. Some disks' drivers do not align them.
            let (entry, name) = unsafe {
                let entry = place.read_unaligned();
                let (name, step) = (
                    (&raw const (*place).FileName).cast::<u16>(),
                    entry.NextEntryOffset as usize,
                );
                next = (step > 0).then(|| place.byte_add(step));
                let units = 0..entry.FileNameLength as usize / 2;
                (
                    entry,
                    Vec::from_iter(units.map(|at| name.add(at).read_unaligned())),
                )
            };
            match String::from_utf16(&name).as_deref() {
                Ok("." | "..") | Err(_) => {}
                Ok(name) => each(name, entry.FileId.cast_unsigned()),
            }
        }
        filled = fill(FileIdBothDirectoryInfo);
    }
    filled.or_else(|end| {
        is_any_of(&end, &[ERROR_NO_MORE_FILES])
            .then_some(())
            .ok_or(end)
    })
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
