//! Small ways to take text apart, which the rules share.

use std::ops::Range;

pub const QUOTES: [char; 3] = ['"', '\'', '`'];
pub const BLANKS: [char; 4] = [' ', '\t', '\u{a0}', '\u{3000}'];

/// Where `part`, which is a slice of `text`, lies in it.
pub fn span_of(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

/// What follows `part`, which is a slice of `text`.
pub fn after<'a>(text: &'a str, part: &str) -> &'a str {
    &text[span_of(text, part).end..]
}

/// What precedes `part`, which is a slice of `text`.
pub fn before<'a>(text: &'a str, part: &str) -> &'a str {
    &text[..span_of(text, part).start]
}

/// The characters at the start of `text` that pass the test.
pub fn head(text: &str, test: impl Fn(char) -> bool) -> &str {
    &text[..text.len() - text.trim_start_matches(test).len()]
}

/// The characters at the end of `text` that pass the test.
pub fn tail(text: &str, test: impl Fn(char) -> bool) -> &str {
    &text[text.trim_end_matches(test).len()..]
}

/// At most `length` bytes from the start of `text`.
pub fn start_of(text: &str, length: usize) -> &str {
    &text[..text.floor_char_boundary(length)]
}

/// At most `length` bytes from the end of `text`.
pub fn end_of(text: &str, length: usize) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(length))..]
}

pub fn first_line(text: &str) -> &str {
    &text[..memchr::memchr2(b'\n', b'\r', text.as_bytes()).unwrap_or(text.len())]
}

pub fn last_line(text: &str) -> &str {
    &text[memchr::memrchr2(b'\n', b'\r', text.as_bytes()).map_or(0, |at| at + 1)..]
}

/// What follows the first line's end.
pub fn next_lines(text: &str) -> Option<&str> {
    Some(text.split_once('\n')?.1)
}

pub fn first_word(text: &str) -> &str {
    head(text, |c| !c.is_whitespace())
}

pub fn skip_blanks(text: &str) -> &str {
    text.trim_start_matches(BLANKS)
}

pub fn indent(line: &str) -> usize {
    line.len() - skip_blanks(line).len()
}

/// The lines at the start of `text` that are indented by more than `depth`.
pub fn block(text: &str, depth: usize) -> &str {
    let is_inside = |line: &&str| indent(line) > depth || line.trim().is_empty();
    let last = text.lines().take_while(is_inside).last();
    text[..last.map_or(0, |line| span_of(text, line).end)].trim()
}

/// What follows the first of the `prefixes` that `text` starts with, in any letter case.
pub fn strip_any<'a>(text: &'a str, prefixes: &[&str]) -> Option<&'a str> {
    prefixes.iter().find_map(|prefix| {
        let (start, rest) = text.split_at_checked(prefix.len())?;
        start.eq_ignore_ascii_case(prefix).then_some(rest)
    })
}

/// What precedes the first of the `suffixes` that `text` ends with, in any letter case.
pub fn strip_any_end<'a>(text: &'a str, suffixes: &[&str]) -> Option<&'a str> {
    suffixes.iter().find_map(|suffix| {
        let (rest, end) = text.split_at_checked(text.len().checked_sub(suffix.len())?)?;
        end.eq_ignore_ascii_case(suffix).then_some(rest)
    })
}

pub fn is_identifier(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

pub fn is_dashed(c: char) -> bool {
    is_identifier(c) || c == '-'
}

pub fn is_dotted(c: char) -> bool {
    is_dashed(c) || c == '.'
}

pub fn is_base64(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '+' | '/' | '=')
}

pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

pub fn is_capitals(text: &str) -> bool {
    !text.bytes().any(|byte| byte.is_ascii_lowercase())
        && text.bytes().any(|byte| byte.is_ascii_uppercase())
}

/// The words of a name in any case style, without its digits: `dbAPIKey_2` has `db`, `API`, `Key`.
pub fn words_of(mut name: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        name = name.trim_start_matches(|c: char| !c.is_ascii_alphabetic());
        let capitals = head(name, |c| c.is_ascii_uppercase()).len();
        let small = head(&name[capitals..], |c| c.is_ascii_lowercase()).len();
        let length = match capitals > 1 && small > 0 {
            // The last capital of an acronym begins the next word.
            true => capitals - 1,
            false => capitals + small,
        };
        let word;
        (word, name) = name.split_at(length);
        (!word.is_empty()).then_some(word)
    })
}
