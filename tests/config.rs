//! A mistake in `vaulthook.toml` is an error with its line and the nearest valid name.

use crate::support::{User, assert_has};

const CONFIG: &str = "vault/vaulthook.toml";
const VALID: &str = r#"version = 1
context-tokens = 3000
redact = ['ACME-\d+']

[mounts]
wolf = "~/wolf"

[plugins.hints]
source = "bundled:tracker"
on = [
  "session-start",
  "turn-end",
]
where = "everywhere"
allow = ["context"]
read = ["@wolf/*.md"]
write = ["memory.md"]
timeout-ms = 60000

[plugins.hints.settings]
lessons = "@wolf/cerebrum.md"
min-entries = 0
"#;

#[test]
fn every_mistake_is_named_with_its_line() {
    let user = User::with_config(VALID);
    for (old, new, line, cause) in [
        (
            "context-tokens",
            "context_tokens",
            2,
            "unknown key; did you mean `context-tokens`?",
        ),
        (
            "3000",
            "\"3000\"",
            2,
            "expected a whole number, not \"3000\"",
        ),
        ("3000", "30000", 2, "must be at most 3000"),
        ("\\d+", "(", 3, "redact.0"),
        ("wolf =", "project =", 6, "`project` is built in"),
        (
            "[plugins.hints]",
            "[plugin.hints]",
            8,
            "did you mean `plugins`?",
        ),
        (
            "[plugins.hints]",
            "[plugins.\"my hints\"]",
            8,
            "letters, digits",
        ),
        ("source = \"bundled:tracker\"", "", 8, "`source` is missing"),
        ("bundled:tracker", "hints.wasm", 8, "`sha256` is missing"),
        (
            "bundled:tracker",
            "bundled:traker",
            9,
            "did you mean `tracker`?",
        ),
        (
            "bundled:tracker",
            "../hints.wasm",
            9,
            "the name of a .wasm file",
        ),
        (
            "\"turn-end\"",
            "\"TurnEnd\"",
            12,
            "did you mean `turn-end`?",
        ),
        ("\"turn-end\"", "\"Stop\"", 12, "`turn-end`"),
        ("everywhere", "insde", 14, "did you mean `inside`?"),
        ("\"everywhere\"", "everywhere", 14, "quoted"),
        ("allow =", "alow =", 15, "did you mean `allow`?"),
        ("[\"context\"]", "\"context\"", 15, "expected a list"),
        (
            "\"context\"]",
            "\"network\"]",
            15,
            "use one of `transcript`, `context`, `block`",
        ),
        ("@wolf/*.md", "@wolff/*.md", 16, "did you mean `wolf`?"),
        ("@wolf/*.md", "../*.md", 16, "`..`"),
        (
            "@wolf/*.md",
            "~/notes/*.md",
            16,
            "must be relative to the vault",
        ),
        ("@wolf/*.md", "notes/", 16, "add `**`"),
        ("@wolf/*.md", "*.{md}", 16, "`{…}` without a comma"),
        ("@wolf/*.md", "{a,../b}/*.md", 16, "`..`"),
        ("@wolf/*.md", "{**,!diary}", 16, "`!` within braces"),
        (
            "memory.md",
            "{a,@project}/b.md",
            17,
            "`@project` is read-only",
        ),
        (
            "memory.md",
            "@project/memory.md",
            17,
            "`@project` is read-only",
        ),
        ("write =", "read =", 17, "duplicate key"),
        ("60000", "0", 18, "must be at least 1"),
        (
            "timeout-ms = 60000",
            "commands = [\"hint\"]",
            18,
            "no command `hint`",
        ),
        ("lessons", "lesons", 21, "did you mean `lessons`?"),
        ("= 0", "= \"none\"", 22, "expected a whole number"),
    ] {
        user.write(CONFIG, VALID.replacen(old, new, 1));
        let error = user.fails(&["trust", "--yes"]);
        assert_has(&error, &format!("vaulthook.toml, line {line}: "));
        assert_has(&error, cause);
    }
}

#[test]
fn a_mistaken_setting_stops_only_its_own_plugin() {
    let user = User::new();
    let keys = "on = ['prompt']\nallow = ['context']";
    user.vault_of(
        "vault",
        &[
            ("first", keys, &["context 1 first"]),
            ("second", keys, &["context 1 second"]),
        ],
    );
    user.edit(CONFIG, "steps", "stepps");
    let session = user.session("project");
    let reply = session.prompt("Hello");
    assert_eq!(reply.context, "second");
    assert_has(
        &reply.notices,
        "line 7: plugins.first.settings.stepps: unknown key; did you mean `steps`?",
    );
    assert_eq!(session.prompt("Hello").notices, "");
}

#[test]
fn a_config_means_the_same_however_it_was_saved() {
    let user = User::with_config(VALID);
    let expected = user.json(&["plugin", "list", "--json"]);
    assert_eq!(expected[0]["approved"], true);
    let on_windows = format!("\u{feff}{}", VALID.replace('\n', "\r\n"));
    for text in [
        &on_windows,
        VALID.trim_end(),
        &VALID.replace('\n', " \t\n\n  "),
    ] {
        user.write(CONFIG, text);
        assert_eq!(user.json(&["plugin", "list", "--json"]), expected);
    }
    user.write(CONFIG, on_windows.replace("allow", "alow"));
    assert_has(&user.fails(&["plugin", "list"]), "line 15: ");
}

#[test]
fn a_file_that_is_no_config_of_ours_is_refused_with_the_cause() {
    let user = User::with_config(VALID);
    let utf16: Vec<_> = VALID.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (bytes, cause) in [
        ([b"\xff\xfe", &utf16[..]].concat(), "UTF-8"),
        (
            b"version = 2\nnew-key = 1".into(),
            "is for a newer vaulthook",
        ),
        (b"<<<<<<< HEAD\n".into(), "line 1"),
        (format!("a = {}", "[".repeat(100_000)).into(), "line 1"),
        (vec![b'#'; (1 << 20) + 1], "larger than 1 MiB"),
    ] {
        user.write(CONFIG, bytes);
        let reply = user.session("project").start();
        assert_has(&reply.notices, "nothing runs: ");
        assert_has(&reply.notices, cause);
    }
}
