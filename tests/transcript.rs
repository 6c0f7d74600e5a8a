//! What reaches a plugin from a transcript, seen through the exporter's note.

use crate::support::{User, assert_has, assert_lacks};
use serde_json::json;

fn note(user: &User) -> String {
    user.read(&user.files("vault/sessions")[0])
}

#[test]
fn secrets_and_the_users_own_patterns_never_reach_the_vault() {
    let user = User::with_vault("default");
    user.edit(
        "vault/vaulthook.toml",
        "redact = []",
        "redact = ['ACME-\\d{8}']",
    );
    let (session, token) = (
        user.session("project"),
        "ghp_".to_owned() + &"Z9".repeat(18),
    );
    session.converse(
        &format!("Use {token} for ACME-12345678"),
        "In 012c3609c88da60bc1ba6162e313e395fb9ccba3",
    );
    session
        .send(
            "Stop",
            json!({"last_assistant_message": format!("Not stored yet: {token}")}),
        )
        .assert_silent();
    let note = note(&user);
    assert_lacks(&note, "Z9");
    assert_lacks(&note, "12345678");
    assert_has(&note, "Not stored yet");
    assert_has(&note, "012c3609c88da60bc1ba6162e313e395fb9ccba3");
}

#[test]
fn a_private_passage_is_in_no_part_of_the_note() {
    let user = User::with_vault("default");
    let session = user.session("project");
    session.converse(
        "<private>Heron</private> wants a plan",
        "For <PRIVATE>Heron,\nin May</PRIVATE> it is done",
    );
    session.converse("One more thing <private>Heron owes", "Noted");
    session.stop().assert_silent();
    let note = user.files("vault/sessions").concat() + &note(&user);
    assert_lacks(&note.to_lowercase(), "heron");
    for part in [
        "[PRIVATE] wants a plan",
        "For [PRIVATE] it is done",
        "One more thing [PRIVATE]\n",
    ] {
        assert_has(&note, part);
    }
}

#[test]
fn a_pattern_that_cannot_be_used_stops_the_export() {
    for pattern in ["ACME-(", r"(\w{1000}){1000}"] {
        let user = User::with_vault("default");
        user.edit(
            "vault/vaulthook.toml",
            "redact = []",
            &format!("redact = ['{pattern}']"),
        );
        let session = user.session("project");
        session.converse("Hello", "Hi");
        assert_has(&session.stop().notices, "redact");
        assert!(user.files("vault/sessions").is_empty());
    }
}

#[test]
fn times_are_in_the_users_zone() {
    let mut user = User::with_vault("default");
    user.set_env("TZ", "HST10");
    let session = user.session("project");
    session.converse("Hello", "Hi");
    session.stop().assert_silent();
    assert_has(&note(&user), "date: 2026-05-03");
}
