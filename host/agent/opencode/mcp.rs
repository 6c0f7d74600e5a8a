//! Our entry under `mcp` in OpenCode's settings.

use crate::agent::MCP_SERVER;
use crate::agent::settings::{Json, ServerList, json_file};
use anyhow::{Context, Result};
use jsonc_parser::json;
use std::path::{Path, PathBuf};

pub struct Servers(PathBuf);

impl Servers {
    /// OpenCode reads both files. Ours is the one that has our entry, or else the first that exists.
    pub fn in_folder(folder: &Path) -> Self {
        let [plain, commented] =
            ["opencode.json", "opencode.jsonc"].map(|it| Self(folder.join(it)));
        let has_entry = matches!(commented.words(), Ok(Some(_)));
        match has_entry || (commented.0.exists() && !plain.0.exists()) {
            true => commented,
            false => plain,
        }
    }
}

impl ServerList for Servers {
    fn path(&self) -> &Path {
        &self.0
    }

    fn words(&self) -> Result<Option<Vec<String>>> {
        let entry = &Json::WithComments.read(&self.0)?["mcp"][MCP_SERVER];
        let words = || serde_json::from_value(entry["command"].clone()).unwrap_or_default();
        Ok((!entry.is_null()).then(words))
    }

    fn write(&self, words: &[String], _: &[String]) -> Result<bool> {
        Json::WithComments.edit(&self.0, |top| {
            let servers =
                (top.object_value_or_create("mcp")).context("its `mcp` is not an object")?;
            let ours = servers.object_value_or_set(MCP_SERVER);
            json_file::set(&ours, "type", json!("local"));
            json_file::set(&ours, "command", words.to_vec().into());
            Ok(())
        })
    }

    fn remove(&self) -> Result<bool> {
        Json::WithComments.edit(&self.0, |top| {
            json_file::remove_below(top, "mcp", MCP_SERVER);
            Ok(())
        })
    }
}
