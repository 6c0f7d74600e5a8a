//! Removes secrets from text. The built-in rules are plain scans rather than regular expressions,
//! which would take longer to compile than a whole hook may run.

mod assignments;
#[cfg(test)]
mod tests;
mod tokens;
mod values;

use std::io;
use std::ops::Range;

use regex::{Regex, RegexBuilder};

pub const MARK: &str = "[REDACTED]";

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

    pub fn remove_own(&self, text: &mut String) {
        for pattern in &self.0 {
            *text = pattern.replace_all(text, MARK).into();
        }
    }

    pub fn redact(&self, text: &mut String) {
        let mut spans = Spans::new();
        tokens::find(text, &mut spans);
        assignments::find(text, &mut spans);
        let matches = self.0.iter().flat_map(|pattern| pattern.find_iter(text));
        spans.extend(matches.map(|found| found.range()));
        spans.retain(|span| !span.is_empty());
        if spans.is_empty() {
            return;
        }
        spans.sort_unstable_by_key(|span| span.start);
        let (mut clean, mut done) = (String::with_capacity(text.len()), 0);
        for span in spans {
            if span.start >= done {
                clean.push_str(&text[done..span.start]);
                clean.push_str(MARK);
            }
            done = done.max(span.end);
        }
        clean.push_str(&text[done..]);
        *text = clean;
    }
}

/// How many bytes at the start of `text` pass the test.
fn run(text: &[u8], test: impl Fn(u8) -> bool) -> usize {
    text.iter().take_while(|&&byte| test(byte)).count()
}

/// How many bytes at the end of `text` pass the test.
fn run_back(text: &[u8], test: impl Fn(u8) -> bool) -> usize {
    text.iter().rev().take_while(|&&byte| test(byte)).count()
}
