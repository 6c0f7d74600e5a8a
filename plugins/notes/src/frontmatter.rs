//! The YAML block at the top of a note.

use crate::text::lines;
use std::ops::Range;
use yaml_rust2::{Yaml, YamlLoader, scanner::Scanner, scanner::TokenType};

/// This much of a note holds all of the frontmatter that the exporter writes, and nearly any other.
pub const HEAD_BYTES: u32 = 4 << 10;

/// Finds where a note's YAML is, without its `---` lines, and where the text after it begins.
pub fn locate(note: &str) -> Option<(Range<usize>, usize)> {
    let is_rule = |(_, line): &(_, &str)| line.trim_end() == "---";
    let start = note.len() - note.trim_start_matches('\u{feff}').trim_start().len();
    let mut lines = lines(note, start);
    let (opening, _) = lines.next().filter(is_rule)?;
    let (closing, _) = lines.find(is_rule)?;
    Some((opening.end..closing.start, closing.end))
}

/// Returns a note's YAML, if it has any, and the text after it.
pub fn split(note: &str) -> (Option<&str>, &str) {
    match locate(note) {
        Some((yaml, body)) => (Some(&note[yaml]), &note[body..]),
        None => (None, note.trim_start_matches('\u{feff}')),
    }
}

/// Parsed frontmatter, whose keys are looked up without regard to case.
#[derive(Debug, Default)]
pub struct Frontmatter(yaml_rust2::yaml::Hash);

impl Frontmatter {
    /// Reads the YAML that [`split`] found. The error names the line within it.
    pub fn parse(yaml: &str) -> Result<Self, String> {
        // Aliases are refused because the loader copies what each names: a few lines could fill all
        // memory.
        if yaml.contains('&')
            && Scanner::new(yaml.chars()).any(|token| matches!(token.1, TokenType::Alias(_)))
        {
            return Err("YAML aliases are not supported".into());
        }
        let documents = YamlLoader::load_from_str(yaml).map_err(|error| error.to_string())?;
        let keys = documents.into_iter().next().and_then(Yaml::into_hash);
        Ok(Self(keys.unwrap_or_default()))
    }

    /// Reads only these properties from the top of a note. Each is parsed alone, so that neither a
    /// mistake in another nor a title above the frontmatter hides it.
    pub fn only(note: &str, keys: &[&str]) -> Self {
        let mut found = Self::default();
        for (key, entry) in entries(&crate::with_line_feeds(note)) {
            if let Some(key) = keys.iter().find(|it| it.eq_ignore_ascii_case(key)) {
                let parsed = Self::parse(entry).ok().and_then(|mut it| it.0.pop_front());
                let as_typed = || entry.split_once(':').unwrap_or_default().1.trim().into();
                let value = parsed.map_or_else(|| Yaml::String(as_typed()), |(_, value)| value);
                let key = Yaml::String((*key).into());
                found.0.entry(key).or_insert(value);
            }
        }
        found
    }

    /// The value of `key` as text: one item for a scalar, and one for each scalar of a list.
    pub fn values(&self, key: &str) -> Vec<String> {
        let key = key.to_lowercase();
        let named = |name: &Yaml| scalar(name).is_some_and(|name| name.to_lowercase() == key);
        match self.0.iter().find(|(name, _)| named(name)) {
            Some((_, Yaml::Array(items))) => items.iter().filter_map(scalar).collect(),
            Some((_, value)) => scalar(value).into_iter().collect(),
            None => Vec::new(),
        }
    }

    /// The first value of `key`.
    pub fn value(&self, key: &str) -> Option<String> {
        self.values(key).into_iter().next()
    }
}

/// Each key of the frontmatter, with all of its lines. The note may end before the frontmatter does.
pub fn entries(note: &str) -> Vec<(&str, &str)> {
    let start = crate::after_bom(note);
    let is_above = |(_, line): &(_, &str)| line.is_empty() || line.starts_with("# ");
    let mut lines = lines(note, start).skip_while(is_above);
    let mut entries = Vec::<(&str, Range<usize>)>::new();
    if lines.next().is_some_and(|(_, line)| line == "---") {
        for (range, line) in lines.take_while(|(_, line)| *line != "---") {
            match (line.starts_with([' ', '\t', '-']), entries.last_mut()) {
                (true, Some((_, entry))) if entry.end == range.start => entry.end = range.end,
                _ => entries.extend(line.split_once(':').map(|(key, _)| (key, range))),
            }
        }
    }
    let unquoted = |key| str::trim_matches(key, ['"', '\'', ' ']);
    let with_text = |(key, range): (_, Range<usize>)| (unquoted(key), &note[range]);
    entries.into_iter().map(with_text).collect()
}

fn scalar(value: &Yaml) -> Option<String> {
    match value {
        Yaml::String(text) | Yaml::Real(text) => Some(text.clone()),
        Yaml::Integer(number) => Some(number.to_string()),
        Yaml::Boolean(truth) => Some(truth.to_string()),
        _ => None,
    }
}

/// Quotes any text as a one-line YAML string that holds no Templater tag.
pub fn quote(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        let is_special = "\u{2028}\u{2029}\u{feff}\u{fffe}\u{ffff}".contains(c);
        if matches!(c, '"' | '\\') {
            quoted.extend(['\\', c]);
        } else if c.is_control() || is_special || (c == '%' && quoted.ends_with('<')) {
            quoted += &format!("\\u{:04x}", u32::from(c));
        } else {
            quoted.push(c);
        }
    }
    quoted + "\""
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::{prelude::*, test_runner::RngSeed};

    #[test]
    fn frontmatter_is_found_as_editors_save_it() {
        let note = "\u{feff}\r\n---\r\nStatus: [Actief, 'x']\r\n--- \r\nText";
        let (yaml, body) = split(note);
        let keys = Frontmatter::parse(yaml.unwrap()).unwrap();
        assert_eq!(keys.values("status"), ["Actief", "x"]);
        assert_eq!(body, "Text");
    }

    #[test]
    fn a_property_is_found_whatever_is_wrong_around_it() {
        let note = "\u{feff}# Title\r\n\r\n---\r\nx: a: b\r\n<<<<<<< HEAD\r\n'Repo':\r\n- a\r\n- \"b\"\r\n\
            =======\r\nrepo: c\r\nday: @noon\r\n";
        let keys = Frontmatter::only(note, &["repo", "day"]);
        assert_eq!(keys.values("repo"), ["a", "b"]);
        assert_eq!(keys.values("day"), ["@noon"]);
        assert_eq!(
            Frontmatter::only("Text\n---\nrepo: a", &["repo"]).value("repo"),
            None
        );
    }

    #[test]
    fn an_unclosed_block_is_text() {
        assert_eq!(split("---\na: b\n"), (None, "---\na: b\n"));
    }

    #[test]
    fn aliases_are_refused() {
        assert!(Frontmatter::parse("a: &a [1]\nb: [*a, *a]").is_err());
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn quoted_text_reads_back_the_same(text in "(?s).{0,20}(<%|\n---\n)?.{0,20}") {
            let note = format!("---\ntitle: {}\n---\n", quote(&text));
            prop_assert!(!note.contains("<%"));
            let keys = Frontmatter::parse(split(&note).0.unwrap()).unwrap();
            prop_assert_eq!(keys.value("title"), Some(text));
        }
    }
}
