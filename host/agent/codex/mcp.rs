//! Our entry under `mcp_servers` in Codex's `config.toml`.

use crate::agent::MCP_SERVER;
use crate::agent::settings::{ServerList, command_and_args, toml_file};
use crate::toml;
use anyhow::Result;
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

pub struct TomlServers(pub PathBuf);

impl ServerList for TomlServers {
    fn path(&self) -> &Path {
        &self.0
    }

    fn words(&self) -> Result<Option<Vec<String>>> {
        let settings: Value = toml_file::read(&self.0)?;
        Ok(command_and_args(&settings["mcp_servers"][MCP_SERVER]))
    }

    fn write(&self, words: &[String], old: &[String]) -> Result<bool> {
        toml_file::edit(&self.0, |document| {
            let servers = toml::table(document, "mcp_servers")?;
            if !servers.get(MCP_SERVER).is_some_and(Item::is_table_like) {
                servers.insert(MCP_SERVER, Table::new().into());
            }
            let ours = &mut document["mcp_servers"][MCP_SERVER];
            ours["command"] = value(&words[0]);
            if old.get(1..) != words.get(1..) {
                ours["args"] = value(Array::from_iter(&words[1..]));
            }
            ours["env_vars"].or_insert(value(Array::from_iter(VARIABLES)));
            Ok(())
        })
    }

    fn remove(&self) -> Result<bool> {
        toml_file::edit(&self.0, |document| {
            let servers = document.as_table_mut().get_mut("mcp_servers");
            (servers.and_then(Item::as_table_like_mut)).and_then(|it| it.remove(MCP_SERVER));
            Ok(())
        })
    }
}
