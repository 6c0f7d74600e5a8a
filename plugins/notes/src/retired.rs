//! Text that no longer holds. It is struck out rather than deleted, so that the user still sees it.

use crate::{lines, without_bullet};

const MARK: &str = "~~ (retired ";

/// Strikes out each line of a list item's or a paragraph's text, and adds the date to the first.
pub fn strike(text: &str, today: &str) -> String {
    let (mut struck, mut in_code) = (String::new(), false);
    for (range, line) in lines(text, 0) {
        let words = match range.start {
            0 => line,
            _ => without_bullet(line),
        };
        let is_fence = range.start > 0 && (words.starts_with("```") || words.starts_with("~~~"));
        in_code ^= is_fence;
        if in_code || is_fence || words.is_empty() {
            struck += &text[range];
            continue;
        }
        let (before, after) = (
            &line[..line.len() - words.len()],
            &text[range.start + line.len()..range.end],
        );
        match range.start {
            0 => struck.extend([before, "~~", words, MARK, today, ")", after]),
            _ => struck.extend([before, "~~", words, "~~", after]),
        }
    }
    struck
}

/// Whether all of a text is struck out, by [`strike`] or by hand.
pub fn is_retired(text: &str) -> bool {
    let Some(inner) = text
        .trim()
        .strip_prefix("~~")
        .filter(|it| !it.starts_with('~'))
    else {
        return false;
    };
    let after = inner
        .rsplit_once("~~")
        .map(|(_, after)| after.trim().trim_matches('.').trim());
    let is_remark = |after: &str| after.starts_with('(') && after.ends_with(')');
    has_mark(inner) || after.is_some_and(|after| after.is_empty() || is_remark(after))
}

fn has_mark(text: &str) -> bool {
    crate::plain_spaces(text).contains(MARK)
}

/// The text as it was before [`strike`], if that is what retired it.
pub fn original(text: &str) -> Option<String> {
    let (first, rest) = text.split_once(MARK)?;
    Some([first, rest.split_once(')')?.1].concat().replace("~~", ""))
}

/// The text without the list items and paragraphs that [`strike`] retired.
pub fn without(text: &str) -> String {
    let mut is_retired = false;
    let lines = text.split_inclusive('\n').filter(|line| {
        is_retired = has_mark(line) || (is_retired && without_bullet(line).starts_with("~~"));
        !is_retired
    });
    lines.collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::{prelude::*, test_runner::RngSeed};

    #[test]
    fn bullets_code_and_line_ends_stay_as_they_are() {
        assert_eq!(
            strike("a\r\n  - b \r\n  ```\r\n  c\r\n  ```", "D"),
            "~~a~~ (retired D)\r\n  - ~~b~~ \r\n  ```\r\n  c\r\n  ```"
        );
        assert_eq!(
            without("- a\n- [2026-01-02] ~~b~~ (retired D)\n  ~~c~~\n- d\n~~e~~"),
            "- a\n- d\n~~e~~"
        );
    }

    #[test]
    fn a_text_that_is_partly_struck_out_still_holds() {
        let texts = [
            "~~a~~",
            "~~a\nb~~.",
            "~~a~~\u{a0}(not since May)",
            "~~a~~ b",
            "a ~~b~~",
            "~~a",
        ];
        assert_eq!(
            texts.map(is_retired),
            [true, true, true, false, false, false]
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn striking_out_loses_nothing(text in "a(\n|\r\n|- |  |```|é|1\\. |\\)){0,12}") {
            let struck = strike(&text, "2026-05-04");
            prop_assert!(is_retired(&struck));
            prop_assert_eq!(original(&struck), Some(text));
        }
    }
}
