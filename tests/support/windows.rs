//! What the tests need from Windows. `unix.rs` says what each item is for.

use super::{User, eventually};
use std::cell::OnceCell;
use std::env;
use std::fs::{self, File};
use std::os::windows::fs::{MetadataExt, OpenOptionsExt, symlink_dir, symlink_file};
use std::os::windows::io::FromRawHandle;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};
use windows_sys::Win32::Storage::FileSystem::{
    FILE_SHARE_DELETE, FILE_SHARE_READ, FILE_WRITE_ATTRIBUTES, GetShortPathNameW,
    PIPE_ACCESS_DUPLEX,
};
use windows_sys::Win32::System::Pipes::CreateNamedPipeW;

pub const TEMP_VARIABLE: &str = "TMP";

/// There is no `HOME`, as outside Git Bash.
pub fn basic_environment(home: &Path) -> Vec<(String, String)> {
    let kept = ["SystemRoot", "ComSpec", "PATHEXT", "TEMP", "TMP"];
    let kept = kept.map(|name| (name.into(), env::var(name).unwrap()));
    let home = ("USERPROFILE".into(), home.to_str().unwrap().into());
    kept.into_iter().chain([home]).collect()
}

pub fn system_folders() -> Vec<PathBuf> {
    let system = Path::new(&env::var("SystemRoot").unwrap()).join("System32");
    let git = git_for_windows().map(|folder| folder.join("cmd"));
    [system].into_iter().chain(git).collect()
}

/// Git Bash. The `bash` on the PATH may be that of WSL.
pub fn posix_shell() -> PathBuf {
    let git = git_for_windows().expect("Git for Windows on the PATH");
    git.join(r"bin\bash.exe")
}

fn git_for_windows() -> Option<PathBuf> {
    let is_top = |folder: &&Path| folder.join(r"cmd\git.exe").exists();
    env::split_paths(&env::var_os("PATH")?)
        .find_map(|folder| folder.ancestors().find(is_top).map(Into::into))
}

/// It has no short name, such as the `RUNNER~1` in GitHub's temporary folder.
pub fn real_path(path: &Path) -> PathBuf {
    let path = path.canonicalize().unwrap();
    path.to_str().unwrap().trim_start_matches(r"\\?\").into()
}

pub fn native(path: PathBuf) -> PathBuf {
    path.to_str().unwrap().replace('/', r"\").into()
}

pub fn portable(path: impl AsRef<Path>) -> String {
    let path = with_slashes(path);
    let (drive, below) = path.split_once(':').unwrap();
    format!("/{}{below}", drive.to_lowercase())
}

pub fn with_slashes(path: impl AsRef<Path>) -> String {
    path.as_ref().to_str().unwrap().replace('\\', "/")
}

/// This needs an administrator, or developer mode.
pub fn link(target: impl AsRef<Path>, path: PathBuf) {
    let target = native(target.as_ref().into());
    match path.parent().unwrap().join(&target).is_dir() {
        true => symlink_dir(target, &path).unwrap(),
        false => symlink_file(target, &path).unwrap(),
    }
    assert!(path.is_symlink(), "this system makes no symbolic links");
}

pub fn open_for_times(path: &Path) -> File {
    let opened = File::options()
        .access_mode(FILE_WRITE_ATTRIBUTES)
        .open(path);
    opened.unwrap()
}

pub fn version_of(path: &Path) -> [u64; 2] {
    let file = path.metadata().unwrap();
    [file.creation_time(), file.last_write_time()]
}

pub fn hold_lock(path: PathBuf) -> File {
    let (mut options, held) = (File::options(), OnceCell::new());
    (options.append(true).create(true)).share_mode(FILE_SHARE_READ | FILE_SHARE_DELETE);
    eventually(|| options.open(&path).is_ok_and(|file| held.set(file).is_ok()));
    held.into_inner().unwrap()
}

impl User {
    /// Writes `PATH.cmd`.
    pub fn script(&self, path: &str, lines: &str) {
        let text = format!("@echo off\n{lines}\n");
        self.write(&format!("{path}.cmd"), text.replace('\n', "\r\n"));
    }

    /// Writes `TO.exe`.
    pub fn place_program(&self, from: impl AsRef<Path>, to: &str) {
        fs::create_dir_all(self.path(to).parent().unwrap()).unwrap();
        fs::copy(from, self.path(&format!("{to}.exe"))).unwrap();
    }
}

/// Git Bash's terminal is a pipe with a name of this form.
#[allow(unsafe_code)]
pub fn open_terminal() -> (File, File) {
    static COUNT: AtomicU32 = AtomicU32::new(0);
    let (process, number) = (std::process::id(), COUNT.fetch_add(1, Ordering::Relaxed));
    let name = format!(r"\\.\pipe\msys-{process:016x}-pty{number}-from-master");
    let wide = Vec::from_iter(name.encode_utf16().chain([0]));
    let (size, no_rights) = (1 << 16, std::ptr::null());
    // SAFETY: The name ends in a null, the rights may be null, and on success the handle is new.
    let ours = unsafe {
        let pipe = CreateNamedPipeW(
            wide.as_ptr(),
            PIPE_ACCESS_DUPLEX,
            0,
            1,
            size,
            size,
            0,
            no_rights,
        );
        assert_ne!(pipe as isize, -1);
        File::from_raw_handle(pipe)
    };
    let theirs = File::options().read(true).write(true).open(name);
    (ours, theirs.unwrap())
}

/// The last part of a path, as the disk shortens it. A disk may have no short names, and then it stays.
#[allow(unsafe_code)]
pub fn short_name(path: &Path) -> String {
    let wide = Vec::from_iter(path.to_str().unwrap().encode_utf16().chain([0]));
    let mut short = [0; 1024];
    // SAFETY: The path ends in a null, and the buffer has the stated size.
    let length = unsafe { GetShortPathNameW(wide.as_ptr(), short.as_mut_ptr(), 1024) };
    assert_ne!(length, 0, "{path:?}");
    let short = String::from_utf16(&short[..length as usize]).unwrap();
    short.rsplit('\\').next().unwrap().into()
}

/// Makes the kind of link to a folder that needs no rights.
pub fn junction(target: &Path, path: &Path) {
    let mut command = std::process::Command::new("cmd");
    command
        .args(["/d", "/c", "mklink", "/j"])
        .args([path, target]);
    command.output().unwrap();
    assert!(path.is_symlink(), "this system makes no junctions");
}
