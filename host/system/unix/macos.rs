//! The part of `disk` that is particular to macOS. `linux.rs` says what each function is for.

use cap_std::fs::Dir;
use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;

/// `File::sync_all` would wait until the drive has emptied its whole cache, on every turn. A barrier
/// only has the content stored before the rename is. A network disk has neither.
pub fn sync(file: &File) -> io::Result<()> {
    #[allow(unsafe_code)]
    // SAFETY: The descriptor is open, and this command takes no argument.
    match unsafe { libc::fcntl(file.as_raw_fd(), libc::F_BARRIERFSYNC) } {
        -1 => Ok(rustix::fs::fsync(file)?),
        _ => Ok(()),
    }
}

pub fn updates_folder_times(folder: &Dir) -> bool {
    let disk = rustix::fs::fstatfs(folder);
    disk.is_ok_and(|disk| (disk.f_fstypename.iter().take(5).map(|c| *c as u8)).eq(*b"apfs\0"))
}

pub fn is_evicted(file: &File) -> bool {
    const SF_DATALESS: u32 = 0x4000_0000;
    rustix::fs::fstat(file).is_ok_and(|stat| stat.st_flags & SF_DATALESS != 0)
}

pub fn create_unnamed(_: &Dir, _: bool) -> Option<File> {
    None
}

pub fn give_name(_: &File, _: &Dir, _: &str) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
