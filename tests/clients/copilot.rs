//! Copilot CLI, after a plain `vaulthook init`.

use super::acting::assert_watched;
use super::only_note;
use super::scenarios::Client;
use crate::support::assert_has;
use serde_json::json;

const CLIENT: Client = Client {
    id: "copilot",
    program: "@github/copilot-linux-{}/copilot",
};

#[test]
#[ignore = "needs the real client"]
fn context_checks_export_mcp_skills_doctor_and_backfill_work() {
    CLIENT.has_the_whole_product();
}

#[test]
#[ignore = "needs the real client"]
fn the_context_is_back_after_a_compaction() {
    CLIENT.keeps_its_context_after_a_compaction("/compact", 1, "/exit");
}

#[test]
#[ignore = "needs the real client"]
fn a_missing_program_blocks_nothing() {
    CLIENT.works_on_when_vaulthook_is_gone();
}

#[test]
#[ignore = "needs the real client"]
fn a_claude_code_entry_in_the_project_is_answered_as_copilots_and_only_once() {
    let user = CLIENT.installed();
    user.ok(&["install", "--agent", "claude-code"]);
    user.write(
        "project/.claude/settings.json",
        user.read(".claude/settings.json"),
    );
    let script = json!({"turns": [{"write": "a.py", "content": "eval(x)\n"}, {"text": "Alpha."}]});
    for has_own_entry in [true, false] {
        if !has_own_entry {
            user.ok(&["uninstall", "--agent", "copilot"]);
            std::fs::remove_dir_all(user.path("vault/sessions")).unwrap();
        }
        let requests = CLIENT.converse(&user, script.clone(), &["--", "--trust-folder"]);
        assert_eq!(requests[1].matches("HERON-7").count(), 1);
        assert_eq!(super::reminders(&requests[1], "a customer's input"), 1);
        assert_has(&only_note(&user, "vault/sessions"), r#"agent: "copilot""#);
        std::fs::remove_file(user.path("project/a.py")).unwrap();
    }
    assert_eq!(user.runs("context").len(), 2);
    assert!(
        user.runs("context")
            .iter()
            .all(|run| run["agent"] == "copilot")
    );
}

#[test]
#[ignore = "needs the real client"]
fn the_context_outlasts_a_compaction_in_the_middle_of_a_turn() {
    let user = CLIENT.installed();
    let turns = json!([
        {"shell": "ls"}, {"shell": "ls -a", "tokens": 900_000}, {"shell": "ls -l"}, {"shell": "ls -d"},
    ]);
    let env = json!({"COPILOT_PROVIDER_MAX_PROMPT_TOKENS": "100000"});
    let requests = CLIENT.converse(&user, json!({"turns": turns, "env": env}), &[]);
    assert_has(&requests[4], "Mock summary of the conversation.");
    assert_eq!(requests[4].matches("HERON-7").count(), 1);
}

#[test]
#[ignore = "needs the real client"]
fn a_linters_complaint_reaches_the_model_and_failing_tests_send_it_back_once() {
    CLIENT.is_checked_and_sent_back_once("/exit");
}

#[test]
#[ignore = "needs the real client"]
fn a_subagent_gets_prime_and_the_lessons() {
    let task =
        json!({"agent_type": "explore", "name": "look", "description": "Look", "prompt": "Do it"});
    CLIENT.tells_a_subagent(task, "explore");
}

#[test]
#[ignore = "needs the real client"]
fn plugins_hear_of_a_dialog_and_of_a_question() {
    let form = json!({"message": "Which one?", "requestedSchema": {"properties": {"first": {"type": "boolean"}}}});
    let question = json!({"tool": "ask_user", "args": form});
    let user = CLIENT.waits_twice(json!({}), "Do you want", question, "/exit");
    assert_watched(
        &user,
        &[("needs-input", "permission"), ("needs-input", "question")],
    );
}
