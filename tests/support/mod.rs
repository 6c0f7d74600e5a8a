//! A throw-away user, and sessions of an agent that is played by hand.

mod rogue;
mod session;
mod terminal;

pub use rogue::Rogue;
pub use session::{Reply, Session};

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::Once;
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
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

impl User {
    pub fn new() -> Self {
        // All tests share compiled plugins, and only the first should have to compile them.
        static WARM: Once = Once::new();
        WARM.call_once(|| drop(Self::cold().ok(&["init", "vault", "--no-install"])));
        Self::cold()
    }

    fn cold() -> Self {
        let folder = TempDir::new().unwrap();
        let home = folder.path().canonicalize().unwrap().join("home");
        fs::create_dir_all(home.join("project")).unwrap();
        let mut user = Self {
            home: home.clone(),
            env: Vec::new(),
            _folder: folder,
        };
        user.set_env("HOME", home.to_str().unwrap());
        user.set_env("PATH", "/nonexistent");
        user.set_env("TZ", "UTC");
        user.set_env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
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

    pub fn path(&self, path: &str) -> PathBuf {
        let path = self.home.join(path);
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

    /// Writes a file that can be run.
    pub fn script(&self, path: &str, content: &str) {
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

    /// Puts a `claude` that tells this version where Claude Code's installer does.
    pub fn claude_code_is(&self, version: &str) {
        let script = format!("#!/bin/sh\necho '{version} (Claude Code)'\n");
        self.script(".local/bin/claude", &script);
    }

    pub fn rename(&self, from: &str, to: &str) {
        fs::rename(self.path(from), self.path(to)).unwrap();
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
            format!("{}/.git\n", self.path(worktree).display()),
        );
        self.write(
            &format!("{worktree}/.git"),
            format!("gitdir: {}\n", self.path(&admin).display()),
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
        let then = std::time::SystemTime::now() - std::time::Duration::from_hours(days * 24 + 1);
        let file = fs::File::open(self.path(path)).unwrap();
        file.set_modified(then).unwrap();
    }

    /// All files below a folder, sorted, as paths from home.
    pub fn files(&self, folder: &str) -> Vec<String> {
        let entries = walkdir::WalkDir::new(self.path(folder))
            .sort_by_file_name()
            .into_iter()
            .flatten();
        let files = entries.filter(|entry| !entry.file_type().is_dir());
        files
            .map(|file| {
                file.path()
                    .strip_prefix(&self.home)
                    .unwrap()
                    .to_str()
                    .unwrap()
                    .into()
            })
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
