//! Tracks which emphasis marks may be open in a paragraph. Older parsers look for the closing mark
//! even inside a code span, which would turn the rest of the span into live Markdown.

use pulldown_cmark::{Event, Tag, TagEnd};

const MARKS: [&str; 4] = ["*", "_", "~~", "=="];

#[derive(Default)]
pub struct Emphasis<'a> {
    /// For each of [`MARKS`], how often it is open in the current paragraph.
    open: [usize; 4],
    /// The paragraph's plain text that has not yet been searched for stray marks. The search is put
    /// off, because few code spans need it.
    unsearched: Vec<&'a str>,
}

impl<'a> Emphasis<'a> {
    /// Takes in an event, and the text that it was parsed from.
    pub fn see(&mut self, event: &Event, source: &'a str) {
        let mark = || usize::from(source.starts_with('_'));
        match event {
            Event::Start(Tag::Emphasis | Tag::Strong) => self.open[mark()] += 1,
            Event::End(TagEnd::Emphasis | TagEnd::Strong) => self.open[mark()] -= 1,
            Event::End(TagEnd::Paragraph | TagEnd::Item | TagEnd::Table) => {
                self.open = [0; 4];
                self.unsearched.clear();
            }
            Event::Text(_) => self.unsearched.push(source),
            _ => {}
        }
    }

    pub fn could_end_in(&mut self, code: &str) -> bool {
        if !code.contains(['*', '_', '~', '=']) {
            return false;
        }
        for plain in self.unsearched.drain(..) {
            for (open, mark) in self.open.iter_mut().zip(MARKS) {
                *open += usize::from(plain.contains(mark));
            }
        }
        let ends = |mark: &str| {
            let in_word = |after: &str| after.starts_with(|c: char| c.is_ascii_alphanumeric());
            (code.split(mark).skip(1)).any(|after| mark != "_" || !in_word(after))
        };
        (self.open.iter().zip(MARKS)).any(|(open, mark)| *open > 0 && ends(mark))
    }
}
