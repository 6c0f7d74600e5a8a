//! Removes private passages and secrets from text.
//!
//! One pass finds the [`clues`]: words that announce a secret ("telling words", such as `password`),
//! tokens' prefixes and programs' names. Each clue has a rule that reads the text around it: a name's
//! [`forms`], a token's [`families`], a program's [`commands`]. Text without a clue costs only that pass.

mod clues;
mod code;
mod colours;
mod commands;
mod ends;
mod families;
mod forms;
mod hit;
mod keys;
mod names;
mod pattern;
mod private;
mod shapes;
mod strings;
mod tables;
#[cfg(test)]
mod tests;
mod text;
mod tokens;
mod urls;
mod values;
mod words;

use std::io;
use std::ops::Range;

use regex::{Regex, RegexBuilder};

use colours::Uncoloured;

pub const MARK: &str = "[REDACTED]";
const PRIVATE_MARK: &str = "[PRIVATE]";

type Spans = Vec<Range<usize>>;

/// Checks the syntax of one of the user's `redact` patterns, without compiling it.
pub fn check_pattern(pattern: &str) -> Result<(), String> {
    // With no room to compile into, building stops as soon as the pattern has been parsed.
    match RegexBuilder::new(pattern).size_limit(0).build() {
        Err(regex::Error::Syntax(report)) => {
            let cause = report.lines().last().unwrap_or_default();
            Err(cause.trim_start_matches("error: ").into())
        }
        _ => Ok(()),
    }
}

pub struct Redactor(Vec<Regex>);

impl Redactor {
    pub fn new(patterns: &[String]) -> io::Result<Self> {
        let compile = |pattern: &String| {
            Regex::new(pattern).map_err(|error| {
                let message = format!("fix the `redact` pattern '{pattern}': {error}");
                io::Error::new(io::ErrorKind::InvalidInput, message)
            })
        };
        let patterns = patterns.iter().map(compile).collect::<io::Result<_>>()?;
        Ok(Self(patterns))
    }

    /// Removes private passages, secrets and the matches of the user's patterns.
    pub fn redact(&self, text: &mut String) {
        replace(text, PRIVATE_MARK, private::find);
        replace(text, MARK, |text| {
            let mut spans = clues::find_secrets(text);
            spans.extend(self.matches(text));
            spans
        });
    }

    /// Removes only the matches of the user's patterns.
    pub fn remove_own(&self, text: &mut String) {
        replace(text, MARK, |text| self.matches(text).collect());
    }

    fn matches(&self, text: &str) -> impl Iterator<Item = Range<usize>> {
        let matches = self.0.iter().flat_map(|pattern| pattern.find_iter(text));
        matches.map(|found| found.range())
    }
}

/// Puts one `mark` in the place of each group of overlapping spans that `find` returns.
fn replace(text: &mut String, mark: &str, find: impl Fn(&str) -> Spans) {
    let mut spans = match Uncoloured::of(text) {
        Some(plain) => plain.original_spans(find(&plain.text)),
        None => find(text),
    };
    spans.retain(|span| !span.is_empty());
    if spans.is_empty() {
        return;
    }
    spans.sort_unstable_by_key(|span| span.start);
    let (mut clean, mut done) = (String::with_capacity(text.len()), 0);
    for span in spans {
        if span.start >= done {
            clean.push_str(&text[done..span.start]);
            clean.push_str(mark);
        }
        done = done.max(span.end);
    }
    clean.push_str(&text[done..]);
    *text = clean;
}
