//! `--agent` names the entry, not the caller. The payloads of Cursor and VS Code are written from
//! their documentation.

use super::{doctor, payload, send, user};
use crate::support::{assert_has, assert_lacks};
use serde_json::json;

#[test]
fn an_unsupported_caller_hears_so_once_a_session_and_no_plugin_runs() {
    let cursor = json!({
        "hook_event_name": "sessionStart", "conversation_id": "c1", "cursor_version": "3.1",
        "workspace_roots": [], "transcript_path": null,
    });
    let vs_code = json!({
        "hook_event_name": "SessionStart", "session_id": "v1", "timestamp": "2026-05-04T09:00:00Z",
        "transcript_path": "/storage/GitHub.copilot-chat/transcripts/v1.jsonl",
    });
    let older = json!({"hookEventName": "SessionStart", "sessionId": "v2"});
    for (payload, id, title) in [
        (cursor, "cursor", "Cursor"),
        (vs_code, "vscode", "VS Code"),
        (older, "vscode", "VS Code"),
    ] {
        let user = user();
        let reply = send(&user, "claude-code", &payload);
        assert_has(&reply, title);
        assert_has(&reply, "is not supported");
        for entry in ["claude-code", "copilot"] {
            assert_eq!(send(&user, entry, &payload), "");
        }
        let log = user.read(".local/state/vaulthook/log.jsonl");
        assert_eq!(log.lines().count(), 1);
        assert_has(&log, &format!(r#""agent":"{id}""#));
        user.ok(&["install"]);
        let report = doctor(&user, "claude-code");
        assert_has(&report, "[caller-unsupported]");
        assert_has(&report, "[never-fired]");
    }
}

#[test]
fn claude_code_would_still_be_served_if_its_payloads_gained_a_timestamp() {
    let user = user();
    let mut session = user.session("project");
    session.transcript = user.path(".claude/projects/p/a.jsonl");
    let reply = session.send("SessionStart", json!({"timestamp": "2026-05-04T09:00:00Z"}));
    assert_has(&reply.context, "HERON-7");
}

#[test]
fn an_agent_that_runs_anothers_entry_is_answered_in_its_own_protocol_unless_it_has_its_own() {
    for (agent, events) in [
        ("copilot", ["session-start", "user-prompt-submit"]),
        ("gemini", ["session-start", "before-agent-headless"]),
    ] {
        let user = user();
        let replies = || {
            events
                .map(|it| send(&user, "claude-code", &payload(&user, agent, it)))
                .concat()
        };
        let reply = replies();
        assert_has(&reply, "HERON-7");
        assert_lacks(&reply, r#""hookEventName":"SessionStart""#);
        user.ok(&["install", "--agent", agent]);
        assert_eq!(replies(), "");
        let runs = user.runs("context");
        assert_eq!((runs.len(), &runs[0]["agent"]), (1, &json!(agent)));
    }
}
