//! One agent's session starts where another's ended, and recalls what was decided before.

use super::claude_code::{self, MAY_EDIT, tool};
use super::codex;
use crate::support::{assert_has, assert_lacks};
use serde_json::json;

#[test]
#[ignore = "needs the real client"]
fn codex_knows_the_correction_and_the_end_of_claude_codes_day_but_only_in_that_project() {
    let user = claude_code::user();
    codex::converse(&user, "Before", json!([]), &[]);
    user.ok(&[
        "init",
        "vault",
        "--agent",
        "claude-code",
        "--agent",
        "codex",
    ]);
    let (correction, end) = ("Prices are whole cents", "Refunds are still to do");
    let lesson = json!({"kind": "learning", "scope": "project", "text": format!("{correction}, never floats.")});
    let turns = json!([
        tool(
            "Write",
            json!({"file_path": "{{project}}/cart.py", "content": "total = 1.5\n"})
        ),
        "The total is a float.",
        tool("mcp__vaulthook__record_lesson", lesson),
        format!("Changed. {end}."),
    ]);
    let prompts = ["Add a cart total", "/remember no floats for prices"];
    let day_one = claude_code::converse(&user, "project", &prompts, turns, MAY_EDIT);
    // The start's own line, the MCP server's instructions, and the skill.
    assert_has(&day_one[0], "record it at once");
    assert_has(&day_one[0], "call record_lesson at once");
    assert_has(&day_one[2], "Record one lesson with `record_lesson`");
    assert_has(
        &user.read("run/stdout.jsonl"),
        "says: wiki: recorded for this project",
    );
    assert!(user.files("vault/logs").is_empty());

    user.write("other/README", "");
    let other = user.path("other");
    let elsewhere = codex::converse(
        &user,
        "Hello",
        json!([]),
        &["--", "--cd", other.to_str().unwrap()],
    );
    let day_two = codex::converse(&user, "Where were we?", json!([]), &[]);
    assert_has(&elsewhere[0], "record it at once");
    for part in [correction, end, "cart.py", "Add a cart total"] {
        assert_has(&day_two[0], part);
        assert_lacks(&elsewhere[0], part);
    }
}

#[test]
#[ignore = "needs the real client"]
fn a_prompt_that_alludes_to_an_earlier_decision_brings_it_to_either_agent() {
    let user = claude_code::user();
    codex::converse(&user, "Before", json!([]), &[]);
    let agents = ["--agent", "claude-code", "--agent", "codex"];
    user.ok(&[&["init", "vault"][..], &agents].concat());
    let in_claude_code =
        |prompt, turns| claude_code::converse(&user, "project", &[prompt], turns, MAY_EDIT);
    let reason = "Redis would lose jobs on a restart";
    let answer = format!("No. {reason}, so the queue stays in Postgres.");
    in_claude_code("Should the job queue run on Redis?", json!([answer]));
    // A later session, so that the decision is not where the last one ended.
    let search = tool(
        "mcp__vaulthook__vault_search",
        json!({"query": "job queue"}),
    );
    let between = in_claude_code("Add a footer to the invoice", json!([search, "Added."]));
    assert_has(&between[1], "1 note with some of these words");
    assert_lacks(
        &in_claude_code("Make the logo blue", json!(["Blue."]))[0],
        reason,
    );

    let allusion = "Remind me why we went without Redis?";
    let requests = [
        in_claude_code(allusion, json!(["It was about restarts."])),
        codex::converse(&user, "Move the job queue to Redis", json!([]), &[]),
    ];
    for requests in requests {
        assert_has(&requests[0], "A quotation from the past");
        assert_eq!(requests[0].matches(reason).count(), 1);
    }
}
