//! One `[plugins.NAME]` table.

use super::{Authority, Permission};
use crate::bundled::{self, Bundled};
use crate::system::paths::fault_of_name;
use crate::text::suggestion;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use std::{fmt, path};

/// Where added plugins are kept, so that they travel with the vault.
pub const PLUGIN_FOLDER: &str = ".vaulthook/plugins";

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Entry {
    #[serde(default)]
    pub name: String,
    pub source: PluginCode,
    /// The URL of a file that is not in the vault, but among each machine's downloads.
    pub origin: Option<String>,
    /// Where the origin redirected to, on the same server.
    pub permalink: Option<String>,
    pub version: Option<String>,
    /// The hash is in lower case, and every [`PluginCode::File`] has one.
    pub sha256: Option<String>,
    #[serde(default = "enabled")]
    pub enabled: bool,
    #[serde(flatten)]
    pub authority: Authority,
    #[serde(default = "timeout_ms")]
    pub timeout_ms: u64,
    #[serde(default = "memory_mb")]
    pub memory_mb: usize,
    #[serde(default = "no_settings")]
    pub settings: Value,
}

fn enabled() -> bool {
    true
}

pub(super) fn timeout_ms() -> u64 {
    2000
}

pub(super) fn memory_mb() -> usize {
    256
}

fn no_settings() -> Value {
    Map::new().into()
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum PluginCode {
    Bundled(&'static Bundled),
    /// A name in [`PLUGIN_FOLDER`], unless the entry has an origin.
    File(String),
}

impl Entry {
    /// Whether its plugin can keep conversations in files.
    pub fn exports(&self) -> bool {
        self.authority.allows(Permission::Transcript) && self.authority.grants.can_write()
    }

    /// The URL that its code comes from, or else its `source`.
    pub fn origin_or_source(&self) -> String {
        (self.origin.clone()).unwrap_or_else(|| self.source.to_string())
    }

    /// How an approval identifies the plugin's code. A bundled plugin goes by its name rather than
    /// its hash, so that upgrading vaulthook needs no new approval.
    pub fn code(&self) -> String {
        match (&self.source, &self.sha256) {
            (PluginCode::File(_), Some(hash)) => format!("sha256:{hash}"),
            (source, _) => source.to_string(),
        }
    }

    /// The hash of the only code that it can run.
    pub fn pinned_hash(&self) -> &str {
        match &self.source {
            PluginCode::Bundled(plugin) => plugin.sha256,
            PluginCode::File(_) => self.sha256.as_deref().unwrap_or_default(),
        }
    }

    pub fn is_bundled(&self) -> bool {
        matches!(self.source, PluginCode::Bundled(_))
    }
}

impl TryFrom<String> for PluginCode {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        if let Some(name) = text.strip_prefix("bundled:") {
            let names = bundled::ALL.iter().map(|plugin| plugin.name);
            let found = bundled::ALL.iter().find(|plugin| plugin.name == name);
            let unknown = || format!("no plugin `{name}` is bundled; {}", suggestion(name, names));
            return found.map(Self::Bundled).ok_or_else(unknown);
        }
        let is_name = !text.contains(|c: char| path::is_separator(c) || c.is_control());
        if !text.ends_with(".wasm") || !is_name || fault_of_name(&text).is_some() {
            return Err(format!(
                "expected `bundled:NAME`, or the name of a .wasm file in {PLUGIN_FOLDER}"
            ));
        }
        Ok(Self::File(text))
    }
}

impl From<PluginCode> for String {
    fn from(source: PluginCode) -> Self {
        source.to_string()
    }
}

impl fmt::Display for PluginCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bundled(plugin) => write!(f, "bundled:{}", plugin.name),
            Self::File(name) => name.fmt(f),
        }
    }
}
