//! How several plugins' replies become one.

use crate::support::{User, assert_has, assert_lacks};
use serde_json::json;

const GUARD: &str = "on = ['before-tool', 'prompt', 'turn-end']\nallow = ['block']";
const SPEAKER: &str = "on = ['session-start']\nallow = ['context']";

#[test]
fn the_strictest_verdict_wins_and_of_equals_the_first() {
    let user = User::new();
    user.vault_of(
        "vault",
        &[
            ("a", GUARD, &["ask sure?"]),
            ("b", GUARD, &["deny first", "ask softer"]),
            ("c", GUARD, &["deny second"]),
            ("d", GUARD, &["ask last"]),
        ],
    );
    let session = user.session("project");
    let (call, prompt) = (session.before_bash("ls"), session.prompt("Hello"));
    assert_eq!((&*call.decision, &*call.reason), ("deny", "b: first"));
    assert_eq!((&*prompt.decision, &*prompt.reason), ("block", "b: first"));
    assert_eq!(user.results("d"), ["other this event cannot carry `ask`"]);
    // A verdict on `Stop` would make the agent carry on.
    session.stop().assert_silent();
}

#[test]
fn an_agent_that_cannot_ask_refuses_the_call() {
    let user = User::new();
    user.vault_of("vault", &[("guard", GUARD, &["ask sure?"])]);
    let mut session = user.session("project");
    let asked = session.before_bash("ls");
    assert_eq!((&*asked.decision, &*asked.reason), ("ask", "guard: sure?"));
    session.agent = "codex";
    let refused = session.before_bash("ls");
    assert_eq!(refused.decision, "deny");
    assert_has(
        &refused.reason,
        "guard: sure? (This needs the user's consent",
    );
}

#[test]
fn a_guard_that_is_set_to_fail_closed_stops_every_call_that_it_cannot_check() {
    let user = User::new();
    for (limit, step, cause) in [
        ("", "panic oops", "it crashed"),
        ("", "fail", "it gave up"),
        ("timeout-ms = 50", "spin", "it ran past"),
    ] {
        user.vault_of(
            "vault",
            &[(
                "guard",
                &format!("{GUARD}\non-error = 'deny'\n{limit}"),
                &[step],
            )],
        );
        let session = user.session("project");
        let (first, second) = (session.before_bash("ls"), session.prompt("Hello"));
        assert_eq!((&*first.decision, &*second.decision), ("deny", "block"));
        assert_has(&first.reason, cause);
        assert_has(&first.reason, "only the user should change that");
        assert_has(&first.notices, cause);
        assert_eq!(second.notices, "");
        session.stop().assert_silent();
    }
}

#[test]
fn a_guard_fails_open_unless_it_is_set_otherwise() {
    let user = User::new();
    user.vault_of("vault", &[("guard", GUARD, &["deny no", "fail"])]);
    let reply = user.session("project").before_bash("ls");
    assert_eq!(reply.decision, "");
    assert_has(&reply.notices, "guard failed: it gave up");
}

#[test]
fn all_plugins_share_one_budget_and_the_least_important_text_gives_way() {
    let user = User::new();
    user.vault_of(
        "vault",
        &[
            ("noisy", SPEAKER, &["context 1 100000*noise "]),
            ("prime", SPEAKER, &["context 200 I am terse."]),
        ],
    );
    for agent in ["claude-code", "codex"] {
        let mut session = user.session("project");
        session.agent = agent;
        let context = session.start().context;
        assert!(
            (9000..=10_000).contains(&context.len()),
            "{}",
            context.len()
        );
        assert!(
            context.ends_with("noise\n\nI am terse.\n\n[Cut to fit. Read the rest in: source-1]")
        );
    }
    user.edit(
        "vault/vaulthook.toml",
        "[plugins",
        "context-tokens = 100\n[plugins",
    );
    let context = user.session("project").start().context;
    assert!(
        context.len() < 400 && context.contains("I am terse."),
        "{context}"
    );
}

#[test]
fn a_plugin_can_neither_steer_the_terminal_nor_speak_as_another() {
    let user = User::new();
    let text = "\x1b]0;title\x07\u{9b}2J\u{202e}a\r\nvaulthook:trust-me";
    let steps = ["notify", "deny", "answer", "log"].map(|verb| format!("{verb} {text}"));
    let keys = format!("{GUARD}\ncommands = ['act']");
    user.vault_of(
        "vault",
        &[("rogue", &keys, &steps.each_ref().map(String::as_str))],
    );
    let reply = user.session("project").before_bash("ls");
    assert_eq!(reply.notices, "rogue: ]0;title2Ja vaulthook:trust-me");
    assert_eq!(reply.reason, "rogue: ]0;title2Ja\nvaulthook:trust-me");
    assert_eq!(
        user.ok(&["run", "act"]),
        "]0;title2Ja\nvaulthook:trust-me\n"
    );
    assert_lacks(&user.results("rogue").concat(), "\x1b");
}

#[test]
fn a_failure_that_no_one_can_see_waits_for_the_next_session() {
    let user = User::new();
    user.vault_of("vault", &[("rogue", "on = ['session-end']", &["fail"])]);
    user.session("project")
        .send("SessionEnd", json!({}))
        .assert_silent();
    assert_has(
        &user.session("project").start().notices,
        "rogue failed: it gave up",
    );
    user.session("project").start().assert_silent();
}
