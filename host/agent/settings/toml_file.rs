//! Edits a TOML file that is the user's: its comments and layout stay.

use crate::system::paths::with_slashes;
use crate::{files, toml};
use anyhow::{Context, Result, anyhow};
use serde_json::Value;
use std::path::Path;
use toml_edit::{Document, DocumentMut};

/// The file as JSON; an empty object if it is missing.
pub fn read(path: &Path) -> Result<Value> {
    let text = files::read(path)?.unwrap_or_default();
    let document = Document::parse(text.as_str()).map_err(|error| {
        let line = toml::line_at(&text, error.span().map_or(0, |span| span.start));
        let (path, cause) = (with_slashes(path), error.message());
        anyhow!("{path} is not valid TOML: {cause} at line {line}")
    })?;
    Ok(toml::to_json(document.as_item()))
}

/// Returns whether the file changed.
pub fn edit(path: &Path, change: impl FnOnce(&mut DocumentMut) -> Result<()>) -> Result<bool> {
    let text = files::read(path)?.unwrap_or_default();
    let edited = toml::edit(&text, change)
        .with_context(|| format!("{} was left alone", with_slashes(path)))?;
    if edited != text {
        files::replace(path, edited.as_bytes())?;
    }
    Ok(edited != text)
}
