//! Gemini CLI, after a plain `vaulthook init`.

use super::acting::assert_watched;
use super::scenarios::Client;
use serde_json::json;

const CLIENT: Client = Client {
    id: "gemini",
    program: ".bin/gemini",
};

#[test]
#[ignore = "needs the real client"]
fn context_checks_export_mcp_skills_doctor_and_backfill_work() {
    CLIENT.has_the_whole_product();
}

#[test]
#[ignore = "needs the real client"]
fn the_context_is_back_after_a_compaction() {
    CLIENT.keeps_its_context_after_a_compaction("/compress", 2, "/quit");
}

#[test]
#[ignore = "needs the real client"]
fn a_missing_program_blocks_nothing() {
    CLIENT.works_on_when_vaulthook_is_gone();
}

#[test]
#[ignore = "needs the real client"]
fn a_linters_complaint_reaches_the_model_and_failing_tests_send_it_back_once() {
    CLIENT.is_checked_and_sent_back_once("/quit");
}

#[test]
#[ignore = "needs the real client"]
fn plugins_hear_of_a_dialog_and_of_a_question() {
    let questions = json!([{"question": "Which one?", "header": "Choice", "type": "yesno"}]);
    let question = json!({"tool": "ask_user", "args": {"questions": questions}});
    let user = CLIENT.waits_twice(json!({}), "Allow once", question, "/quit");
    assert_watched(
        &user,
        &[
            ("permission-request", "touch x"),
            ("needs-input", "permission"),
            ("needs-input", "question"),
        ],
    );
}
