//! Finds programs on this machine, and asks them a short question.

use crate::system::process::{Group, executable};
use std::env;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

/// A client that runs on Node.js can take seconds to start on a busy machine.
const TIMEOUT: Duration = Duration::from_secs(10);

/// The programs of this name in the absolute folders of PATH.
pub fn on_path(name: impl AsRef<Path>) -> impl Iterator<Item = PathBuf> {
    let folders: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    folders
        .into_iter()
        .filter(|folder| folder.is_absolute())
        .filter_map(move |folder| executable(&folder.join(&name)))
}

/// What a program prints when it is given this argument, unless it fails or hangs.
pub fn output_of(program: &Path, argument: &str) -> Option<String> {
    let mut command = Command::new(program);
    command.arg(argument).stdin(Stdio::null());
    command.stdout(Stdio::piped()).stderr(Stdio::null());
    let (_ended_on_drop, mut child) = Group::spawn(&mut command).ok()?;
    let mut output = child.stdout.take()?.take(1 << 16);
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let mut text = String::new();
        let is_text = output.read_to_string(&mut text).is_ok();
        let succeeded = child.wait().is_ok_and(|status| status.success());
        sender.send((is_text && succeeded).then_some(text))
    });
    receiver.recv_timeout(TIMEOUT).ok()?
}
