//! The notes that could not be read. They do not fail a command, but its answer names them.

use vaulthook_sdk::Error;

/// The cause for each note.
#[derive(Default)]
pub struct Skipped(Vec<String>);

impl Skipped {
    pub fn keep<T>(&mut self, result: Result<T, Error>) -> Option<T> {
        let result = result.map_err(|error| self.0.push(error.message().to_owned()));
        result.ok()
    }

    pub fn report(&self) -> String {
        match self.0.len() {
            0 => String::new(),
            all => format!("\nNot read ({all}): {}\n", self.0[..all.min(3)].join("; ")),
        }
    }
}
