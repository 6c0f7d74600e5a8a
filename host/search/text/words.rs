//! Splits text into words, the same way for notes and for queries.

use std::borrow::Cow;
use std::ops::Range;
use unicode_normalization::char::is_combining_mark;
use unicode_normalization::{UnicodeNormalization, is_nfkc};

/// A SHA-256 in hexadecimal is the longest word that anyone looks for.
const MAX_WORD_BYTES: usize = 64;

#[derive(Debug)]
pub struct Word<'a> {
    /// In lower case and Unicode's form NFKC, with its accents.
    pub text: Cow<'a, str>,
    /// Where it stands in the text.
    pub range: Range<usize>,
    /// For a whole identifier such as `retry_budget`, how many of the next words are its parts.
    pub parts: usize,
}

/// Whether the character is of a script in which a space does not mark off a word: Chinese,
/// Japanese, Korean, Thai, Lao, Myanmar and Khmer. Such text is split into overlapping pairs.
pub fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1100}'..='\u{11ff}'
        | '\u{1780}'..='\u{17ff}' | '\u{3005}' | '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}'
        | '\u{ac00}'..='\u{d7af}' | '\u{f900}'..='\u{faff}' | '\u{ff66}'..='\u{ff9f}'
        | '\u{20000}'..='\u{3ffff}')
}

fn is_letter(c: char) -> bool {
    c.is_alphanumeric() || (!c.is_ascii() && is_combining_mark(c))
}

pub fn words(text: &str) -> Vec<Word<'_>> {
    let (mut words, mut end) = (Vec::new(), 0);
    while let Some((skipped, first)) = text[end..].char_indices().find(|it| it.1.is_alphanumeric())
    {
        let start = end + skipped;
        if is_unspaced(first) {
            let length = text[start..].find(|c| !(is_unspaced(c) && is_letter(c)));
            end = length.map_or(text.len(), |length| start + length);
            add_pairs(text, start..end, &mut words);
        } else {
            end = start + spaced_length(&text[start..]);
            add_with_parts(text, start..end, &mut words);
        }
    }
    words
}

/// The length of the word at the start. `snake_case`, `2.1.358`, `C++` and `C#` are one word each.
fn spaced_length(text: &str) -> usize {
    let is_digit = |at: usize| text.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
    let belongs = |&(at, c): &(usize, char)| match c {
        '_' => true,
        '.' => is_digit(at - 1) && is_digit(at + 1),
        _ => is_letter(c) && !is_unspaced(c),
    };
    let end = text.char_indices().find(|it| !belongs(it));
    match end.map_or(text.len(), |(at, _)| at) {
        1 if text[1..].starts_with("++") => 3,
        1 if text[1..].starts_with('#') => 2,
        length => length,
    }
}

fn add_pairs<'a>(text: &'a str, run: Range<usize>, words: &mut Vec<Word<'a>>) {
    let written = &text[run.clone()];
    let composed = (!is_nfkc(written)).then(|| String::from_iter(written.nfkc()));
    let letters = composed.as_deref().unwrap_or(written);
    let starts = letters.char_indices().map(|(at, _)| at);
    let edges = Vec::from_iter(starts.chain([letters.len()]));
    for pair in edges.windows(edges.len().min(3)) {
        let (start, end) = (pair[0], pair[pair.len() - 1]);
        let (text, range) = match composed {
            Some(_) => (letters[start..end].to_owned().into(), run.clone()),
            None => (
                written[start..end].into(),
                run.start + start..run.start + end,
            ),
        };
        let parts = 0;
        words.push(Word { text, range, parts });
    }
}

fn add_with_parts<'a>(text: &'a str, mut range: Range<usize>, words: &mut Vec<Word<'a>>) {
    let word = |range: Range<usize>| Word {
        text: lowercase(&text[range.clone()]),
        range,
        parts: 0,
    };
    let fits = |word: &Word| word.text.len() <= MAX_WORD_BYTES;
    // `v2.1` is the version `2.1`.
    if let [b'v' | b'V', b'0'..=b'9', rest @ ..] = text[range.clone()].as_bytes()
        && rest.contains(&b'.')
    {
        range.start += 1;
    }
    let written = &text[range.clone()];
    if !written.contains('_') && !written.chars().skip(1).any(char::is_uppercase) {
        return words.extend(Some(word(range)).filter(fits));
    }
    let shifted = |part: Range<usize>| word(range.start + part.start..range.start + part.end);
    let parts = identifier_parts(written).into_iter();
    let parts = Vec::from_iter(parts.map(shifted).filter(fits));
    let whole = Word {
        text: lowercase(written).replace('_', "").into(),
        range,
        parts: parts.len(),
    };
    words.extend(Some(whole).filter(|whole| parts.len() > 1 && fits(whole)));
    words.extend(parts);
}

/// The parts of `snake_case`, `camelCase` and `HTTPServer`. `URLs` has only one.
fn identifier_parts(name: &str) -> Vec<Range<usize>> {
    let (mut parts, mut start, mut before) = (Vec::new(), 0, '_');
    for (at, c) in name.char_indices() {
        let following = name[at..].chars().skip(1).take(2);
        let begins_word = || following.filter(|c| c.is_lowercase()).count() == 2;
        if c == '_' || (c.is_uppercase() && (before.is_lowercase() || begins_word())) {
            parts.push(start..at);
            start = at + usize::from(c == '_');
        }
        before = c;
    }
    parts.push(start..name.len());
    parts.retain(|part| !part.is_empty());
    parts
}

fn lowercase(word: &str) -> Cow<'_, str> {
    match word.is_ascii() {
        true if word.bytes().any(|it| it.is_ascii_uppercase()) => word.to_ascii_lowercase().into(),
        true => word.into(),
        false => word.nfkc().flat_map(char::to_lowercase).collect(),
    }
}

/// A text without letter case and accents.
pub fn comparable(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let mut plain = String::new();
    for letter in text.nfkd().flat_map(char::to_lowercase) {
        match letter {
            '\u{300}'..='\u{36f}' => {}
            'ß' => plain += "ss",
            'æ' => plain += "ae",
            'œ' => plain += "oe",
            'ø' => plain += "o",
            'ł' => plain += "l",
            'đ' => plain += "d",
            'ı' => plain += "i",
            'ς' => plain += "σ",
            other => plain.push(other),
        }
    }
    plain.nfc().collect()
}

/// A note's name without what people leave out when they type it: case, accents and punctuation.
pub fn name_key(name: &str) -> String {
    let words = words(name).into_iter().filter(|word| word.parts == 0);
    words.map(|word| comparable(&word.text)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::{prelude::*, test_runner::RngSeed};

    fn split(text: &str) -> String {
        Vec::from_iter(words(text).into_iter().map(|word| word.text)).join(" ")
    }

    #[test]
    fn identifiers_versions_and_unspaced_scripts_have_their_own_rules() {
        for (text, expected) in [
            ("retry_budget", "retrybudget retry budget"),
            ("__init__ URLs", "init urls"),
            ("parseHTTPHeader", "parsehttpheader parse http header"),
            ("In v2.1.358. Or 3.", "in 2.1.358 or 3"),
            ("C++ and C#, not C", "c++ and c# not c"),
            ("src/cart.rs:88", "src cart rs 88"),
            ("redis缓存层，好", "redis 缓存 存层 好"),
            ("ＡＢＣ ｶﾞｲﾄﾞ CAFE\u{301}", "abc ガイ イド café"),
        ] {
            assert_eq!(split(text), expected);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn every_word_is_a_piece_of_its_text(text in "([aZv1._+#é字ｶﾞ\u{301} ]|\\PC){0,30}") {
            for word in words(&text) {
                prop_assert!(text.get(word.range).is_some_and(|it| !it.is_empty()));
                prop_assert!(!word.text.is_empty());
            }
        }
    }
}
