//! What a plugin may see and do: the part of its entry that the user approves.

use crate::event::{Kind, ToolCall};
use crate::vault::{Glob, Grants, Patterns, Widening, wildcard_matches};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Authority {
    pub on: Vec<String>,
    #[serde(rename = "where")]
    pub scope: Scope,
    /// `None` is every tool.
    pub tools: Option<Vec<String>>,
    pub commands: Vec<String>,
    pub allow: Vec<Permission>,
    #[serde(flatten)]
    pub grants: Grants,
    pub on_error: OnError,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scope {
    #[default]
    Everywhere,
    Inside,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Permission {
    Transcript,
    Context,
    Block,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum OnError {
    #[default]
    Continue,
    Deny,
}

impl Authority {
    pub fn allows(&self, permission: Permission) -> bool {
        self.allow.contains(&permission)
    }

    /// Whether it speaks to the model or guards it, rather than only keeping notes.
    pub fn steers_the_agent(&self) -> bool {
        self.allows(Permission::Context) || self.allows(Permission::Block)
    }

    pub fn wants(&self, event: &Kind) -> bool {
        match event {
            Kind::Command(call) => self.commands.contains(&call.name),
            _ => {
                self.on.iter().any(|name| name == event.name())
                    && event.tool_call().is_none_or(|call| self.sees(call))
            }
        }
    }

    /// All that it allows, in plain words: each item completes "It may ...".
    pub fn describe(&self) -> Vec<String> {
        self.beyond(&Self {
            scope: Scope::Inside,
            ..Self::default()
        })
    }

    /// What it allows that `approved` does not, in the same words.
    pub fn beyond(&self, approved: &Self) -> Vec<String> {
        let mut more = Vec::new();
        if self.scope == Scope::Everywhere && approved.scope == Scope::Inside {
            more.push(
                "run in every project that uses this vault, not only inside the vault".into(),
            );
        }
        let is_new = |event: &&String| {
            !approved.on.contains(event)
                || (event.ends_with("-tool") && !approved.sees_all_of(self))
        };
        more.extend(
            self.on
                .iter()
                .filter(is_new)
                .map(|event| self.event_in_words(event)),
        );
        let permissions = self.allow.iter().filter(|new| !approved.allows(**new));
        more.extend(permissions.map(|permission| permission.in_words().to_owned()));
        if self.on_error == OnError::Deny && approved.on_error != OnError::Deny {
            more.push("stop the tool call or prompt whenever it fails".into());
        }
        let [read, write] = self.grants.beyond(&approved.grants);
        more.extend(files_in_words("read", &read, &self.grants.read));
        more.extend(files_in_words(
            "create and overwrite",
            &write,
            &self.grants.write,
        ));
        let mut commands = self.commands.clone();
        commands.retain(|name| !approved.commands.contains(name));
        if !commands.is_empty() {
            let names = commands.join(", ");
            more.push(format!("offer you and the model the commands {names}"));
        }
        more
    }

    fn sees(&self, call: &ToolCall) -> bool {
        let selects = |tool: &String| match tool.as_str() {
            "edit" => !call.edits.is_empty(),
            "shell" => call.shell_command.is_some(),
            pattern => wildcard_matches(pattern, &call.name),
        };
        self.tools
            .as_ref()
            .is_none_or(|tools| tools.iter().any(selects))
    }

    fn sees_all_of(&self, other: &Self) -> bool {
        let is_class = |tool: &str| matches!(tool, "edit" | "shell");
        let covers = |ours: &String, theirs: &String| {
            ours == theirs || ours == "*" || (!is_class(theirs) && wildcard_matches(ours, theirs))
        };
        match (&self.tools, &other.tools) {
            (None, _) => true,
            (Some(_), None) => false,
            (Some(ours), Some(theirs)) => theirs
                .iter()
                .all(|new| ours.iter().any(|old| covers(old, new))),
        }
    }

    fn event_in_words(&self, event: &str) -> String {
        let calls = match &self.tools {
            None => "every tool call".into(),
            Some(tools) => format!("tool calls ({})", tools.join(", ")),
        };
        match event {
            "session-start" => "run when a session starts".into(),
            "prompt" => "see every prompt that you type, secrets included".into(),
            "before-tool" => format!("see {calls} beforehand, file contents and secrets included"),
            "after-tool" => format!("see {calls} afterwards, output and secrets included"),
            "turn-end" => "run after each turn".into(),
            "before-compact" => "run before a compaction".into(),
            "session-end" => "run when a session ends".into(),
            other => format!("run on {other}"),
        }
    }
}

fn files_in_words(verb: &str, widening: &Widening, patterns: &Patterns) -> Vec<String> {
    let listed = |globs: &[Glob]| {
        let texts: Vec<_> = globs.iter().map(Glob::to_string).collect();
        (!texts.is_empty()).then(|| texts.join(", "))
    };
    let except = listed(&patterns.excluded).map(|globs| format!(", except {globs}"));
    let except = except.unwrap_or_default();
    let added = listed(&widening.added).map(|globs| format!("{verb} {globs}{except}"));
    let lifted = listed(&widening.lifted)
        .map(|globs| format!("{verb} {globs}, which was left out before{except}"));
    added.into_iter().chain(lifted).collect()
}

impl Permission {
    pub fn name(self) -> &'static str {
        match self {
            Self::Transcript => "transcript",
            Self::Context => "context",
            Self::Block => "block",
        }
    }

    fn in_words(self) -> &'static str {
        match self {
            Self::Transcript => "read the whole conversation, with secrets removed",
            Self::Context => "tell the model things, which it may act on",
            Self::Block => "stop tool calls and prompts, or have you confirm them",
        }
    }
}
