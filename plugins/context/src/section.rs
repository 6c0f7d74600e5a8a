//! One section of a briefing, as the settings describe it. `manifest.json` explains each key.

use crate::order::Order;
use notes::template::{check, check_glob};
use serde::Deserialize;
use serde_json::Value;
use std::collections::BTreeMap;

#[derive(Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Section {
    pub title: Option<String>,
    text: Option<String>,
    note: Option<String>,
    notes: Option<String>,
    graph: Option<String>,
    pub heading: Option<String>,
    pub frontmatter: BTreeMap<String, Value>,
    pub newest: usize,
    pub order: Option<Order>,
    pub god_nodes: usize,
    pub communities: usize,
    pub if_exists: Option<String>,
    pub max_chars: Option<usize>,
    pub hint_tokens: Option<u32>,
    pub subagents: bool,
    pub priority: u8,
}

/// Where a section's text comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Content<'a> {
    Text(&'a str),
    Note(&'a str),
    Notes(&'a str),
    Graph(&'a str),
}

impl Default for Section {
    fn default() -> Self {
        Self {
            title: None,
            text: None,
            note: None,
            notes: None,
            graph: None,
            heading: None,
            frontmatter: BTreeMap::new(),
            newest: 3,
            order: None,
            god_nodes: 8,
            communities: 10,
            if_exists: None,
            max_chars: None,
            hint_tokens: None,
            subagents: false,
            priority: 100,
        }
    }
}

/// Returns the default sections, which are the notes that the manifest's own grants allow.
pub fn defaults() -> Vec<Section> {
    let section = |(path, subagents): (&str, bool)| Section {
        note: Some(path.into()),
        subagents,
        ..Section::default()
    };
    [("prime.md", true), ("projects/{project}/context.md", false)]
        .map(section)
        .into()
}

impl Section {
    pub fn content(&self) -> Result<Content<'_>, String> {
        let path = |setting: &Option<String>| setting.clone().unwrap_or_default();
        check("note", &path(&self.note), &["project", "date"])?;
        check_glob("notes", &path(&self.notes), &["project", "date"])?;
        check("graph", &path(&self.graph), &["project", "date"])?;
        check("if-exists", &path(&self.if_exists), &["project", "date"])?;
        for value in self.frontmatter.values().flat_map(alternatives) {
            check("frontmatter", &value, &["project", "repo", "date"])?;
        }
        match (&self.text, &self.note, &self.notes, &self.graph) {
            (Some(text), None, None, None) => Ok(Content::Text(text)),
            (None, Some(path), None, None) if path.contains('*') => {
                Err("`note` takes one path; write `notes` for a glob".into())
            }
            (None, Some(path), None, None) => Ok(Content::Note(path)),
            (None, None, Some(glob), None) => Ok(Content::Notes(glob)),
            (None, None, None, Some(path)) => Ok(Content::Graph(path)),
            _ => Err("give it exactly one of `text`, `note`, `notes` and `graph`".into()),
        }
    }
}

/// The values of which a filter wants one.
pub fn alternatives(wanted: &Value) -> Vec<String> {
    match wanted {
        Value::Array(items) => items.iter().flat_map(alternatives).collect(),
        Value::String(text) => vec![text.clone()],
        other => vec![other.to_string()],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_section_has_exactly_one_source() {
        let section = |json| serde_json::from_str::<Section>(json).unwrap();
        assert_eq!(
            section(r#"{"note": "a.md"}"#).content(),
            Ok(Content::Note("a.md"))
        );
        for json in [
            "{}",
            r#"{"note": "a.md", "text": "b"}"#,
            r#"{"note": "*.md"}"#,
        ] {
            assert!(section(json).content().is_err(), "{json}");
        }
    }

    #[test]
    fn an_unknown_placeholder_in_a_path_is_named_beside_the_valid_one() {
        for json in [
            r#"{"note": "{repo}.md"}"#,
            r#"{"text": "{free}", "if-exists": "{repo}.md"}"#,
        ] {
            let section: Section = serde_json::from_str(json).unwrap();
            let error = section.content().unwrap_err();
            assert!(
                error.ends_with("{repo}; it takes {project}, {date}"),
                "{error}"
            );
        }
    }
}
