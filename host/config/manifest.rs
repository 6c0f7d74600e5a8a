//! What a plugin says about itself. A manifest only asks; `vaulthook.toml` grants.

use super::schema::{self, Fault};
use super::{Authority, Program, SCHEMA, Widening, entry, formats, version};
use crate::text::one_line;
use anyhow::{Result, bail};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Map, Value, json};
use std::collections::BTreeMap;

const THIS: &str = env!("CARGO_PKG_VERSION");

/// The keys that a manifest shares with a config entry, in the order that `plugin add` writes them.
pub const REQUEST_KEYS: [&str; 10] = [
    "on",
    "where",
    "tools",
    "allow",
    "read",
    "write",
    "max-resumes",
    "timeout-ms",
    "memory-mb",
    "on-error",
];

#[derive(Serialize, Deserialize)]
pub struct Manifest {
    pub name: String,
    pub version: String,
    pub description: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub author: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub homepage: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub license: Option<String>,
    /// A JSON Schema.
    #[serde(default = "takes_nothing")]
    pub settings: Value,
    #[serde(default)]
    pub commands: Vec<Command>,
    /// The programs that it asks for by name, each with a command that the user could give it.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub programs: BTreeMap<String, Program>,
    /// The [`REQUEST_KEYS`] that it has.
    #[serde(flatten)]
    pub requests: Map<String, Value>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Command {
    pub name: String,
    pub description: String,
    /// A JSON Schema.
    #[serde(default = "takes_nothing")]
    pub arguments: Value,
    #[serde(default)]
    pub read_only: bool,
    /// When the model should call it unasked. It goes into the MCP server's instructions.
    pub instructions: Option<String>,
}

fn takes_nothing() -> Value {
    json!({"type": "object", "properties": {}})
}

fn from_json<T: DeserializeOwned>(text: &str) -> serde_json::Result<T> {
    serde_json::from_str(text.trim_start_matches('\u{feff}'))
}

impl Manifest {
    /// Checks what a plugin's `manifest` function returned. This is done once, when it is compiled.
    pub fn check(text: &str) -> Result<(), Fault> {
        let value: Value =
            from_json(text).map_err(|error| Fault::new(format!("it is not JSON: {error}")))?;
        if let Some(needed) = value["requires"].as_str()
            && version::is_lower(THIS, needed).is_none()
        {
            return Err(Fault::new(format!("write a version such as {THIS:?}")).under("requires"));
        }
        schema::check_with(&value, &Self::schema(), &mut formats::check)
    }

    /// Fails if the manifest requires a newer vaulthook, whatever else is in it.
    pub fn check_requires(text: &str) -> Result<()> {
        let value = from_json::<Value>(text);
        if let Some(needed) = value.unwrap_or_default()["requires"].as_str()
            && version::is_lower(THIS, needed) == Some(true)
        {
            let needed = one_line(needed, 40);
            bail!("it needs vaulthook {needed}, and this is {THIS}; upgrade vaulthook");
        }
        Ok(())
    }

    /// Reads a manifest that has passed [`Self::check`].
    pub fn parse(text: &str) -> Result<Self> {
        Ok(from_json(text)?)
    }

    /// Its version, as it is shown and recorded.
    pub fn short_version(&self) -> String {
        one_line(&self.version, 40)
    }

    pub fn asks_for(&self) -> Result<Authority> {
        let mut authority = Authority::deserialize(&self.requests)?;
        authority.commands = self.command_names().map(Into::into).collect();
        Ok(authority)
    }

    /// The time and memory that it asks for, if they are more than the defaults.
    pub fn unusual_limits(&self) -> Vec<Widening> {
        let above = |key, usual| self.requests.get(key)?.as_u64().filter(|it| *it > usual);
        let time = above("timeout-ms", entry::timeout_ms()).map(Widening::TimeoutMs);
        let memory = above("memory-mb", entry::memory_mb() as u64).map(Widening::MemoryMb);
        time.into_iter().chain(memory).collect()
    }

    /// A sentence for each keyword in its schemas that values are not checked against.
    pub fn unenforced_keywords(&self) -> Vec<String> {
        let mut sentences = Vec::new();
        let mut check = |owner: &str, schema| {
            let found = schema::unenforced(schema).into_iter();
            sentences.extend(found.map(|keyword| format!("in the schema for {owner}, {keyword}")));
        };
        check("the settings", &self.settings);
        for command in &self.commands {
            let owner = format!("the arguments of {}", command.name);
            check(&owner, &command.arguments);
        }
        sentences
    }

    pub fn command_names(&self) -> impl Iterator<Item = &str> {
        self.commands.iter().map(|command| command.name.as_str())
    }

    pub fn command(&self, name: &str) -> Result<&Command, Fault> {
        let hint = || crate::text::suggestion(name, self.command_names());
        let found = self.commands.iter().find(|command| command.name == name);
        found.ok_or_else(|| Fault::new(format!("the plugin has no command `{name}`; {}", hint())))
    }

    fn schema() -> Value {
        let text = json!({"type": "string"});
        let name = json!({"type": "string", "format": "name"});
        let object_schema = json!({
            "type": "object", "required": ["type"], "additionalProperties": true,
            "properties": {"type": {"enum": ["object"]}},
        });
        let mut schema = json!({
            "type": "object",
            "required": ["name", "version", "description"],
            "properties": {
                "name": name, "version": text, "description": text, "requires": text,
                "author": text, "homepage": text, "license": text,
                "settings": object_schema,
                "commands": {"type": "array", "items": {
                    "type": "object",
                    "required": ["name", "description"],
                    "properties": {
                        "name": name, "description": text, "instructions": text,
                        "arguments": object_schema, "read-only": {"type": "boolean"},
                    },
                }},
            },
        });
        let entry = &SCHEMA["properties"]["plugins"]["additionalProperties"]["properties"];
        for key in REQUEST_KEYS {
            schema["properties"][key] = entry[key].clone();
        }
        schema["properties"]["programs"] = Program::suggestions_schema();
        schema
    }
}
