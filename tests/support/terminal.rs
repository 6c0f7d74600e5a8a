//! A user at a terminal, for the commands that ask.

use super::{User, all_of};
use std::fs::File;
use std::io::Write;
use std::os::fd::{FromRawFd, RawFd};
use std::ptr::null;

impl User {
    /// Runs vaulthook with this typed at it, and returns all that it printed.
    pub fn answering(&self, typed: &str, args: &[&str]) -> String {
        let (mut keyboard, input) = open_terminal();
        keyboard.write_all(typed.as_bytes()).unwrap();
        all_of(&self.command(args).stdin(input).output().unwrap())
    }
}

#[allow(unsafe_code)]
fn open_terminal() -> (File, File) {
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
