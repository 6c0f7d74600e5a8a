//! Claude Code's settings name only the events that its oldest copy on the machine knows.

use super::{SETTINGS, parsed};
use crate::support::{User, assert_has, assert_lacks};
use serde_json::json;

const NEWER: [&str; 3] = ["PostToolUseFailure", "StopFailure", "Interrupt"];

/// Installs, and returns which of the newer events the settings name.
fn newer_events(user: &User) -> Vec<&'static str> {
    user.ok(&["install", "--agent", "claude-code"]);
    let hooks = parsed(user, SETTINGS)["hooks"].take();
    assert!(hooks["SessionEnd"].is_array(), "{hooks}");
    let named = NEWER.into_iter().filter(|event| hooks.get(event).is_some());
    named.collect()
}

#[test]
fn the_events_follow_the_client_up_and_down() {
    let user = User::new();
    for (version, known) in [
        ("2.0.55", 0),
        ("2.0.56", 1),
        ("2.1.77", 1),
        ("2.1.78", 2),
        ("2.1.335", 3),
        ("2.1.334", 2),
        ("10.0.0-beta.1", 3),
        ("2.1.9", 1),
    ] {
        user.claude_code_is(version);
        assert_eq!(newer_events(&user), NEWER[..known], "{version}");
    }
    assert_has(
        &user.ok(&["install"]),
        "left out StopFailure, Interrupt, ConfigChange, which version 2.1.9 does not know",
    );
}

#[test]
fn the_events_of_subagents_and_permissions_wait_for_a_client_that_knows_them() {
    let user = User::new();
    for (version, known) in [("2.0.42", 0), ("2.0.43", 2), ("2.0.45", 3)] {
        user.claude_code_is(version);
        user.ok(&["install"]);
        let mut events = vec!["SubagentStart", "SubagentStop", "PermissionRequest"];
        let expected = events[..known].to_vec();
        events.retain(|event| user.read(SETTINGS).contains(event));
        assert_eq!(events, expected);
    }
}

#[test]
fn a_client_that_does_not_tell_its_version_gets_the_safe_set() {
    let user = User::new();
    assert_eq!(newer_events(&user), [""; 0]);
    for script in ["echo Claude Code", "echo 2.1.358\nexit 1", "exit 0"] {
        user.script(".local/bin/claude", script);
        assert_eq!(newer_events(&user), [""; 0], "{script}");
    }
    assert_has(&user.ok(&["install"]), "`claude --version` gave no answer");
}

#[test]
fn the_oldest_copy_decides() {
    let mut user = User::new();
    user.claude_code_is("2.1.358");
    assert_lacks(&user.ok(&["install"]), "left out");
    for version in ["2.0.1", "2.1.100"] {
        let extension = format!("anthropic.claude-code-{version}-linux-x64");
        user.write(&format!(".vscode/extensions/{extension}/package.json"), "");
    }
    assert_eq!(newer_events(&user), NEWER[..2]);
    user.script("npm/bin/claude", "echo 2.0.76");
    user.set_env("PATH", user.path("npm/bin").to_str().unwrap());
    assert_eq!(newer_events(&user), NEWER[..1]);
}

#[test]
fn the_users_own_entry_for_a_newer_event_is_kept_and_named() {
    let user = User::new();
    let theirs = json!([{"hooks": [{"type": "command", "command": "theirs"}]}]);
    user.write(
        SETTINGS,
        json!({"hooks": {"Interrupt": theirs}}).to_string(),
    );
    user.claude_code_is("2.1.358");
    user.ok(&["install"]);
    user.claude_code_is("2.1.100");
    assert_has(&user.ok(&["install"]), "still has your own Interrupt entry");
    assert_eq!(parsed(&user, SETTINGS)["hooks"]["Interrupt"], theirs);
}
