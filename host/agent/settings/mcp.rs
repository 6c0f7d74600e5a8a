//! Registers `vaulthook mcp` with an agent. Keys that the user added to our entry stay.

use super::{Json, Launch, json_file};
use crate::agent::MCP_SERVER;
use anyhow::{Context, Result};
use jsonc_parser::json;
use serde_json::Value;
use std::path::{Path, PathBuf};

/// A file in which an agent lists MCP servers. A method that edits it returns whether it changed.
pub trait ServerList {
    fn path(&self) -> &Path;

    /// The program and arguments of the entry under our name, if there is one.
    fn words(&self) -> Result<Option<Vec<String>>>;

    /// Adds our entry with this program and arguments, or changes it from the `old` ones.
    fn write(&self, words: &[String], old: &[String]) -> Result<bool>;

    fn remove(&self) -> Result<bool>;
}

impl dyn ServerList {
    /// How the program that is registered under our name is started, if it is told to serve.
    pub fn registered(&self) -> Result<Option<Launch>> {
        Ok(serving(&self.words()?.unwrap_or_default()).map(|(launch, _)| launch))
    }

    pub fn install(&self, launch: &Launch) -> Result<bool> {
        let (old, mut words) = (self.words()?.unwrap_or_default(), launch.words()?);
        match serving(&old) {
            Some((_, arguments)) => words.extend_from_slice(arguments),
            None => words.push("mcp".into()),
        }
        Ok(words != old && self.write(&words, &old)?)
    }

    pub fn uninstall(&self) -> Result<bool> {
        Ok(self.words()?.is_some() && self.remove()?)
    }
}

/// The usual list: `mcpServers` in a JSON file.
pub struct JsonServers(pub PathBuf, pub Json);

impl ServerList for JsonServers {
    fn path(&self) -> &Path {
        &self.0
    }

    fn words(&self) -> Result<Option<Vec<String>>> {
        let settings = self.1.read(&self.0)?;
        Ok(command_and_args(&settings["mcpServers"][MCP_SERVER]))
    }

    fn write(&self, words: &[String], old: &[String]) -> Result<bool> {
        let (command, arguments) = (words[0].as_str(), words[1..].to_vec());
        self.1.edit(&self.0, |top| {
            let servers = top
                .object_value_or_create("mcpServers")
                .context("its `mcpServers` is not an object")?;
            let Some(ours) = servers.object_value(MCP_SERVER) else {
                let entry = json!({ "type": "stdio", "command": command, "args": arguments });
                json_file::set(&servers, MCP_SERVER, entry);
                return Ok(());
            };
            json_file::set(&ours, "command", command.into());
            if old.get(1..) != words.get(1..) {
                json_file::set(&ours, "args", arguments.into());
            }
            Ok(())
        })
    }

    fn remove(&self) -> Result<bool> {
        self.1.edit(&self.0, |top| {
            json_file::remove_below(top, "mcpServers", MCP_SERVER);
            Ok(())
        })
    }
}

/// The words of an entry that has `command` and `args`, if it is there at all.
pub fn command_and_args(entry: &Value) -> Option<Vec<String>> {
    let arguments = entry["args"].as_array().into_iter().flatten();
    let words = [&entry["command"]].into_iter().chain(arguments);
    let words = words.map_while(|word| Some(word.as_str()?.into()));
    (!entry.is_null()).then(|| words.collect())
}

fn serving(words: &[String]) -> Option<(Launch, &[String])> {
    Launch::parse(words).filter(|(_, arguments)| arguments.iter().any(|word| word == "mcp"))
}
