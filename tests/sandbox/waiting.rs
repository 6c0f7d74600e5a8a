//! The hook answers within the agent's time limit, and says what it waited for.

use crate::support::{User, assert_has, hold_lock};
use serde_json::json;

#[test]
fn behind_a_stuck_process_a_reply_still_arrives_and_a_lost_write_is_named() {
    let user = User::new();
    let (speaks, writes) = (
        "on = ['prompt']\nallow = ['context']",
        "on = ['prompt']\nwrite = ['a.md']",
    );
    user.vault_of(
        "vault",
        &[
            ("speaker", speaks, &["tally vault", "context 1 works"]),
            ("writer", writes, &["write a.md x"]),
        ],
    );
    let stuck = hold_lock(user.path(".local/state/vaulthook/lock"));
    let session = user.session("project");
    let reply = session.prompt("Hello");
    assert_eq!(reply.context, "works");
    assert_has(
        &reply.notices,
        "writer failed: another vaulthook process keeps",
    );
    drop(stuck);
    session.prompt("Again");
    assert_eq!(user.read("vault/a.md"), "x");
}

#[test]
fn a_plugin_gets_no_more_time_than_the_agent_gives_the_hook() {
    let user = User::new();
    user.vault_of("vault", &[("rogue", "on = ['session-end']", &["spin"])]);
    let mut session = user.session("project");
    session.agent = "codex";
    session.send("SessionEnd", json!({}));
    assert_has(
        &session.start().notices,
        "the agent allows this event only 3 s",
    );
}
