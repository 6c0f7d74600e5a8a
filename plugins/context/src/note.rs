//! The part of one note that a section asks for.

use crate::section::Section;
use notes::frontmatter::{self, Frontmatter};
use notes::{outline, prose};
use serde_json::Value;

/// Returns the text that a section takes from a note. It is empty if the note does not pass the
/// section's filter or has nothing to say.
pub fn text(note: &str, section: &Section) -> Result<String, String> {
    let (yaml, body) = frontmatter::split(note);
    if !passes(yaml.unwrap_or_default(), section)? {
        return Ok(String::new());
    }
    let Some(name) = &section.heading else {
        return Ok(prose::without_comments(body));
    };
    let mut parts: Vec<String> = outline::named(&outline::sections(body), name)
        .map(|found| prose::without_comments(&body[found.content.clone()]))
        .filter(|part| !part.is_empty())
        .collect();
    // The latest part of a note is its last. It goes first here, so that `max-chars` cuts the
    // oldest.
    parts.reverse();
    Ok(parts.join("\n\n"))
}

fn passes(yaml: &str, section: &Section) -> Result<bool, String> {
    if section.frontmatter.is_empty() {
        return Ok(true);
    }
    let filters: Vec<_> = (section.frontmatter.iter())
        .map(|(key, wanted)| (key, alternatives(wanted)))
        .collect();
    // Most notes do not mention the value at all. They are not parsed, which saves time and spares
    // the user complaints about their YAML.
    let lowercase = yaml.to_lowercase();
    let mentioned = |value: &String| lowercase.contains(value) || value.contains(['\'', '"', '\\']);
    if !(filters.iter()).all(|(_, wanted)| wanted.iter().any(mentioned)) {
        return Ok(false);
    }
    let keys = Frontmatter::parse(yaml)
        .map_err(|cause| format!("its frontmatter is not valid YAML ({cause})"))?;
    Ok(filters.iter().all(|(key, wanted)| {
        (keys.values(key).iter()).any(|value| wanted.contains(&comparable(value)))
    }))
}

fn alternatives(wanted: &Value) -> Vec<String> {
    match wanted {
        Value::Array(items) => items.iter().flat_map(alternatives).collect(),
        Value::String(text) => vec![comparable(text)],
        other => vec![other.to_string()],
    }
}

/// Obsidian takes a tag with or without its `#`.
fn comparable(value: &str) -> String {
    value.trim().trim_start_matches('#').to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn select(note: &str, section: &str) -> Result<String, String> {
        text(note, &serde_json::from_str(section).unwrap())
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
