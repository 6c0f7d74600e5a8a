//! Edits a JSON file that is the user's: every byte that we do not mean to change stays.

use crate::files;
use anyhow::{Context, Result, anyhow};
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstObject, CstRootNode};
use serde::de::IgnoredAny;
use serde_json::Value;
use std::path::Path;

/// The file's JSON; an empty object if it is missing or blank.
pub fn read(path: &Path) -> Result<Value> {
    let mut json = Text::read(path)?.json.into_bytes();
    crate::json::mend_surrogates(&mut json);
    Ok(serde_json::from_slice(&json)?)
}

/// Whether that changed the file.
pub fn edit(path: &Path, change: impl FnOnce(&CstObject) -> Result<()>) -> Result<bool> {
    let Text { mark, json } = Text::read(path)?;
    let left_alone = || format!("{} was left alone", path.display());
    let root = CstRootNode::parse(&json, &ParseOptions::default()).with_context(left_alone)?;
    root.object_value()
        .context("it is not a JSON object")
        .and_then(|top| change(&top))
        .with_context(left_alone)?;
    let edited = root.to_string();
    if edited != json {
        files::replace(path, format!("{mark}{edited}").as_bytes())?;
    }
    Ok(edited != json)
}

struct Text {
    /// The byte-order mark, if any.
    mark: &'static str,
    json: String,
}

impl Text {
    fn read(path: &Path) -> Result<Self> {
        let text = files::read(path)?.unwrap_or_default();
        let mark = if text.starts_with('\u{feff}') {
            "\u{feff}"
        } else {
            ""
        };
        let json = Some(&text[mark.len()..])
            .filter(|json| !json.trim().is_empty())
            .unwrap_or("{}\n");
        // The editor below would also take comments and trailing commas; agents do not.
        serde_json::from_str::<IgnoredAny>(json).map_err(|error| {
            anyhow!(
                "{} is not valid JSON: {error}; mend that and try again",
                path.display()
            )
        })?;
        Ok(Self {
            mark,
            json: json.into(),
        })
    }
}
