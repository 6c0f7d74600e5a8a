//! Coding agents. Their payloads, replies, transcripts and settings end here.

pub mod checkup;
pub mod claude_ai;
pub mod claude_code;
pub mod codex;
mod payload;
mod reply;
pub mod settings;
pub mod stdin;

pub use payload::Incoming;

use crate::reply::{ContextLimit, Reply};
use crate::transcript::{Past, Transcript};
use anyhow::Result;
use clap::ValueEnum;
use settings::{HookEvent, Settings};
use std::fmt;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The name of our MCP server, and so the middle of its tools' names in hooks.
pub const MCP_SERVER: &str = "vaulthook";

#[derive(Clone, Copy, Debug, Default, PartialEq, ValueEnum)]
pub enum Agent {
    #[default]
    ClaudeCode,
    Codex,
}

type IsForkOf = fn(&Path, &dyn Fn(&str) -> bool) -> Option<bool>;

/// All that sets one agent apart from another.
struct Adapter {
    id: &'static str,
    title: &'static str,
    context_limit: ContextLimit,
    /// Whether a hook can have the user confirm a tool call.
    can_ask: bool,
    /// Holds the folder that a session was opened in, if the payload's `cwd` does not.
    project_variable: Option<&'static str>,
    read_tool: payload::ReadTool,
    /// Whether `PostToolUse` means success, as failures have an event of their own.
    reports_failures: bool,
    transcript: fn(PathBuf) -> Transcript,
    /// Where, in its own folder, it keeps transcripts.
    history: &'static [&'static str],
    identify: fn(&Path) -> io::Result<Option<Past>>,
    is_fork_of: IsForkOf,
    events: &'static [HookEvent],
    settings: fn(&Path) -> Settings,
    checkup: &'static checkup::Checkup,
}

impl Agent {
    pub const ALL: [Self; 2] = [Self::ClaudeCode, Self::Codex];

    /// The named agents, each once; if there are none, those that the user seems to use.
    pub fn named_or_present(named: &[Self], home: &Path) -> Vec<Self> {
        let mut agents = Self::ALL.to_vec();
        agents.retain(|agent| match named {
            [] => agent.settings(home).is_present(),
            _ => named.contains(agent),
        });
        if agents.is_empty() {
            agents.push(Self::default());
        }
        agents
    }

    pub fn with_id(id: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|agent| agent.id() == id)
    }

    /// As in `--agent`, events and the log.
    pub fn id(self) -> &'static str {
        self.adapter().id
    }

    pub fn context_limit(self) -> ContextLimit {
        self.adapter().context_limit
    }

    /// How long the agent lets the hook run for its event of this name.
    pub fn time_limit(self, hook_event: &str) -> Option<Duration> {
        let mut events = self.adapter().events.iter();
        let event = events.find(|event| event.name == hook_event)?;
        Some(Duration::from_secs(event.seconds.into()))
    }

    /// `None` for an event that no plugin can want.
    pub fn decode(self, payload: Vec<u8>) -> Result<Option<Incoming>> {
        payload::decode(self.adapter(), payload)
    }

    /// What the hook prints for the agent's event of this name, if anything.
    pub fn encode(self, hook_event: &str, reply: &Reply) -> Option<String> {
        reply::encode(self.adapter(), hook_event, reply)
    }

    /// Where the user's own settings for this agent are.
    pub fn settings(self, home: &Path) -> Settings {
        (self.adapter().settings)(home)
    }

    /// The folders in which it keeps transcripts.
    pub fn history(self, home: &Path) -> impl Iterator<Item = PathBuf> + use<> {
        let folder = self.settings(home).folder;
        self.adapter()
            .history
            .iter()
            .map(move |name| folder.join(name))
    }

    /// The conversation in a file, if that is one of this agent's transcripts.
    pub fn identify(self, path: &Path) -> io::Result<Option<Past>> {
        (self.adapter().identify)(path)
    }

    /// Whether the transcript begins with a copy of a conversation whose id passes the test.
    /// `None` while it is too short to tell.
    pub fn is_fork_of(self, transcript: &Path, is_origin: &dyn Fn(&str) -> bool) -> Option<bool> {
        (self.adapter().is_fork_of)(transcript, is_origin)
    }

    fn adapter(self) -> &'static Adapter {
        match self {
            Self::ClaudeCode => &claude_code::ADAPTER,
            Self::Codex => &codex::ADAPTER,
        }
    }
}

impl fmt::Display for Agent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.adapter().title)
    }
}

/// A folder that an environment variable can move.
fn folder_from(variable: &str) -> Option<PathBuf> {
    std::env::var_os(variable)
        .filter(|folder| !folder.is_empty())
        .map(Into::into)
}
