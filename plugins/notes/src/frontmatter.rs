//! The YAML block at the top of a note.

use crate::text::lines;
use std::ops::Range;
use yaml_rust2::{Yaml, YamlLoader, scanner::Scanner, scanner::TokenType};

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
