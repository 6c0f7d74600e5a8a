//! The agents' files that plugins must stay away from. All names are in lower case.

use super::ALL;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// These belong to agents and editors that have no folder here, or to several agents.
const OTHER_SETTINGS: [&str; 4] = [".agents", ".cursor", ".mcp.json", ".windsurf"];
const OTHER_INSTRUCTIONS: [&str; 1] = ["agents.md"];

/// Files and folders that say what code an agent runs.
pub static SETTINGS: LazyLock<Vec<&str>> = LazyLock::new(|| {
    let own = ALL.iter().flat_map(|agent| agent.profile().settings_names);
    own.copied().chain(OTHER_SETTINGS).collect()
});

/// The user's own settings for every agent, wherever they have been moved.
pub fn paths(home: &Path) -> impl Iterator<Item = PathBuf> {
    ALL.iter().flat_map(move |agent| {
        let usual = [agent.folder(home), agent.mcp_servers(home).path().into()];
        usual.into_iter().chain(agent.protected_paths(home))
    })
}

/// Whether an agent obeys the text of a file of this name.
pub fn is_instructions(name: &str) -> bool {
    let mut own = ALL.iter().map(|agent| agent.profile().instruction_names);
    OTHER_INSTRUCTIONS.contains(&name) || own.any(|names| names.contains(&name))
}

/// Agents keep git worktrees, which are projects like any other, in a folder that is otherwise
/// settings. This leaves that folder out of a path.
pub fn without_worktrees_folder(path: &str) -> String {
    (path.replace("/.claude/worktrees/", "/")).replace("/.codex/worktrees/", "/")
}
