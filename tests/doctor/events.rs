//! Events that an installation lacks, or that an agent does not send.

use super::*;
use crate::support::assert_lacks;

#[test]
fn an_earlier_installation_is_told_which_events_it_lacks() {
    let user = healthy();
    user.claude_code_is("2.0.50");
    assert_finds(
        &user,
        "problem hook-missing",
        "for PermissionRequest, SubagentStart, SubagentStop → run `vaulthook doctor --fix`",
    );
    examine(&user, &["--fix"]);
    assert_calm(&user);
    assert_lacks(&user.ok(&["doctor"]), "subagent-start");
}

#[test]
fn install_says_when_codex_will_ask_for_trust_again() {
    let user = User::with_vault("default");
    let install = || user.ok(&["install", "--agent", "codex"]);
    assert_lacks(&install(), "trust again");
    change(&user, ".codex/hooks.json", |it| {
        it["hooks"]["SubagentStart"] = json!([])
    });
    assert_has(&install(), "asks for your trust again");
    assert_lacks(&install(), "trust");
}

#[test]
fn an_event_that_an_agent_does_not_send_is_named_and_is_no_problem() {
    let user = User::new();
    user.vault_of(
        "vault",
        &[
            ("waits", "on = ['needs-input']", &[]),
            ("some", "on = ['prompt', 'subagent-start']", &[]),
            ("none", "on = ['subagent-end']", &[]),
        ],
    );
    let unsent = |agent| {
        user.ok(&["install", "--agent", agent]);
        let mut findings = examine(&user, &["--agent", agent]);
        findings.retain(|it| it["id"] == "event-not-sent");
        Vec::from_iter(
            findings
                .iter()
                .map(|it| format!("{} {}", it["level"], it["message"])),
        )
    };
    assert_eq!(
        unsent("gemini"),
        [
            r#""ok" "Gemini CLI does not send subagent-start; only other events reach some""#,
            r#""note" "Gemini CLI does not send subagent-end, so nothing reaches none""#,
        ]
    );
    assert_eq!(unsent("codex"), [""; 0]);
}

#[test]
fn the_dry_run_tries_the_events_of_waiting_and_of_subagents() {
    let user = User::new();
    user.claude_code_is("2.1.358");
    for event in [
        "needs-input",
        "permission-request",
        "subagent-start",
        "subagent-end",
    ] {
        user.vault_of(
            "vault",
            &[("rogue", &format!("on = ['{event}']"), &["fail"])],
        );
        for agent in ["claude-code", "codex", "gemini", "copilot", "opencode"] {
            let found = complaints(&user, &["--agent", agent]).join("\n");
            let is_sent = match agent {
                "gemini" => !event.starts_with("subagent"),
                "copilot" => event != "permission-request",
                _ => true,
            };
            let failure = format!("rogue fails on a sample {event}");
            assert_has(&found, if is_sent { &failure } else { "event-not-sent" });
        }
    }
}
