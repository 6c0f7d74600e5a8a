//! A user at a terminal, for the commands that ask or that use colours.

use super::{User, all_of, open_terminal};
use std::io::{Read, Write};

impl User {
    /// Runs vaulthook with this typed at it, and returns all that it printed.
    pub fn answering(&self, typed: &str, args: &[&str]) -> String {
        let (mut keyboard, input) = open_terminal();
        keyboard.write_all(typed.as_bytes()).unwrap();
        all_of(&self.command(args).stdin(input).output().unwrap())
    }

    /// Runs vaulthook with a terminal as its standard output, and returns the little that it shows.
    pub fn on_screen(&self, args: &[&str]) -> String {
        let (mut screen, output) = open_terminal();
        let mut command = self.command(args);
        assert!(command.stdout(output).status().unwrap().success());
        let mut shown = [0; 4096];
        let length = screen.read(&mut shown).unwrap();
        String::from_utf8_lossy(&shown[..length]).into()
    }
}
