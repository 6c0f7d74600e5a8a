//! `vaulthook.toml`: the whole truth about what a vault runs and what that may do.

mod authority;
mod cache;
mod edit;
mod entry;
pub mod formats;
mod manifest;
mod patterns;
pub mod schema;
mod widening;
mod wording;

pub use authority::{Authority, OnError, Permission, Scope};
pub use entry::{Entry, PLUGIN_FOLDER, PluginCode};
pub use manifest::{Command, Manifest};
pub use widening::Widening;

use crate::text::suggestion;
use crate::vault::PROJECT_MOUNT;
use crate::{files, presets::Preset, toml};
use anyhow::{Context, Result, anyhow, ensure};
use schema::Fault;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

pub const FILE_NAME: &str = "vaulthook.toml";
pub const SCHEMA_TEXT: &str = include_str!("../../schema/vaulthook.schema.json");
const VERSION: u64 = 1;
const MAX_BYTES: u64 = 1 << 20;

static SCHEMA: LazyLock<Value> =
    LazyLock::new(|| serde_json::from_str(SCHEMA_TEXT).expect("the shipped schema is JSON"));

#[derive(Serialize, Deserialize)]
pub struct Config {
    /// The vault's folder, with links resolved.
    #[serde(skip)]
    pub root: PathBuf,
    pub preset: Preset,
    pub context_tokens: usize,
    pub redact: Vec<String>,
    pub plugins: Vec<Entry>,
    /// As written; see [`Self::mounts_of`].
    mounts: BTreeMap<String, String>,
    #[serde(skip)]
    text: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct Keys {
    #[serde(default)]
    preset: Preset,
    context_tokens: Option<usize>,
    #[serde(default)]
    redact: Vec<String>,
    #[serde(default)]
    mounts: BTreeMap<String, String>,
    #[serde(default)]
    plugins: Map<String, Value>,
}

impl Config {
    pub fn load(root: &Path) -> Result<Self> {
        Self::parse(root, Self::read(root)?)
    }

    fn read(root: &Path) -> Result<String> {
        let path = root.join(FILE_NAME);
        let missing = || {
            let (path, root) = (path.display(), files::quoted(root));
            format!(
                "{path} is not there; mount the vault, or if you moved it run `vaulthook vault move {root} NEW`, or drop it with `vaulthook vault forget {root}`"
            )
        };
        let size = fs::metadata(&path)
            .ok()
            .filter(fs::Metadata::is_file)
            .with_context(missing)?
            .len();
        ensure!(size <= MAX_BYTES, "{} is larger than 1 MiB", path.display());
        files::read(&path)?.with_context(missing)
    }

    pub fn parse(root: &Path, text: String) -> Result<Self> {
        let path = root.join(FILE_NAME);
        let document = toml_edit::Document::parse(text.as_str()).map_err(|error| {
            let line = toml::line_at(&text, error.span().map_or(0, |span| span.start));
            anyhow!("{}, line {line}: {}", path.display(), error.message())
        })?;
        let json = toml::to_json(document.as_item());
        let is_newer = json["version"]
            .as_u64()
            .is_some_and(|version| version > VERSION);
        ensure!(
            !is_newer,
            "{} is for a newer vaulthook; upgrade this one",
            path.display()
        );
        schema::check_with(&json, &SCHEMA, &mut formats::check)
            .map_err(|fault| locate(root, &text, &fault))?;

        let keys = Keys::deserialize(json)?;
        let mut config = Self {
            root: root.into(),
            preset: keys.preset,
            context_tokens: keys.context_tokens.unwrap_or(3000),
            redact: keys.redact,
            plugins: Vec::new(),
            mounts: keys.mounts,
            text,
        };
        for (name, table) in keys.plugins {
            let mut entry = Entry {
                name,
                ..Entry::deserialize(table)?
            };
            entry.sha256 = entry.sha256.map(|hash| hash.to_ascii_lowercase());
            patterns::expand_tools(&mut entry)
                .and_then(|()| config.check_entry(&entry))
                .map_err(|fault| config.fault_in(&entry, fault))?;
            config.plugins.push(entry);
        }
        Ok(config)
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn plugin(&self, name: &str) -> Result<&Entry> {
        let names = self.plugins.iter().map(|entry| entry.name.as_str());
        let unknown = || {
            format!(
                "{} has no plugin `{name}`; {}",
                self.root.display(),
                suggestion(name, names)
            )
        };
        self.plugins
            .iter()
            .find(|entry| entry.name == name)
            .with_context(unknown)
    }

    /// The folders behind the mounts that an entry's grants use, as they resolve right now.
    pub fn mounts_of(&self, entry: &Entry, home: &Path) -> BTreeMap<String, PathBuf> {
        let used = self
            .mounts
            .iter()
            .filter(|(name, _)| entry.authority.grants.mounts().any(|used| used == *name));
        let resolved = used.map(|(name, folder)| {
            let folder = self.root.join(files::from_home(Path::new(folder), home));
            (name.clone(), files::resolve(&folder))
        });
        resolved.collect()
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

    fn check_entry(&self, entry: &Entry) -> Result<(), Fault> {
        if matches!(entry.source, PluginCode::File(_)) && entry.sha256.is_none() {
            return Err(Fault::new(
                "`sha256` is missing; `vaulthook plugin add` writes it",
            ));
        }
        let known = || {
            self.mounts
                .keys()
                .map(String::as_str)
                .chain([PROJECT_MOUNT])
        };
        let grants = &entry.authority.grants;
        for (key, globs) in [("read", &grants.read), ("write", &grants.write)] {
            if let Some(mount) = globs
                .mounts()
                .find(|mount| !known().any(|name| name == *mount))
            {
                let hint = suggestion(mount, known());
                return Err(
                    Fault::new(format!("`[mounts]` has no `{mount}`; add it, or {hint}"))
                        .under(key),
                );
            }
        }
        self.check_patterns(entry)
    }

    /// An error for a fault within an entry, with the file and line.
    pub fn fault_in(&self, entry: &Entry, fault: Fault) -> anyhow::Error {
        locate(
            &self.root,
            &self.text,
            &fault.under(&entry.name).under("plugins"),
        )
    }
}

fn locate(root: &Path, text: &str, fault: &Fault) -> anyhow::Error {
    let line = toml::line_of(text, &fault.path);
    anyhow!("{}, line {line}: {fault}", root.join(FILE_NAME).display())
}
