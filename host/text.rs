//! Text for people and for models: safe to print, short enough, and counted.

use std::borrow::Cow;
use std::collections::HashSet;
use std::ffi::OsStr;
use std::hash::Hash;
use std::str::Utf8Chunk;
use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

/// The text without the characters that can steer a terminal. Line ends and tabs stay.
pub fn printable(text: &str) -> String {
    let reorders = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let harmless = |c: char| matches!(c, '\n' | '\t') || !(c.is_control() || reorders(c));
    text.chars().filter(|c| harmless(*c)).collect()
}

/// The bytes as text, with one `?` for each byte that is not UTF-8, so that offsets stay true.
pub fn decode_keeping_offsets(bytes: &[u8]) -> Cow<'_, str> {
    let mend = |chunk: Utf8Chunk| chunk.valid().to_owned() + &"?".repeat(chunk.invalid().len());
    match str::from_utf8(bytes) {
        Ok(text) => text.into(),
        Err(_) => bytes.utf8_chunks().map(mend).collect(),
    }
}

/// The start of the text that fits in this many bytes. It never ends within what a reader sees as
/// one character, such as a letter and its accent, or a flag.
pub fn cut(text: &str, bytes: usize) -> &str {
    if text.len() <= bytes {
        return text;
    }
    let too_long = &text[..text.ceil_char_boundary(bytes + 1)];
    let last = too_long.grapheme_indices(true).next_back();
    &text[..last.map_or(0, |(start, _)| start)]
}

/// At most `limit` characters of the text, and the ellipsis to put after them if that is not all.
pub fn shorten(text: &str, limit: usize) -> (&str, &'static str) {
    match text.char_indices().nth(limit) {
        Some((end, _)) => (cut(text, end), "…"),
        None => (text, ""),
    }
}

/// One printable line of at most `limit` characters and an ellipsis.
pub fn one_line(text: &str, limit: usize) -> String {
    let (kept, ellipsis) = shorten(text, limit);
    printable(kept).replace(['\n', '\t'], " ").trim().to_owned() + ellipsis
}

/// "1 hook" or "2 hooks".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The items in their order, each only where it first stands.
pub fn each_once<T: Clone + Eq + Hash>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut seen = HashSet::new();
    Vec::from_iter(items.into_iter().filter(|item| seen.insert(item.clone())))
}

/// A name or a path as a file system that ignores case and Unicode form would compare it.
pub fn folded(name: impl AsRef<OsStr>) -> String {
    let name = name.as_ref().to_string_lossy();
    if name.is_ascii() {
        return name.to_ascii_lowercase();
    }
    let invisible =
        |c: &char| matches!(c, '\u{200c}'..='\u{200f}' | '\u{202a}'..='\u{206f}' | '\u{feff}');
    let letters = name.nfkc().filter(|c| !invisible(c));
    letters.flat_map(char::to_lowercase).collect()
}

/// A path up to and with its last `/`. It is empty for a name alone.
pub fn folder_of(path: &str) -> &str {
    &path[..path.rfind('/').map_or(0, |slash| slash + 1)]
}

/// What to say after "unknown name": the nearest valid one, or else all of them.
pub fn suggestion<'a>(name: &str, valid: impl IntoIterator<Item = &'a str>) -> String {
    let valid: Vec<_> = valid.into_iter().collect();
    let typed = folded(one_line(name, 100));
    let likeness = |valid: &&&str| (strsim::jaro_winkler(&typed, &folded(valid)) * 100.0) as u8;
    match valid.iter().max_by_key(likeness) {
        None => "there are none".into(),
        Some(nearest) if likeness(&nearest) >= 75 => format!("did you mean `{nearest}`?"),
        Some(_) => format!("use one of `{}`", valid.join("`, `")),
    }
}

/// A character's share of a token, in tenths. The weights are on the high side, so that a text
/// that fits the budget by this count also fits by the model's.
pub fn token_tenths(c: char) -> usize {
    match c.len_utf8() {
        1 if c.is_ascii_alphabetic() || c == ' ' => 3,
        1 => 5,
        2 => 10,
        3 => 15,
        _ => 30,
    }
}

pub fn tokens(text: &str) -> usize {
    text.chars().map(token_tenths).sum::<usize>().div_ceil(10)
}

/// A session's id without a prefix such as `ses_`, which all of an agent's ids share.
pub fn bare_id(id: &str) -> &str {
    let is_hexadecimal =
        |rest: &&str| rest.bytes().take(8).filter(u8::is_ascii_hexdigit).count() == 8;
    (id.split_once('_')
        .map(|(_, rest)| rest)
        .filter(is_hexadecimal))
    .unwrap_or(id)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_holds_no_escapes_and_ends_on_a_character() {
        assert_eq!(one_line("\x1b[2Jé\nb\u{202e}cdef", 9), "[2Jé bc…");
    }

    #[test]
    fn a_cut_keeps_an_accent_with_its_letter_and_an_emoji_whole() {
        for (text, bytes, kept) in [
            ("abc", 3, "abc"),
            ("abc", 2, "ab"),
            ("a字", 3, "a"),
            ("cafe\u{301}s", 4, "caf"),
            ("cafe\u{301}s", 6, "cafe\u{301}"),
            ("a👩\u{200d}🔬b", 9, "a"),
            ("🇳🇱🇧🇪", 12, "🇳🇱"),
            ("a\r\nb", 2, "a"),
        ] {
            assert_eq!(cut(text, bytes), kept, "{text} {bytes}");
        }
    }

    #[test]
    fn chinese_counts_for_more_than_a_token_a_character() {
        assert_eq!(tokens("不要重复错误"), 9);
    }

    #[test]
    fn the_nearest_name_is_offered_only_if_it_is_near() {
        let valid = ["session-start", "turn-end"];
        assert_eq!(
            suggestion("SessionStart", valid),
            "did you mean `session-start`?"
        );
        assert_eq!(
            suggestion("xyz", valid),
            "use one of `session-start`, `turn-end`"
        );
    }
}
