//! Versions, as people write them: `1.2.0`, `v1.2` or `2.0.0-beta.1`.

use semver::Version;

/// Whether `a` is lower than `b`. There is no answer unless both are versions.
pub fn is_lower(a: &str, b: &str) -> Option<bool> {
    Some(parse(a)?.cmp_precedence(&parse(b)?).is_lt())
}

fn parse(text: &str) -> Option<Version> {
    let text = text.strip_prefix('v').unwrap_or(text);
    let (numbers, label) = text.split_at(text.find(['-', '+']).unwrap_or(text.len()));
    // Semantic versions have neither missing numbers nor leading zeros, but `2026.05` has both.
    let mut numbers = numbers.split('.').map(str::parse::<u64>);
    let mut next = || numbers.next().unwrap_or(Ok(0)).ok();
    let full = format!("{}.{}.{}{label}", next()?, next()?, next()?);
    numbers.next().is_none().then(|| full.parse().ok())?
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    #[test]
    fn a_prerelease_is_below_its_release_and_other_words_have_no_order() {
        for (a, b, expected) in [
            ("2.0.0-beta.2", "2.0.0", Some(true)),
            ("2.0-beta.10", "2.0-beta.2", Some(false)),
            ("1.0.0+a", "1.0.0+b", Some(false)),
            ("2026.05", "2026.10", Some(true)),
            ("nightly", "1.0.0", None),
            ("1.0.0", "1.0.0.1", None),
            ("", "1", None),
        ] {
            assert_eq!(is_lower(a, b), expected, "{a} {b}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
        })]

        #[test]
        fn numbers_are_compared_as_numbers_however_they_are_written(a: [u8; 2], b: [u8; 3]) {
            let short = format!("v{}.{:02}", a[0], a[1]);
            let long = format!("{}.{}.{}", b[0], b[1], b[2]);
            prop_assert_eq!(is_lower(&short, &long), Some([a[0], a[1], 0] < b));
        }

        #[test]
        fn no_text_is_lower_than_itself(text in "[v0-9.+é-]{0,24}") {
            prop_assert_ne!(is_lower(&text, &text), Some(true));
        }
    }
}
