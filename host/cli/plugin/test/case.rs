//! Reads a case file, and names the line of a mistake in it.

use super::event::Event;
use super::values::check_paths;
use crate::config::schema::{self, Fault};
use crate::config::{Manifest, Program};
use crate::vault::Patterns;
use crate::{files, toml};
use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::{Map, Value, json};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

#[derive(Deserialize)]
pub struct Case {
    #[serde(skip)]
    pub path: PathBuf,
    /// The file's text, with the line ends that it was saved with.
    #[serde(skip)]
    pub text: String,
    #[serde(default)]
    pub settings: Map<String, Value>,
    pub inside: Option<bool>,
    /// `read` and `write` take the place of the manifest's grants.
    pub read: Option<Patterns>,
    pub write: Option<Patterns>,
    /// These take the place of the programs that the manifest suggests.
    pub programs: Option<BTreeMap<String, Program>>,
    /// From a path as plugins write it to the file's text.
    #[serde(default)]
    pub files: Map<String, Value>,
    #[serde(rename = "event")]
    pub events: Vec<Event>,
}

impl Case {
    pub fn read(path: &Path, manifest: &Manifest) -> Result<Self> {
        let text = files::read(path)?.context("it is gone")?;
        // A line end in a multi-line string is "\n", however the file was saved.
        let json = toml::parse(&text.replace("\r\n", "\n"))?;
        check(&json, manifest).map_err(|fault| fault.in_toml(&text))?;
        Ok(Self {
            path: path.into(),
            text,
            ..Self::deserialize(json)?
        })
    }

    pub fn line_of_event(&self, index: usize) -> usize {
        toml::line_of(&self.text, &["event".into(), index.to_string()])
    }
}

fn check(case: &Value, manifest: &Manifest) -> Result<(), Fault> {
    let globs = |format| json!({"type": "array", "items": {"type": "string", "format": format}});
    let outline = json!({"properties": {
        "settings": {"type": "object"},
        "inside": {"type": "boolean"},
        "read": globs("glob"),
        "write": globs("write-glob"),
        "programs": Program::suggestions_schema(),
        "files": {"type": "object"},
        "event": {"type": "array", "items": {"type": "object"}},
    }});
    if case["event"].is_object() {
        return Err(Fault::new("write [[event]], with two brackets").under("event"));
    }
    schema::check_with(case, &outline, &mut crate::config::formats::check)?;
    let no_settings = json!({});
    let settings = case.get("settings").unwrap_or(&no_settings);
    schema::check(settings, &manifest.settings).map_err(|fault| fault.under("settings"))?;
    check_paths(&case["files"]).map_err(|fault| fault.under("files"))?;

    let events = case["event"].as_array().filter(|events| !events.is_empty());
    let events = events.ok_or_else(|| Fault::new("a case needs at least one [[event]]"))?;
    events.iter().enumerate().try_for_each(|(index, event)| {
        Event::check(event, manifest).map_err(|fault| fault.under(index).under("event"))
    })
}
