//! The part of `disk` that is particular to Linux.

use cap_std::fs::Dir;
use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat, openat};
use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;

/// Makes sure that a power cut after the next rename leaves the whole content.
pub fn sync(file: &File) -> io::Result<()> {
    file.sync_all()
}

/// Whether the folder's disk is sure to change its time whenever a name in it changes.
pub fn updates_folder_times(folder: &Dir) -> bool {
    let (ext4, xfs, btrfs, tmpfs) = (0xef53, 0x5846_5342, 0x9123_683e, 0x0102_1994);
    let disk = rustix::fs::fstatfs(folder);
    disk.is_ok_and(|disk| [ext4, xfs, btrfs, tmpfs].contains(&(disk.f_type as u32)))
}

/// Whether reading the file would wait for a sync service to fetch it.
pub fn is_evicted(_: &File) -> bool {
    false
}

/// A file that has no name until [`give_name`], so that no sync client sees it while it is written.
/// `None` if the disk has no such files.
pub fn create_unnamed(folder: &Dir, is_private: bool) -> Option<File> {
    let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
    let mode = Mode::from_raw_mode(if is_private { 0o600 } else { 0o666 });
    openat(folder, ".", flags, mode).ok().map(File::from)
}

pub fn give_name(file: &File, folder: &Dir, name: &str) -> io::Result<()> {
    let path = format!("/proc/self/fd/{}", file.as_raw_fd());
    Ok(linkat(CWD, path, folder, name, AtFlags::SYMLINK_FOLLOW)?)
}
