//! Generated secrets in every documented place.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::Config;

use super::super::families::{Body, FAMILIES, Family};
use super::{MARK, RANDOM, assert_removed, places, redacted};
use crate::transcript::testing::seeded;

/// The password as a file of that place's format would hold it.
fn written(place: &str, password: &str) -> String {
    let lead = place.split('§').next().unwrap();
    let escaped = |text: &str, quote: &str| {
        text.replace('\\', r"\\")
            .replace(quote, &format!("\\{quote}"))
    };
    match lead.chars().next_back() {
        Some('"') if lead.ends_with(r#"\\\""#) => {
            (0..3).fold(password.into(), |text, _| escaped(&text, "\""))
        }
        Some('"') if lead.ends_with("\\\"") => escaped(&escaped(password, "\""), "\""),
        Some(quote @ ('"' | '\'' | '`')) => escaped(password, &quote.to_string()),
        _ if lead.contains("/?") => password.replace('&', "%26"),
        _ if lead.contains(';') && place.contains("§;") => password.replace(';', "%3B"),
        _ if lead.matches('"').count() % 2 == 1 => escaped(password, "\""),
        _ => password.into(),
    }
}

/// Whether five characters in a row of the secret are left.
fn leaks(place: &str, secret: &str, result: &str) -> bool {
    let mut parts = (5..=secret.len()).map(|end| &secret[end - 5..end]);
    let clean = place.replace('§', MARK);
    parts.any(|part| result.contains(part) && !clean.contains(part))
}

fn token(family: &Family, marker: &str, choices: &[Index]) -> String {
    let is_inner = |c: &char| family.body.allows(*c) && *c != '=';
    let alphabet: Vec<_> = ('!'..='~').filter(is_inner).collect();
    let mut characters = choices.iter().map(|choice| *choice.get(&alphabet));
    let lead: String = characters.by_ref().take(family.lead).collect();
    let length = (*family.length.start()).max(24).min(*family.length.end());
    let mut body: String = characters.take(length).collect();
    if body.ends_with(['.', ',']) {
        body.replace_range(length - 1.., "A");
    }
    if matches!(family.body, Body::Parts) {
        body.replace_range(length / 2..=length / 2, ".");
    }
    lead + marker + &body
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn no_password_leaks_from_any_place(password in "[!-~]{12,32}") {
        let mut leaked = Vec::new();
        for place in places(&["any", "word", "opaque"]) {
            let secret = written(&place, &password);
            let result = redacted(&place.replace('§', &secret), &[]);
            if leaks(&place, &secret, &result) || redacted(&result, &[]) != result {
                leaked.push(result);
            }
        }
        prop_assert!(leaked.is_empty(), "{leaked:#?}");
    }
}

proptest! {
    #![proptest_config(Config { max_shrink_iters: 0, ..seeded(10) })]

    #[test]
    fn a_token_of_each_family_goes_wherever_it_stands(choices in prop::collection::vec(any::<Index>(), 256)) {
        for family in FAMILIES {
            for marker in family.markers.split('|') {
                let token = token(family, marker, &choices);
                let places = ["§ a", "Use §.", "日本語§です", "(`§`)", "\x1b[1;32m§\x1b[0m", "§ §"];
                assert_removed(&places, &[&token]);
                if family.lead == 0 {
                    assert_removed(&[r"a\n§\n", "x%3D§&y"], &[&token]);
                }
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(5000))]

    #[test]
    fn no_mixture_of_fragments_hides_a_token_or_breaks_a_character(
        fragments in prop::collection::vec(select(vec![
            "password", "DB_PASS", "token", "Authorization", "Cookie", "Bearer ", " --", " -u ", "curl ",
            "mysql -p", "login(", "name", "value", "data:", "密码", "：", "=", ":", "://", "@", "\"", "'", "`",
            "\\", " ", "\n", "\r\n", "&", ".", ",", ";", "|", "---", "<", ">", "</", "(", ")", "[", "]", "${", "}",
            "é", "🦀", "“", "”", "\x1b[0m", "eyJ", "sk-", ":5432:", " is ", "BEGIN PRIVATE KEY-----",
            "-----END", "<private>", "</private>", RANDOM, MARK,
        ]), 0..16),
    ) {
        let (before, after) = fragments.split_at(fragments.len() / 2);
        redacted(&fragments.concat(), &[]);
        let text = format!("{} ghp_{} {}", before.concat(), "Z9".repeat(18), after.concat());
        prop_assert!(!redacted(&text, &[]).contains("Z9Z9"));
    }
}
