//! Checked configs, kept under the hash of their text. Parsing and checking a text that has not
//! changed would be most of the hook's own work.

use super::Config;
use crate::files;
use anyhow::Result;
use serde_json::json;
use std::fs;
use std::path::Path;

/// Raise this when the checks get stricter or the stored form changes, so that no entry from before
/// is used.
const CACHE_VERSION: &str = "6";

impl Config {
    /// The vault's config, or `None` if an event is named and no plugin is on it.
    pub fn load_for(event: Option<&str>, root: &Path, folder: &Path) -> Result<Option<Self>> {
        let text = Self::read(root)?;
        let path = folder.join(files::name_for(&[
            env!("CARGO_PKG_VERSION"),
            CACHE_VERSION,
            &text,
        ]));
        let cached = fs::read_to_string(&path).unwrap_or_default();
        // The events come first, on a line of their own, so that the rest need not be parsed.
        let known = cached.split_once('\n').and_then(|(events, json)| {
            let events: Vec<&str> = serde_json::from_str(events).ok()?;
            match event {
                Some(event) if !events.contains(&event) => Some(None),
                _ => serde_json::from_str::<Self>(json).ok().map(Some),
            }
        });
        if let Some(config) = known {
            return Ok(config.map(|config| config.of(root, text)));
        }
        let config = Self::parse(root, text)?;
        let events = Vec::from_iter(config.plugins.iter().flat_map(|it| &it.authority.on));
        let lines = format!("{}\n{}", json!(events), json!(config));
        let _ = files::replace_cached(&path, lines.as_bytes());
        Ok(Some(config))
    }
}
