//! `{a,b}` in a pattern. It is expanded where the pattern comes in, and before any folder is put in
//! front of it. So matching and approval know only `*` and `**`, and braces in a folder's name are
//! never taken for alternatives.

use super::path::MAX_BYTES;
use std::ops::Range;

/// Each further group multiplies the patterns, and every path is matched against all of them.
const MAX_PATTERNS: usize = 100;

/// The patterns that this one stands for, in order. The error completes "the pattern ...".
pub fn expand_braces(pattern: &str) -> Result<Vec<String>, &'static str> {
    let (mut expanded, mut pending, mut count) = (Vec::new(), vec![pattern.to_owned()], 1);
    while let Some(text) = pending.pop() {
        let Some(Range { start, end }) = innermost_group(&text) else {
            if !expanded.contains(&text) {
                expanded.push(text);
            }
            continue;
        };
        count += text[start..end].matches(',').count();
        if count > MAX_PATTERNS || text.len() > MAX_BYTES {
            return Err("has `{a,b}` for more than 100 patterns, or in more than 1024 bytes");
        }
        let (before, after) = (&text[..start], &text[end + 1..]);
        let choices = text[start + 1..end].rsplit(',');
        pending.extend(choices.map(|choice| [before, choice, after].concat()));
    }
    Ok(expanded)
}

/// The places of the first `{` and `}` that have a comma and no other brace between them.
fn innermost_group(text: &str) -> Option<Range<usize>> {
    text.match_indices('{').find_map(|(start, _)| {
        let end = start + 1 + text[start + 1..].find(['{', '}'])?;
        (text[end..].starts_with('}') && text[start..end].contains(',')).then_some(start..end)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_braces_around_a_comma_are_alternatives() {
        for (pattern, expected) in [
            ("*.{md,txt}", "*.md *.txt"),
            ("{a,b}/{c,d}", "a/c a/d b/c b/d"),
            ("{a,b/**}/é", "a/é b/**/é"),
            ("a{,.bak}", "a a.bak"),
            ("{a,b{c,d}}", "a bc bd"),
            ("{a,a}", "a"),
            ("{a}/{b,c}", "{a}/b {a}/c"),
            ("{a},b}", "{a},b}"),
            ("{a,b", "{a,b"),
            ("{a,{b}}", "{a,{b}}"),
        ] {
            assert_eq!(expand_braces(pattern).unwrap().join(" "), expected);
        }
    }

    #[test]
    fn expansion_has_a_limit() {
        let digits = "{0,1,2,3,4,5,6,7,8,9}";
        assert_eq!(expand_braces(&digits.repeat(2)).unwrap().len(), 100);
        for pattern in [
            digits.repeat(3),
            "{,}".repeat(300),
            "a".repeat(2000) + digits,
        ] {
            assert!(expand_braces(&pattern).is_err());
        }
    }
}
