//! Text without case and accents, for comparing.

use std::sync::LazyLock;
use unicode_normalization::char::decompose_canonical;

/// The Latin, Greek and Cyrillic letters lie below this character, apart from two blocks from
/// U+1E00. Their folded forms are computed once and kept in a table.
const ALPHABETS_END: char = '\u{540}';

static ALPHABETS: LazyLock<Vec<char>> = LazyLock::new(|| ('\0'..ALPHABETS_END).map(base).collect());

/// Returns a letter in lower case and without its accent.
fn base(letter: char) -> char {
    let mut first = None;
    decompose_canonical(letter, |part| first = first.or(Some(part)));
    let lowercase = first.and_then(|first| first.to_lowercase().next());
    match lowercase.unwrap_or(letter) {
        'ø' => 'o',
        'ł' => 'l',
        'đ' => 'd',
        'ı' => 'i',
        'ς' => 'σ',
        other => other,
    }
}

fn push(letter: char, folded: &mut Vec<u8>) {
    let known = ALPHABETS.get(letter as usize).copied();
    match known.unwrap_or_else(|| base(letter)) {
        '\u{300}'..='\u{36f}' => {}
        'ß' => folded.extend(b"ss"),
        'æ' => folded.extend(b"ae"),
        'œ' => folded.extend(b"oe"),
        'ĳ' => folded.extend(b"ij"),
        other => folded.extend(other.encode_utf8(&mut [0; 4]).bytes()),
    }
}

/// Whether a character that starts with this byte can have case or an accent: those of two
/// bytes, and those from U+1000 to U+1FFF.
fn may_fold(byte: u8) -> bool {
    byte >> 5 == 0b110 || byte == 0xe1
}

/// [`may_fold`] for a whole block, eight bytes at a time.
fn any_may_fold(block: &[u8; 32]) -> bool {
    let each = |byte: u8| u64::from_ne_bytes([byte; 8]);
    let marks = block.as_chunks().0.iter().fold(0, |marks, bytes| {
        let word = u64::from_ne_bytes(*bytes);
        let zero_if_e1 = word ^ each(0xe1);
        marks | (word & word << 1 & !(word << 2)) | (zero_if_e1.wrapping_sub(each(1)) & !zero_if_e1)
    });
    marks & each(0x80) != 0
}

/// Replaces `folded` by the folded `text`, which need not be UTF-8. This runs over the whole
/// vault, so what lies between two accented letters is handled in bulk.
pub fn fold_into(mut text: &[u8], folded: &mut Vec<u8>) {
    folded.clear();
    while !text.is_empty() {
        let blocks = text.as_chunks().0.iter();
        let skipped = 32 * blocks.take_while(|block| !any_may_fold(block)).count();
        let unskipped = text[skipped..].iter().take_while(|byte| !may_fold(**byte));
        let plain = skipped + unskipped.count();
        folded.extend(text[..plain].iter().map(u8::to_ascii_lowercase));
        text = &text[plain..];
        while let Some(&first) = text.first().filter(|first| may_fold(**first)) {
            let length = if first < 0xe0 { 2 } else { 3 };
            let encoded = str::from_utf8(text.get(..length).unwrap_or_default());
            let letter = encoded.ok().and_then(|one| one.chars().next());
            match letter {
                Some(letter) => push(letter, folded),
                None => folded.push(first),
            }
            text = &text[letter.map_or(1, char::len_utf8)..];
        }
    }
}

/// Returns the text in lower case and without accents, whichever Unicode form it is in.
pub fn fold(text: &str) -> String {
    let mut folded = Vec::new();
    fold_into(text.as_bytes(), &mut folded);
    String::from_utf8_lossy(&folded).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::{prelude::*, test_runner::RngSeed};

    #[test]
    fn case_and_accents_fall_away_in_either_unicode_form() {
        assert_eq!(
            fold("CAFÉ cafe\u{301} Straße Łódź İ Việt ΟΔΌΣ Ёж 数据"),
            "cafe cafe strasse lodz i viet οδοσ еж 数据"
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn text_folds_as_its_characters_do(text in "([A-z]{0,70}.){0,5}") {
            let apart: String = text.chars().map(|c| fold(&c.to_string())).collect();
            prop_assert_eq!(fold(&text), apart);
        }

        #[test]
        fn a_block_is_judged_as_its_bytes_are(mut block in proptest::array::uniform32(0..0xc0u8), at in 0..32usize, byte: u8) {
            block[at] = byte;
            prop_assert_eq!(any_may_fold(&block), may_fold(byte));
        }

        #[test]
        fn broken_bytes_hide_no_word(mut bytes: Vec<u8>) {
            bytes.extend(b"Word");
            let mut folded = Vec::new();
            fold_into(&bytes, &mut folded);
            prop_assert!(folded.ends_with(b"word"));
        }
    }
}
