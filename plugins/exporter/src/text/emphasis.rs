//! Which marks may have opened emphasis. Older parsers look for the closing mark even in code.

use pulldown_cmark::{Event, Tag, TagEnd};

const MARKS: [&str; 4] = ["*", "_", "~~", "=="];

/// For each of [`MARKS`], how often it is open in the current paragraph.
#[derive(Default)]
pub struct Emphasis([usize; 4]);

impl Emphasis {
    /// Follows an event, whose `source` begins with its opening mark if it has one.
    pub fn see(&mut self, event: &Event, source: &str) {
        let own = &mut self.0[usize::from(source.starts_with('_'))];
        match event {
            Event::Start(Tag::Emphasis | Tag::Strong) => *own += 1,
            Event::End(TagEnd::Emphasis | TagEnd::Strong) => *own -= 1,
            Event::End(TagEnd::Paragraph | TagEnd::Item | TagEnd::Table) => self.0 = [0; 4],
            // Without an early exit, the loop that rules out most text is vectorised.
            Event::Text(text) if text.bytes().fold(false, |any, it| any | is_mark(it)) => {
                for (open, mark) in self.0.iter_mut().zip(MARKS) {
                    *open += usize::from(text.contains(mark));
                }
            }
            _ => {}
        }
    }

    pub fn could_end_in(&self, code: &str) -> bool {
        let ends = |mark: &str| {
            let in_word = |after: &str| after.starts_with(|c: char| c.is_ascii_alphanumeric());
            (code.split(mark).skip(1)).any(|after| mark != "_" || !in_word(after))
        };
        (self.0.iter().zip(MARKS)).any(|(open, mark)| *open > 0 && ends(mark))
    }
}

fn is_mark(byte: u8) -> bool {
    (byte == b'*') | (byte == b'_') | (byte == b'~') | (byte == b'=')
}
