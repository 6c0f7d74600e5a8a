//! Edits a JSON file that is the user's: every byte that we do not mean to change stays.

use crate::files;
use crate::system::paths::with_slashes;
use anyhow::{Context, Result, anyhow, bail, ensure};
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstObject, CstRootNode};
use serde::de::IgnoredAny;
use serde_json::Value;
use std::collections::HashSet;
use std::path::Path;

/// The editor refuses half of an emoji, which JavaScript writes as `\ud83e`. With this after the
/// `\u`, that is another escape and some text. It ends in a non-character, so no file has it.
const SURROGATE_MASK: &str = "0000\u{fdd0}";

/// What an agent accepts in a JSON file.
#[derive(Clone, Copy, PartialEq)]
pub enum Json {
    Strict,
    /// Trailing commas are taken too.
    WithComments,
}

impl Json {
    /// The file's JSON; an empty object if it is missing or blank.
    pub fn read(self, path: &Path) -> Result<Value> {
        self.value_of(Text::read(path, self)?.json, path)
    }

    fn value_of(self, json: String, path: &Path) -> Result<Value> {
        let json = crate::json::text(json.into());
        let value = match self {
            Self::Strict => serde_json::from_str(&json).map_err(anyhow::Error::from),
            Self::WithComments => {
                parse(&json).map(|(_, top)| top.to_serde_value().unwrap_or_default())
            }
        };
        value.with_context(|| format!("cannot read {}", with_slashes(path)))
    }

    /// The same, but it is an error if one of the keys that we care about hides another.
    pub fn read_unambiguous(self, path: &Path) -> Result<Value> {
        let json = Text::read(path, self)?.json;
        parse(&json).with_context(|| with_slashes(path).to_string())?;
        self.value_of(json, path)
    }

    /// Returns whether the file changed.
    pub fn edit(self, path: &Path, change: impl FnOnce(&CstObject) -> Result<()>) -> Result<bool> {
        let Text { mark, json } = Text::read(path, self)?;
        let edited = parse(&json)
            .and_then(|(root, top)| {
                change(&top).map(|()| root.to_string().replace(SURROGATE_MASK, ""))
            })
            .with_context(|| format!("{} was left alone", with_slashes(path)))?;
        if edited != json {
            files::replace(path, format!("{mark}{edited}").as_bytes())?;
        }
        Ok(edited != json)
    }
}

/// Gives a key this value where it stands, or else at the end.
pub fn set(object: &CstObject, key: &str, value: CstInputValue) {
    match object.get(key) {
        Some(old) => old.set_value(value),
        None => drop(object.append(key, value)),
    }
}

/// Removes `parent.key`, and `parent` too if that leaves it empty.
pub fn remove_below(top: &CstObject, parent: &str, key: &str) {
    if let Some(parent) = top.get(parent)
        && let Some(object) = parent.object_value()
        && let Some(key) = object.get(key)
    {
        key.remove();
        if object.properties().is_empty() {
            parent.remove();
        }
    }
}

fn parse(json: &str) -> Result<(CstRootNode, CstObject)> {
    let masked = [r"\ud", r"\uD"]
        .iter()
        .fold(json.to_owned(), |json, start| {
            json.replace(start, &format!(r"\u{SURROGATE_MASK}{}", &start[2..]))
        });
    let options = ParseOptions {
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        ..ParseOptions::default()
    };
    let root = CstRootNode::parse(&masked, &options).context("it is not valid JSON")?;
    let Some(top) = root.object_value() else {
        bail!("it is not a JSON object");
    };
    // A pasted snippet brings a second `hooks`, and an agent then reads only one of the two.
    refuse_repeats(&top, |key| matches!(key, "hooks" | "mcpServers"))?;
    if let Some(events) = top.object_value("hooks") {
        refuse_repeats(&events, |_| true)?;
    }
    Ok((root, top))
}

fn refuse_repeats(object: &CstObject, matters: fn(&str) -> bool) -> Result<()> {
    let mut seen = HashSet::new();
    for key in object
        .properties()
        .iter()
        .filter_map(|key| key.decoded_name())
    {
        ensure!(
            !matters(&key) || seen.insert(key.clone()),
            "it has the key `{key}` twice, and only one counts; merge the two"
        );
    }
    Ok(())
}

struct Text {
    /// The byte-order mark, if any.
    mark: &'static str,
    json: String,
}

impl Text {
    fn read(path: &Path, syntax: Json) -> Result<Self> {
        let text = files::read(path)?.unwrap_or_default();
        let mark = if text.starts_with('\u{feff}') {
            "\u{feff}"
        } else {
            ""
        };
        let json = Some(&text[mark.len()..])
            .filter(|json| !json.trim().is_empty())
            .unwrap_or("{}\n");
        if syntax == Json::Strict {
            serde_json::from_str::<IgnoredAny>(json)
                .map_err(|error| anyhow!("{} is not valid JSON: {error}", with_slashes(path)))?;
        }
        Ok(Self {
            mark,
            json: json.into(),
        })
    }
}
