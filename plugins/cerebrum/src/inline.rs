//! Splits an entry into prose and code spans.

use memchr::{memchr, memchr3, memmem};
use std::borrow::Cow;

/// Longer runs of backticks open no span.
const LONGEST_RUN: usize = 16;

/// Some prose, and the code span that follows it.
#[derive(Debug, PartialEq)]
pub struct Piece<'a> {
    pub prose: &'a str,
    pub code: Option<Cow<'a, str>>,
    /// Where the prose ends in the entry.
    pub at: usize,
}

impl Piece<'_> {
    /// Returns the text of the code span, which is empty if the piece has none.
    pub fn span(&self) -> &str {
        self.code.as_deref().unwrap_or_default()
    }
}

/// Splits an entry into pieces. Comments, fenced blocks and struck-out text are left out, because a
/// reader would not take them for a rule.
pub fn pieces(entry: &str) -> impl Iterator<Item = Piece<'_>> {
    let bytes = entry.as_bytes();
    let mut start = 0;
    // Marks that were never closed are not searched for again, which keeps the scan linear.
    let mut unclosed: Vec<&str> = Vec::new();
    std::iter::from_fn(move || {
        let from = start;
        let mut next = from;
        while let Some(at) = memchr3(b'`', b'<', b'~', &bytes[next..]).map(|at| next + at) {
            let (opener, closer) = marks(&entry[at..]);
            if notes::is_escaped(entry, at) {
                next = at + 1;
                continue;
            }
            next = at + opener;
            let Some(closer) = closer.filter(|closer| !unclosed.contains(closer)) else {
                continue;
            };
            let Some(length) = find_closer(&bytes[next..], closer) else {
                unclosed.push(closer);
                continue;
            };
            start = next + length + closer.len();
            let inner = &entry[next..next + length];
            let fenced = opener >= 3 && inner.contains('\n');
            let code = (bytes[at] == b'`' && !fenced).then(|| span(inner));
            let prose = &entry[from..at];
            return Some(Piece { prose, code, at });
        }
        start = entry.len();
        (from < start).then(|| Piece {
            prose: &entry[from..],
            code: None,
            at: start,
        })
    })
}

/// The length of the mark that opens `text`, and the mark that would close it.
fn marks(text: &str) -> (usize, Option<&str>) {
    let first = text.as_bytes()[0];
    let run = text.bytes().take_while(|byte| *byte == first).count();
    match (first, run) {
        (b'`', 1..=LONGEST_RUN) | (b'~', 2..=LONGEST_RUN) => (run, Some(&text[..run])),
        _ if text.starts_with("<!--") => (4, Some("-->")),
        _ => (run, None),
    }
}

fn find_closer(text: &[u8], closer: &str) -> Option<usize> {
    if !closer.starts_with('`') {
        return memmem::find(text, closer.as_bytes());
    }
    let mut at = 0;
    loop {
        at += memchr(b'`', &text[at..])?;
        let run = text[at..].iter().take_while(|byte| **byte == b'`').count();
        if run == closer.len() {
            return Some(at);
        }
        at += run;
    }
}

/// Returns a span's text as CommonMark reads it: a line end is a space, and one space at both ends
/// is padding.
fn span(inner: &str) -> Cow<'_, str> {
    if memchr(b'\n', inner.as_bytes()).is_some() {
        let lines: Vec<&str> = inner.lines().map(str::trim).collect();
        return lines.join(" ").trim().to_owned().into();
    }
    let unpadded = inner.strip_prefix(' ').and_then(|s| s.strip_suffix(' '));
    let unpadded = unpadded.filter(|text| !text.trim().is_empty());
    unpadded.unwrap_or(inner).into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::{prelude::*, test_runner::RngSeed};
    use pulldown_cmark::{Event, Parser};

    fn spans(entry: &str) -> Vec<String> {
        (pieces(entry).filter_map(|piece| piece.code.map(Cow::into_owned))).collect()
    }

    #[test]
    fn hidden_and_retired_text_has_no_spans() {
        let entry = "`a` <!-- `b` --> ~~`c`~~ `<!--`\n  ```sh\n  `d`\n  ```\n`e\n    f`";
        assert_eq!(spans(entry), ["a", "<!--", "e f"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn spans_are_those_of_commonmark(entry in "a(`|``| |é|b|\\\\a|\\*){0,24}") {
            let expected = Parser::new(&entry).filter_map(|event| match event {
                Event::Code(code) => Some(code.to_string()),
                _ => None,
            });
            prop_assert_eq!(spans(&entry), expected.collect::<Vec<_>>());
        }
    }
}
