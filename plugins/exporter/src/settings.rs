//! The plugin's settings, and the placeholders in them.

use notes::{portable, template};
use serde::Deserialize;
use std::collections::BTreeMap;
use vaulthook_sdk::Session;

const PLACEHOLDERS: [&str; 6] = ["date", "id", "full-id", "agent", "project", "title"];

/// A title takes at most this much of a name, which is enough to tell what the note is about.
const TITLE_CHARS: usize = 40;

#[derive(Debug, Clone, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Settings {
    pub path: String,
    pub agent_paths: BTreeMap<String, String>,
    pub message_limit: usize,
    pub long_messages: LongMessages,
    pub include: Vec<Extra>,
    pub interactive_only: bool,
    pub tags: Vec<String>,
    pub properties: BTreeMap<String, String>,
}

/// What becomes of a message past the limit.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum LongMessages {
    Fold,
    Cut,
}

/// What a note holds only on request.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Extra {
    Results,
    Thinking,
    Subagents,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            path: "sessions/{date}-{id}.md".into(),
            agent_paths: BTreeMap::new(),
            message_limit: 2000,
            long_messages: LongMessages::Fold,
            include: Vec::new(),
            interactive_only: false,
            tags: vec!["conversation".into()],
            properties: BTreeMap::new(),
        }
    }
}

impl Settings {
    /// Refuses a misspelt placeholder, which would stay in a new note's name or properties.
    pub fn check(&self) -> Result<(), String> {
        let paths = self.agent_paths.values().map(|it| ("agent-paths", it));
        let properties = self.properties.values().map(|it| ("properties", it));
        let path = [("path", &self.path)].into_iter();
        (path.chain(paths).chain(properties))
            .try_for_each(|(key, text)| template::check(key, text, &PLACEHOLDERS))
            .map_err(|cause| format!("{cause}; change it in vaulthook.toml"))
    }

    /// The kinds of transcript entry that the note has no use for.
    pub fn skipped(&self) -> impl Iterator<Item = &'static str> {
        let kinds = [
            ("tool-result", Extra::Results),
            ("thinking", Extra::Thinking),
            ("subagent", Extra::Subagents),
        ];
        (kinds.into_iter())
            .filter_map(|(kind, extra)| (!self.include.contains(&extra)).then_some(kind))
    }

    /// Where the note of a conversation that began on `date` belongs, without its `.md`.
    pub fn stem(&self, session: &Session, date: &str, title: &str) -> Result<String, String> {
        let template = self.agent_paths.get(&session.agent).unwrap_or(&self.path);
        let stem = template.strip_suffix(".md").ok_or_else(|| {
            format!("the path {template:?} does not end in .md; change it in vaulthook.toml")
        })?;
        Ok(fill_with(portable::path, stem, session, date, title))
    }
}

/// Fills in a template's placeholders, each with a text that is safe as a file's name.
pub fn fill(template: &str, session: &Session, date: &str, title: &str) -> String {
    fill_with(template::fill, template, session, date, title)
}

fn fill_with(
    fill: fn(&str, &[(&str, &str)]) -> String,
    template: &str,
    session: &Session,
    date: &str,
    title: &str,
) -> String {
    let words = notes::title::slug(title).replace('-', " ");
    let slug = notes::cut::beginning(&words, TITLE_CHARS)
        .trim_end()
        .replace(' ', "-");
    let values = [
        date,
        &short_id(session),
        &file_name(&session.id, "no-id"),
        &file_name(&session.agent, "no-agent"),
        &file_name(&session.project_name, "no-project"),
        if slug.is_empty() { "untitled" } else { &slug },
    ];
    let values = Vec::from_iter(PLACEHOLDERS.into_iter().zip(values));
    fill(template, &values)
}

/// The start of the conversation's id, as it stands in the note's name.
pub fn short_id(session: &Session) -> String {
    file_name(notes::short_id(&session.id), "no-id")
}

/// Replaces each character that a file system, a glob or a wikilink would give a special meaning.
fn file_name(text: &str, if_empty: &str) -> String {
    let allowed = |c: char| c.is_alphanumeric() || matches!(c, '_' | '.' | ' ');
    let name = text[..text.floor_char_boundary(80)].replace(|c| !allowed(c), "-");
    match name.trim_matches(['.', ' ']) {
        "" => if_empty.into(),
        name => name.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stem(path: &str, id: &str, project: &str) -> Result<String, String> {
        let settings = Settings {
            path: path.into(),
            ..Settings::default()
        };
        let session = Session {
            id: id.into(),
            project_name: project.into(),
            ..crate::tests::session()
        };
        settings.stem(
            &session,
            "2026-05-04",
            "Fix ../the cart's total, which is wrong after a removal",
        )
    }

    #[test]
    fn an_id_or_a_project_is_only_ever_part_of_a_name() {
        for (id, project, expected) in [
            ("0123456789", "Café 2", "Café 2/01234567"),
            ("../../x", "..", "no-project/-..-x"),
            ("a/b\\c", ".config", "config/a-b-c"),
            ("*", "@wolf/{id}", "-wolf--id-/-"),
            ("..", "", "no-project/no-id"),
            ("nul", "Aux.js", "Aux_.js/nul_"),
            ("a~1", "a:b? .", "a-b-/a-1"),
        ] {
            assert_eq!(stem("{project}/{id}.md", id, project).unwrap(), expected);
        }
    }

    #[test]
    fn a_title_is_cut_between_words() {
        let name = stem("{title}.md", "a", "b").unwrap();
        assert_eq!(name, "fix-the-cart-s-total-which-is-wrong");
    }

    #[test]
    fn a_path_that_is_no_note_is_refused() {
        let error = stem("sessions/", "a", "b").unwrap_err();
        assert!(error.contains("does not end in .md"), "{error}");
    }

    #[test]
    fn an_unknown_placeholder_is_named_beside_the_valid_ones() {
        for (key, value) in [
            ("path", r#""{day}.md""#),
            ("agent-paths", r#"{"codex": "{day}.md"}"#),
            ("properties", r#"{"a": "{id} {day}"}"#),
        ] {
            let settings: Settings =
                serde_json::from_str(&format!(r#"{{"{key}": {value}}}"#)).unwrap();
            let error = settings.check().unwrap_err();
            assert!(error.starts_with(&format!("`{key}` has the unknown placeholder {{day}}")));
            assert!(error.contains("{date}, {id}, {full-id}, {agent}, {project}"));
        }
    }
}
