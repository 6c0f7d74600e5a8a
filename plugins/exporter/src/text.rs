//! Turns conversation text into Markdown that shows it and does nothing else.

mod code;
mod emphasis;
mod fold;
mod markdown;
mod prose;
#[cfg(test)]
mod tests;

pub use fold::{prefix, resume, split};

use notes::code::{BREAK, fence_for};
use std::borrow::Cow;

/// Longer text is a pasted file. It is shown as code, because parsing it could take fifty
/// times its size in memory.
const LONGEST_MARKDOWN: usize = 1 << 20;

/// Disarms what is harmful even in code: control characters, Templater tags, `key:: value`
/// fields and our closing comment.
pub fn defuse(text: &str) -> Cow<'_, str> {
    let text = printable(text);
    let (mut defused, mut done) = (String::new(), 0);
    for at in memchr::memchr2_iter(b'<', b':', text.as_bytes()) {
        let active = match &text.as_bytes()[at..] {
            [b'<', b'%', ..] | [b'<', b'\\', b'%', ..] => true,
            [b':', b':'] | [b':', b':', b' ' | b'\t', ..] => {
                !text[..at].ends_with(char::is_whitespace)
            }
            rest => crate::comment::after_name(rest).is_some(),
        };
        if active {
            defused.extend([&text[done..=at], BREAK]);
            done = at + 1;
        }
    }
    match done {
        0 => text,
        _ => (defused + &text[done..]).into(),
    }
}

/// Drops terminal colours, ends lines with `\n`, and shows other control characters as symbols.
fn printable(text: &str) -> Cow<'_, str> {
    let is_control = |byte: u8| (byte < b' ') & (byte != b'\n') & (byte != b'\t');
    // Without an early exit, this loop is vectorised.
    if !text.bytes().fold(false, |any, byte| any | is_control(byte)) {
        return text.into();
    }
    let (mut shown, mut rest) = (String::with_capacity(text.len()), text);
    while let Some(at) = rest.bytes().position(is_control) {
        shown += &rest[..at];
        let control = rest.as_bytes()[at];
        rest = &rest[at + 1..];
        let after_colour = rest.strip_prefix('[').and_then(|codes| {
            let is_code = |c: char| c.is_ascii_digit() || c == ';';
            codes.trim_start_matches(is_code).strip_prefix('m')
        });
        match (control, after_colour) {
            (b'\r', _) if rest.starts_with('\n') => {}
            (b'\r', _) => shown.push('\n'),
            (0x1b, Some(after)) => rest = after,
            _ => shown.extend(char::from_u32(0x2400 + u32::from(control))),
        }
    }
    (shown + rest).into()
}

/// Adds defused `text` as Markdown blocks. Returns the lines with which a continuation must
/// begin if the text stops inside a code block or a table.
pub fn blocks<'a>(out: &mut String, text: &'a str) -> &'a str {
    let reopen = markdown::write(out, text);
    if !out.ends_with('\n') {
        out.push('\n');
    }
    &text[reopen]
}

/// Adds defused `text` as a block quote.
pub fn quoted_blocks(out: &mut String, text: &str) {
    if text.len() > LONGEST_MARKDOWN {
        return quoted_code(out, text);
    }
    // Quoting moves tab stops, and so can change what is code: it has to come first.
    let mut quoted = String::with_capacity(text.len() + text.len() / 8);
    quote(&mut quoted, text);
    blocks(out, &quoted);
}

/// Adds defused `text` as a code block in a block quote.
pub fn quoted_code(out: &mut String, text: &str) {
    let fence = fence_for(text);
    out.extend(["> ", &fence, "text\n"]);
    quote(out, &without_query(text));
    out.extend(["> ", &fence, "\n"]);
}

fn quote(out: &mut String, text: &str) {
    for line in text.lines() {
        out.extend([if line.is_empty() { ">" } else { "> " }, line, "\n"]);
    }
}

/// Any text as a code span on one line.
pub fn span(text: &str) -> String {
    notes::code::span(&without_query(&one_line(text)))
}

/// Any text as words on one line.
pub fn words(text: &str) -> String {
    let (line, mut escaped) = (one_line(text), String::new());
    prose::escape(&mut escaped, &line, 0..line.len(), false);
    escaped
}

/// Any text as the value of a property, which Obsidian reads for links and Dataview renders.
pub fn property(text: &str, limit: usize) -> String {
    let line = one_line(prefix(text.trim_start(), limit * 4));
    let start = split(&line, limit).map_or(&*line, |(start, _)| start);
    let mut value = String::new();
    for c in start.chars() {
        let active = match value.chars().next_back() {
            Some('[') => c == '[',
            Some(']') => c == '(',
            Some('<') => c.is_ascii_alphabetic(),
            _ => matches!(c, '=' | '$') && value.trim_end().ends_with('`'),
        };
        value.extend(active.then_some(BREAK));
        value.push(c);
    }
    if start.len() < line.len() {
        value.push('…');
    }
    value
}

fn one_line(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for word in printable(text).split_whitespace() {
        line.extend([word, " "]);
    }
    defuse(line.trim_end()).into_owned()
}

/// Where the first visible character of `code` is, by JavaScript's idea of whitespace.
fn first_visible(code: &str) -> Option<usize> {
    code.find(|c: char| !c.is_whitespace() && c != '\u{feff}')
}

/// Dataview runs any code, span or block, that starts like this.
fn is_query(code: &str) -> bool {
    code.starts_with('=') || code.starts_with("$=")
}

fn without_query(code: &str) -> Cow<'_, str> {
    match first_visible(code).filter(|at| is_query(&code[*at..])) {
        Some(at) => [&code[..at], BREAK, &code[at..]].concat().into(),
        None => code.into(),
    }
}
