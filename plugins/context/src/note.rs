//! The part of one note that a section asks for.

use crate::section::{Section, alternatives};
use notes::frontmatter::{self, Frontmatter};
use notes::template::fill;
use notes::{project, prose, retired, time};

/// What a filter's placeholders stand for.
#[derive(Default)]
pub struct Here {
    /// Empty if the session has no folder.
    pub project: String,
    pub date: String,
}

/// Returns the text that a section takes from a note. It is empty if the note does not pass the
/// section's filter or has nothing to say.
pub fn text(note: &str, section: &Section, here: &Here) -> Result<String, String> {
    let (yaml, body) = frontmatter::split(note);
    if !passes(yaml.unwrap_or_default(), section, here)? {
        return Ok(String::new());
    }
    Ok(retired::without(&match &section.heading {
        Some(name) => prose::under_heading(body, name),
        None => prose::without_comments(body),
    }))
}

fn passes(yaml: &str, section: &Section, here: &Here) -> Result<bool, String> {
    if section.frontmatter.is_empty() {
        return Ok(true);
    }
    let filters: Vec<_> = (section.frontmatter.iter())
        .map(|(key, wanted)| (key, alternatives(wanted)))
        .collect();
    // Most notes do not mention the value at all. They are not parsed, which saves time and spares
    // the user complaints about their YAML.
    let lowercase = yaml.to_lowercase();
    let mentioned = |key: &str, value: &str| match value.contains(['\'', '"', '\\', '{']) {
        true => lowercase.contains(&key.to_lowercase()),
        false => lowercase.contains(&comparable(value)),
    };
    if !(filters.iter()).all(|(key, wanted)| wanted.iter().any(|it| mentioned(key, it))) {
        return Ok(false);
    }
    let keys = Frontmatter::parse(yaml)
        .map_err(|cause| format!("its frontmatter is not valid YAML ({cause})"))?;
    // A name can be another project's too, so a note that also has a `repo` goes by that.
    let is_own =
        || project::is_stated_in(&keys).unwrap_or_else(|| project::has_name(&here.project));
    let values = [("project", &*here.project), ("date", &here.date)];
    let fits = |value: &str, wanted: &str| match wanted {
        "{repo}" => vaulthook_sdk::project::matches(value),
        "{date}" => time::date_in(value).is_some_and(|date| date.to_string() == here.date),
        _ => {
            comparable(value) == comparable(&fill(wanted, &values))
                && (!wanted.contains("{project}") || is_own())
        }
    };
    Ok(filters.iter().all(|(key, wanted)| {
        (keys.values(key).iter()).any(|value| wanted.iter().any(|it| fits(value, it)))
    }))
}

/// Obsidian takes a tag with or without its `#`.
fn comparable(value: &str) -> String {
    value.trim().trim_start_matches('#').to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn select(note: &str, section: &str) -> Result<String, String> {
        text(
            note,
            &serde_json::from_str(section).unwrap(),
            &Here::default(),
        )
    }

    #[test]
    fn a_filter_takes_a_value_however_it_is_written() {
        let filter = r#"{"frontmatter": {"status": "actief"}}"#;
        for (yaml, expected) in [
            ("Status: Actief", "Text"),
            ("status: \"actief\" # now", "Text"),
            ("status: [later, '#actief']", "Text"),
            ("status:\n  - actief", "Text"),
            ("status: inactief", ""),
            ("was: actief", ""),
        ] {
            let note = format!("---\n{yaml}\n---\nText\n");
            assert_eq!(select(&note, filter).unwrap(), expected, "{yaml}");
        }
    }

    #[test]
    fn a_filter_needs_every_key_and_one_of_its_values() {
        let filter = r#"{"frontmatter": {"status": ["a", "b"], "pinned": true}}"#;
        assert_eq!(
            select("---\nstatus: b\npinned: true\n---\nx", filter).unwrap(),
            "x"
        );
        assert_eq!(select("---\nstatus: b\n---\nx", filter).unwrap(), "");
    }

    #[test]
    fn broken_frontmatter_matters_only_where_it_could_match() {
        let note = "---\ntitle: a: b\nstatus: active\n---\nText";
        assert!(select(note, r#"{"frontmatter": {"status": "active"}}"#).is_err());
        assert_eq!(
            select(note, r#"{"frontmatter": {"status": "done"}}"#).unwrap(),
            ""
        );
        assert_eq!(select(note, "{}").unwrap(), "Text");
    }

    #[test]
    fn a_repeated_heading_gives_the_latest_first() {
        let note =
            "```\n## Summary\n```\n## Summary\nearly\n## Later\n### summary\n\"late\" C:\\x\n";
        let text = select(note, r#"{"heading": "Summary"}"#).unwrap();
        assert_eq!(text, "\"late\" C:\\x\n\nearly");
    }
}
