//! What the tests need from Linux and macOS. `windows.rs` has the same items.

use super::User;
use std::fs::{self, File};
use std::os::fd::{FromRawFd, RawFd};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::ptr::null;

/// The variable that names the folder for temporary files.
pub const TEMP_VARIABLE: &str = "TMPDIR";

/// The variables that every program needs.
pub fn basic_environment(home: &Path) -> Vec<(String, String)> {
    vec![("HOME".into(), home.to_str().unwrap().into())]
}

/// The folders that hold the system's own programs, and git.
pub fn system_folders() -> Vec<PathBuf> {
    Vec::from(["/usr/local/bin", "/usr/bin", "/bin"].map(Into::into))
}

pub fn posix_shell() -> PathBuf {
    "/bin/sh".into()
}

/// The path with its links followed.
pub fn real_path(path: &Path) -> PathBuf {
    path.canonicalize().unwrap()
}

/// The path as the system's own programs spell it.
pub fn native(path: PathBuf) -> PathBuf {
    path
}

/// The path as plugins and notes get it.
pub fn portable(path: impl AsRef<Path>) -> String {
    with_slashes(path)
}

/// The path as messages and the model get it.
pub fn with_slashes(path: impl AsRef<Path>) -> String {
    path.as_ref().to_str().unwrap().into()
}

/// Makes a symbolic link.
pub fn link(target: impl AsRef<Path>, path: PathBuf) {
    std::os::unix::fs::symlink(target, path).unwrap();
}

/// Opens a file so that its times can be set.
pub fn open_for_times(path: &Path) -> File {
    File::open(path).unwrap()
}

/// Changes whenever the file is written or replaced.
pub fn version_of(path: &Path) -> [i64; 3] {
    let file = path.metadata().unwrap();
    [file.ino().cast_signed(), file.ctime(), file.ctime_nsec()]
}

#[track_caller]
pub fn assert_closed_to_others(path: &Path) {
    assert_eq!(path.metadata().unwrap().mode() & 0o077, 0, "{path:?}");
}

/// Holds one of vaulthook's locks, as another of its processes would.
pub fn hold_lock(path: PathBuf) -> File {
    let file = File::options().append(true).create(true).open(path);
    let file = file.unwrap();
    file.lock().unwrap();
    file
}

impl User {
    /// Writes a shell script that can be run.
    pub fn script(&self, path: &str, lines: &str) {
        self.executable_file(path, &format!("#!/bin/sh\n{lines}\n"));
    }

    pub fn executable_file(&self, path: &str, content: &str) {
        let draft = tempfile::NamedTempFile::new().unwrap();
        fs::write(&draft, content).unwrap();
        self.place_program(draft.path(), path);
    }

    /// Not `fs::copy`: a parallel test's child would inherit the open file, and keep it from starting.
    pub fn place_program(&self, from: impl AsRef<Path>, to: &str) {
        fs::create_dir_all(self.path(to).parent().unwrap()).unwrap();
        let mut install = self.program("/usr/bin/install");
        let status = install.arg(from.as_ref()).arg(self.path(to)).status();
        assert!(status.unwrap().success());
    }
}

/// A terminal's two ends: the user's, and the program's.
#[allow(unsafe_code)]
pub fn open_terminal() -> (File, File) {
    unsafe extern "C" {
        fn openpty(
            ours: &mut RawFd,
            theirs: &mut RawFd,
            name: *const u8,
            mode: *const u8,
            size: *const u8,
        ) -> i32;
    }
    let (mut ours, mut theirs) = (0, 0);
    // SAFETY: The three options may be null, and on success both descriptors are new.
    unsafe {
        assert_eq!(openpty(&mut ours, &mut theirs, null(), null(), null()), 0);
        (File::from_raw_fd(ours), File::from_raw_fd(theirs))
    }
}
