//! The settings: where a vault keeps its logs, articles and lessons, and in which words.

use crate::phrase::Phrase;
use notes::template;
use serde::Deserialize;
use std::collections::BTreeMap;
use vaulthook_sdk::Result;

#[derive(Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Layout {
    pub log: String,
    pub article: String,
    pub conversations: Vec<String>,
    /// If set, the notes that a session may look up besides its own project's.
    pub shared: Option<Vec<String>>,
    pub lessons: String,
    project_lessons: Option<String>,
    project_context: Option<String>,
    note: Option<String>,
    pub graph: String,
    pub needs_rebuild: String,
    language: Language,
    headings: BTreeMap<String, String>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Language {
    En,
    Nl,
}

impl Default for Layout {
    fn default() -> Self {
        Self {
            log: "logs/{date}-{slug}.md".into(),
            article: "wiki/{slug}.md".into(),
            conversations: vec!["sessions/**/*.md".into()],
            shared: None,
            lessons: "cerebrum.md".into(),
            project_lessons: None,
            project_context: None,
            note: None,
            graph: "graphify-out/GRAPH_REPORT.md".into(),
            needs_rebuild: "graphify-out/.needs-rebuild".into(),
            language: Language::En,
            headings: BTreeMap::new(),
        }
    }
}

impl Layout {
    pub fn checked(self) -> Result<Self> {
        self.check_placeholders()
            .map_err(|cause| format!("{cause}; correct it in vaulthook.toml"))?;
        for (key, template, needed) in [
            ("log", Some(&self.log), "{slug}"),
            ("article", Some(&self.article), "{slug}"),
            ("note", self.note.as_ref(), "{slug}"),
            (
                "project-lessons",
                self.project_lessons.as_ref(),
                "{project}",
            ),
            (
                "project-context",
                self.project_context.as_ref(),
                "{project}",
            ),
        ] {
            if let Some(template) =
                template.filter(|it| !it.contains(needed) || !it.ends_with(".md"))
            {
                let advice =
                    format!("must hold {needed} and end in .md; correct it in vaulthook.toml");
                return Err(format!("the setting {key} = {template:?} {advice}").into());
            }
        }
        Ok(self)
    }

    fn check_placeholders(&self) -> std::result::Result<(), String> {
        template::check("log", &self.log, &["date", "slug"])?;
        template::check("article", &self.article, &["date", "slug"])?;
        template::check("lessons", &self.lessons, &[])?;
        let given = |setting: &Option<String>| setting.clone().unwrap_or_default();
        template::check("note", &given(&self.note), &["date", "slug"])?;
        template::check(
            "project-lessons",
            &given(&self.project_lessons),
            &["project"],
        )?;
        template::check(
            "project-context",
            &given(&self.project_context),
            &["project"],
        )?;
        template::check("graph", &self.graph, &[])?;
        template::check("needs-rebuild", &self.needs_rebuild, &[])?;
        (self.shared.iter().flatten())
            .try_for_each(|it| template::check_glob("shared", it, &[]))?;
        (self.conversations.iter())
            .try_for_each(|it| template::check_glob("conversations", it, &[]))
    }

    pub fn project_lessons(&self) -> Result<&str> {
        required("project-lessons", &self.project_lessons)
    }

    pub fn project_context(&self) -> Result<&str> {
        required("project-context", &self.project_context)
    }

    pub fn note(&self) -> Result<&str> {
        required("note", &self.note)
    }

    pub fn text(&self, phrase: Phrase) -> &str {
        let built_in = phrase.in_every_language()[self.language as usize];
        self.headings.get(phrase.0).map_or(built_in, String::as_str)
    }
}

/// These settings have no default, as an older config's grants would not cover it.
fn required<'a>(key: &str, setting: &'a Option<String>) -> Result<&'a str> {
    let advice = "the user can add it by running `vaulthook upgrade`";
    let missing = || format!("this vault has no `{key}` setting, so nothing was saved; {advice}");
    Ok(setting.as_deref().ok_or_else(missing)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unknown_placeholder_is_named_beside_the_valid_ones() {
        for (json, cause) in [
            (
                r#"{"log": "{day}-{slug}.md"}"#,
                "{day}; it takes {date}, {slug}",
            ),
            (r#"{"lessons": "{project}.md"}"#, "{project}; it takes none"),
        ] {
            let layout: Layout = serde_json::from_str(json).unwrap();
            let error = layout.checked().err().unwrap().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
