//! Tracks which emphasis marks may be open in a paragraph. Older parsers look for the closing mark
//! even inside a code span, which would turn the rest of the span into live Markdown.

use pulldown_cmark::{Event, Tag, TagEnd};
use std::ops::Range;

const MARKS: [&str; 4] = ["*", "_", "~~", "=="];

pub struct Emphasis<'a> {
    text: &'a str,
    /// For each of [`MARKS`], how often it is open in the current paragraph.
    open: [usize; 4],
    /// The paragraph's plain text that has not yet been searched for stray marks. The search is put
    /// off, because few code spans need it.
    unsearched: Vec<Range<usize>>,
}

impl<'a> Emphasis<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            open: [0; 4],
            unsearched: Vec::new(),
        }
    }

    pub fn see(&mut self, event: &Event, range: &Range<usize>) {
        let mark = || usize::from(self.text[range.start..].starts_with('_'));
        match event {
            Event::Start(Tag::Emphasis | Tag::Strong) => self.open[mark()] += 1,
            Event::End(TagEnd::Emphasis | TagEnd::Strong) => self.open[mark()] -= 1,
            Event::End(TagEnd::Paragraph | TagEnd::Item | TagEnd::Table) => {
                self.open = [0; 4];
                self.unsearched.clear();
            }
            Event::Text(_) => self.unsearched.push(range.clone()),
            _ => {}
        }
    }

    pub fn could_end_in(&mut self, code: &str) -> bool {
        if !code.contains(['*', '_', '~', '=']) {
            return false;
        }
        for plain in self.unsearched.drain(..) {
            for (open, mark) in self.open.iter_mut().zip(MARKS) {
                *open += usize::from(self.text[plain.clone()].contains(mark));
            }
        }
        let ends = |mark: &str| {
            let in_word = |after: &str| after.starts_with(|c: char| c.is_ascii_alphanumeric());
            (code.split(mark).skip(1)).any(|after| mark != "_" || !in_word(after))
        };
        (self.open.iter().zip(MARKS)).any(|(open, mark)| *open > 0 && ends(mark))
    }
}
