//! What is removed and what stays. Secrets are put together here, so that no scanner finds one.

use proptest::prelude::*;

use super::*;

const RANDOM: &str = "q7Zr2LmX9vKd4TbW8nYc1HsF6gJp3AeU5iQo0RxN";

fn redacted(text: &str, patterns: &[&str]) -> String {
    let patterns: Vec<_> = patterns.iter().map(|&pattern| pattern.into()).collect();
    let mut text = text.to_owned();
    Redactor::new(&patterns).unwrap().redact(&mut text);
    text
}

/// Each `§` in a place stands for the secret.
fn assert_removed(places: &[&str], secrets: &[&str]) {
    let cases = places
        .iter()
        .flat_map(|place| secrets.iter().map(move |secret| (place, secret)));
    let missed: Vec<_> = cases
        .map(|(place, secret)| (place, redacted(&place.replace('§', secret), &[])))
        .filter(|(place, result)| *result != place.replace('§', MARK))
        .collect();
    assert!(missed.is_empty(), "{missed:#?}");
}

#[test]
fn a_providers_token_is_removed_wherever_it_stands() {
    let prefixes = "sk-ant-api03- sk-proj- sk- ghp_ ghs_ github_pat_11AB_ glpat- xoxb-12-34- \
                    AIza ya29. hf_ npm_ sk_live_ whsec_ pypi-AgE gsk_";
    let mut tokens: Vec<_> =
        (prefixes.split(' ').map(|prefix| prefix.to_owned() + RANDOM)).collect();
    tokens.push("AKIA".to_owned() + &RANDOM[..16].to_uppercase());
    tokens.push(
        [
            "eyJ",
            "hbGciOiJIUzI1NiJ9.",
            "eyJ",
            "zdWIiOiIxIn0.",
            RANDOM,
            "-_x",
        ]
        .concat(),
    );
    let places = [
        "§",
        "Use §.",
        "日本語§です",
        "(`§`)",
        r"a\n§\n",
        "x%3D§&y",
        "\x1b[1;32m§\x1b[0m",
        "§ §",
    ];
    assert_removed(
        &places,
        &tokens.iter().map(String::as_str).collect::<Vec<_>>(),
    );
}

#[test]
fn a_password_is_removed_from_assignments_options_and_addresses() {
    let places = [
        "password = \"§\"",
        "db_password: '§',",
        "{\"clientSecret\":\"§\"}",
        r#"-d "{\"password\":\"§\"}""#,
        "'passwd' => '§'",
        "password := `§`",
        "password: str = \"§\"",
        "const PASSWORD: &str = \"§\";",
        "env[\"DB_PASS\"] = \"§\"",
        "export PGPASSWORD=§ && psql",
        "db:\n  password: §\n  port: 1",
        "db:\r\n  password: §\r\n",
        "spring.datasource.password=§",
        "Server=db;Password=§;Port=1",
        "https://example.com/?password=§&user=me",
        "mysql --password=§ app",
        "postgres://app:§@db.example.com:5432/app",
        "redis://:§@localhost",
        "curl -u admin:§ example.com",
    ];
    assert_removed(
        &places,
        &[
            "hunter22",
            "correcthorse",
            "Tr0ub4dor&3!",
            "pä$$w0rd",
            RANDOM,
        ],
    );
    let in_prose = [
        "my password: § ok",
        "**Password:** §",
        "login --password § now",
        "password = §",
    ];
    assert_removed(&in_prose, &["hunter22", RANDOM]);
    assert_removed(
        &["passphrase = \"§\""],
        &["correct horse battery staple", r#"a\"b\"c"#],
    );
}

#[test]
fn a_random_value_is_removed_when_its_name_gives_it_away() {
    let places = [
        "API_KEY=§",
        "aws_secret_access_key = §",
        "apiKey: \"§\",",
        "-H 'X-Api-Key: §'",
        "Authorization: Bearer §",
        "\"authorization\": \"Basic §\"",
        "deploy --token § --yes",
        "?access_token=§&page=2",
        "STRIPE_KEY='§'",
        "https://§@example.com/repo.git",
        "https://hooks.slack.com/services/§",
    ];
    let secrets = [
        RANDOM,
        "0123456789abcdef0123456789abcdef",
        "6dcf7bf6-f467-46f9-81d8-75e7e359add9",
    ];
    assert_removed(&places, &secrets);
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
fn hashes_ids_and_ordinary_code_stay() {
    let changed: Vec<_> = [
        "commit 012c3609c88da60bc1ba6162e313e395fb9ccba3",
        "session 6dcf7bf6-f467-46f9-81d8-75e7e359add9",
        "password = os.environ[\"X\"]",
        "password = getpass()",
        "connect(user=user, password=password, secret=args.secret2)",
        "fn login(password: &str, token: Option<Token>, secret: Vec<u8>)",
        "  password: string;\n  password: SecretStr\n  secret: true",
        "fn decrypt(password: &[u8]) {} const MAX_PASSWORD: u32 = 1024;",
        "authorization = base64.decodebytes(header)",
        "self.password = new_password",
        "if password == \"\" || token != expected_token_2024",
        "PASSWORD=$DB_PASSWORD TOKEN=${GITHUB_TOKEN} SECRET=$(pass show app)",
        "password: ${{ secrets.DB }}",
        "password: \"<your password>\"",
        "\"password\": \"Enter your password\"",
        "PWD=/home/user/project2024 max_tokens: 100000",
        "token = \"identifier\"; CACHE_KEY = \"user_profile_v2\"",
        "Reset the password: click the link.",
        "Send a Bearer token, as in Authorization: Bearer $TOKEN",
        "docker login --password-stdin; docker run -u 1000:1000 app",
        "pip install sk-learn-model-selection-helpers; task-1234567890abcdefghijklmnop",
        "https://example.com:8080/a@b ssh://git@example.com postgres://app:${PASSWORD}@db",
        "Secret::new(x) ASIAPACIFICREGIONALOFFICES",
    ]
    .into_iter()
    .map(|text| (text, redacted(text, &[])))
    .filter(|(text, result)| text != result)
    .collect();
    assert!(changed.is_empty(), "{changed:#?}");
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

proptest! {
    #![proptest_config(crate::transcript::testing::seeded(2000))]

    #[test]
    fn no_mixture_of_fragments_hides_a_token_or_breaks_a_character(
        fragments in prop::collection::vec(prop::sample::select(vec![
            "password", "token", "Authorization", "Bearer ", " --", " -u ", "curl ", "=", ":", "://",
            "@", "\"", "'", "\\", " ", "\n", "&", ".", "é", "🦀", "eyJ", "sk-", "BEGIN PRIVATE KEY-----",
            "-----END", RANDOM,
        ]), 0..14),
    ) {
        let (before, after) = fragments.split_at(fragments.len() / 2);
        redacted(&fragments.concat(), &[]);
        let body = "Z9".repeat(18);
        let text = format!("{} ghp_{body} {}", before.concat(), after.concat());
        prop_assert!(!redacted(&text, &[]).contains("Z9Z9"));
    }
}
