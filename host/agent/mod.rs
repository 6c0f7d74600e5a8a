//! Coding agents. Their payloads, replies, settings and transcripts end here: the rest of the host
//! knows only the [`Agent`] trait and the list of [`ALL`].
//!
//! Each agent has a folder. The other files and folders hold what several of them share.

pub mod caller;
mod claude_ai;
mod diagnosis;
mod dialect;
mod events;
pub mod history;
mod notification;
mod patch;
mod payload;
pub mod protected;
mod resume;
pub mod settings;
pub mod stdin;
mod tool_call;

mod claude_code;
mod codex;
mod copilot;
mod gemini;
mod opencode;

/// The first is the default.
pub static ALL: &[&dyn Agent] = &[
    &claude_code::ClaudeCode,
    &codex::Codex,
    &gemini::Gemini,
    &copilot::Copilot,
    &opencode::OpenCode,
];

pub use diagnosis::{Diagnosis, Examination, Sample};
pub use events::{CompactionWatch, Delivery, HookEvent, Incoming};
pub use payload::Payload;

use crate::reply::{ContextLimit, Reply};
use crate::transcript::Past;
use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use history::Listed;
use serde_json::Value;
use settings::{Change, Launch, ListedHook, ProjectFolders, ServerList};
use std::fmt;
use std::path::{Path, PathBuf};

/// The name of our MCP server.
pub const MCP_SERVER: &str = "vaulthook";
/// How the names of that server's tools begin for plugins and in a vault's `tools`, on every agent.
const OWN_TOOLS: &str = "mcp__vaulthook__";

/// All that sets one agent apart from another. `home` is always the user's home folder.
pub trait Agent: Sync {
    fn profile(&self) -> &'static Profile;

    /// Whether a payload shows that this agent sent it, whichever entry ran. Only an agent that
    /// runs others' entries, or whose payloads are like VS Code's, has to tell.
    fn has_sent(&self, _payload: &Payload) -> bool {
        false
    }

    /// Turns a payload into an event; `None` if no plugin can want it.
    fn decode(&self, payload: &Payload) -> Result<Option<Incoming>>;

    /// What the hook prints for the agent's event of this name, if anything.
    fn encode(&self, hook_event: &str, reply: &Reply) -> Option<String>;

    /// How many seconds the hook really has for an event. An entry that an earlier vaulthook
    /// installed may not ask for all of them.
    fn seconds_for(&self, event: &HookEvent, _home: &Path) -> u32 {
        event.seconds
    }

    /// The folder of the user's own settings. Our skills go in its `skills` folder.
    fn folder(&self, home: &Path) -> PathBuf;

    /// Makes the agent run the hook, once, on each of its events.
    fn install(&self, home: &Path, launch: &Launch) -> Result<Change>;

    fn uninstall(&self, home: &Path) -> Result<Change>;

    /// Where the user's MCP servers are listed.
    fn mcp_servers(&self, home: &Path) -> Box<dyn ServerList>;

    /// The hooks in the user's own settings, and those that a session in `project` gets as well.
    fn hooks(&self, home: &Path, project: Option<ProjectFolders>) -> Vec<ListedHook>;

    /// What no plugin may reach beside the agent's folder and its list of MCP servers. A file in that
    /// folder is named too if it can be a link to elsewhere.
    fn protected_paths(&self, home: &Path) -> Vec<PathBuf>;

    /// Finds what in the agent's settings keeps hooks from working.
    fn diagnose(&self, examination: &Examination) -> Diagnosis;

    /// The payloads of a made-up session, for `doctor`'s dry run.
    fn samples(&self, sample: &Sample) -> Result<Vec<Value>>;

    /// Fails unless the agent would take what the hook printed as it was meant.
    fn check_reply(&self, event: &HookEvent, output: &str) -> Result<()>;

    /// The files and folders in which past conversations are kept.
    fn history(&self, home: &Path) -> Vec<PathBuf>;

    /// Whether a file that is found in a folder can hold conversations, going by its path below
    /// that folder. `None` if it is no file of this agent's, or an ordinary `.jsonl` transcript.
    fn holds_conversations(&self, _relative: &Path) -> Option<bool> {
        None
    }

    /// Hands over each conversation in a file. Returns false if the file is not this agent's.
    fn read_history(&self, file: &Path, each: &mut dyn FnMut(Result<Past>)) -> Result<bool>;

    /// The conversations that the agent still lists, although it may have deleted them.
    fn listed_conversations(&self, _home: &Path) -> Vec<Listed> {
        Vec::new()
    }

    /// Whether a transcript begins with a copy of a conversation whose id passes the test.
    /// `None` while it is too short to tell.
    fn is_fork_of(&self, _transcript: &Path, _is_origin: &dyn Fn(&str) -> bool) -> Option<bool> {
        Some(false)
    }
}

/// The plain facts about an agent.
pub struct Profile {
    /// As in `--agent`, events and the log.
    pub id: &'static str,
    pub title: &'static str,
    /// Its executable.
    pub program: &'static str,
    /// The events that the hook is installed for, whatever the vaults ask for.
    pub events: &'static [HookEvent],
    pub context_limit: ContextLimit,
    /// What the user does to let our MCP tools run without a question, if the agent asks.
    pub allowing_tools: Option<&'static str>,
    /// The names, in lower case, of the files and folders from which it takes settings or code.
    pub settings_names: &'static [&'static str],
    /// The names, in lower case, of the files whose text it obeys.
    pub instruction_names: &'static [&'static str],
}

impl dyn Agent {
    pub fn id(&self) -> &'static str {
        self.profile().id
    }

    /// Whether the user's own settings run our hook.
    pub fn has_hook(&self, home: &Path) -> bool {
        self.hooks(home, None).iter().any(|hook| hook.runs_us)
    }

    /// Whether the user seems to use this agent.
    fn is_present(&self, home: &Path) -> bool {
        self.folder(home).is_dir() || settings::on_path(self.profile().program).next().is_some()
    }
}

impl fmt::Display for dyn Agent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.profile().title)
    }
}

/// The agent that is meant where none is named.
pub fn default() -> &'static dyn Agent {
    ALL[0]
}

pub fn with_id(id: &str) -> Option<&'static dyn Agent> {
    ALL.iter().copied().find(|agent| agent.id() == id)
}

/// Reads the value of `--agent`.
pub fn parser() -> impl TypedValueParser<Value = &'static dyn Agent> {
    PossibleValuesParser::new(ALL.iter().map(|agent| agent.id()))
        .try_map(|id| with_id(&id).ok_or("no such agent"))
}

/// The named agents, each once; if there are none, those that the user seems to use.
pub fn named_or_present(named: &[&dyn Agent], home: &Path) -> Vec<&'static dyn Agent> {
    let mut agents = ALL.to_vec();
    agents.retain(|agent| match named {
        [] => agent.is_present(home),
        _ => named.iter().any(|named| named.profile().id == agent.id()),
    });
    if agents.is_empty() {
        agents.push(default());
    }
    agents
}

/// The folder that an environment variable names, if it is set.
fn folder_from(variable: &str) -> Option<PathBuf> {
    std::env::var_os(variable)
        .filter(|folder| !folder.is_empty())
        .map(Into::into)
}
