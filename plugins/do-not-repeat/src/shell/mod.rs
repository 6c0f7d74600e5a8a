//! What a shell command line runs and writes, as far as its text tells.

mod effects;
mod syntax;

pub use effects::{Command, Script};
pub use syntax::{SimpleCommand, Word, parse};
