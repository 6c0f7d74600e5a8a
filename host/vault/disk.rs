//! Opens folders and files one name at a time, so that no link is ever followed.

use cap_fs_ext::{DirExt, FollowSymlinks, OpenOptionsFollowExt, OpenOptionsSyncExt};
use cap_std::ambient_authority;
use cap_std::fs::{Dir, File, Metadata, MetadataExt, OpenOptions};
use rustix::fs::{Mode, OFlags, StatFs};
use std::io::{self, ErrorKind};
use std::path::Path;

/// Tells one version of a file from the next, whoever changed it and how.
#[derive(Clone, Copy, Debug, Default, Hash, PartialEq)]
pub struct Stamp([i64; 6]);

impl Stamp {
    pub fn of(file: &Metadata) -> Self {
        let (inode, size) = (file.ino().cast_signed(), file.size().cast_signed());
        Self([
            inode,
            size,
            file.mtime(),
            file.mtime_nsec(),
            file.ctime(),
            file.ctime_nsec(),
        ])
    }

    /// The stamp of what the path leads to, if there is such a file or folder.
    pub fn at(path: &Path) -> Option<Self> {
        let metadata = std::fs::metadata(path).ok()?;
        Some(Self::of(&Metadata::from_just_metadata(metadata)))
    }

    /// When the file last changed, by a time that no program can set back.
    pub fn changed(self) -> jiff::Timestamp {
        jiff::Timestamp::new(self.0[4], self.0[5] as i32).unwrap_or_default()
    }
}

/// The folder `relative` below `root`; `""` is the root itself.
pub fn open_folder(root: &Path, relative: &str, create: bool) -> io::Result<Dir> {
    let mut folder = Dir::open_ambient_dir(root, ambient_authority())?;
    for name in relative.split('/').filter(|name| !name.is_empty()) {
        if create
            && let Err(error) = folder.create_dir(name)
            && error.kind() != ErrorKind::AlreadyExists
        {
            return Err(error);
        }
        let opened = folder.open_dir_nofollow(name);
        folder = opened.map_err(|error| explain(&folder, name, error))?;
    }
    Ok(folder)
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

/// A version that changes whenever a name in the folder does. There is none if that is not sure: on
/// a disk of an unknown kind, or so soon after a change that the next could get the same time.
pub fn folder_stamp(folder: &Dir) -> Option<Stamp> {
    let metadata = folder.dir_metadata().ok()?;
    let is_settled = jiff::Timestamp::now().as_second() > metadata.ctime() + 1;
    let disk = rustix::fs::fstatfs(folder).ok()?;
    (is_settled && dates_its_folders(&disk)).then(|| Stamp::of(&metadata))
}

#[cfg(target_os = "macos")]
fn dates_its_folders(disk: &StatFs) -> bool {
    (disk.f_fstypename.iter().take(5).map(|c| *c as u8)).eq(*b"apfs\0")
}

#[cfg(not(target_os = "macos"))]
fn dates_its_folders(disk: &StatFs) -> bool {
    let (ext4, xfs, btrfs, tmpfs) = (0xef53, 0x5846_5342, 0x9123_683e, 0x0102_1994);
    [ext4, xfs, btrfs, tmpfs].contains(&(disk.f_type as u32))
}

pub fn open_file(folder: &Dir, name: &str) -> io::Result<(File, Metadata)> {
    // Without `nonblock`, opening a FIFO would wait for a writer.
    let mut options = OpenOptions::new();
    options.read(true).follow(FollowSymlinks::No).nonblock(true);
    let opened = folder.open_with(name, &options);
    let file = opened.map_err(|error| explain(folder, name, error))?;
    let metadata = file.metadata()?;
    if !metadata.is_file() {
        return Err(refusal("it is not a regular file"));
    }
    Ok((file, metadata))
}

/// Whether reading the file would wait for iCloud to fetch it.
#[cfg(target_os = "macos")]
pub fn is_evicted(file: &File) -> bool {
    const SF_DATALESS: u32 = 0x4000_0000;
    rustix::fs::fstat(file).is_ok_and(|stat| stat.st_flags & SF_DATALESS != 0)
}

#[cfg(not(target_os = "macos"))]
pub fn is_evicted(_: &File) -> bool {
    false
}

pub fn evicted() -> io::Error {
    io::Error::other("iCloud has evicted it; choose Download Now or Keep Downloaded in Finder")
}

/// The kind `Unsupported` tells what we refuse from what the system refuses.
fn refusal(reason: &str) -> io::Error {
    io::Error::new(ErrorKind::Unsupported, reason)
}

/// The error for a name that could not be opened, with its real cause where we know a better one.
fn explain(folder: &Dir, name: &str, error: io::Error) -> io::Error {
    // Older macOS puts a placeholder in the place of an evicted note. If that passed for no note,
    // a plugin would write a second one.
    let has_placeholder = || folder.symlink_metadata(format!(".{name}.icloud")).is_ok();
    let is_link = || (folder.symlink_metadata(name)).is_ok_and(|it| it.is_symlink());
    match error.kind() {
        ErrorKind::NotFound if has_placeholder() => evicted(),
        ErrorKind::NotFound => error,
        _ if is_link() => symbolic_link(name),
        _ => error,
    }
}

pub fn symbolic_link(name: &str) -> io::Error {
    refusal(&format!(
        "`{name}` is a symbolic link; use a mount to reach another folder"
    ))
}
