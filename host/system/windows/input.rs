//! What this process was given: its arguments and its standard input.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::os::windows::io::{AsHandle, AsRawHandle};
use std::path::Path;
use std::ptr::null_mut;
use std::time::{Duration, Instant};
use windows_sys::Win32::System::Pipes::PeekNamedPipe;

/// cmd.exe and Windows PowerShell pass `~/notes` on as it is, which would name a folder `~`.
pub fn arguments() -> impl Iterator<Item = OsString> {
    let home = std::env::home_dir();
    let expanded = move |word: &str| {
        let is_option = |(name, _): &(&str, &str)| name.starts_with("--");
        let value = word
            .split_once('=')
            .filter(is_option)
            .map_or(word, |(_, value)| value);
        let mut expanded = OsString::from(word.strip_suffix(value)?);
        expanded.push(
            home.as_ref()?
                .join(Path::new(value).strip_prefix("~").ok()?),
        );
        Some(expanded)
    };
    std::env::args_os().map(move |word| word.to_str().and_then(&expanded).unwrap_or(word))
}

/// Whether, within this time, standard input has more to read or has ended.
pub fn is_ready(wait: Duration) -> io::Result<bool> {
    let (stdin, start) = (io::stdin().as_raw_handle(), Instant::now());
    loop {
        let mut bytes = 0;
        // SAFETY: The one pointer that is not null is to a live number.
        let is_open_pipe =
            unsafe { PeekNamedPipe(stdin, null_mut(), 0, null_mut(), &mut bytes, null_mut()) != 0 };
        // Reading a file, or a pipe that was closed, does not wait.
        if !is_open_pipe || bytes > 0 {
            return Ok(true);
        }
        match wait.checked_sub(start.elapsed()) {
            Some(left) => std::thread::sleep(left.min(Duration::from_millis(1))),
            None => return Ok(false),
        }
    }
}

/// Reads once, and returns how many bytes that added.
pub fn read(buffer: &mut Vec<u8>) -> io::Result<usize> {
    // This is more than the standard library buffers, so it holds nothing back from `is_ready`.
    let mut piece = [0; 1 << 16];
    let count = io::stdin().read(&mut piece)?;
    buffer.extend_from_slice(&piece[..count]);
    Ok(count)
}

pub fn as_file() -> io::Result<File> {
    io::stdin().as_handle().try_clone_to_owned().map(File::from)
}
