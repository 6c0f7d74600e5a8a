//! What a shell command line runs and writes, as far as its text tells.
//!
//! [`syntax`] splits the line into commands. [`script`] goes through them, and asks [`programs`]
//! which words may name a program, [`reading`] which hold more commands, [`messages`]
//! which are only meant for a reader, and [`writes`] which files change.
//!
//! The bundled checker compiles this folder too, so that it and the `shell` interface read a line
//! alike. The folder therefore uses nothing else of the host.

mod messages;
pub mod programs;
mod reading;
mod script;
mod syntax;
mod text;
mod variables;
mod writes;

pub use reading::Reading;
pub use script::{Command, Script};
pub use syntax::{Dialect, MOST_WORDS, SimpleCommand, parse};
pub use text::join;
