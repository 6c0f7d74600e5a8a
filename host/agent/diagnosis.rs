//! What `doctor` asks an agent and gets back, and the checks that are the same for all agents.

use super::settings::own_program::{leads_to_us, names_a_version};
use super::settings::{Launch, ProjectFolders, on_path};
use super::{Agent, HookEvent};
use crate::files;
use crate::finding::{Finding, Part};
use crate::system::paths::native;
use crate::system::process::executable;
use jiff::Timestamp;
use std::path::Path;

/// The session whose settings are examined.
pub struct Examination<'a> {
    pub agent: &'static dyn Agent,
    pub home: &'a Path,
    pub project: ProjectFolders<'a>,
    /// Whether the user may have chosen to use this agent without the hook.
    pub is_optional: bool,
    /// Whether a plugin offers commands here.
    pub needs_mcp: bool,
    /// When this agent last called the hook.
    pub last_fired: Option<Timestamp>,
}

pub struct Diagnosis {
    pub findings: Vec<Finding>,
    /// The events that the hook should be on, with the client that is installed.
    pub events: Vec<&'static HookEvent>,
}

/// A made-up session of one turn.
pub struct Sample<'a> {
    pub project: &'a Path,
    /// An empty folder for the session's transcript.
    pub folder: &'a Path,
}

impl Sample<'_> {
    pub const ID: &'static str = "d0c70000-0000-4000-8000-000000000000";
    pub const PROMPT: &'static str = "Does the hook work?";
    pub const ANSWER: &'static str = "This sample turn will show that.";
}

impl Examination<'_> {
    pub fn show(&self, path: &Path) -> String {
        files::show(path, self.home)
    }

    /// The only finding for an agent that lacks the hook, where that may be the user's choice.
    pub fn not_installed(&self) -> Finding {
        let (agent, id) = (self.agent, self.agent.id());
        Finding::note(
            "hook-missing",
            format!("{agent} does not have the hook"),
            format!("if you want it there too, run `vaulthook install --agent {id}`"),
        )
    }

    pub fn unreadable(&self, path: &Path, error: &anyhow::Error) -> Finding {
        let file = self.show(path);
        let fix = format!("mend {file}; until then, do not count on anything in it");
        Finding::problem("settings-unreadable", format!("{error:#}"), fix)
    }

    /// A missing MCP server matters only where a plugin offers commands. One that cannot start is
    /// always a problem.
    pub fn check_mcp(&self) -> Option<Finding> {
        let servers = self.agent.mcp_servers(self.home);
        let file = self.show(servers.path());
        let broken = |id, message| Finding::repairable(id, message, Part::McpServer);
        Some(match servers.registered() {
            Err(error) => self.unreadable(servers.path(), &error),
            Ok(None) if !self.needs_mcp => return None,
            Ok(None) => broken(
                "mcp-missing",
                format!("{file} lacks the MCP server, so the model has no vault tools"),
            ),
            Ok(Some(launch)) => match self.other_program(&launch) {
                Some(what) => broken("mcp-stale", format!("in {file}, the MCP server {what}")),
                None => Finding::ok("mcp", format!("the MCP server is in {file}")),
            },
        })
    }

    /// Says what is wrong if the command does not start the running executable, or will not after
    /// an upgrade.
    pub fn other_program(&self, launch: &Launch) -> Option<String> {
        let program = &launch.program(self.home);
        let shown = self.show(program);
        let found = match program.components().count() {
            1 => on_path(program).next(),
            // Git Bash takes `/c/tools/vaulthook` for `C:\tools\vaulthook.exe`.
            _ => Some(native(&program.to_string_lossy())).map(|it| executable(&it).unwrap_or(it)),
        };
        let why = match found {
            None => "is not on PATH",
            Some(found) if !found.has_root() => "is not an absolute path",
            Some(found) if !found.exists() => "is gone",
            Some(found) if !leads_to_us(&found) => {
                return Some(format!("starts another vaulthook than this one: {shown}"));
            }
            Some(_) if matches!(launch, Launch::Path(path) if names_a_version(path)) => {
                "the next upgrade takes away"
            }
            Some(_) => return None,
        };
        Some(format!("starts {shown}, which {why}"))
    }
}
