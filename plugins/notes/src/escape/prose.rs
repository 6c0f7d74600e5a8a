//! Escapes the text between code, links and formulas.
//!
//! Obsidian's parser is not CommonMark's, so whatever could open a construct is escaped,
//! whether or not CommonMark sees one.

use crate::code::ZERO_WIDTH_SPACE;
use std::ops::Range;

const SPECIAL: [bool; 256] = {
    let (mut table, mut rest) = ([false; 256], b"\\`$<[#%&~:|=".as_slice());
    while let [byte, others @ ..] = rest {
        table[*byte as usize] = true;
        rest = others;
    }
    table
};

/// Adds `text[range]`. The text around the range is looked at, but not added.
pub fn escape(out: &mut String, text: &str, range: Range<usize>, in_table: bool) {
    let bytes = &text.as_bytes()[..range.end];
    let (mut done, mut next) = (range.start, range.start);
    while let Some(skipped) = bytes[next..].iter().position(|b| SPECIAL[usize::from(*b)]) {
        let at = next + skipped;
        let (before, after) = (&text[..at], &text[at + 1..]);
        next = at + 1;
        let active = match bytes[at] {
            // A tag's `<` becomes an entity, because a bare URL before it would take in a
            // backslash.
            b'\\' | b'<' if bytes[at..].starts_with(b"\\<") || opens_tag(&text[at..]) => {
                out.extend([&text[done..at], "&lt;"]);
                next += usize::from(bytes[at] == b'\\');
                done = next;
                false
            }
            b'\\' => {
                // An escaped character is skipped, unless it is a colon, which may be half of a
                // `::`.
                let escapes = |byte: &u8| byte.is_ascii_punctuation() && *byte != b':';
                next += usize::from(bytes.get(next).is_some_and(escapes));
                false
            }
            b':' => {
                if after.starts_with(':') || after.starts_with("\\:") {
                    out.extend([&text[done..next], ZERO_WIDTH_SPACE]);
                    done = next;
                }
                false
            }
            b'<' => false,
            b'=' => begins_line(before),
            b'[' => !is_plain_bracket(before, after),
            b'#' => is_tag(before, after),
            b'%' => before.ends_with('%') || after.starts_with('%'),
            b'&' => is_entity(after),
            b'~' => after.starts_with("~~"),
            b'|' => !in_table && is_table_rule(before, after),
            _ => true,
        };
        if active {
            out.extend([&text[done..at], "\\"]);
            done = at;
        }
    }
    *out += &text[done..range.end];
}

/// Escapes all of one line.
pub fn escape_line(line: &str) -> String {
    let mut escaped = String::new();
    escape(&mut escaped, line, 0..line.len(), false);
    escaped
}

pub fn opens_tag(text: &str) -> bool {
    (text.strip_prefix('<')).is_some_and(|after| !after.starts_with([' ', '=']))
}

/// Whether only indentation and list or quote marks stand before this place on its line. A parser
/// could take such a line for indented code, which Dataview runs if it starts with `=`.
fn begins_line(before: &str) -> bool {
    let is_container = |c: char| c != '\n' && (c.is_whitespace() || ">-*+.)0123456789".contains(c));
    let start = before.trim_end_matches(is_container);
    start.is_empty() || start.ends_with('\n')
}

/// Whether a `[` is plain text, as in `list[0]` or a task's `[x]`, and opens no link, footnote or
/// callout.
fn is_plain_bracket(before: &str, after: &str) -> bool {
    let end = after.find(['[', ']', '`', '$', '<', '\\', '\n']);
    let rest = end.and_then(|end| after[end..].strip_prefix(']'));
    !before.ends_with(['[', '^'])
        && !after.starts_with(['^', '!'])
        && rest.is_some_and(|rest| {
            !rest.starts_with([':', '[', ']']) && !rest.trim_start().starts_with('(')
        })
}

/// Whether a `#` starts an Obsidian tag, which it does not in `#12` or in a URL.
fn is_tag(before: &str, after: &str) -> bool {
    let in_name = |c: char| {
        c.is_alphanumeric() || matches!(c, '_' | '-' | '/') || !(c.is_ascii() || c.is_whitespace())
    };
    !before.ends_with(|c: char| c.is_ascii_alphanumeric() || c == '/')
        && (after.trim_start_matches(|c: char| c.is_ascii_digit())).starts_with(in_name)
}

/// Whether an `&` starts an HTML entity. An entity could spell out in the rendered page what was
/// escaped in the source.
pub fn is_entity(after: &str) -> bool {
    let in_name = |c: char| c.is_ascii_alphanumeric() || c == '#';
    after.trim_start_matches(in_name).starts_with(';')
}

/// Whether a `|` is the first of a line like `|---|`. A laxer parser would make a table of that
/// line, and split the code spans around it at their bars.
fn is_table_rule(before: &str, after: &str) -> bool {
    let start = before.trim_end_matches([' ', '\t', '-', ':', '>']);
    if !start.ends_with('\n') {
        return false;
    }
    let end = after.trim_start_matches([' ', '\t', '-', ':', '|']);
    (end.is_empty() || end.starts_with('\n'))
        && (before[start.len()..].contains('-') || after[..after.len() - end.len()].contains('-'))
}
