//! Changes to `vaulthook.toml` that keep the user's comments and layout. Each gives a new
//! [`Config`], checked but not yet saved.

use super::manifest::REQUEST_KEYS;
use super::{Config, FILE_NAME, Manifest, PluginCode};
use crate::{files, toml};
use anyhow::{Context, Result, bail};
use serde_json::Value as Json;
use toml_edit::{DocumentMut, Item, Value};

impl Config {
    pub fn with_enabled(&self, name: &str, enabled: bool) -> Result<Self> {
        let is_change = self.plugin(name)?.enabled != enabled;
        self.edited(|document| match is_change {
            true => set(document, name, "enabled", Some(enabled.into())),
            false => Ok(()),
        })
    }

    pub fn without(&self, name: &str) -> Result<Self> {
        self.plugin(name)?;
        self.edited(|document| toml::remove_table(document, "plugins", name))
    }

    /// The config with an entry that grants what the manifest asks for. In an entry that is already there,
    /// the user's own values stay wherever the request is the same as in the `old` manifest.
    pub fn with_plugin(
        &self,
        name: &str,
        source: &PluginCode,
        sha256: &str,
        new: &Manifest,
        old: Option<&Manifest>,
    ) -> Result<Self> {
        let is_unknown = |mount: &&str| !self.has_mount(mount);
        if let (None, Some(mount)) = (old, new.asks_for()?.grants.mounts().find(is_unknown)) {
            bail!(
                "it needs the mount `@{mount}`; first add `{mount} = \"FOLDER\"` under [mounts] in {FILE_NAME}"
            );
        }
        let request = |manifest: &Manifest, key| match key {
            "commands" if !manifest.commands.is_empty() => Some(manifest.command_names().collect()),
            _ => manifest.requests.get(key).cloned(),
        };
        self.edited(|document| {
            if self.plugin(name).is_err() {
                toml::add_table(document, "plugins", name)?;
            }
            set(document, name, "source", Some(source.to_string().into()))?;
            if matches!(source, PluginCode::File(_)) {
                let sharing = self.plugins.iter().filter(|it| it.source == *source);
                for name in sharing.map(|it| it.name.as_str()).chain([name]) {
                    set(document, name, "sha256", Some(sha256.into()))?;
                }
            }
            for key in REQUEST_KEYS.into_iter().chain(["commands"]) {
                let asked = request(new, key);
                if asked != old.and_then(|old| request(old, key)) {
                    set(document, name, key, asked.as_ref().map(to_toml))?;
                }
            }
            Ok(())
        })
    }

    pub fn save(&self) -> Result<()> {
        files::replace(&self.root.join(FILE_NAME), self.text.as_bytes())
    }

    pub(super) fn edited(
        &self,
        change: impl FnOnce(&mut DocumentMut) -> Result<()>,
    ) -> Result<Self> {
        Self::parse(&self.root, toml::edit(&self.text, change)?)
    }
}

/// Sets or removes one key of the entry with this name.
fn set(document: &mut DocumentMut, name: &str, key: &str, value: Option<Value>) -> Result<()> {
    let entry = toml::table(document, "plugins")?.get_mut(name);
    let entry = entry.and_then(Item::as_table_like_mut);
    toml::set(entry.context("the entry is not a table")?, key, value);
    Ok(())
}

/// A request is text, a whole number or a list of those.
fn to_toml(request: &Json) -> Value {
    match request {
        Json::Array(items) => items.iter().map(to_toml).collect(),
        Json::String(text) => text.into(),
        number => number.as_i64().unwrap_or_default().into(),
    }
}
