//! Registers `vaulthook mcp` with an agent. Keys that the user added to our entry stay.

use super::{Launch, json_file, toml_file};
use crate::agent::MCP_SERVER;
use crate::config::toml;
use anyhow::{Context, Result};
use jsonc_parser::json;
use serde_json::Value;
use std::path::{Path, PathBuf};
use toml_edit::{Array, Item, Table, value};

/// Codex starts servers with little of the environment, and the hook's folders must be theirs.
const VARIABLES: [&str; 5] = [
    "CODEX_HOME",
    "VAULTHOOK_OFF",
    "XDG_CACHE_HOME",
    "XDG_DATA_HOME",
    "XDG_STATE_HOME",
];

pub enum McpFile {
    /// Claude Code's, with `mcpServers`.
    Json(PathBuf),
    /// Codex's, with `mcp_servers`.
    Toml(PathBuf),
}

impl McpFile {
    pub fn path(&self) -> &Path {
        let (Self::Json(path) | Self::Toml(path)) = self;
        path
    }

    /// How the program that is registered under our name is started, if it is told to serve.
    pub fn registered(&self) -> Result<Option<Launch>> {
        Ok(serving(&words_of(&self.entry()?)).map(|(launch, _)| launch))
    }

    fn entry(&self) -> Result<Value> {
        let (settings, key) = match self {
            Self::Json(path) => (json_file::read(path)?, "mcpServers"),
            Self::Toml(path) => (toml_file::read(path)?, "mcp_servers"),
        };
        Ok(settings[key][MCP_SERVER].clone())
    }

    /// Whether that changed the file.
    pub fn install(&self, launch: &Launch) -> Result<bool> {
        let (old, mut words) = (words_of(&self.entry()?), launch.words()?);
        match serving(&old) {
            Some((_, arguments)) => words.extend_from_slice(arguments),
            None => words.push("mcp".into()),
        }
        if words == old {
            return Ok(false);
        }
        let (command, arguments) = (words[0].as_str(), &words[1..]);
        let has_arguments = old.get(1..) == Some(arguments);
        match self {
            Self::Json(path) => json_file::edit(path, |top| {
                let servers = top
                    .object_value_or_create("mcpServers")
                    .context("its `mcpServers` is not an object")?;
                match servers.object_value(MCP_SERVER) {
                    Some(ours) => {
                        json_file::set(&ours, "command", command.into());
                        if !has_arguments {
                            json_file::set(&ours, "args", arguments.to_vec().into());
                        }
                    }
                    None => json_file::set(
                        &servers,
                        MCP_SERVER,
                        json!({ "type": "stdio", "command": command, "args": (arguments.to_vec()) }),
                    ),
                }
                Ok(())
            }),
            Self::Toml(path) => toml_file::edit(path, |document| {
                let servers = toml::table(document, "mcp_servers")?;
                if !servers.get(MCP_SERVER).is_some_and(Item::is_table_like) {
                    servers.insert(MCP_SERVER, Table::new().into());
                }
                let ours = &mut document["mcp_servers"][MCP_SERVER];
                ours["command"] = value(command);
                if !has_arguments {
                    ours["args"] = value(Array::from_iter(arguments));
                }
                ours["env_vars"].or_insert(value(Array::from_iter(VARIABLES)));
                Ok(())
            }),
        }
    }

    /// Whether that changed the file.
    pub fn uninstall(&self) -> Result<bool> {
        if self.entry()?.is_null() {
            return Ok(false);
        }
        match self {
            Self::Json(path) => json_file::edit(path, |top| {
                let Some(key) = top.get("mcpServers") else {
                    return Ok(());
                };
                if let Some(servers) = key.object_value()
                    && let Some(ours) = servers.get(MCP_SERVER)
                {
                    ours.remove();
                    if servers.properties().is_empty() {
                        key.remove();
                    }
                }
                Ok(())
            }),
            Self::Toml(path) => toml_file::edit(path, |document| {
                let servers = document
                    .as_table_mut()
                    .get_mut("mcp_servers")
                    .and_then(Item::as_table_like_mut);
                servers.and_then(|servers| servers.remove(MCP_SERVER));
                Ok(())
            }),
        }
    }
}

/// An entry's program and arguments.
fn words_of(entry: &Value) -> Vec<String> {
    let arguments = entry["args"].as_array().into_iter().flatten();
    let words = [&entry["command"]].into_iter().chain(arguments);
    words
        .map_while(|word| Some(word.as_str()?.into()))
        .collect()
}

fn serving(words: &[String]) -> Option<(Launch, &[String])> {
    Launch::parse(words).filter(|(_, arguments)| arguments.iter().any(|word| word == "mcp"))
}
