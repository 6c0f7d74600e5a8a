//! Our entries in an agent's user settings: the hook, the MCP server and the slash commands.

pub mod hooks;
mod json_file;
mod mcp;
pub mod skills;
mod toml_file;

pub use mcp::McpFile;

use crate::files;
use anyhow::{Context, Result};
use std::env;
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
    /// The same whatever the vaults ask for, each with its timeout in seconds if it needs one.
    pub events: &'static [(&'static str, Option<u32>)],
    /// What the agent still needs from the user.
    pub after_install: Option<&'static str>,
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

/// The absolute path by which agents should start us. A link on PATH is preferred, as package
/// managers keep that and move its target on every upgrade.
pub fn own_executable() -> Result<PathBuf> {
    let real = files::resolve(&env::current_exe().context("cannot find the vaulthook executable")?);
    Ok(on_path("vaulthook")
        .find(|path| files::resolve(path) == real)
        .unwrap_or(real))
}

/// The files of this name in the absolute folders of PATH.
pub fn on_path(name: impl AsRef<Path>) -> impl Iterator<Item = PathBuf> {
    let folders: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    folders
        .into_iter()
        .map(move |folder| folder.join(&name))
        .filter(|path| path.is_absolute() && path.is_file())
}
