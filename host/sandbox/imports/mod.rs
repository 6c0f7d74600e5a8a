//! The host's side of `wit/plugin.wit`: a file for each interface.

mod git;
mod host;
mod programs;
mod project;
mod reply;
mod search;
mod shell;
mod state;
mod transcript;
mod vault;

use super::guest::Guest;
use crate::sandbox::wit::{errors, events};

impl errors::Host for Guest {}
impl events::Host for Guest {}
