//! Our entries in an agent's user settings: the hook, the MCP server and the slash commands.

mod client;
pub mod hooks;
mod json_file;
pub mod launch;
mod mcp;
mod search;
pub mod skills;
mod toml_file;

pub use client::{Client, Version, VersionCheck};
pub use launch::Launch;
pub use mcp::McpFile;
pub use search::on_path;

use std::path::{Path, PathBuf};

pub struct Settings {
    /// The agent's executable.
    pub program: &'static str,
    pub folder: PathBuf,
    pub hooks_file: PathBuf,
    /// Where a project can have hooks of its own.
    pub project_hooks: &'static [&'static str],
    pub mcp_file: McpFile,
    /// What follows our path in the hook's command.
    pub hook_arguments: &'static str,
    /// The same whatever the vaults ask for.
    pub events: &'static [HookEvent],
    /// For a client that refuses its settings over an event that it does not know.
    pub version_check: Option<VersionCheck>,
    /// What the agent still needs from the user.
    pub after_install: Option<&'static str>,
}

/// An event of the agent's that the hook is registered for.
pub struct HookEvent {
    pub name: &'static str,
    /// The first version of the client that knows it.
    pub since: Version,
    /// How many seconds the agent gives the hook.
    pub seconds: u32,
    /// Whether the agent allows that time only to an entry that asks for it.
    asks_for_time: bool,
}

impl HookEvent {
    /// An event that every client has, with the agents' usual time limit.
    pub const fn new(name: &'static str) -> Self {
        Self {
            name,
            since: Version(0, 0, 0),
            seconds: 600,
            asks_for_time: false,
        }
    }

    pub const fn since(self, since: Version) -> Self {
        Self { since, ..self }
    }

    pub const fn limited_to(self, seconds: u32) -> Self {
        Self { seconds, ..self }
    }

    pub const fn asking_for(self, seconds: u32) -> Self {
        Self {
            asks_for_time: true,
            ..self.limited_to(seconds)
        }
    }

    /// The `timeout` that our entry needs.
    pub fn timeout(&self) -> Option<u32> {
        self.asks_for_time.then_some(self.seconds)
    }
}

impl Settings {
    /// Whether the user seems to use this agent.
    pub fn is_present(&self) -> bool {
        self.folder.is_dir() || on_path(self.program).next().is_some()
    }

    pub fn project_files(&self, project: &Path) -> Vec<PathBuf> {
        self.project_hooks
            .iter()
            .map(|file| project.join(file))
            .collect()
    }

    /// All that a plugin must not reach.
    pub fn paths(self) -> [PathBuf; 3] {
        [self.mcp_file.path().into(), self.folder, self.hooks_file]
    }
}
