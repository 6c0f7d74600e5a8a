//! Makes text from a user or a model safe to stand in a note that Obsidian opens.
//!
//! Each text is first sanitised, which [`Policy::sanitise`] does, and then its Markdown is escaped
//! by the rules of its [`Policy`], which are in `strict` and `lenient`.

mod emphasis;
mod lenient;
mod policy;
mod prose;
mod strict;
#[cfg(test)]
mod tests;

pub use lenient::DEEPEST_OWN_HEADING;
pub use policy::{Policy, own_comment};

use crate::code::{self, ZERO_WIDTH_SPACE};
use crate::cut;

impl Policy {
    /// Returns any text as paragraphs, lists and code blocks.
    pub fn block(self, text: &str) -> String {
        let mut block = String::new();
        self.write(&mut block, self.sanitise(text).trim());
        block
    }

    /// Adds sanitised `text` to `out`. If a strictly escaped text stops inside a code block or a
    /// table, this returns the lines with which its continuation must begin.
    pub fn write<'a>(self, out: &mut String, text: &'a str) -> &'a str {
        if self == Self::Lenient {
            *out += &lenient::escape(text);
            return "";
        }
        let reopen = strict::write(out, text);
        strict::end_line(out);
        &text[reopen]
    }

    /// Returns any text as one line, for a heading or a list item.
    pub fn line(self, text: &str) -> String {
        match self {
            Self::Strict => prose::escape_line(&self.sanitise_line(text)),
            Self::Lenient => lenient::escape_line(text),
        }
    }
}

/// Returns any text as a code span on one line.
pub fn span(text: &str) -> String {
    code::span(&code::without_query(&Policy::Strict.sanitise_line(text)))
}

/// Returns any text as the value of a property. Obsidian finds links in properties and Dataview
/// renders them, so links, tags and queries are broken up by a zero-width space.
pub fn property(text: &str, limit: usize) -> String {
    let line = Policy::Strict.sanitise_line(cut::first_chars(text.trim_start(), limit * 4));
    let start = cut::split(&line, limit).map_or(&*line, |(start, _)| start);
    let mut value = String::new();
    for c in start.chars() {
        let active = match value.chars().next_back() {
            Some('[') => c == '[',
            Some(']') => c == '(',
            Some('<') => c.is_ascii_alphabetic(),
            _ => matches!(c, '=' | '$') && value.trim_end().ends_with('`'),
        };
        value.extend(active.then_some(ZERO_WIDTH_SPACE));
        value.push(c);
    }
    if start.len() < line.len() {
        value.push('…');
    }
    value
}
