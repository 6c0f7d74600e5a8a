//! OpenCode, after a plain `vaulthook init`.

use super::acting::assert_watched;
use super::only_note;
use super::scenarios::Client;
use crate::support::{assert_has, assert_lacks};
use serde_json::json;

const CLIENT: Client = Client {
    id: "opencode",
    program: "opencode-linux-{}/bin/opencode",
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
fn a_subagent_is_checked_too_and_is_no_conversation_of_its_own() {
    let user = CLIENT.installed();
    let task = json!({"description": "Look", "prompt": "Do it", "subagent_type": "general"});
    let turns = json!([
        {"tool": "task", "args": task},
        {"shell": "touch alarm"},
        {"write": "made.txt", "content": "x"},
        {"text": "Done by the subagent."},
        {"text": "Alpha."},
    ]);
    assert_has(
        &CLIENT.converse(&user, json!({"turns": turns}), &[])[2],
        "do-not-repeat: ",
    );
    assert!(!user.path("project/alarm").exists());
    let note = only_note(&user, "vault/sessions");
    assert_has(&note, "made.txt");
    assert_lacks(&note, "Done by the subagent.");
}

#[test]
#[ignore = "needs the real client"]
fn a_refused_prompt_does_not_reach_the_model_and_does_not_fail_the_run() {
    let user = CLIENT.installed();
    let keys = "on = [\"prompt\"]\nwhere = \"everywhere\"\nallow = [\"block\"]";
    user.vault_of("vault", &[("guard", keys, &["deny no-secrets"])]);
    let requests = CLIENT.converse(&user, json!({"prompt": "hunter2"}), &[]);
    assert_has(&requests[0], "no-secrets");
    assert_lacks(&user.read("../requests.jsonl"), "hunter2");
}

#[test]
#[ignore = "needs the real client"]
fn a_fork_of_a_conversation_that_is_kept_out_is_kept_out() {
    let user = CLIENT.installed();
    CLIENT.converse(
        &user,
        json!({"prompt": "Private", "env": {"VAULTHOOK_OFF": "1"}}),
        &[],
    );
    let requests = CLIENT.converse(&user, json!({}), &["--resume", "--", "--fork"]);
    assert_has(&requests[0], "Private");
    assert_eq!(user.files("vault/sessions"), [""; 0]);
}

#[test]
#[ignore = "needs the real client"]
fn a_slash_command_is_in_the_note_as_it_was_typed() {
    let user = CLIENT.installed();
    let requests = CLIENT.converse(
        &user,
        json!({"prompt": "queues"}),
        &["--", "--command", "wiki"],
    );
    assert_has(&requests[0], "Call `wiki_candidates`");
    let note = only_note(&user, "vault/sessions");
    assert_has(&note, "`/wiki queues`");
    assert_lacks(&note, "wiki_candidates");
}

#[test]
#[ignore = "needs the real client"]
fn a_linters_complaint_reaches_the_model_and_failing_tests_send_it_back_once() {
    CLIENT.is_checked_and_sent_back_once("/exit");
}

#[test]
#[ignore = "needs the real client"]
fn a_run_that_exits_is_not_left_with_an_unanswered_reason() {
    let user = CLIENT.installed();
    super::acting::add_failing_checks(&user);
    let turns = json!([{"write": "a.py", "content": "x\n"}, {"text": "Alpha."}]);
    let requests = CLIENT.converse(&user, json!({"turns": turns}), &[]);
    assert_eq!(requests.len(), 2);
    assert_has(&requests[1], "unused import in a.py");
    assert_lacks(
        &CLIENT.converse(&user, json!({}), &["--resume"])[0],
        "test_total",
    );
}

#[test]
#[ignore = "needs the real client"]
fn an_agent_that_may_only_plan_is_sent_back_as_that_agent() {
    let user = CLIENT.installed();
    let keys = "on = ['turn-end']\nallow = ['resume']\nmax-resumes = 1";
    user.vault_of("vault", &[("rogue", keys, &["resume Again"])]);
    let script = json!({
        "keys": ["Go", {"turns": 3}, {"sleep": 2}, "/exit"],
        "turns": [{"text": "Alpha."}, {"write": "a.py", "content": "x"}, {"text": "Beta."}],
    });
    let requests = CLIENT.converse(&user, script, &["--", "--agent", "plan"]);
    assert_eq!(requests.len(), 3, "the cap ends the turn");
    assert!(!user.path("project/a.py").exists());
}

#[test]
#[ignore = "needs the real client"]
fn a_subagent_gets_prime_and_the_lessons() {
    let task = json!({"description": "Look", "prompt": "Do it", "subagent_type": "general"});
    CLIENT.tells_a_subagent(task, "general");
}

#[test]
#[ignore = "needs the real client"]
fn plugins_hear_of_a_dialog_and_of_a_question() {
    let options =
        json!([{"label": "First", "description": "a"}, {"label": "Second", "description": "b"}]);
    let questions = json!([{"question": "Which one?", "header": "Choice", "options": options}]);
    let question = json!({"tool": "question", "args": {"questions": questions}});
    let user = CLIENT.waits_twice(
        json!({"permission": {"bash": "ask"}}),
        "Allow once",
        question,
        "/exit",
    );
    assert_watched(
        &user,
        &[
            ("permission-request", r#""shell-command":"touch x""#),
            ("needs-input", "permission"),
            ("needs-input", "Which one?"),
        ],
    );
}
