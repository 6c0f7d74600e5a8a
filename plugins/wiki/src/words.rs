//! The words of a title.

/// Chinese and Japanese characters, which have no spaces between words.
fn is_unspaced(c: char) -> bool {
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
    fn chinese_is_split_into_pairs() {
        assert_eq!(
            split("redis缓存层，好 a.b"),
            ["redis", "缓存", "存层", "好", "a.b"]
        );
    }
}
