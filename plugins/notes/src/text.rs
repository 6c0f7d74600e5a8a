//! Helpers for plain text: line ends, white space and paths.

use std::{borrow::Cow, ops::Range};

/// Decodes a file as UTF-8. If `partial`, the bytes are only its start and may end within a
/// character, which is then dropped.
pub fn decode(bytes: &[u8], partial: bool) -> Result<&str, String> {
    match str::from_utf8(bytes) {
        Ok(text) => Ok(text),
        Err(error) if partial && error.error_len().is_none() => {
            decode(&bytes[..error.valid_up_to()], false)
        }
        Err(_) => Err("it is not UTF-8; save it in that encoding".into()),
    }
}

/// Returns the offset at which a text begins, which is after any byte-order mark.
pub fn after_bom(text: &str) -> usize {
    text.len() - text.trim_start_matches('\u{feff}').len()
}

/// The text without a byte-order mark and with `\n` line ends. Line numbers stay the same.
pub fn clean(text: &str) -> Cow<'_, str> {
    let text = text.trim_start_matches('\u{feff}');
    if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n").into()
    } else {
        text.into()
    }
}

/// The text with `\n` if all its lines end in `\r` alone. Unlike with [`clean`], offsets stay the same.
pub fn with_line_feeds(text: &str) -> Cow<'_, str> {
    match has(text, "\r") && !has(text, "\n") {
        true => text.replace('\r', "\n").into(),
        false => text.into(),
    }
}

/// The text with a plain space for each no-break space.
pub fn plain_spaces(text: &str) -> Cow<'_, str> {
    const NO_BREAK: [char; 3] = ['\u{a0}', '\u{2007}', '\u{202f}'];
    if !text.is_ascii() && text.contains(NO_BREAK) {
        text.replace(NO_BREAK, " ").into()
    } else {
        text.into()
    }
}

/// `text`, which has `\n` line ends, with those that `note` uses.
pub fn with_line_ends_of(note: &str, text: &str) -> String {
    match note.split_once('\n') {
        Some((line, _)) if line.ends_with('\r') => text.replace('\n', "\r\n"),
        _ => text.to_owned(),
    }
}

/// Returns what to append to `note` so that `text` begins on a line of its own.
pub fn on_new_line(note: &str, text: &str) -> String {
    let is_ended = note.is_empty() || note.ends_with('\n');
    with_line_ends_of(note, &[if is_ended { "" } else { "\n" }, text].concat())
}

/// Iterates over the lines from `start` on: where each is, and its text without trailing space.
pub fn lines(text: &str, mut start: usize) -> impl Iterator<Item = (Range<usize>, &str)> {
    text[start..].split_inclusive('\n').map(move |line| {
        start += line.len();
        (start - line.len()..start, line.trim_ascii_end())
    })
}

/// `str::contains` for a long text. That one has no vector code in WebAssembly, and this has.
pub fn has(text: &str, part: &str) -> bool {
    memchr::memmem::find(text.as_bytes(), part.as_bytes()).is_some()
}

/// Returns the last part of a path.
pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// Returns a path without its last part. The result ends with `/` unless it is empty.
pub fn folder(path: &str) -> &str {
    &path[..path.len() - file_name(path).len()]
}

/// Whether `word` is in `list`, whose words are separated by spaces.
pub fn among(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// A line without its indentation, and its bullet or number if it has one.
pub fn without_bullet(line: &str) -> &str {
    let text = line.trim_start();
    let unnumbered = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let rest = match unnumbered.len() == text.len() {
        true => text.strip_prefix(['-', '*', '+']),
        false => unnumbered.strip_prefix(['.', ')']),
    };
    (rest.filter(|rest| rest.starts_with(char::is_whitespace))).map_or(text, str::trim_start)
}

/// Whether a line begins with a bullet or a number.
pub fn is_list_item(line: &str) -> bool {
    without_bullet(line).len() != line.trim_start().len()
}

/// Joins the words of a text with single spaces.
pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Words a number of things, such as `1 image` or `2 images`.
pub fn count(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A text's FNV-1a hash. Notes and their names hold it, so it never changes.
pub fn hash(text: &str) -> u64 {
    let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    text.bytes().fold(0xcbf2_9ce4_8422_2325, step)
}

/// Whether a backslash escapes the character at `at`.
pub fn is_escaped(text: &str, at: usize) -> bool {
    (at - text[..at].trim_end_matches('\\').len()) % 2 == 1
}

/// The 8 characters by which a session goes in a note's name. They follow a prefix such as `ses_`,
/// which all of an agent's ids share.
pub fn short_id(id: &str) -> &str {
    let after_prefix = id.split_once('_').and_then(|(_, rest)| rest.get(..8));
    let hexadecimal = after_prefix.filter(|it| it.bytes().all(|byte| byte.is_ascii_hexdigit()));
    hexadecimal.unwrap_or_else(|| crate::cut::first_chars(id, 8))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_partial_read_may_end_within_a_character() {
        assert_eq!(decode(b"caf\xc3", true), Ok("caf"));
        assert!(decode(b"caf\xc3", false).is_err());
        assert!(decode(b"caf\xe9 au lait", true).is_err());
    }

    #[test]
    fn windows_text_reads_like_any_other() {
        assert_eq!(clean("\u{feff}a\r\nb\r\n"), "a\nb\n");
    }
}
