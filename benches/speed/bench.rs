//! A throw-away home folder with a vault of the default preset, and the commands to run in it.

use serde_json::{Value, json};
use std::collections::HashSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;

const EXECUTABLE: &str = "vaulthook";
/// Not the caller's PATH: a version manager's shims would slow the peers down.
const PATH: &str = "/usr/local/bin:/usr/bin:/bin";
pub const TRANSCRIPT: &str = ".claude/projects/code/bench.jsonl";

pub struct Bench(TempDir);

impl Bench {
    pub fn new() -> Self {
        let named = std::env::var_os("VAULTHOOK");
        Self::of(
            named
                .unwrap_or(env!("CARGO_BIN_EXE_vaulthook").into())
                .as_ref(),
        )
    }

    pub fn of(executable: &Path) -> Self {
        // In the build folder, as /tmp may be memory, where syncs cost nothing.
        let bench = Self(TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap());
        // A copy, as installing makes: the file that the linker has just written maps more slowly.
        fs::copy(executable, bench.path(EXECUTABLE)).unwrap();
        File::open(bench.path(EXECUTABLE))
            .unwrap()
            .sync_all()
            .unwrap();
        // A repository of its own, or the checkout around it would be the project.
        bench.write("project/.git/HEAD", "");
        assert!(
            bench
                .vaulthook(&["init", "vault", "--no-install"])
                .output()
                .unwrap()
                .status
                .success()
        );
        bench
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, text: &str) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), text).unwrap();
    }

    pub fn program(&self, program: impl AsRef<Path>, args: &[&str]) -> Command {
        let mut command = Command::new(program.as_ref());
        command
            .args(args)
            .current_dir(self.path(""))
            .env_clear()
            .env("PATH", PATH)
            .env("HOME", self.path(""));
        command.env("OPENWOLF_NO_UPDATE", "1");
        command
    }

    pub fn vaulthook(&self, args: &[&str]) -> Command {
        self.program(self.path(EXECUTABLE), args)
    }

    /// Sets the payload that [`Self::fed`] feeds.
    pub fn event(&self, name: &str, session: &str, folder: &str, mut fields: Value) {
        let common = json!({"hook_event_name": name, "session_id": session, "cwd": self.path(folder), "transcript_path": self.path(TRANSCRIPT)});
        fields
            .as_object_mut()
            .unwrap()
            .extend(common.as_object().unwrap().clone());
        self.write("payload.json", &format!("{fields}\n"));
    }

    pub fn fed(&self, mut command: Command) -> Command {
        command.stdin(File::open(self.path("payload.json")).unwrap());
        command
    }

    pub fn hook(&self) -> Command {
        self.fed(self.vaulthook(&["hook"]))
    }

    /// The floor: a process that only copies the same payload.
    pub fn cat(&self) -> Command {
        self.fed(self.program("/bin/cat", &[]))
    }

    /// Whether the cache has fewer compiled plugins than the vault has switched on.
    pub fn is_compiling(&self) -> bool {
        let listing = self.vaulthook(&["plugin", "list", "--json"]).output();
        let entries: Vec<Value> = serde_json::from_slice(&listing.unwrap().stdout).unwrap();
        let enabled = entries.iter().filter(|entry| entry["enabled"] == true);
        let plugins = HashSet::<_>::from_iter(enabled.map(|entry| &entry["source"]));
        let files = fs::read_dir(self.path(".cache/vaulthook"))
            .unwrap()
            .flatten();
        let is_code = |file: &fs::DirEntry| file.path().extension() == Some("cwasm".as_ref());
        files.filter(is_code).count() < plugins.len()
    }

    pub fn report_memory(&self, case: &str) {
        println!("{case:<52} {:>7.1} MB", self.usage(&["hook"]).1);
    }

    /// The seconds of CPU and the peak resident megabytes of a command, by GNU time. Both take in
    /// the processes that it waits for.
    pub fn usage(&self, args: &[&str]) -> (f64, f64) {
        let program = format!("./{EXECUTABLE}");
        let args = [&["-f", "%U %S %M", &program], args].concat();
        let output = self.fed(self.program("/usr/bin/time", &args)).output();
        let printed = String::from_utf8(output.expect("GNU time").stderr).unwrap();
        let numbers = printed.split_whitespace().map(|it| it.parse().unwrap());
        let numbers: Vec<f64> = numbers.collect();
        (numbers[0] + numbers[1], numbers[2] * 1024.0 / 1e6)
    }
}

/// A file of this repository.
pub fn source(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Makes sure that what was timed did its job.
pub fn assert_prints(mut command: Command, part: &str) {
    let printed = String::from_utf8(command.output().unwrap().stdout).unwrap();
    assert!(
        printed.contains(part),
        "{command:?} did not print {part:?}:\n{printed}"
    );
}
