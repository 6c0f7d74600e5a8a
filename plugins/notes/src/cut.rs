//! Shortens text at a natural boundary, and never within a grapheme: a letter with its accents,
//! or an emoji that is made of several characters.

use crate::code;
use crate::{Controls, one_line, printable};
use std::ops::Range;
use unicode_segmentation::GraphemeCursor;

/// Returns the whole graphemes within the first `limit` bytes.
pub fn first_bytes(text: &str, limit: usize) -> &str {
    let is_boundary = |at: &usize| {
        let mut cursor = GraphemeCursor::new(*at, text.len(), true);
        text.is_char_boundary(*at) && cursor.is_boundary(text, 0) == Ok(true)
    };
    &text[..(0..=limit.min(text.len())).rfind(is_boundary).unwrap_or(0)]
}

/// Returns about `limit` bytes from each end of a text. The two do not overlap.
pub fn ends(text: &str, limit: usize) -> [&str; 2] {
    let start = first_bytes(text, limit);
    let end = text.ceil_char_boundary(text.len().saturating_sub(limit));
    [start, &text[end.max(start.len())..]]
}

/// Returns the whole graphemes within the first `limit` characters.
pub fn first_chars(text: &str, limit: usize) -> &str {
    let beyond = (text.len() > limit).then(|| text.char_indices().nth(limit));
    beyond
        .flatten()
        .map_or(text, |(at, _)| first_bytes(text, at))
}

/// Cuts a text of more than `limit` characters after one of the `separators`, which are listed in
/// groups, best first. `keeps_enough` gets a separator's range and the longest text that fits, and
/// says whether to cut there.
fn at_boundary<'a>(
    text: &'a str,
    limit: usize,
    separators: &[&[&str]],
    keeps_enough: fn(Range<usize>, &str) -> bool,
) -> &'a str {
    let most = first_chars(text, limit);
    if most.len() == text.len() {
        return text;
    }
    let last = |separator: &&str| most.rfind(separator).map(|at| at..at + separator.len());
    let mut found = separators
        .iter()
        .filter_map(|group| group.iter().filter_map(last).max_by_key(|it| it.end));
    let best = found.find(|it| keeps_enough(it.clone(), most));
    best.map_or(most, |it| first_bytes(text, it.end))
}

/// Returns at most `limit` characters from the start of `text`. They end with a line, a sentence
/// or a word if that keeps more than half of them.
pub fn beginning(text: &str, limit: usize) -> &str {
    let separators: [&[&str]; 3] = [&["\n"], &[". ", "! ", "? ", "。", "！", "？"], &[" ", "，"]];
    at_boundary(text, limit, &separators, |at, most| at.end > most.len() / 2)
}

/// Returns at most `limit` characters from the end of one line. They begin with a sentence or a word
/// if that keeps more than half of them.
pub fn ending(text: &str, limit: usize) -> &str {
    let too_many = text.chars().count().saturating_sub(limit);
    let most = &text[first_chars(text, too_many).len()..];
    let after = |mark: &&str| Some(most.split_once(mark)?.1).filter(|it| it.len() > most.len() / 2);
    let boundary = [". ", "。", " "].iter().find_map(after);
    boundary.filter(|_| too_many > 0).unwrap_or(most)
}

/// Divides a text of more than `limit` characters in two. It does so between paragraphs, lines or
/// words if that keeps three quarters of the limit.
pub fn split(text: &str, limit: usize) -> Option<(&str, &str)> {
    let start = at_boundary(text, limit, &[&["\n\n"], &["\n"], &[" "]], |at, most| {
        at.start >= most.floor_char_boundary(most.len() - most.len() / 4)
    });
    let mut rest = Some(&text[start.len()..]).filter(|rest| !rest.is_empty())?;
    if !start.ends_with([' ', '\n']) {
        rest = rest.strip_prefix(' ').unwrap_or(rest);
    }
    Some((start.trim_end(), rest.trim_start_matches('\n')))
}

/// Cuts Markdown to about `limit` characters, marks the cut with `…` and closes its code fence.
pub fn shorten(text: &str, limit: usize) -> String {
    let start = beginning(text, limit);
    let mut short = start.trim_end().to_owned();
    if start.len() < text.len() {
        short += " …";
        code::close_nested_fence(&mut short);
    } else {
        code::close_fence(&mut short);
    }
    short
}

/// Cuts any text to one line of about `limit` characters, and marks the cut with `…`.
pub fn brief(text: &str, limit: usize) -> String {
    let text = text.trim();
    let start = beginning(text, limit);
    let mark = if start.len() < text.len() { " …" } else { "" };
    one_line(&printable(start, Controls::Space)) + mark
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cut_falls_on_a_boundary() {
        assert_eq!(
            shorten("One two three. Four five six.", 22),
            "One two three. …"
        );
        assert_eq!(shorten("第一句话。第二句话。", 7), "第一句话。 …");
        assert_eq!(shorten("Short.", 6), "Short.");
        assert_eq!(
            ending("One two three. Four five six.", 22),
            "Four five six."
        );
        assert_eq!(ending("One. Two three.", 22), "One. Two three.");
    }

    #[test]
    fn a_cut_closes_its_code_fence() {
        assert_eq!(shorten("````sh\nls\npwd\n````", 12), "````sh\nls …\n````");
    }

    #[test]
    fn the_limit_counts_characters_and_never_splits_one() {
        assert_eq!(split(&"é".repeat(10), 10), None);
        assert_eq!(split("aaaaaaaaa👩‍💻", 10), Some(("aaaaaaaaa", "👩‍💻")));
        assert_eq!(
            split("aaaaaaaaae\u{301}", 10),
            Some(("aaaaaaaaa", "e\u{301}"))
        );
    }

    #[test]
    fn a_cut_closes_a_fence_in_a_list_or_a_quote() {
        for (text, limit, expected) in [
            (
                "- a\n  ```\n  b\n  c\n  ```",
                15,
                "- a\n  ```\n  b …\n  ```",
            ),
            (
                "> 1. ~~~\n>    b\n>    c",
                17,
                "> 1. ~~~\n>    b …\n>    ~~~",
            ),
            ("````\n```\nb\nc\n```\n````", 12, "````\n```\nb …\n````"),
            ("> ```\n> ```\n> b\n> c", 17, "> ```\n> ```\n> b …"),
        ] {
            assert_eq!(shorten(text, limit), expected);
        }
    }

    #[test]
    fn no_cut_splits_a_grapheme() {
        for grapheme in ["e\u{301}", "👩‍💻", "🇳🇱", "कि", " \u{301}"] {
            let text = format!("abc{grapheme}d");
            assert_eq!(beginning(&text, 4), "abc");
            assert_eq!(first_bytes(&text, 2 + grapheme.len()), "abc");
            assert_eq!(split(&text, 4).unwrap().0, "abc");
        }
    }
}
