//! Finds a span in text, at token boundaries.

use super::{budget::Budget, index::Index};
use memchr::memmem;
use std::ops::Range;

/// This character stands for any short text in a pattern.
pub const GAP: char = '\u{1}';

/// How many bytes a placeholder or a call's arguments may stand for.
const WIDEST_GAP: usize = 200;

/// Text to find. A space stands for any white space.
#[derive(Debug)]
pub struct Literal {
    /// What stands between the gaps; there is at least one part.
    parts: Vec<String>,
    /// What trying to match at one place is charged to the budget.
    cost: usize,
}

/// Marks the placeholders that prose uses in code: `<name>` and `...`.
pub fn with_gaps(span: &str) -> String {
    let (mut marked, mut rest) = (String::new(), span);
    // `<div>` on its own or with `</div>` is markup, and `Vec<u8>` is a type.
    let markup = span.contains("</") || (span.starts_with('<') && span.ends_with('>'));
    while let Some(c) = rest.chars().next() {
        let is_name = |c| matches!(c, 'a'..='z' | '-' | '_');
        let length = match c {
            '<' if !markup && !marked.ends_with(is_word) => {
                let beyond = rest[1..].trim_start_matches(is_name).strip_prefix('>');
                beyond.map_or(0, |beyond| rest.len() - beyond.len())
            }
            '…' => c.len_utf8(),
            // Go's `./...` and JavaScript's `...rest` mean themselves.
            '.' if marked.ends_with('/') => 0,
            '.' if rest.starts_with("...") && !rest[3..].starts_with(is_word) => 3,
            _ => 0,
        };
        marked.push(if length > 0 { GAP } else { c });
        rest = &rest[length.max(c.len_utf8())..];
    }
    if marked.contains(is_word) {
        marked
    } else {
        span.to_owned()
    }
}

impl Literal {
    /// With `any_arguments`, `eval()` also stands for `eval(x)`.
    pub fn new(span: &str, any_arguments: bool) -> Self {
        let mut text = span.split_ascii_whitespace().collect::<Vec<_>>().join(" ");
        if any_arguments && (text.strip_suffix("()")).is_some_and(|name| name.ends_with(is_word)) {
            text.pop();
        }
        let text = text.trim_matches([GAP, ' ']);
        let parts = text.split(GAP).map(|part| part.trim_matches(' ').into());
        let parts: Vec<String> = parts.collect();
        let cost = 40 + text.len() + 4 * WIDEST_GAP * (parts.len() - 1);
        Self { parts, cost }
    }

    /// Every occurrence in the index, with the number of its text.
    pub fn find<'a>(
        &'a self,
        index: &'a Index,
        budget: &'a Budget,
    ) -> Box<dyn Iterator<Item = (usize, Range<usize>)> + 'a> {
        let first = &self.parts[0];
        let Some((offset, places)) = index.rarest(first) else {
            let occurs = index.contains(self.opening().as_bytes(), budget);
            let texts = index.texts.iter().enumerate().take_while(move |_| occurs);
            return Box::new(texts.flat_map(|(number, text)| {
                self.find_in(text, budget).map(move |range| (number, range))
            }));
        };
        // White space may differ, so the way back to the start is counted without it.
        let lead = first[..offset].bytes().filter(|byte| *byte != b' ').count();
        let places = places.take_while(|_| budget.spend(self.cost));
        Box::new(places.filter_map(move |(number, place)| {
            let text = index.texts[number];
            let earlier = (0..=place).rev().take(lead + WIDEST_GAP);
            let mut earlier = earlier.filter(|at| !text.as_bytes()[*at].is_ascii_whitespace());
            Some((number, self.at(text, earlier.nth(lead)?)?))
        }))
    }

    /// Every occurrence in one text, by reading all of it.
    pub fn find_in(&self, text: &str, budget: &Budget) -> impl Iterator<Item = Range<usize>> {
        let opening = self.opening();
        let is_wanted = !opening.is_empty() && budget.spend(200 + text.len() / 4);
        let starts = is_wanted.then(|| memmem::find_iter(text.as_bytes(), opening));
        let starts = (starts.into_iter().flatten()).take_while(|_| budget.spend(self.cost));
        starts.filter_map(|start| self.at(text, start))
    }

    fn opening(&self) -> &str {
        self.parts[0].split(' ').next().unwrap_or_default()
    }

    fn at(&self, text: &str, start: usize) -> Option<Range<usize>> {
        let (first, others) = self.parts.split_first()?;
        let mut end = start + length(first, text.get(start..)?)?;
        for part in others {
            let mut places = (end..text.len())
                .take(WIDEST_GAP)
                .take_while(|at| text.as_bytes()[*at] != b'\n');
            end = places.find_map(|at| Some(at + length(part, text.get(at..)?)?))?;
        }
        let last = others.last().unwrap_or(first);
        let is_whole = !runs_on(first.chars(), text[..start].chars().rev())
            && !runs_on(last.chars().rev(), text[end..].chars());
        is_whole.then_some(start..end)
    }
}

/// How much of the start of `text` the part matches.
fn length(part: &str, text: &str) -> Option<usize> {
    let mut rest = text;
    for (number, chunk) in part.split(' ').enumerate() {
        let nearby = rest.bytes().take(WIDEST_GAP);
        let space = nearby.take_while(u8::is_ascii_whitespace).count();
        if (number > 0) != (space > 0) {
            return None;
        }
        rest = rest[space..].strip_prefix(chunk)?;
    }
    Some(text.len() - rest.len())
}

/// Whether a token continues past one end of a match. Both iterators start at that end: `inside`
/// goes into the match, and `outside` away from it.
fn runs_on(
    mut inside: impl Iterator<Item = char>,
    mut outside: impl Iterator<Item = char>,
) -> bool {
    let (Some(edge), Some(next)) = (inside.next(), outside.next()) else {
        return false;
    };
    match edge {
        // `npm` is in neither `pnpm` nor `npm-check`.
        _ if is_word(edge) => is_word(next) || (next == '-' && outside.next().is_some_and(is_word)),
        '-' => is_word(next) || next == '-',
        '=' | '!' | '&' | '|' => next == edge || "=!<>".contains(next) && edge == '=',
        // `rm -rf /` is not in `rm -rf /tmp`.
        '/' | '.' | '~' | '*' => {
            inside.next() == Some(' ') && (is_word(next) || "/.".contains(next))
        }
        _ => false,
    }
}

/// Whether a character can be part of a longer word. Those from U+2E80 on, such as Chinese, cannot:
/// they are written without spaces, so any place between them is a boundary.
fn is_word(c: char) -> bool {
    c == '_' || (c < '\u{2e80}' && c.is_alphanumeric())
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::{prelude::*, test_runner::RngSeed};

    fn indexed(literal: &Literal, text: &str) -> Vec<Range<usize>> {
        let (index, budget) = (
            Index::new(vec!["", text], literal.parts.iter().map(String::as_str)),
            Budget::from_millis(1),
        );
        literal
            .find(&index, &budget)
            .map(|(_, range)| range)
            .collect()
    }

    #[test]
    fn a_span_matches_whole_tokens() {
        for (span, text, expected) in [
            ("npm", "run npm.", true),
            ("npm", "pnpm npm-check npm_x énpm", false),
            ("--force", "--force-with-lease", false),
            ("-f", "--f a-f", false),
            ("eval()", "y = eval(x)", true),
            ("eval()", "literal_eval(x); eval = 1", false),
            (".unwrap()", "a.unwrap()", true),
            ("==", "a === b !== c", false),
            ("==", "a==b", true),
            ("x=", "x='a'", true),
            ("rm -rf /", "rm -rf /tmp", false),
            ("as any", "(x as\n  any)", true),
            ("其实", "这其实是", true),
            ("where <bin>.exe", "where node.exe", true),
            ("open(..., 'w')", "open(path, 'w')", true),
            ("go test ./...", "go test ./cmd", false),
            ("Vec<usize>", "Vec<u8>", false),
            ("<br>", "<hr>", false),
            (" ", "a b", false),
        ] {
            let found = indexed(&Literal::new(&with_gaps(span), true), text);
            assert_eq!(!found.is_empty(), expected, "{span} in {text}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, ..Default::default() })]

        #[test]
        fn the_index_finds_what_trying_every_place_finds(
            span in "[ab(é中. -]{0,4}[ab中]", before in "[ab(é中. \n-]{0,9}", after in "[ab(é中. \n-]{0,9}"
        ) {
            let text = format!("{before}{span}{after}");
            let literal = Literal::new(&span, true);
            let expected: Vec<_> = (0..text.len()).rev().filter_map(|at| literal.at(&text, at)).collect();
            prop_assert!(expected.is_empty() || Index::new(vec![&text], [&*span].into_iter()).may_hold(&span));
            prop_assert_eq!(indexed(&literal, &text), expected);
        }
    }
}
