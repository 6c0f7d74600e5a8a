//! A note's properties. Each is read alone, so that a merge conflict or a mistake in one, which
//! would stop a YAML parser, does not hide the others.

use std::ops::Range;

#[derive(Default)]
pub struct Frontmatter<'a> {
    /// Each key, with the rest of its line and the lines that continue it.
    entries: Vec<(&'a str, Vec<&'a str>)>,
    /// Where it is in the note, with its two `---` lines.
    pub range: Range<usize>,
    /// Whether it has its second `---`. If not, it runs to the end of the text.
    pub is_closed: bool,
}

impl<'a> Frontmatter<'a> {
    /// The frontmatter at the top of a note. Only blank lines and a title may stand above it.
    pub fn at_top(note: &'a str) -> Self {
        let found = Self::first_in(note);
        let above = note[..found.range.start].trim_start_matches('\u{feff}');
        let mut above = above.split(['\n', '\r']).filter(|it| !it.trim().is_empty());
        let is_at_top = match (above.next(), above.next()) {
            (None, _) => true,
            // Under a title, `---` is more often a rule above a paragraph.
            (Some(title), None) => {
                let is_key = |(key, _): &(&str, _)| !key.contains(' ');
                title.starts_with("# ") && found.entries.first().is_some_and(is_key)
            }
            _ => false,
        };
        if is_at_top { found } else { Self::default() }
    }

    /// What follows the first `---`, whatever stands above that.
    pub fn first_in(note: &'a str) -> Self {
        let (mut found, mut end) = (Self::default(), 0);
        for line in note.split_inclusive(['\n', '\r']) {
            let start = end;
            end += line.len();
            let is_rule = line.trim_start_matches('\u{feff}').trim_end() == "---";
            if found.range.is_empty() {
                found.range = if is_rule { start..note.len() } else { 0..0 };
            } else if is_rule {
                (found.range.end, found.is_closed) = (end, true);
                break;
            } else if line.starts_with(|c: char| c == '-' || c.is_whitespace()) {
                let last = found.entries.last_mut().into_iter();
                last.for_each(|(_, lines)| lines.push(line.trim()));
            } else if let Some((key, rest)) = line.split_once(':') {
                let key = key.trim_end().trim_matches(['"', '\'']);
                found.entries.push((key, vec![rest.trim()]));
            }
        }
        found
    }

    /// The texts of the first property with this key in any letter case: one, or a list's.
    pub fn values(&self, key: &str) -> Vec<String> {
        let mut entries = self.entries.iter();
        let entry = entries.find(|(name, _)| name.eq_ignore_ascii_case(key));
        entry.map_or(Vec::new(), |(_, lines)| values(lines))
    }

    pub fn value(&self, key: &str) -> Option<String> {
        self.values(key).into_iter().next()
    }

    pub fn all_values(&self) -> impl Iterator<Item = String> {
        self.entries.iter().flat_map(|(_, lines)| values(lines))
    }
}

fn values(lines: &[&str]) -> Vec<String> {
    let is_folded = lines[0].starts_with(['>', '|']);
    let below = lines[usize::from(is_folded)..].iter().copied();
    let filled = Vec::from_iter(below.filter(|line| !line.is_empty()));
    let whole = filled.join(" ");
    let items = match whole.strip_prefix('[').and_then(|it| it.rsplit_once(']')) {
        _ if is_folded => return vec![whole],
        _ if lines[0].is_empty() && whole.starts_with('-') => {
            Vec::from_iter(filled.iter().map(|it| it.trim_start_matches('-')))
        }
        Some((inside, _)) if !inside.starts_with('[') => inline_items(inside),
        _ => vec![whole.as_str()],
    };
    let texts = items.into_iter().map(|item| unquoted(item.trim()));
    texts.filter(|text| !text.trim().is_empty()).collect()
}

fn inline_items(list: &str) -> Vec<&str> {
    let (mut quote, mut is_at_start) = (None, true);
    let parts = list.split(|c: char| {
        match quote {
            Some(open) if open == c => quote = None,
            None if is_at_start && matches!(c, '"' | '\'') => quote = Some(c),
            _ => {}
        }
        is_at_start = c == ',' || (is_at_start && c.is_whitespace());
        c == ',' && quote.is_none()
    });
    parts.collect()
}

fn unquoted(value: &str) -> String {
    let single = value.strip_prefix('\'').and_then(|it| it.rsplit_once('\''));
    let mut double = serde_json::Deserializer::from_str(value).into_iter();
    match (single, double.next()) {
        (Some((inside, _)), _) => inside.replace("''", "'"),
        (_, Some(Ok(text))) => text,
        _ if matches!(value, "null" | "~") => String::new(),
        _ => value.split(" # ").next().unwrap_or(value).trim().into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::{prelude::*, test_runner::RngSeed};

    #[test]
    fn a_property_is_found_however_a_linter_writes_it() {
        for note in [
            "---\nproject_dir: \"/it's a: b\"\n---\n",
            "\u{feff}---\r\nProject_Dir: '/it''s a: b'\r\n---\r\n",
            "# Title\n\n---\n<<<<<<< HEAD\n\"project_dir\": >-\n  /it's a:\n  b\n=======\n---\n",
            "---\nproject_dir:\n  \"/it's a:\n  b\"\ntags: []\n---\n",
        ] {
            let found = Frontmatter::at_top(note).value("project_dir");
            assert_eq!(found.as_deref(), Some("/it's a: b"), "{note}");
        }
        let below = Frontmatter::first_in("---\na: b\n---\nsession_id: c\n");
        assert_eq!(below.value("session_id"), None);
        assert_eq!(Frontmatter::at_top("Text\n---\na: b\n---").value("a"), None);
    }

    #[test]
    fn a_list_is_read_in_both_styles() {
        for yaml in [
            "a: [it's, \"b, c\"] # mine",
            "a:\n- it's # mine\n  - 'b, c'",
        ] {
            let note = format!("---\n{yaml}\nz: 1\n---\n");
            assert_eq!(Frontmatter::at_top(&note).values("a"), ["it's", "b, c"]);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_quoted_text_reads_back_the_same(text in "x\\PC{0,20}", other in "[ -~]{0,20}") {
            let note = format!("---\nb:{other}\na: {}\n---\n", serde_json::json!(text));
            prop_assert_eq!(Frontmatter::at_top(&note).value("a"), Some(text));
        }
    }
}
