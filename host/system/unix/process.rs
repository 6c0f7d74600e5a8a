//! This process's limits, and how others are found, started and ended.

use rustix::fs::{Access, access};
use rustix::process::{Pid, Resource, Signal, getrlimit, kill_process_group};
use std::io;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;

/// Whether compiled plugins must have tables for unwinding their stack.
pub const NEEDS_UNWIND_TABLES: bool = false;
/// The leader of a [`Group`]. Its input ends only when vaulthook does, so the group ends even if the
/// agent kills the hook.
const WATCHER: &str = "trap '' TERM; read -r _; kill -s TERM 0; sleep 1; kill -s KILL 0";

/// Makes a write past `ulimit -f` fail as on a full disk, rather than end the process.
pub fn survive_file_size_limit() {
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
}

/// Whether `ulimit -v` is set.
pub fn has_address_limit() -> bool {
    getrlimit(Resource::As).current.is_some()
}

/// The file that a shell would start for this path, if there is one that can be run.
pub fn executable(path: &Path) -> Option<PathBuf> {
    (path.is_file() && access(path, Access::EXEC_OK).is_ok()).then(|| path.into())
}

/// Starts a process that outlives the hook, whose process group the agent kills afterwards.
pub fn spawn_apart(command: &mut Command) -> io::Result<Child> {
    command.process_group(0).spawn()
}

/// A program and all that it starts. Dropping the group kills them.
pub struct Group(Child);

impl Group {
    pub fn spawn(command: &mut Command) -> io::Result<(Self, Child)> {
        let mut watcher = Command::new("/bin/sh");
        watcher.args(["-c", WATCHER]).env_clear();
        watcher.env("PATH", "/usr/bin:/bin").stdin(Stdio::piped());
        let group = Self(spawn_apart(
            watcher.stdout(Stdio::null()).stderr(Stdio::null()),
        )?);
        let child = command.process_group(group.0.id() as i32).spawn()?;
        Ok((group, child))
    }

    /// Gives its processes the chance to clean up.
    pub fn ask_to_end(&self) {
        let _ = kill_process_group(Pid::from_child(&self.0), Signal::TERM);
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        let _ = kill_process_group(Pid::from_child(&self.0), Signal::KILL);
        let _ = self.0.wait();
    }
}
