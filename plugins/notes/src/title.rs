//! A note's title: the slug that names its file, and whether two titles are the same.

use crate::fold::fold;
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark, is_nfc};

/// The longest slug in a file's name. It stays within the 255 bytes that file systems allow.
const SLUG_CHARS: usize = 50;

/// Reduces a title to lower-case words joined by hyphens. `C++` and `C#` are spelt out, so that
/// they differ from `C`.
pub fn slug(title: &str) -> String {
    let spelt = fold(&title.nfc().collect::<String>())
        .replace("++", "pp")
        .replace("c#", "csharp")
        .replace("f#", "fsharp");
    // The marks that folding leaves, as in Hindi and Thai, are a part of their word.
    let is_letter = |c: char| c.is_alphanumeric() || (is_combining_mark(c) && c < '\u{2000}');
    crate::one_line(&spelt.replace(|c| !is_letter(c), " ")).replace(' ', "-")
}

/// The slug of `title` as a part of a file's name. Different titles can share it.
pub fn file_slug(title: &str) -> Result<String, &'static str> {
    let short: String = slug(title).chars().take(SLUG_CHARS).collect();
    match short.trim_end_matches('-') {
        "" => Err("`title` needs at least one letter or digit"),
        short => Ok(short.to_owned()),
    }
}

/// A form of the title that is equal for two titles of one subject. Letter case, hyphens and the
/// punctuation around words do not count, but accents and symbols do.
pub fn key(title: &str) -> String {
    let mut lowercase = title.to_lowercase();
    if !is_nfc(&lowercase) {
        lowercase = lowercase.nfc().collect();
    }
    let lowercase = lowercase.replace(['`', '\\', '\u{200b}'], "");
    let is_gap = |c: char| c.is_whitespace() || "-–—_/".contains(c);
    let bare = |word| match str::contains(word, char::is_alphanumeric) {
        true => str::trim_start_matches(word, |c| "\"'“‘([*".contains(c))
            .trim_end_matches(|c| "\"'”’)]*,.:;!?。".contains(c)),
        false => word,
    };
    let words = lowercase.split(is_gap).map(bare);
    Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slug_holds_no_path_and_keeps_words_whole() {
        assert_eq!(slug("../Één: C++ / C#? ❤️"), "een-cpp-csharp");
        assert_eq!(slug("हिन्दी ข้าว"), "हिन्दी-ข้าว");
        assert_eq!(file_slug(&"数".repeat(200)).unwrap().len(), 150);
        assert!(file_slug("../..").is_err());
    }

    #[test]
    fn titles_that_only_share_a_slug_differ() {
        for (a, b) in [
            ("mã", "má"),
            (".NET", "net"),
            ("a < b", "a > b"),
            ("x ??", "x ?."),
        ] {
            assert!(slug(a) == slug(b) && key(a) != key(b), "{a}");
        }
        assert_eq!(
            key("Cafe\u{301}: the `job-queue`!"),
            key("café (the job queue)")
        );
    }
}
