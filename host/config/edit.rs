//! Changes to `vaulthook.toml` that keep the user's comments and layout. Each gives a new
//! [`Config`], checked but not yet saved.

use super::manifest::REQUEST_KEYS;
use super::{Config, FILE_NAME, Manifest, PluginCode, Program};
use crate::text::printable;
use crate::{files, toml};
use anyhow::{Context, Result, bail, ensure};
use serde_json::Value as Json;
use toml_edit::{DocumentMut, Item, Value};

/// Which file an entry runs, and where it comes from.
pub struct Pin<'a> {
    pub sha256: &'a str,
    pub origin: Option<&'a str>,
    pub permalink: Option<&'a str>,
}

/// A hash alone pins a file in the vault.
impl<'a> From<&'a str> for Pin<'a> {
    fn from(sha256: &'a str) -> Self {
        Self {
            sha256,
            origin: None,
            permalink: None,
        }
    }
}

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
    pub fn with_plugin<'a>(
        &self,
        name: &str,
        source: &PluginCode,
        pin: impl Into<Pin<'a>>,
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
                let (pin, version) = (pin.into(), new.short_version());
                let sharing = self.plugins.iter().filter(|it| it.source == *source);
                for name in sharing.map(|it| it.name.as_str()).chain([name]) {
                    for (key, value) in [
                        ("origin", pin.origin),
                        ("permalink", pin.permalink),
                        ("version", Some(&version)),
                        ("sha256", Some(pin.sha256)),
                    ] {
                        set(document, name, key, value.map(Into::into))?;
                    }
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

    /// Fails if the file has been edited since this was loaded. `verb` completes "nothing was ...".
    pub fn ensure_unchanged(&self, verb: &str) -> Result<()> {
        let is_unchanged = Self::load(&self.root)?.text == self.text;
        ensure!(
            is_unchanged,
            "{FILE_NAME} changed meanwhile, so nothing was {verb}; try again"
        );
        Ok(())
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

/// The line of an entry that lets a program run in this folder.
pub fn program_line(name: &str, program: &Program, folder: &str) -> String {
    // A printable JSON string is a TOML string too, and unlike toml_edit's it stays on one line.
    let quoted = |text: &str| Json::from(printable(text)).to_string();
    let command = Vec::from_iter(program.command.iter().map(|word| quoted(word))).join(", ");
    let mut keys = format!("command = [{command}], in = [{}]", quoted(folder));
    if program.stdin {
        keys += ", stdin = true";
    }
    if program.timeout_ms != super::program::timeout_ms() {
        keys += &format!(", timeout-ms = {}", program.timeout_ms);
    }
    format!("programs.{name} = {{ {keys} }}")
}

/// Sets or removes one key of the entry with this name.
fn set(document: &mut DocumentMut, name: &str, key: &str, value: Option<Value>) -> Result<()> {
    let entry = toml::table(document, "plugins")?.get_mut(name);
    let entry = entry.and_then(Item::as_table_like_mut);
    toml::set(entry.context("the entry is not a table")?, key, value);
    Ok(())
}

/// Converts a value that a manifest asks for, which is text, a whole number or a list of those.
fn to_toml(request: &Json) -> Value {
    match request {
        Json::Array(items) => items.iter().map(to_toml).collect(),
        Json::String(text) => text.into(),
        number => number.as_i64().unwrap_or_default().into(),
    }
}
