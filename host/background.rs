//! Work that an event cannot wait for is done by another vaulthook process, which exits after it.

use crate::system::process::spawn_apart;
use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::process::{Child, Command, Stdio};

/// Starts vaulthook with these arguments. It holds `lock` through its standard input until it exits.
pub fn start(arguments: &[&OsStr], lock: File) -> io::Result<Child> {
    let mut command = Command::new(std::env::current_exe()?);
    command.args(arguments).stdin(lock);
    command.stdout(Stdio::null()).stderr(Stdio::null());
    spawn_apart(&mut command)
}
