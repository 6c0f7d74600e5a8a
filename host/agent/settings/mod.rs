//! What it takes to put the hook, the MCP server and the skills in any agent's settings.

pub mod json_file;
pub mod launch;
mod mcp;
pub mod own_program;
mod programs;
pub mod skills;
pub mod toml_file;
mod version;

pub use json_file::Json;
pub use launch::Launch;
pub use mcp::{JsonServers, ServerList, command_and_args};
pub use programs::{on_path, output_of};
pub use version::Version;

use crate::files;
use crate::text::one_line;
use std::path::{Path, PathBuf};

/// What installing or uninstalling the hook came to.
pub struct Change {
    pub file: PathBuf,
    pub changed: bool,
    /// What else the user should know, a line each.
    pub remarks: Vec<String>,
    /// What the agent needs from the user before it runs a new hook.
    pub next_step: Option<&'static str>,
}

impl Change {
    pub fn of(file: PathBuf, changed: bool) -> Self {
        Self {
            file,
            changed,
            remarks: Vec::new(),
            next_step: None,
        }
    }
}

/// The folders in which an agent looks for a project's own settings.
#[derive(Clone, Copy)]
pub struct ProjectFolders<'a> {
    /// Where the session was opened.
    pub opened: &'a Path,
    /// The root of its repository, or else the same.
    pub root: &'a Path,
}

/// A command that an agent runs on one of its events.
#[derive(PartialEq)]
pub struct ListedHook {
    pub file: PathBuf,
    /// The agent's own name for the event.
    pub event: String,
    /// The name that plugins have for the event, if they can get it.
    pub kind: Option<&'static str>,
    pub command: String,
    pub runs_us: bool,
}

impl ListedHook {
    /// How a message names the hook.
    pub fn name(&self, home: &Path) -> String {
        let (command, event) = (one_line(&self.command, 120), one_line(&self.event, 60));
        format!("`{command}` ({event} in {})", files::show(&self.file, home))
    }
}
