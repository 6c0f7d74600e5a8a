//! What a plugin may see and do: the part of its entry that the user approves.

use super::Program;
use crate::event::{Kind, ToolCall};
use crate::vault::{Grants, wildcard_matches};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const USUAL_RESUMES: u32 = 3;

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
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub programs: BTreeMap<String, Program>,
    /// The number as it is written. [`Self::resumes`] gives the number that holds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_resumes: Option<u32>,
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
    /// The number of rounds is `max_resumes`.
    Resume,
    Git,
    Alert,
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
        let steering = [Permission::Context, Permission::Block, Permission::Resume];
        steering.into_iter().any(|it| self.allows(it))
    }

    /// Whether all that it can do is to read and write notes.
    pub fn only_keeps_notes(&self) -> bool {
        !self.steers_the_agent() && !self.allows(Permission::Alert) && self.programs.is_empty()
    }

    /// How often in a row it may send the agent back to work.
    pub fn resumes(&self) -> u32 {
        match self.allows(Permission::Resume) {
            true => self.max_resumes.unwrap_or(USUAL_RESUMES),
            false => 0,
        }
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
