//! A throw-away user, and sessions of an agent that is played by hand.

mod rogue;
mod session;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;
mod terminal;

pub use rogue::Rogue;
pub use session::{Reply, Session};
pub use system::*;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::Once;
use std::time::{Duration, Instant, SystemTime};
use tempfile::TempDir;

pub const EXECUTABLE: &str = env!("CARGO_BIN_EXE_vaulthook");

/// A home folder with an empty `project` in it. Paths given to its methods are relative to home.
pub struct User {
    pub home: PathBuf,
    /// The whole environment of what it runs.
    pub env: Vec<(String, String)>,
    _folder: TempDir,
}

/// A file of this repository.
pub fn source(path: &str) -> PathBuf {
    std::path::absolute(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}

/// [`EXECUTABLE`] as vaulthook names itself.
pub fn own_path() -> PathBuf {
    real_path(EXECUTABLE.as_ref())
}

/// The cache folder that all tests share.
pub fn shared_cache() -> PathBuf {
    std::path::absolute(env!("CARGO_TARGET_TMPDIR")).unwrap()
}

/// One of two values, such as a shell script and a batch file that do the same.
pub const fn by_system<T: Copy>(unix: T, windows: T) -> T {
    if cfg!(windows) { windows } else { unix }
}

/// How a hook's command ends if it must succeed even with vaulthook gone.
pub const ALWAYS_SUCCEED: &str = by_system("|| true", "; exit 0");

impl User {
    pub fn new() -> Self {
        // All tests share compiled plugins, and only the first should have to compile them.
        static WARM: Once = Once::new();
        WARM.call_once(|| drop(Self::cold().ok(&["init", "vault", "--no-install"])));
        Self::cold()
    }

    fn cold() -> Self {
        let folder = TempDir::new().unwrap();
        let home = real_path(folder.path()).join("home");
        fs::create_dir_all(home.join("project")).unwrap();
        let mut user = Self {
            env: basic_environment(&home),
            home,
            _folder: folder,
        };

        user.set_env("PATH", "/nonexistent");
        user.set_env("TZ", "UTC");
        user.set_env("XDG_CACHE_HOME", shared_cache().to_str().unwrap());
        user
    }

    /// With `~/vault` made from this preset, and its welcome already heard.
    pub fn with_vault(preset: &str) -> Self {
        let user = Self::new();
        user.ok(&["init", "vault", "--preset", preset, "--no-install"]);
        fs::remove_dir_all(user.path(".local/state/vaulthook/mail")).unwrap();
        user
    }

    /// With `~/vault` running just this config, approved.
    pub fn with_config(config: &str) -> Self {
        let user = Self::new();
        user.configure(config);
        user
    }

    /// Replaces the config of `~/vault`, and approves it.
    pub fn configure(&self, config: &str) {
        self.write("vault/vaulthook.toml", config);
        self.ok(&["trust", "--yes", "--vault", "vault"]);
    }

    pub fn set_env(&mut self, name: &str, value: &str) {
        self.env.retain(|(other, _)| other != name);
        self.env.push((name.into(), value.into()));
    }

    /// Puts these folders of the home folder on the PATH, and after them the system's.
    pub fn use_programs_in(&mut self, folders: &[&str]) {
        let own = folders.iter().map(|folder| self.path(folder));
        let path = std::env::join_paths(own.chain(system_folders())).unwrap();
        self.set_env("PATH", path.to_str().unwrap());
    }

    /// A sample that was recorded in `/home/user`, as if it had been recorded in this home folder.
    pub fn as_own(&self, sample: &str) -> String {
        sample.replace("/home/user", &with_slashes(&self.home))
    }

    /// The text with another name for the home folder, whether a plugin or the model was given that.
    pub fn with_home_as(&self, name: &str, text: &str) -> String {
        (text.replace(&portable(&self.home), name)).replace(&with_slashes(&self.home), name)
    }

    pub fn path(&self, path: &str) -> PathBuf {
        let path = native(self.home.join(path));
        assert!(
            path.starts_with(self.home.parent().unwrap()),
            "{path:?} is not ours"
        );
        path
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), content).unwrap();
    }

    /// Puts a `claude` that tells this version where Claude Code's installer does.
    pub fn claude_code_is(&self, version: &str) {
        let quote = by_system("'", "");
        let script = format!("echo {quote}{version} (Claude Code){quote}");
        self.script(".local/bin/claude", &script);
    }

    /// Windows refuses this while another process has a file open.
    pub fn rename(&self, from: &str, to: &str) {
        let (from, to) = (self.path(from), self.path(to));
        assert!(from.exists(), "{from:?}");
        eventually(|| fs::rename(&from, &to).is_ok());
    }

    /// As much of a clone as tells where it came from.
    pub fn add_repository(&self, folder: &str, url: &str) {
        let config = format!("[remote \"origin\"]\n\turl = {url}\n");
        self.write(&format!("{folder}/.git/config"), config);
    }

    /// The files that `git worktree add` makes.
    pub fn add_worktree(&self, main: &str, worktree: &str) {
        let admin = format!("{main}/.git/worktrees/{}", worktree.replace('/', "-"));
        self.write(&format!("{admin}/commondir"), "../..\n");
        self.write(
            &format!("{admin}/gitdir"),
            format!("{}/.git\n", with_slashes(self.path(worktree))),
        );
        self.write(
            &format!("{worktree}/.git"),
            format!("gitdir: {}\n", with_slashes(self.path(&admin))),
        );
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    /// Replaces the first `old` in a file, where it must occur.
    #[track_caller]
    pub fn edit(&self, path: &str, old: &str, new: &str) {
        let text = self.read(path);
        assert!(text.contains(old), "{path} lacks {old:?}");
        self.write(path, text.replacen(old, new, 1));
    }

    /// Makes a file look last changed this many days and an hour ago.
    pub fn age(&self, path: &str, days: u64) {
        let then = SystemTime::now() - Duration::from_hours(days * 24 + 1);
        set_modified(self.path(path), then);
    }

    pub fn make_read_only(&self, path: &str) {
        let mut permissions = self.path(path).metadata().unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(self.path(path), permissions).unwrap();
    }

    /// All files below a folder, sorted, as paths from home.
    pub fn files(&self, folder: &str) -> Vec<String> {
        let entries = walkdir::WalkDir::new(self.path(folder))
            .sort_by_file_name()
            .into_iter()
            .flatten();
        let files = entries.filter(|entry| !entry.file_type().is_dir());
        files
            .map(|file| with_slashes(file.path().strip_prefix(&self.home).unwrap()))
            .collect()
    }

    /// Copies a folder of this repository.
    pub fn copy(&self, from: &str, to: &str) {
        for file in walkdir::WalkDir::new(source(from))
            .into_iter()
            .map(Result::unwrap)
        {
            if file.file_type().is_file() {
                let relative = file.path().strip_prefix(source(from)).unwrap();
                self.write(
                    Path::new(to).join(relative).to_str().unwrap(),
                    fs::read(file.path()).unwrap(),
                );
            }
        }
    }

    /// Any program, started in the home folder with this user's environment alone.
    pub fn program(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .env_clear()
            .envs(self.env.clone())
            .current_dir(&self.home);
        command
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.program(EXECUTABLE);
        command.args(args);
        command
    }

    /// Runs vaulthook, which must succeed, and returns its standard output.
    #[track_caller]
    pub fn ok(&self, args: &[&str]) -> String {
        self.ok_in("", args)
    }

    #[track_caller]
    pub fn ok_in(&self, folder: &str, args: &[&str]) -> String {
        let output = self
            .command(args)
            .current_dir(self.path(folder))
            .output()
            .unwrap();
        assert!(
            output.status.success(),
            "{args:?} failed:\n{}",
            all_of(&output)
        );
        String::from_utf8(output.stdout).unwrap()
    }

    /// Runs vaulthook, which must exit with 1, and returns all that it printed.
    #[track_caller]
    pub fn fails(&self, args: &[&str]) -> String {
        let output = self.command(args).output().unwrap();
        assert_eq!(
            output.status.code(),
            Some(1),
            "{args:?}:\n{}",
            all_of(&output)
        );
        all_of(&output)
    }

    #[track_caller]
    pub fn json(&self, args: &[&str]) -> serde_json::Value {
        serde_json::from_str(&self.ok(args)).unwrap()
    }

    /// A new Claude Code session, opened in this folder.
    pub fn session(&self, folder: &str) -> Session<'_> {
        Session::new(self, folder)
    }
}

pub fn set_modified(path: impl AsRef<Path>, time: SystemTime) {
    open_for_times(path.as_ref()).set_modified(time).unwrap();
}

/// Waits for another process. The limit is only there so that a failure ends.
#[track_caller]
pub fn eventually(holds: impl Fn() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(
            start.elapsed() < Duration::from_secs(120),
            "it never happened"
        );
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// Runs a command with this standard input.
pub fn pipe(command: &mut Command, input: &[u8]) -> Output {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // The hook stops reading a payload that it refuses.
    let _ = child.stdin.take().unwrap().write_all(input);
    child.wait_with_output().unwrap()
}

pub fn all_of(output: &Output) -> String {
    String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).into()
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "expected {part:?} in:\n{text}");
}

#[track_caller]
pub fn assert_lacks(text: &str, part: &str) {
    assert!(!text.contains(part), "did not expect {part:?} in:\n{text}");
}
