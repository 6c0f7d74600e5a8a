//! The words of a title or a query, and the slugs that name files.

use notes::fold::fold;

/// The longest slug in a file's name. It tells subjects apart, and stays within the 255 bytes that
/// file systems allow.
const SLUG_CHARS: usize = 50;

/// Reduces a title to lower-case words joined by hyphens. `C++` and `C#` are spelt out, so that
/// they differ from `C`.
pub fn slug(title: &str) -> String {
    let spelt = fold(title)
        .replace("++", "pp")
        .replace("c#", "csharp")
        .replace("f#", "fsharp");
    let words = spelt.replace(|c: char| !c.is_alphanumeric(), " ");
    notes::one_line(&words).replace(' ', "-")
}

/// The slug of `title` as a part of a file's name.
pub fn file_slug(title: &str) -> Result<String, &'static str> {
    let short: String = slug(title).chars().take(SLUG_CHARS).collect();
    match short.trim_end_matches('-') {
        "" => Err("`title` needs at least one letter or digit"),
        short => Ok(short.to_owned()),
    }
}

/// Chinese and Japanese characters, which have no spaces between words.
pub fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{20000}'..='\u{3ffff}')
}

/// The words of folded text. In unspaced text each pair of characters counts as one.
pub fn split(folded: &str) -> Vec<String> {
    let mut words = Vec::new();
    for spaced in folded.split(|c: char| c.is_whitespace() || "，。、！？；：".contains(c)) {
        let letters: Vec<char> = spaced.chars().collect();
        for run in letters.chunk_by(|a, b| is_unspaced(*a) == is_unspaced(*b)) {
            let is_paired = is_unspaced(run[0]) && run.len() > 1;
            let width = if is_paired { 2 } else { run.len() };
            words.extend(run.windows(width).map(String::from_iter));
        }
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slug_holds_no_path_and_tells_languages_apart() {
        assert_eq!(slug("../Één: C++ / C#?"), "een-cpp-csharp");
        assert_eq!(file_slug(&"数".repeat(200)).unwrap().len(), 150);
        assert!(file_slug("../..").is_err());
    }

    #[test]
    fn chinese_is_split_into_pairs() {
        assert_eq!(
            split("redis缓存层，好 a.b"),
            ["redis", "缓存", "存层", "好", "a.b"]
        );
    }
}
