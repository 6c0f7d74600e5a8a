//! `vaulthook.toml`: the whole truth about what a vault runs and what that may do.

mod authority;
mod cache;
mod edit;
mod entry;
pub mod formats;
mod manifest;
pub mod origin;
mod program;
mod project_checks;
pub mod schema;
mod upgrade;
mod validation;
pub mod version;
mod widening;
mod wording;

pub use authority::{Authority, OnError, Permission, Scope};
pub use edit::{Pin, program_line};
pub use entry::{Entry, PLUGIN_FOLDER, PluginCode};
pub use manifest::{Command, Manifest};
pub use program::{FILES, Program, check_command, command_line};
pub use widening::Widening;

use crate::presets::{Places, Preset};
use crate::system::paths::with_slashes;
use crate::text::suggestion;
use crate::{files, toml, vault::Glob};
use anyhow::{Context, Result, anyhow, bail, ensure};
use schema::Fault;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

pub const FILE_NAME: &str = "vaulthook.toml";
/// Where a vault has its copy of the schema, for editors.
pub const SCHEMA_FILE: &str = ".vaulthook/vaulthook.schema.json";
pub const SCHEMA_TEXT: &str = include_str!("../../schema/vaulthook.schema.json");
const VERSION: u64 = 1;
const MAX_BYTES: u64 = 1 << 20;

static SCHEMA: LazyLock<Value> =
    LazyLock::new(|| serde_json::from_str(SCHEMA_TEXT).expect("the shipped schema is JSON"));

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Config {
    /// The vault's folder, with links resolved.
    #[serde(skip)]
    pub root: PathBuf,
    pub preset: Preset,
    /// The version is 0 for a config that names no preset.
    pub preset_version: u32,
    #[serde(default = "context_tokens")]
    pub context_tokens: usize,
    pub redact: Vec<String>,
    pub plugins: Vec<Entry>,
    /// The folders as they are written. [`Self::mounts_of`] resolves them.
    mounts: BTreeMap<String, String>,
    #[serde(skip)]
    text: String,
}

fn context_tokens() -> usize {
    3000
}

impl Config {
    pub fn load(root: &Path) -> Result<Self> {
        Self::parse(root, Self::read(root)?)
    }

    fn read(root: &Path) -> Result<String> {
        let path = root.join(FILE_NAME);
        let missing = || {
            let (path, root) = (with_slashes(&path), files::quoted(root));
            format!(
                "{path} is not there; mount the vault, or if you moved it run `vaulthook vault move {root} NEW`, or drop it with `vaulthook vault forget {root}`"
            )
        };
        let file = fs::metadata(&path).ok().filter(fs::Metadata::is_file);
        let size = file.with_context(missing)?.len();
        ensure!(
            size <= MAX_BYTES,
            "{} is larger than 1 MiB",
            with_slashes(&path)
        );
        files::read(&path)?.with_context(missing)
    }

    pub fn parse(root: &Path, text: String) -> Result<Self> {
        let file = with_slashes(&root.join(FILE_NAME)).to_string();
        let mut json = toml::parse(&text).map_err(|error| anyhow!("{file}, {error}"))?;
        if json["version"].as_u64() > Some(VERSION) {
            bail!("{file} is for a newer vaulthook; upgrade this one");
        }
        schema::check_with(&json, &SCHEMA, &mut formats::check)
            .map_err(|fault| anyhow!("{file}, {}", fault.in_toml(&text)))?;

        if json.get("preset").is_some() && json.get("preset-version").is_none() {
            json["preset-version"] = 1.into();
        }
        let tables = std::mem::replace(&mut json["plugins"], Value::Array(Vec::new()));
        let mut config = Self::deserialize(json)?.of(root, text);
        for (name, table) in tables.as_object().into_iter().flatten() {
            let mut entry = Entry::deserialize(table)?;
            entry.name.clone_from(name);
            let checked = config.complete(&mut entry);
            checked.map_err(|fault| config.fault_in(&entry, fault))?;
            config.plugins.push(entry);
        }
        Ok(config)
    }

    /// Adds the two fields that are not deserialized.
    fn of(self, root: &Path, text: String) -> Self {
        let root = root.into();
        Self { root, text, ..self }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Where this vault keeps each of the preset's notes.
    pub fn places(&self) -> Places {
        Places::in_config(&self.text, self.preset)
    }

    pub fn plugin(&self, name: &str) -> Result<&Entry> {
        let names = self.plugins.iter().map(|entry| entry.name.as_str());
        let found = self.plugins.iter().find(|entry| entry.name == name);
        let root = with_slashes(&self.root);
        found.with_context(|| format!("{root} has no plugin `{name}`; {}", suggestion(name, names)))
    }

    /// The `write` grants of the entries that [export](Entry::exports) conversations.
    pub fn conversation_globs(&self) -> impl Iterator<Item = &Glob> {
        let exporters = self.plugins.iter().filter(|entry| entry.exports());
        exporters.flat_map(|entry| &entry.authority.grants.write.included)
    }

    /// The folders behind the mounts that an entry's grants use, as they resolve right now.
    pub fn mounts_of(&self, entry: &Entry, home: &Path) -> BTreeMap<String, PathBuf> {
        let is_used = |name: &String| entry.authority.grants.mounts().any(|used| used == name);
        let used = self.mounts.iter().filter(|(name, _)| is_used(name));
        let resolved = used.map(|(name, folder)| {
            let folder = self.root.join(files::from_home(Path::new(folder), home));
            (name.clone(), files::resolve(&folder))
        });
        resolved.collect()
    }

    /// The folder that one of an entry's globs starts from: its mount's, or else the vault's.
    pub fn folder_of(&self, entry: &Entry, glob: &Glob, home: &Path) -> PathBuf {
        let mount = (glob.mount()).and_then(|name| self.mounts_of(entry, home).remove(name));
        mount.unwrap_or_else(|| self.root.clone())
    }

    /// Checks an entry's settings and commands against its plugin's manifest.
    pub fn check_against(&self, entry: &Entry, manifest: &Manifest) -> Result<()> {
        let settings = schema::check(&entry.settings, &manifest.settings);
        settings.map_err(|fault| self.fault_in(entry, fault.under("settings")))?;
        entry.authority.commands.iter().try_for_each(|name| {
            let found = manifest.command(name).map(drop);
            found.map_err(|fault| self.fault_in(entry, fault.under("commands")))
        })
    }

    /// An error for a fault within an entry, with the file and line.
    pub fn fault_in(&self, entry: &Entry, fault: Fault) -> anyhow::Error {
        let located = fault.under(&entry.name).under("plugins");
        let located = located.in_toml(&self.text);
        anyhow!("{}, {located}", with_slashes(&self.root.join(FILE_NAME)))
    }
}
