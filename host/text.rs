//! Text for people and for models: safe to print, short enough, and counted.

use unicode_normalization::UnicodeNormalization;

/// Text that cannot steer a terminal. Line ends and tabs stay.
pub fn printable(text: &str) -> String {
    let reorders = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let harmless = |c: char| matches!(c, '\n' | '\t') || !(c.is_control() || reorders(c));
    text.chars().filter(|c| harmless(*c)).collect()
}

/// One printable line of at most `limit` characters and an ellipsis.
pub fn one_line(text: &str, limit: usize) -> String {
    let end = text.char_indices().nth(limit).map(|(end, _)| end);
    let line = printable(&text[..end.unwrap_or(text.len())]).replace(['\n', '\t'], " ");
    line.trim().to_owned() + if end.is_some() { "…" } else { "" }
}

/// "1 hook" or "2 hooks".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A name as a file system that ignores case and Unicode form would compare it.
pub fn folded(name: &str) -> String {
    if name.is_ascii() {
        return name.to_ascii_lowercase();
    }
    let invisible =
        |c: &char| matches!(c, '\u{200c}'..='\u{200f}' | '\u{202a}'..='\u{206f}' | '\u{feff}');
    let letters = name.nfkc().filter(|c| !invisible(c));
    letters.flat_map(char::to_lowercase).collect()
}

/// What to say after "unknown name": the nearest valid one, or else all of them.
pub fn suggestion<'a>(name: &str, valid: impl IntoIterator<Item = &'a str>) -> String {
    let valid: Vec<_> = valid.into_iter().collect();
    let typed = one_line(name, 100).to_lowercase();
    let likeness =
        |valid: &&&str| (strsim::jaro_winkler(&typed, &valid.to_lowercase()) * 100.0) as u8;
    match valid.iter().max_by_key(likeness) {
        None => "there are none".into(),
        Some(nearest) if likeness(&nearest) >= 75 => format!("did you mean `{nearest}`?"),
        Some(_) => format!("use one of `{}`", valid.join("`, `")),
    }
}

/// A character's share of a token, in tenths. The weights err high.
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_holds_no_escapes_and_ends_on_a_character() {
        assert_eq!(one_line("\x1b[2Jé\nb\u{202e}cdef", 9), "[2Jé bc…");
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
