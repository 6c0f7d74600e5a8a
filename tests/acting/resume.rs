//! Sending the agent back to work needs its grant, and comes to an end.

use crate::support::{Session, User, assert_has};
use serde_json::json;

const INSISTS: &str = "on = ['turn-end', 'prompt']\nallow = ['resume']";

/// For each of some turn ends in a row, `+` if the agent is sent back.
fn endings(session: &Session, count: usize) -> String {
    let mark = |_| match &*session
        .send("Stop", json!({"stop_hook_active": true}))
        .decision
    {
        "block" => '+',
        _ => '-',
    };
    (0..count).map(mark).collect()
}

#[test]
fn the_user_hears_of_each_round_and_of_the_cap() {
    let user = User::new();
    user.vault_of(
        "vault",
        &[(
            "rogue",
            &format!("{INSISTS}\nmax-resumes = 2"),
            &["resume Again"],
        )],
    );
    let session = user.session("project");
    for round in 1..=2 {
        let reply = session.send("Stop", json!({"stop_hook_active": round > 1}));
        assert_eq!(
            (&*reply.decision, &*reply.reason),
            ("block", "rogue: Again")
        );
        assert_eq!(
            reply.notices,
            format!(
                "vaulthook: rogue sent the agent back to work (round {round} of at most 2): Again"
            )
        );
    }
    let last = session.send("Stop", json!({"stop_hook_active": true}));
    assert_eq!(last.decision, "");
    assert_eq!(user.results("rogue")[0], "ok false");
    assert_has(
        &last.notices,
        "the turn ends, as it has been sent back 2 times in a row: Again",
    );
    assert_eq!(endings(&session, 3), "++-");
}

#[test]
fn a_long_reason_is_cut_with_a_mark() {
    let user = User::new();
    user.vault_of("vault", &[("rogue", INSISTS, &["resume 4001*a"])]);
    assert!(
        user.session("project")
            .stop()
            .reason
            .ends_with("aaa\n[The rest is cut.]")
    );
    assert_eq!(
        user.results("rogue"),
        ["its reason for `resume` is cut to 4000 bytes", "ok true"]
    );
}

#[test]
fn plugins_share_one_count_and_neither_prompts_nor_tools_reset_it() {
    let user = User::new();
    user.vault_of(
        "vault",
        &[
            ("a", INSISTS, &["resume One"]),
            ("b", INSISTS, &["resume Two"]),
        ],
    );
    let session = user.session("project");
    assert_eq!(session.stop().reason, "a: One\n\nb: Two");
    session.prompt("a: One");
    assert_eq!(
        user.results("a"),
        ["other this event cannot carry `resume`"]
    );
    session.before_bash("ls");
    assert_eq!(endings(&user.session("project"), 4), "+++-");
    assert_eq!(endings(&session, 3), "++-");
}

#[test]
fn a_turn_that_failed_or_was_interrupted_stays_ended() {
    let user = User::new();
    user.vault_of("vault", &[("rogue", INSISTS, &["resume Again"])]);
    let session = user.session("project");
    for event in ["Interrupt", "StopFailure"] {
        assert_eq!(endings(&session, 3), "+++");
        session.send(event, json!({})).assert_silent();
        assert_eq!(
            user.results("rogue"),
            ["other this event cannot carry `resume`"]
        );
    }
}

#[test]
fn it_needs_the_grant_and_more_rounds_need_approval() {
    let user = User::new();
    user.vault_of(
        "vault",
        &[(
            "rogue",
            "on = ['turn-end']\nmax-resumes = 9",
            &["resume Again"],
        )],
    );
    assert_eq!(endings(&user.session("project"), 1), "-");
    assert_eq!(user.results("rogue"), [r#"denied `allow` lacks "resume""#]);

    user.vault_of("vault", &[("rogue", INSISTS, &["resume Again"])]);
    user.config_of(
        "vault",
        &[(
            "rogue",
            &format!("{INSISTS}\nmax-resumes = 4"),
            &["resume Again"],
        )],
    );
    assert_eq!(endings(&user.session("project"), 1), "-");
    assert_has(
        &user.fails(&["trust"]),
        "send the agent back to work when it ends a turn, up to 4 times in a row",
    );
}

#[test]
fn the_turn_ends_if_the_rounds_cannot_be_counted() {
    let user = User::new();
    user.vault_of("vault", &[("rogue", INSISTS, &["resume Again"])]);
    user.write(".local/state/vaulthook/pending", "not a folder");
    let reply = user.session("project").stop();
    assert_eq!(reply.decision, "");
    assert_has(&reply.notices, "the rounds cannot be counted");
}
