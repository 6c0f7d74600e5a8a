//! The events that plugins only observe: `needs-input`, `permission-request` and `config-change`.

use super::{payload, seen, send, watching};
use crate::support::{User, assert_has, assert_lacks};
use serde_json::json;

const BOTH: &str = "['needs-input', 'permission-request']";

fn waits(reason: &str, message: &str) -> String {
    format!(
        "needs-input {}",
        json!({"reason": reason, "message": message})
    )
}

#[test]
fn a_permission_request_shows_its_call_and_is_a_wait_where_nothing_else_says_so() {
    let user = watching(BOTH);
    for (agent, name, part, is_wait) in [
        (
            "claude-code",
            "PermissionRequest-Write",
            r#""paths":["~/project/x.txt"]"#,
            false,
        ),
        (
            "codex",
            "permission-request",
            r#""shell-command":"touch x""#,
            true,
        ),
        (
            "gemini",
            "notification-shell",
            r#""shell-command":"touch x""#,
            true,
        ),
        (
            "gemini",
            "notification",
            r#""paths":["~/project/notes.txt"]"#,
            true,
        ),
    ] {
        let events = seen(&user, agent, &payload(&user, agent, name));
        assert!(events[0].starts_with("permission-request "), "{events:?}");
        assert_has(&events[0], part);
        assert_eq!(
            events[1..],
            Vec::from_iter(is_wait.then(|| waits("permission", "")))
        );
    }
}

#[test]
fn a_plugin_need_only_ask_for_needs_input() {
    let user = watching("['needs-input']");
    for (agent, name, reason, message) in [
        ("codex", "permission-request", "permission", ""),
        ("gemini", "notification", "permission", ""),
        ("gemini", "notification-question", "question", ""),
        (
            "copilot",
            "notification",
            "permission",
            "Run command: sleep 20",
        ),
        (
            "copilot",
            "notification-question",
            "question",
            "Information requested",
        ),
    ] {
        // Copilot CLI and Gemini CLI can also run Claude Code's entries.
        for entry in [
            agent,
            if agent == "codex" {
                agent
            } else {
                "claude-code"
            },
        ] {
            assert_eq!(
                seen(&user, entry, &payload(&user, agent, name)),
                [waits(reason, message)]
            );
            assert_eq!(user.runs("watcher").last().unwrap()["agent"], agent);
        }
    }
    // Copilot CLI sends this one whether or not anyone is asked.
    let request = payload(&user, "copilot", "permission-request");
    assert_eq!(seen(&user, "claude-code", &request), [""; 0]);
}

#[test]
fn only_a_notification_that_waits_is_passed_on_and_without_its_secrets() {
    let user = watching(BOTH);
    let notify = |kind: Option<&str>, message: &str| {
        let fields = json!({"notification_type": kind, "message": message});
        let payload = user.session("project").payload("Notification", fields);
        seen(
            &user,
            "claude-code",
            &serde_json::from_str(&payload).unwrap(),
        )
    };
    let idle = "Claude is waiting for your input";
    assert_eq!(notify(Some("idle_prompt"), idle), [waits("idle", idle)]);
    assert_eq!(notify(None, idle), [waits("idle", idle)]);
    assert_eq!(notify(Some("auth_success"), "Logged in"), [""; 0]);
    let token = "ghp_".to_owned() + &"Z9".repeat(18);
    let events = notify(Some("permission_prompt"), &format!("Run: login {token}"));
    assert_has(&events[0], "Run: login ");
    assert_lacks(&events[0], "Z9");
}

#[test]
fn no_plugin_can_decide_a_permission_request() {
    let user = User::new();
    let keys = format!("on = {BOTH}\nallow = ['block', 'context', 'resume']\non-error = 'deny'");
    let steps = ["deny No", "ask Sure?", "context 1 Hello", "resume Again"];
    user.vault_of(
        "vault",
        &[("rogue", &keys, &steps), ("broken", &keys, &["fail"])],
    );
    for (agent, name) in [
        ("claude-code", "PermissionRequest-Write"),
        ("codex", "permission-request"),
        ("gemini", "notification"),
        ("copilot", "notification"),
    ] {
        assert_eq!(send(&user, agent, &payload(&user, agent, name)), "");
    }
    assert_eq!(user.runs("rogue").len(), 6);
}

#[test]
fn a_change_of_the_agents_settings_is_seen_and_not_answered() {
    let user = watching("['config-change']");
    let sent = payload(&user, "claude-code", "ConfigChange");
    let details = json!({"source": "project_settings", "path": "~/project/.claude/settings.json"});
    assert_eq!(
        seen(&user, "claude-code", &sent),
        [format!("config-change {details}")]
    );
}
