//! `subagent-start` and `subagent-end`, and what the presets tell a subagent.

use super::{RULES, payload, seen, send, user, watching};
use crate::support::{User, assert_has, assert_lacks};
use serde_json::json;

const STARTS: [(&str, &str); 3] = [
    ("claude-code", "SubagentStart"),
    ("codex", "subagent-start"),
    ("copilot", "subagent-start"),
];
const BOTH: &str = "['subagent-start', 'subagent-end', 'turn-end']";

#[test]
fn a_subagent_starts_and_ends_in_its_parents_session() {
    let user = watching(BOTH);
    let ends = [
        ("SubagentStop", "general-purpose"),
        ("subagent-stop", "default"),
        ("subagent-stop", "explore"),
    ];
    for ((agent, start), (end, kind)) in STARTS.into_iter().zip(ends) {
        let end = payload(&user, agent, end);
        for (event, payload) in [("start", &payload(&user, agent, start)), ("end", &end)] {
            let expected = format!("subagent-{event} {}", json!({"type": kind}));
            assert_eq!(seen(&user, agent, payload), [expected]);
            assert_eq!(
                user.runs("watcher").last().unwrap()["session"],
                end["session_id"]
            );
        }
    }
}

#[test]
fn a_compaction_is_no_subagent() {
    let user = watching(BOTH);
    let mut end = payload(&user, "claude-code", "SubagentStop-compaction");
    assert_eq!(seen(&user, "claude-code", &end), [""; 0]);
    // With `claude --agent boss`, only the missing transcript gives it away.
    end["agent_type"] = "boss".into();
    user.write(end["transcript_path"].as_str().unwrap(), "");
    assert_eq!(seen(&user, "claude-code", &end), [""; 0]);
    user.write(end["agent_transcript_path"].as_str().unwrap(), "");
    assert_eq!(seen(&user, "claude-code", &end).len(), 1);
}

#[test]
fn both_presets_tell_a_subagent_prime_and_the_lessons_and_nothing_else() {
    for preset in ["default", "kennisbank"] {
        let user = User::with_vault(preset);
        user.write("vault/prime.md", "The code word is HERON-7.\n");
        user.write("vault/projects/project/lessons.md", RULES);
        user.write("vault/projects/project/context.md", "A shop.\n");
        let earlier = user.session("project");
        earlier.converse("Add the webhook", "It is added.");
        earlier.stop();
        let start = user.session("project").start().context;
        for (agent, name) in STARTS {
            let reply = send(&user, agent, &payload(&user, agent, name));
            assert_has(&reply, "HERON-7");
            assert_has(&reply, "a customer's input");
            for other in ["A shop.", "Add the webhook", "record_lesson"] {
                assert_has(&start, other);
                assert_lacks(&reply, other);
            }
        }
    }
}

#[test]
fn a_subagent_does_not_take_the_context_that_its_parent_lost() {
    let user = user();
    let event = |name| {
        let mut payload = payload(&user, "copilot", name);
        let key = if name == "subagent-start" {
            "parent_agent_id"
        } else {
            "session_id"
        };
        payload[key] = "parent".into();
        send(&user, "copilot", &payload)
    };
    event("pre-compact");
    assert_eq!(event("subagent-start").matches("HERON-7").count(), 1);
    assert_has(&event("user-prompt-submit"), "HERON-7");
}
