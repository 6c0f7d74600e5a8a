//! What is removed and what stays. Secrets are put together here, so that no scanner finds one.

mod generated;

use super::*;

const RANDOM: &str = "q7Zr2LmX9vKd4TbW8nYc1HsF6gJp3AeU5iQo0RxN";

fn redacted(text: &str, patterns: &[&str]) -> String {
    let patterns: Vec<_> = patterns.iter().map(|&pattern| pattern.into()).collect();
    let mut text = text.to_owned();
    Redactor::new(&patterns).unwrap().redact(&mut text);
    text
}

/// The texts that a file lists, each with Unix's and with Windows' line ends.
fn texts(list: &str) -> Vec<String> {
    let lines = list.lines().filter(|line| !line.is_empty());
    let texts = lines
        .flat_map(|line| ["\n", "\r\n"].map(|end| line.replace('⏎', end).replace('␛', "\x1b")));
    let mut texts: Vec<_> = texts.collect();
    texts.dedup();
    texts
}

/// The places under the `headings` of `announced.txt`.
fn places(headings: &[&str]) -> Vec<String> {
    let sections = include_str!("announced.txt")
        .split("\n\n[")
        .filter_map(|section| section.split_once("]\n"));
    let sections = sections.filter(|(heading, _)| headings.contains(heading));
    let places: Vec<_> = sections.flat_map(|(_, list)| texts(list)).collect();
    assert!(!places.is_empty());
    places
}

/// Each `§` in a place stands for the secret, and nothing else may go.
#[track_caller]
fn assert_removed(places: &[impl AsRef<str>], secrets: &[&str]) {
    let cases = places
        .iter()
        .flat_map(|place| secrets.iter().map(|secret| (place.as_ref(), secret)));
    let wrong: Vec<_> = cases
        .map(|(place, secret)| (place, secret, redacted(&place.replace('§', secret), &[])))
        .filter(|(place, _, result)| *result != place.replace('§', MARK))
        .map(|(_, secret, result)| format!("{secret}: {result:?}"))
        .collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn all_of_an_announced_value_goes_and_nothing_else() {
    assert_removed(&places(&["any"]), &["qwer tyui asdf ghjk"]);
    assert_removed(&places(&["any", "word"]), &["swordfish", "83749261"]);
    let opaque = [
        "hunter22x9",
        "Tr0ub4dor&3!",
        "pä$$w0rd",
        "Xk9(mQ2vLp7w",
        "Xk9#,mQ2vLp7w",
        "Summer.Rain2024",
        "[]8IpPQadnI%7TH",
        "k2Lm8p/Qr7sVw4+yZ1c=",
    ];
    assert_removed(&places(&["any", "word", "opaque"]), &opaque);
    let random = [
        RANDOM,
        &"0123456789abcdef".repeat(2),
        "6dcf7bf6-f467-46f9-81d8-75e7e359add9",
        &RANDOM.repeat(200),
    ];
    assert_removed(&places(&["any", "word", "opaque", "random"]), &random[..3]);
    assert_removed(
        &[
            "TOKEN=§\nA=b",
            r#"{"token":"§","a":1}"#,
            "Bearer § a",
            "<secret>§</secret>",
            "--token § a",
        ],
        &random[3..],
    );
}

#[test]
fn values_that_look_like_code_or_words_go_where_they_are_literals() {
    let places = [
        "JWT_SECRET=§",
        "db:\n  secret: §",
        "[db]\npassword = §",
        "password = \"§\"",
    ];
    assert_removed(
        &places,
        &[
            "my_super_secret",
            "password123",
            "P@ssw0rd",
            "Correct horse battery staple",
            "$uperman1",
        ],
    );
    assert_removed(
        &[
            "The password is §.",
            "mijn wachtwoord is § en",
            "Password:\n§",
        ],
        &["swordfish", "123456"],
    );
    assert_removed(
        &["A=${DB_PASSWORD:-§}", "password: ${DB:§}"],
        &["swordfish"],
    );
    assert_removed(&["password = \"§\""], &[r#"a\"b\"c"#, r#"ab"cd"#]);
    assert_removed(&["PIN: §", "my pin is §"], &["4821"]);
    assert_removed(
        &["kubeadm join h:6443 --token §"],
        &["k2lm8p.qr7svw4yz1cde6fg"],
    );
}

#[test]
fn a_header_loses_all_of_its_credentials() {
    let cookies = [
        "Cookie: §\nHost: a",
        "curl -H 'cookie: §' a",
        r#"{"Set-Cookie": "§"}"#,
    ];
    assert_removed(&cookies, &["id=k2Lm8pQr7; theme=dark"]);
    let credentials = [
        r#"token="k2Lm8pQr7""#,
        r#"username="me", response="k2Lm8pQr7""#,
        "00D5g!AQk2Lm8p%2BQr7",
    ];
    assert_removed(&["Authorization: Token §\nHost: a"], &credentials);
}

#[test]
fn ordinary_code_and_prose_stay() {
    let changed: Vec<_> = (texts(include_str!("kept.txt")).into_iter())
        .map(|text| (redacted(&text, &[]), text))
        .filter(|(result, text)| result != text)
        .collect();
    assert!(changed.is_empty(), "{changed:#?}");
}

#[test]
fn a_private_key_is_removed_whole_escaped_numbered_or_cut_short() {
    let line = |word: &str| ["-----", word, " RSA PRIVATE", " KEY-----"].concat();
    let (begin, end) = (line("BEGIN"), line("END"));
    for key in [
        format!("{begin}\n{RANDOM}\n{RANDOM}\nk9==\n{end}"),
        format!(r"{begin}\n{RANDOM}\n{RANDOM}\nk9==\n{end}"),
        format!("1\t{begin}\n2\t{RANDOM}\n3\t{RANDOM}\n4\tk9==\n5\t{end}"),
        format!(
            "{begin}\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,0A\n\n{RANDOM}\nk9==\n{end}"
        ),
        format!("{begin}\n{RANDOM}\n{RANDOM}"),
    ] {
        let result = redacted(&format!("before {key}\nafter"), &[]);
        assert!(
            !result.contains(&RANDOM[..8]) && !result.contains("k9=="),
            "{result}"
        );
        assert!(
            result.starts_with("before ") && result.ends_with("\nafter"),
            "{result}"
        );
    }
    let code = format!("if pem.starts_with(\"{begin}\") {{ parse(pem) }}");
    assert_eq!(redacted(&code, &[]), code);
}

#[test]
fn private_passages_are_hidden() {
    for passage in [
        "<private>x</private>",
        "<PRIVATE>\nx\n\nx</Private>",
        "< private reason=\"a > b\" >x< / private >",
        "<private note>x</private>",
        "<private>x<private>x</private>x</private>",
        "<private>x</private>x</private>",
        "<private>PASSWORD=x</private>",
        "&lt;private&gt;x&lt;/private&gt;",
        r"\u003cprivate\u003ex\u003c\/private\u003e",
        "<\x1b[31mprivate\x1b[0m>x</private>",
    ] {
        let result = redacted(&format!("a {passage} b\n```\nList{passage}\n```"), &[]);
        assert!(
            result.starts_with("a [PRIVATE] b\n```\nList[PRIVATE]") && !result.contains('x'),
            "{result}"
        );
    }
    for unclosed in [
        "<private>x\nx",
        "<private> x<private>x</private>x",
        "<private>x</privat>x",
    ] {
        assert_eq!(redacted(&format!("a{unclosed}"), &[]), "a[PRIVATE]");
    }
    for mention in [
        "Use `<private>` tags.",
        "List<private> a; PKey<Private>, b",
        "ssh -i <private key> a",
        "<private-key> <privateer> <private/> a",
        "if a < private { b }",
    ] {
        let text = format!("{mention} <private>x</private> end");
        assert_eq!(redacted(&text, &[]), format!("{mention} [PRIVATE] end"));
    }
}

#[test]
fn the_users_patterns_add_to_the_rules_and_may_overlap() {
    let patterns = [r"ACME-\d{8}", r"\d{4} x", "q*"];
    assert_eq!(redacted("a ACME-12345678 x b", &patterns), "a [REDACTED] b");
}

#[test]
fn a_bad_pattern_is_explained_in_one_line() {
    assert_eq!(check_pattern(r"ACME-\w{8}"), Ok(()));
    assert_eq!(check_pattern("ACME-("), Err("unclosed group".into()));
}

#[test]
fn the_users_patterns_can_be_applied_alone() {
    let mut text = "acme-7 PASSWORD=swordfish".to_owned();
    Redactor::new(&[r"acme-\d".into()])
        .unwrap()
        .remove_own(&mut text);
    assert_eq!(text, "[REDACTED] PASSWORD=swordfish");
}
