//! What a plugin may see and do: the part of its entry that the user approves.

use crate::event::{Kind, ToolCall};
use crate::vault::{Grants, wildcard_matches};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Authority {
    pub on: Vec<String>,
    #[serde(rename = "where")]
    pub scope: Scope,
    /// The patterns of the tool calls that it sees. With `None` it sees them all.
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
    Outside,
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
            _ if !self.on.iter().any(|name| name == event.name()) => false,
            _ => event.tool_call().is_none_or(|call| self.sees(call)),
        }
    }

    fn sees(&self, call: &ToolCall) -> bool {
        let selects = |tool: &String| match tool.as_str() {
            "edit" => !call.edits.is_empty(),
            "shell" => call.shell_command.is_some(),
            pattern => wildcard_matches(pattern, &call.name),
        };
        (self.tools.as_ref()).is_none_or(|tools| tools.iter().any(selects))
    }
}
