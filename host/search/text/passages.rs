//! Divides plain text into passages of about 800 bytes, which are what a search scores.

use std::ops::Range;

const MIN_BYTES: usize = 500;
const MAX_BYTES: usize = 1000;

pub fn passages(text: &str) -> Vec<Range<usize>> {
    let (mut passages, mut start) = (Vec::new(), 0);
    while start < text.len() {
        let end = start + length(&text[start..]);
        passages.push(start..end);
        start = end;
    }
    passages
}

/// A passage ends before a heading, or else after a line, a sentence or a word.
fn length(rest: &str) -> usize {
    if rest.len() <= MAX_BYTES {
        return rest.len();
    }
    let shortest = rest.floor_char_boundary(MIN_BYTES);
    let window = &rest[shortest..rest.floor_char_boundary(MAX_BYTES)];
    let after = |mark: &str| window.rfind(mark).map(|at| at + 1);
    let end = (after("\n# ").or_else(|| after("\n"))).or_else(|| sentence_start(window));
    shortest + end.or_else(|| after(" ")).unwrap_or(window.len())
}

/// Where the text's last sentence begins, unless that is its first.
pub fn sentence_start(text: &str) -> Option<usize> {
    let ends = ["\n", ". ", "? ", "! ", "。", "？", "！"].into_iter();
    ends.filter_map(|end| Some(text.rfind(end)? + end.len()))
        .max()
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::{prelude::*, test_runner::RngSeed};

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..Default::default() })]

        #[test]
        fn passages_add_up_to_the_text(text in "(字{0,400}|word |\\. |\n|\n# ){0,30}") {
            let passages = passages(&text);
            prop_assert!(passages.iter().all(|passage| passage.len() <= MAX_BYTES));
            prop_assert_eq!(&String::from_iter(passages.into_iter().map(|it| &text[it])), &text);
        }
    }
}
