//! Finds the entries of a note, or of one topic in it.

use crate::notation::ADVICE;
use crate::topic::Topic;
use memchr::{memchr, memmem};
use notes::retired;
use std::collections::HashSet;
use std::ops::Range;

/// The heading level given to a line that is all bold.
const BOLD: usize = 7;

/// One lesson: a list item with all that is nested in it, a paragraph or a table row.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Entry<'a> {
    /// The line on which the entry begins, counting from 1.
    pub line: usize,
    /// Where `text` begins in the note.
    pub at: usize,
    /// Its Markdown, without the bullet.
    pub text: &'a str,
}

impl<'a> Entry<'a> {
    /// The text after any `[date]`, `**[date]**` or `**(date)**`.
    pub fn undated(&self) -> &'a str {
        let rest = is_dated(self.text).then(|| self.text.split_once([']', ')']));
        rest.flatten().map_or(self.text, |(_, rest)| {
            rest.trim_start_matches(['*', ':']).trim_start()
        })
    }

    /// What it says: without its date, and without the mark that a review ends advice with.
    pub fn words(&self) -> &'a str {
        let text = self.undated().trim_end();
        let end = text.split_at_checked(text.len().saturating_sub(ADVICE.len()));
        end.filter(|(_, end)| end.eq_ignore_ascii_case(ADVICE))
            .map_or(text, |(words, _)| words.trim_end())
    }
}

/// A topic's entries in a note, apart from retired ones, or `None` if it has no such section.
pub fn entries(note: &str, topic: Topic) -> Option<Vec<Entry<'_>>> {
    let mut scanner = Scanner {
        note,
        topic: Some(topic),
        ..Scanner::default()
    };
    let entries = scanner.scan();
    scanner.has_section.then_some(entries)
}

/// Returns every entry of a note that is not retired, whichever heading it stands under.
pub fn all_entries(note: &str) -> Vec<Entry<'_>> {
    with_headings(note).0
}

pub(crate) struct Heading<'a> {
    pub at: usize,
    pub level: usize,
    pub title: &'a str,
}

/// Returns [`all_entries`], and the note's headings.
pub(crate) fn with_headings(note: &str) -> (Vec<Entry<'_>>, Vec<Heading<'_>>) {
    let mut scanner = Scanner {
        note,
        section: Some(0),
        ..Scanner::default()
    };
    (scanner.scan(), scanner.headings)
}

/// A git merge that keeps both sides brings a retired entry back beside its struck-out form, so
/// that copy is dropped too.
fn drop_retired(entries: &mut Vec<Entry>) {
    let is_retired = |it: &Entry| retired::is_retired(it.undated()) || retired::is_retired(it.text);
    let dated = entries
        .iter()
        .filter(|it| is_retired(it) && is_dated(it.text));
    let originals = HashSet::<String>::from_iter(dated.filter_map(|it| retired::original(it.text)));
    entries.retain(|entry| !is_retired(entry) && !originals.contains(entry.text));
}

/// How the latest entry began, which decides what continues it.
#[derive(Clone, Copy, PartialEq)]
enum Open {
    Item { indent: usize },
    Paragraph,
    Heading,
}

#[derive(Default)]
struct Scanner<'a> {
    note: &'a str,
    at: usize,
    topic: Option<Topic>,
    /// The heading level of the topic's section, while the scanner is inside that section.
    section: Option<usize>,
    has_section: bool,
    open: Option<Open>,
    after_blank: bool,
    /// An unclosed fence or comment counts as text, so that it hides no rules. These flags remember
    /// that one was seen, so that the rest of the note is not searched for its end again.
    unclosed_fence: bool,
    unclosed_comment: bool,
    found: Vec<Range<usize>>,
    headings: Vec<Heading<'a>>,
}

impl<'a> Scanner<'a> {
    fn scan(&mut self) -> Vec<Entry<'a>> {
        let note = self.note;
        self.at = note.len() - notes::frontmatter::split(note).1.len();
        while self.at < note.len() {
            self.step();
        }
        let (mut line, mut counted) = (1, 0);
        let entries = self.found.drain(..).map(|range| {
            line += memchr::memchr_iter(b'\n', &note.as_bytes()[counted..range.start]).count();
            counted = range.start;
            let text = note[range.clone()].trim_start();
            let (at, text) = (range.end - text.len(), text.trim_end());
            Entry { line, at, text }
        });
        let mut entries = Vec::from_iter(entries.filter(|entry| !entry.text.is_empty()));
        if notes::has(note, "~~") {
            drop_retired(&mut entries);
        }
        entries
    }

    fn is_title(&self, heading: &str) -> bool {
        self.topic.is_some_and(|topic| topic.is_named_by(heading))
    }

    fn next_line(&mut self) -> &'a str {
        let rest = &self.note[self.at..];
        let line = &rest[..memchr(b'\n', rest.as_bytes()).map_or(rest.len(), |end| end + 1)];
        self.at += line.len();
        line
    }

    fn step(&mut self) {
        let line = self.next_line();
        let rest = line.trim_start_matches([' ', '\t', '\u{a0}', '>']);
        let (start, indent) = (self.at - rest.len(), line.len() - rest.len());
        let text = rest.trim_end();
        let after_blank = std::mem::replace(&mut self.after_blank, text.is_empty());
        if text.is_empty() || self.skip_comment(text, start) {
            self.after_blank = true;
        } else if self.skip_fence(text) {
            self.extend();
        } else if let Some((level, title)) = self.heading(text, indent, after_blank) {
            let inside = self.section.is_some_and(|section| level > section);
            self.open = None;
            let at = start;
            self.headings.push(Heading { at, level, title });
            if !inside {
                self.section = self.is_title(title).then_some(level);
                self.has_section |= self.section.is_some();
            } else if title.contains('`') && title.contains(' ') {
                // A heading with words and a code span is an entry itself. A span alone only names
                // a subject.
                self.begin(start + text.find(title).unwrap_or(0), Open::Heading);
            }
        } else if text.bytes().all(|byte| b"-*_=|: ".contains(&byte)) {
            self.open = None;
        } else if self.section.is_some() {
            self.add(text, start, indent, after_blank);
        }
    }

    fn add(&mut self, text: &str, start: usize, indent: usize, after_blank: bool) {
        let item = after_bullet(text);
        let continues = match self.open {
            _ if is_dated(item.unwrap_or(text)) && (item.is_some() || indent == 0) => false,
            Some(Open::Item { indent: outer }) if indent > outer => true,
            Some(Open::Heading) => item.is_none(),
            Some(_) => item.is_none() && !after_blank && !text.starts_with('|'),
            None => false,
        };
        match item {
            _ if continues => self.extend(),
            Some(item) => self.begin(start + text.len() - item.len(), Open::Item { indent }),
            None if is_dated(text) => self.begin(start, Open::Item { indent }),
            None => self.begin(start, Open::Paragraph),
        }
    }

    fn begin(&mut self, start: usize, open: Open) {
        self.found.push(start..self.at);
        self.open = Some(open);
    }

    fn extend(&mut self) {
        if let Some(entry) = self.found.last_mut().filter(|_| self.open.is_some()) {
            entry.end = self.at;
        }
    }

    fn skip_comment(&mut self, text: &str, start: usize) -> bool {
        if self.unclosed_comment || !text.starts_with("<!--") {
            return false;
        }
        match memmem::find(&self.note.as_bytes()[start..], b"-->") {
            Some(length) => self.at = start + length + "-->".len(),
            None => self.unclosed_comment = true,
        }
        !self.unclosed_comment
    }

    fn skip_fence(&mut self, text: &str) -> bool {
        if self.unclosed_fence || !(text.starts_with("```") || text.starts_with("~~~")) {
            return false;
        }
        let mark = char::from(text.as_bytes()[0]);
        let info = text.trim_start_matches(mark);
        if info.contains('`') {
            return false;
        }
        let (fence, resume) = (&text[..text.len() - info.len()], self.at);
        while self.at < self.note.len() {
            let line = self.next_line().trim_start_matches([' ', '\t', '>']);
            if line.starts_with(fence) && line.trim_start_matches(mark).trim().is_empty() {
                return true;
            }
        }
        (self.at, self.unclosed_fence) = (resume, true);
        false
    }

    /// Returns the level and title of a heading, whether it has `#`s, an underline or bold type.
    fn heading(&mut self, text: &'a str, indent: usize, alone: bool) -> Option<(usize, &'a str)> {
        let title = text.trim_start_matches('#');
        let level = text.len() - title.len();
        if indent > 3 || after_bullet(text).is_some() {
            return None;
        }
        if (1..=6).contains(&level) && (title.starts_with([' ', '\t']) || self.is_title(title)) {
            return Some((level, title.trim()));
        }
        // An underlined or bold line could also be an entry. It is taken for one if it continues an
        // entry, holds code or has a date.
        if (self.open.is_some() && !alone) || text.contains('`') || is_dated(text) {
            return None;
        }
        let resume = self.at;
        let below = self.next_line().trim_end();
        for (level, mark) in [(1, '='), (2, '-')] {
            if below.len() > 2 && below.trim_start_matches(mark).is_empty() {
                return Some((level, text));
            }
        }
        self.at = resume;
        let bold = text.starts_with("**") && text.trim_end_matches(':').ends_with("**");
        bold.then_some((BOLD, text))
    }
}

fn after_bullet(text: &str) -> Option<&str> {
    let unnumbered = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let rest = match text.len() - unnumbered.len() {
        0 => text.strip_prefix(['-', '*', '+', '•']),
        1..=3 => unnumbered.strip_prefix(['.', ')']),
        _ => None,
    };
    rest.filter(|rest| rest.starts_with(char::is_whitespace))
}

/// Whether the text opens with a date in brackets or in bold, in any order of its parts.
fn is_dated(text: &str) -> bool {
    let date = text.trim_start().trim_start_matches(['*', '[', '(']);
    let in_date = |byte: &u8| byte.is_ascii_digit() || b"-/.".contains(byte);
    // A date in words counts only if it is about all that its brackets hold.
    let is_in_words = || {
        let start = &date[..date.floor_char_boundary(20)];
        let inside = start.split_once([']', ')']);
        inside.is_some_and(|(inside, _)| notes::time::date_in(inside).is_some())
    };
    date.len() < text.trim_start().len()
        && (date.bytes().take(8).filter(in_date).count() == 8 || is_in_words())
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::{prelude::*, test_runner::RngSeed};

    fn entries(note: &str) -> Option<Vec<Entry<'_>>> {
        super::entries(note, Topic::DoNotRepeat)
    }

    fn texts(note: &str) -> Vec<&str> {
        entries(note).unwrap().iter().map(|e| e.text).collect()
    }

    #[test]
    fn every_shape_of_entry_is_found_with_its_line() {
        let note = "---\na: b\n---\n## Do-Not-Repeat\n- one\n  wraps\nlazily\n* two\n\
            [2026-01-02] three\n[02/01/2026] four\n\n### Git\n1. five\n   - nested\n\n   more\n\
            \x20  - **(2026-01-03)** six\n\nseven\n\n| a | b |\n|---|---|\n| c | d |\n## Next\n- no\n";
        let found = entries(note).unwrap();
        let found: Vec<_> = found.iter().map(|e| (e.line, e.text)).collect();
        let expected = [
            (5, "one\n  wraps\nlazily"),
            (8, "two"),
            (9, "[2026-01-02] three"),
            (10, "[02/01/2026] four"),
            (13, "five\n   - nested\n\n   more"),
            (17, "**(2026-01-03)** six"),
            (19, "seven"),
            (21, "| a | b |"),
            (23, "| c | d |"),
        ];
        assert_eq!(found, expected);
    }

    #[test]
    fn a_date_is_no_part_of_what_an_entry_says() {
        let note =
            "- a\n## B\n* [2026-01-02] c\n- **(2026-01-02)**: d\n\n[02/01/2026] e\n- [x] f\n";
        let said: Vec<_> = all_entries(note).iter().map(Entry::undated).collect();
        assert_eq!(said, ["a", "c", "d", "e", "[x] f"]);
    }

    #[test]
    fn the_heading_may_be_spelt_in_many_ways() {
        for heading in [
            "# DO NOT REPEAT",
            "##Do-Not-Repeat",
            "### 🚫 Don’t repeat (gotchas) ###",
            "Do_not_repeat\n-----",
            "**Do-Not-Repeat:**",
            "## Niet herhalen",
            "## Não repetir",
            "## 不要重复",
        ] {
            assert_eq!(texts(&format!("- no\n\n{heading}\n- yes\n")), ["yes"]);
        }
        assert_eq!(entries("## Learnings\n- do not repeat\n"), None);
    }

    #[test]
    fn the_section_may_come_back_under_each_date() {
        let note = "## 1 May\n### Do-Not-Repeat\n- a\n### Learnings\n- b\n\
            ## 2 May\n- c\n### Do-Not-Repeat\n- d";
        assert_eq!(texts(note), ["a", "d"]);
    }

    #[test]
    fn a_subheading_with_code_is_an_entry() {
        let note = "## Do-Not-Repeat\n### Never `x`\n\nIt hangs.\n### `topic`\n- b\n";
        assert_eq!(texts(note), ["Never `x`\n\nIt hangs.", "b"]);
    }

    #[test]
    fn comments_and_fences_hold_neither_entries_nor_headings() {
        let note = "```\n## Do-Not-Repeat\n- no\n```\n## Do-Not-Repeat\n<!--\n- no\n## End\n-->\n\
            ~~~\n# end\n- no\n~~~\n- yes\n";
        assert_eq!(texts(note), ["yes"]);
    }

    #[test]
    fn a_retired_entry_stays_retired_after_a_merge() {
        let note = "## Do-Not-Repeat\n- [2026-01-02] a\n- [2026-01-02] ~~a~~ (retired 2026-02-03)\n\
            - ~~[2026-01-02] b~~\n- ~~c~~ d\n- [2026-03-04] a\n";
        assert_eq!(texts(note), ["~~c~~ d", "[2026-03-04] a"]);
    }

    #[test]
    fn an_unclosed_fence_or_comment_hides_nothing() {
        assert_eq!(texts("<!--\n```sh\n## Do-Not-Repeat\n- yes\n"), ["yes"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn an_entry_begins_on_the_line_it_cites(
            body in "(\n|\n\n|- |  |### |```|<!--|-->|---|\\*\\*|\\[2026-01-02\\]|>|`|é|a){0,40}"
        ) {
            let note = format!("# Do-Not-Repeat\n{body}");
            for entry in entries(&note).unwrap() {
                let cited = note.lines().nth(entry.line - 1).unwrap();
                prop_assert!(cited.contains(entry.text.lines().next().unwrap()));
            }
        }
    }
}
