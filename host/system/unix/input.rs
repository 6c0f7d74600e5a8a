//! What this process was given: its arguments and its standard input.

use rustix::buffer::spare_capacity;
use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::retry_on_intr;
use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::time::Duration;

pub fn arguments() -> impl Iterator<Item = OsString> {
    std::env::args_os()
}

/// Whether, within this time, standard input has more to read or has ended.
pub fn is_ready(wait: Duration) -> io::Result<bool> {
    let (stdin, wait) = (io::stdin(), wait.try_into().map_err(io::Error::other)?);
    let ready = retry_on_intr(|| poll(&mut [PollFd::new(&stdin, PollFlags::IN)], Some(&wait)))?;
    Ok(ready > 0)
}

/// Reads once, into the buffer's spare capacity, and returns how many bytes that added.
pub fn read(buffer: &mut Vec<u8>) -> io::Result<usize> {
    Ok(retry_on_intr(|| {
        rustix::io::read(io::stdin(), spare_capacity(buffer))
    })?)
}

pub fn as_file() -> io::Result<File> {
    io::stdin().as_fd().try_clone_to_owned().map(File::from)
}
