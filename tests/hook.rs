//! The hook never gets in the way, and never fails silently.

use crate::support::{Reply, User, all_of, assert_has, assert_lacks, pipe, source};
use serde_json::{Value, json};
use std::fs;
use std::io::Write;
use std::process::Stdio;

fn with_prime() -> User {
    let user = User::with_vault("default");
    user.write("vault/prime.md", "The code word is HERON.\n");
    user
}

#[test]
fn the_first_session_hears_once_that_it_works() {
    let user = User::new();
    user.ok(&["init", "vault", "--no-install"]);
    let first = user.session("project").start();
    assert_eq!(
        first.notices,
        "vaulthook is working. Edit ~/vault/prime.md to tell every session who you are."
    );
    assert_eq!(user.session("project").start().notices, "");
}

#[test]
fn the_welcome_waits_until_all_works_and_asks_only_for_what_is_missing() {
    let user = User::new();
    user.write("vault/prime.md", "I write Go.\n");
    assert_lacks(&user.ok(&["init", "vault", "--no-install"]), "who you are");
    let config = user.read("vault/vaulthook.toml");
    // No session start runs the exporter, so only the welcome's own check can notice these.
    for (good, bad) in [
        ("include = []", "include = 1"),
        ("memory-mb = 512", "commands = ['a']"),
        ("version = 1", "["),
    ] {
        user.edit("vault/vaulthook.toml", good, bad);
        assert_lacks(&user.session("project").start().notices, "is working");
        user.write("vault/vaulthook.toml", &config);
    }
    let notices = user.session("project").start().notices;
    assert_has(&notices, "vaulthook is working.");
    assert_lacks(&notices, "prime.md");
}

#[test]
fn every_recorded_payload_gets_a_valid_reply() {
    let user = with_prime();
    for agent in ["claude-code", "codex"] {
        let mut contexts = 0;
        for file in fs::read_dir(source(&format!("tests/fixtures/{agent}/payloads"))).unwrap() {
            let text = user.as_own(&fs::read_to_string(file.unwrap().path()).unwrap());
            let event = serde_json::from_str::<Value>(&text).unwrap()["hook_event_name"].take();
            let output = pipe(
                &mut user.command(&["hook", "--agent", agent]),
                text.as_bytes(),
            );
            let reply = Reply::parse(event.as_str().unwrap(), &output);
            assert_eq!(
                (reply.notices.as_str(), reply.decision.as_str()),
                ("", ""),
                "{text}"
            );
            contexts += usize::from(reply.context.contains("HERON"));
        }
        assert!(contexts >= 3, "start, clear and compact bring context");
    }
}

#[test]
fn bad_input_exits_zero_and_names_the_cause() {
    let user = with_prime();
    let whole = user.session("project").payload("SessionStart", json!({}));
    let oversized = format!("{{\"prompt\": \"{}\"}}", "x".repeat(64 << 20));
    for (input, cause) in [
        ("", "no event"),
        (&whole[..40], "cut off"),
        ("hello", "not JSON"),
        ("42\n", "unexpected type"),
        ("{}", "no `hook_event_name`"),
        (r#"{"hook_event_name": "Stop"}"#, "no `session_id`"),
        (&oversized, "larger than 64 MiB"),
    ] {
        let output = pipe(&mut user.command(&["hook"]), input.as_bytes());
        assert_eq!(Reply::parse("", &output).context, "");
        assert_has(&all_of(&output), cause);
    }
}

#[test]
fn a_usage_error_does_not_block_the_user() {
    let user = with_prime();
    for args in [
        &["hook", "--bogus"][..],
        &["hook", "--agent", "no-such-agent"],
        &["--bogus", "hook"],
    ] {
        let reply = Reply::parse("", &pipe(&mut user.command(args), b"{}"));
        assert_has(&reply.notices, "vaulthook install");
    }
    assert_eq!(
        user.command(&["run", "hook", "--bogus"])
            .output()
            .unwrap()
            .status
            .code(),
        Some(2)
    );
}

#[test]
fn unknown_events_and_fields_and_odd_text_do_no_harm() {
    let user = with_prime();
    let session = user.session("project");
    session
        .send("SomethingNew", json!({"source": {"a": 1}, "prompt": 7}))
        .assert_silent();
    let payload = session.payload(
        "SessionStart",
        json!({"new": [null], "source": "startup", "prompt": "LONE"}),
    );
    for odd in [
        payload.replace("LONE", "\\ud83e"),
        format!("\u{feff}{payload}"),
        payload.replace(',', ",\r\n"),
    ] {
        assert_has(
            &Reply::parse(
                "SessionStart",
                &pipe(&mut session.command(), odd.as_bytes()),
            )
            .context,
            "HERON",
        );
    }
}

#[test]
fn a_complete_payload_is_answered_while_the_pipe_stays_open() {
    let user = with_prime();
    let session = user.session("project");
    let mut hook = session
        .command()
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut open_pipe = hook.stdin.take().unwrap();
    open_pipe
        .write_all(
            session
                .payload("SessionStart", json!({}))
                .trim_end()
                .as_bytes(),
        )
        .unwrap();
    assert_has(
        &Reply::parse("SessionStart", &hook.wait_with_output().unwrap()).context,
        "HERON",
    );
}

#[test]
fn a_failed_or_interrupted_turn_is_exported_too() {
    let user = with_prime();
    let session = user.session("project");
    for event in [
        "Stop",
        "StopFailure",
        "Interrupt",
        "PreCompact",
        "SessionEnd",
    ] {
        session.converse("Go on", &format!("Answer before {event}."));
        session.send(event, json!({})).assert_silent();
        let notes = user.files("vault/sessions");
        assert_eq!(notes.len(), 1);
        assert_has(&user.read(&notes[0]), &format!("Answer before {event}."));
    }
}

#[test]
fn a_missing_transcript_is_no_failure() {
    let user = with_prime();
    user.session("project").stop().assert_silent();
    assert!(user.files("vault/sessions").is_empty());
}

#[test]
fn a_missing_vault_is_reported_once_and_not_made_anew() {
    let user = with_prime();
    fs::remove_dir_all(user.path("vault")).unwrap();
    let session = user.session("project");
    assert_has(&session.start().notices, "mount the vault");
    session.converse("Hello", "Hi");
    session.stop().assert_silent();
    assert!(!user.path("vault").exists());
}

#[test]
fn a_vault_that_cannot_be_written_is_reported_and_the_next_turn_catches_up() {
    let user = with_prime();
    // Permissions would not stop a test that runs as root; a file in the folder's place does.
    user.write("vault/sessions", "");
    let session = user.session("project");
    session.converse("Hello", "First answer");
    assert_has(
        &session.stop().notices,
        "exporter failed: cannot write `sessions/",
    );
    session.stop().assert_silent();
    fs::remove_file(user.path("vault/sessions")).unwrap();
    session.stop().assert_silent();
    assert_has(&user.read(&user.files("vault/sessions")[0]), "First answer");
}

#[test]
fn a_failure_that_no_one_could_see_is_told_to_the_next_session() {
    let user = with_prime();
    user.write("vault/sessions", "");
    let session = user.session("project");
    session.converse("Hello", "Hi");
    session.send("SessionEnd", json!({})).assert_silent();
    assert_has(&user.session("project").start().notices, "exporter failed");
    assert_lacks(&user.session("project").start().notices, "exporter failed");
}

#[test]
fn without_a_vault_or_when_switched_off_nothing_happens() {
    let user = User::new();
    user.session("project").start().assert_silent();
    assert!(user.files("").is_empty());

    let mut user = with_prime();
    user.set_env("VAULTHOOK_OFF", "1");
    user.session("project").start().assert_silent();
}

#[test]
fn a_damaged_vault_list_runs_nothing_and_says_so_once() {
    let user = with_prime();
    user.write(".local/share/vaulthook/vaults.json", "{\"vers");
    let session = user.session("project");
    let reply = session.start();
    assert_has(&reply.notices, "vaults.json is damaged");
    assert_eq!(reply.context, "");
    session.prompt("Hello").assert_silent();
}

#[test]
fn a_changed_config_counts_from_the_next_event_and_a_damaged_copy_not_at_all() {
    let user = with_prime();
    let start = || user.session("project").start().context;
    assert_has(&start(), "HERON");
    user.edit(
        "vault/vaulthook.toml",
        "on = [\"session-start\", \"subagent-start\"]",
        "on = []",
    );
    assert_lacks(&start(), "HERON");
    user.edit(
        "vault/vaulthook.toml",
        "on = []",
        "on = [\"session-start\"]",
    );
    let copies = user.files(".local/state/vaulthook/configs");
    assert_eq!(copies.len(), 2);
    for damage in ["", "x\ny", "[\"session-start\"]\n{"] {
        copies.iter().for_each(|copy| user.write(copy, damage));
        assert_has(&start(), "HERON");
    }
}
