//! A view of text without a terminal's escape sequences, which would split names from values.

use super::Spans;
use super::text::{head, strip_any};

/// The escape character, and how JSON, shells and `cat -v` write it.
const ESCAPES: [&str; 6] = ["\x1b", r"\u001b", r"\x1b", r"\033", r"\e", "^["];

pub struct Uncoloured {
    pub text: String,
    /// For each sequence, its place in `text` and how many bytes have been left out up to its end.
    gaps: Vec<(usize, usize)>,
}

impl Uncoloured {
    /// `None` for a text that has no escape sequences.
    pub fn of(original: &str) -> Option<Self> {
        let (mut text, mut gaps, mut done) = (String::new(), Vec::new(), 0);
        for at in memchr::memchr3_iter(0x1b, b'\\', b'^', original.as_bytes()) {
            if let Some(rest) = after_sequence(&original[at..]) {
                text.push_str(&original[done..at]);
                done = original.len() - rest.len();
                gaps.push((text.len(), done - text.len()));
            }
        }
        (done > 0).then(|| Self {
            text: text + &original[done..],
            gaps,
        })
    }

    /// The same spans in the original text. Sequences at their edges stay outside them.
    pub fn original_spans(&self, mut spans: Spans) -> Spans {
        let original = |at: usize| {
            let passed = self.gaps.partition_point(|gap| gap.0 <= at);
            at + self.gaps[..passed].last().map_or(0, |gap| gap.1)
        };
        spans.retain(|span| !span.is_empty());
        for span in &mut spans {
            *span = original(span.start)..original(span.end - 1) + 1;
        }
        spans
    }
}

fn after_sequence(text: &str) -> Option<&str> {
    let rest = strip_any(text, &ESCAPES)?;
    if let Some(rest) = rest.strip_prefix("(B") {
        return Some(rest);
    }
    let rest = rest.strip_prefix('[')?;
    let rest = &rest[head(rest, |c| matches!(c, '0'..='9' | ';' | ':' | '?')).len()..];
    // Text that merely looks like an escape, such as `^[a-z]`, does not end as a colour does.
    let is_real = text.starts_with('\x1b');
    rest.strip_prefix(|c: char| matches!(c, 'm' | 'K') || is_real && c.is_ascii_alphabetic())
}
