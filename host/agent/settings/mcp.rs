//! Registers `vaulthook mcp` with an agent. Keys that the user added to our entry stay.

use super::json_file;
use crate::agent::MCP_SERVER;
use crate::{config::toml, files};
use anyhow::{Context, Result};
use jsonc_parser::json;
use std::path::{Path, PathBuf};
use toml_edit::{Array, DocumentMut, Item, Table, value};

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

    /// The program that is registered under our name.
    pub fn registered(&self) -> Result<Option<PathBuf>> {
        let servers = match self {
            Self::Json(path) => json_file::read(path)?.get("mcpServers").cloned(),
            Self::Toml(path) => {
                let document: DocumentMut = files::read(path)?
                    .unwrap_or_default()
                    .parse()
                    .with_context(|| path.display().to_string())?;
                document.get("mcp_servers").map(toml::to_json)
            }
        };
        Ok(servers.unwrap_or_default()[MCP_SERVER]["command"]
            .as_str()
            .map(Into::into))
    }

    /// Whether that changed the file.
    pub fn install(&self, executable: &Path) -> Result<bool> {
        if self.registered()?.as_deref() == Some(executable) {
            return Ok(false);
        }
        let command = executable
            .to_str()
            .context("the path of vaulthook is not UTF-8")?;
        match self {
            Self::Json(path) => json_file::edit(path, |top| {
                let servers = top
                    .object_value_or_create("mcpServers")
                    .context("its `mcpServers` is not an object")?;
                match servers
                    .object_value(MCP_SERVER)
                    .and_then(|ours| ours.get("command"))
                {
                    Some(old) => old.set_value(command.into()),
                    None => drop(servers.append(
                        MCP_SERVER,
                        json!({ "type": "stdio", "command": command, "args": ["mcp"] }),
                    )),
                }
                Ok(())
            }),
            Self::Toml(path) => edit_toml(path, |document| {
                let servers = toml::table(document, "mcp_servers")?;
                if !servers.get(MCP_SERVER).is_some_and(Item::is_table_like) {
                    servers.insert(MCP_SERVER, Table::new().into());
                }
                let ours = &mut document["mcp_servers"][MCP_SERVER];
                ours["command"] = value(command);
                ours["args"] = value(Array::from_iter(["mcp"]));
                ours["env_vars"].or_insert(value(Array::from_iter(VARIABLES)));
                Ok(())
            }),
        }
    }

    /// Whether that changed the file.
    pub fn uninstall(&self) -> Result<bool> {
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
            Self::Toml(path) => edit_toml(path, |document| {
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

fn edit_toml(path: &Path, change: impl FnOnce(&mut DocumentMut) -> Result<()>) -> Result<bool> {
    let text = files::read(path)?.unwrap_or_default();
    let edited =
        toml::edit(&text, change).with_context(|| format!("{} was left alone", path.display()))?;
    if edited != text {
        files::replace(path, edited.as_bytes())?;
    }
    Ok(edited != text)
}
