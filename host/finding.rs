//! One thing that `doctor` found. `docs/troubleshooting.md` lists the ids, which never change.

use crate::text::each_once;
use serde::Serialize;
use std::fmt;

#[derive(Serialize)]
pub struct Finding {
    pub id: &'static str,
    pub level: Level,
    /// None if it holds for every agent.
    pub agent: Option<&'static str>,
    pub message: String,
    /// The user's next step; None only if there is none to take.
    pub fix: Option<String>,
    /// What `--fix` installs again.
    #[serde(skip)]
    pub repair: Option<Part>,
    /// The plugin that it is about, so that the dry run does not say it again.
    #[serde(skip)]
    pub plugin: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Level {
    Ok,
    /// It may be meant, or we cannot be sure of it.
    Note,
    Problem,
}

/// One of our entries in an agent's settings.
#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Hook,
    McpServer,
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Hook => "the hook",
            Self::McpServer => "the MCP server",
        })
    }
}

impl Finding {
    pub fn ok(id: &'static str, message: impl Into<String>) -> Self {
        Self {
            id,
            level: Level::Ok,
            agent: None,
            message: message.into(),
            fix: None,
            repair: None,
            plugin: None,
        }
    }

    pub fn note(id: &'static str, message: impl Into<String>, fix: impl Into<String>) -> Self {
        Self::problem(id, message, fix).only_a_note_if(true)
    }

    pub fn problem(id: &'static str, message: impl Into<String>, fix: impl Into<String>) -> Self {
        Self {
            level: Level::Problem,
            fix: Some(fix.into()),
            ..Self::ok(id, message)
        }
    }

    pub fn repairable(id: &'static str, message: String, part: Part) -> Self {
        Self {
            repair: Some(part),
            ..Self::problem(id, message, "run `vaulthook doctor --fix`")
        }
    }

    pub fn is_problem(&self) -> bool {
        self.level == Level::Problem
    }

    pub fn only_a_note_if(self, condition: bool) -> Self {
        let level = if condition { Level::Note } else { self.level };
        Self { level, ..self }
    }

    pub fn about(self, plugin: &str) -> Self {
        let plugin = Some(plugin.into());
        Self { plugin, ..self }
    }
}

/// The items in their order, each once.
pub fn list<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> String {
    each_once(items.into_iter().map(|item| item.as_ref().to_owned())).join(", ")
}
