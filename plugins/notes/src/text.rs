//! Helpers for plain text: line ends, white space and control characters.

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

/// Whether `word` is in `list`, whose words are separated by spaces.
pub fn among(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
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

/// What [`printable`] does with control characters other than the tab and `\n`.
pub enum Controls {
    /// Shows each as a symbol such as `␀`, apart from `\r` and terminal colours.
    Show,
    /// Puts a space for each.
    Space,
    /// Removes them.
    Remove,
    /// Also removes the zero-width and direction marks that can hide text from a reader.
    RemoveInvisible,
}

/// Returns the text without the characters that could steer a terminal or damage a note.
pub fn printable(text: &str, controls: Controls) -> Cow<'_, str> {
    let is_control = |c: char| c.is_control() && c != '\n' && c != '\t';
    let is_invisible = |c| {
        matches!(c, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}'
            | '\u{feff}' | '\u{e0000}'..='\u{e01ef}')
    };
    Cow::Owned(match controls {
        Controls::Show => return with_symbols(text),
        _ if !text.contains(|c| is_control(c) || is_invisible(c)) => return text.into(),
        Controls::Space => text.replace(is_control, " "),
        Controls::Remove => text.replace(is_control, ""),
        Controls::RemoveInvisible => text.replace(|c| is_control(c) || is_invisible(c), ""),
    })
}

/// Drops terminal colours, ends lines with `\n`, and shows other control characters as symbols.
fn with_symbols(text: &str) -> Cow<'_, str> {
    let is_control = |byte: u8| (byte < b' ') & (byte != b'\n') & (byte != b'\t');
    // Most text has no control characters. This check has no early exit, so that it is vectorised.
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

/// The 8 characters by which a session goes in a note's name. They follow a prefix such as `ses_`,
/// which all of an agent's ids share.
pub fn short_id(id: &str) -> &str {
    let after_prefix = id.split_once('_').and_then(|(_, rest)| rest.get(..8));
    let hexadecimal = after_prefix.filter(|it| it.bytes().all(|byte| byte.is_ascii_hexdigit()));
    hexadecimal.unwrap_or_else(|| crate::cut::first_chars(id, 8))
}

/// A note's text as one line that hides nothing, and cannot close a tag that the agent puts around it.
pub fn line_for_model(text: &str, limit: usize) -> String {
    printable(&crate::cut::brief(text, limit), Controls::RemoveInvisible).replace("</", "<\\/")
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
