//! What Codex's records become.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};

use super::*;
use crate::transcript::testing::{ALL_KINDS, Reading, assert_steps_agree, samples, seeded};

fn sample(name: &str) -> PathBuf {
    samples("codex").join(format!("{name}.jsonl"))
}

fn history(name: &str) -> PathBuf {
    samples("codex").join("../../history").join(name)
}

fn read(lines: &[(&str, Value)]) -> Vec<String> {
    reading(lines).short()
}

fn reading(lines: &[(&str, Value)]) -> Reading {
    let line = |(second, (kind, payload)): (usize, &(&str, Value))| {
        let time = format!("2026-01-01T00:00:{second:02}Z");
        format!(
            "{}\n",
            json!({"timestamp": time, "type": kind, "payload": payload})
        )
    };
    let text: String = lines.iter().enumerate().map(line).collect();
    Reading::of(&Transcript::in_memory(text.into(), &FORMAT), &[])
}

#[test]
fn a_repeated_count_of_tokens_is_added_once_and_a_compaction_leaves_its_estimate() {
    let text = std::fs::read_to_string(sample("tui-compacted")).unwrap();
    let text = text.replace(
        r#""input_tokens":10,"cached_input_tokens":0"#,
        r#""input_tokens":10,"cached_input_tokens":4"#,
    );
    let tokens =
        |text: &str| Reading::of(&Transcript::in_memory(text.into(), &FORMAT), &ALL_KINDS).tokens();
    assert_eq!(tokens(&text), json!([[30, 25, 20, 0], 10, 258_400]));
    let compacted = &text[..text.find("ContextCompaction").unwrap()];
    assert_eq!(tokens(compacted), json!([[24, 20, 16, 0], 11_583, 258_400]));
}

#[test]
fn each_thing_comes_once_and_injected_text_never() {
    let reading = Reading::of(&at(sample("exec-direct-tools")), &["tool-result"]);
    assert_eq!(
        reading.short(),
        [
            "user: Create notes.txt, edit it, then list the directory.",
            "thinking: **Plan** Write the file first.",
            "assistant: I will create the file.",
            "tool-call: /home/user/project/notes.txt",
            "file-change: /home/user/project/notes.txt",
            "tool-call: /home/user/project/docs/b.txt, /home/user/project/notes.txt",
            "file-change: /home/user/project/docs/b.txt",
            "file-change: /home/user/project/notes.txt",
            "tool-call: ls",
            "tool-call: echo oops >&2; exit 3",
            "tool-error: oops\n",
            "tool-call: blocked.txt",
            "tool-error: Command blocked by PreToolUse hook: DENY_REASON",
            "assistant: Created and edited notes.txt.",
        ]
    );
    assert_eq!(reading.entries[2].details, r#"{"model":"gpt-5.5"}"#);
    assert_eq!(reading.info["interactive"], false);
}

#[test]
fn a_compaction_is_one_summary() {
    let reading = Reading::of(&at(sample("tui-compacted")), &[]);
    let kinds: Vec<_> = reading.entries.iter().map(|entry| entry.kind).collect();
    assert_eq!(
        kinds[7..],
        ["user", "assistant", "summary", "user", "assistant"]
    );
    assert_eq!(reading.info["interactive"], true);
}

#[test]
fn a_transcript_without_items_is_understood() {
    let prompt = "# Context from my IDE setup:\n\n## My request for Codex:\nMove it";
    let arguments = json!({"command": ["bash", "-lc", "ls -l"]}).to_string();
    let changes = json!({"/a": {"type": "update", "move_path": "/b"}});
    let entries = read(&[
        (
            "response_item",
            json!({"type": "message", "role": "user", "content": prompt}),
        ),
        (
            "event_msg",
            json!({"type": "user_message", "message": prompt}),
        ),
        (
            "response_item",
            json!({"type": "function_call", "name": "shell", "call_id": "c", "arguments": arguments}),
        ),
        (
            "response_item",
            json!({"type": "function_call_output", "call_id": "c", "output": "a"}),
        ),
        (
            "event_msg",
            json!({"type": "patch_apply_end", "success": true, "changes": changes}),
        ),
        (
            "event_msg",
            json!({"type": "agent_message", "message": "Moved"}),
        ),
        (
            "event_msg",
            json!({"type": "turn_aborted", "reason": "interrupted"}),
        ),
        (
            "event_msg",
            json!({"type": "thread_rolled_back", "num_turns": 1}),
        ),
    ]);
    assert_eq!(
        entries,
        [
            "user: Move it",
            "tool-call: ls -l",
            "tool-result: a",
            "file-change: /a",
            "file-change: /b",
            "assistant: Moved",
            "interruption: ",
            "rewind: ",
        ]
    );
}

#[test]
fn a_failed_patch_changes_no_file_and_a_reused_id_is_no_duplicate() {
    let item = json!({"type": "FileChange", "id": "1", "status": "failed", "stderr": "no", "changes": {"/a": {}}});
    let line = ("event_msg", json!({"type": "item_completed", "item": item}));
    assert_eq!(
        read(&[line.clone(), line]),
        ["tool-call: /a", "tool-error: no"].repeat(2)
    );
}

#[test]
fn a_call_that_did_not_succeed_says_why_and_changes_no_file() {
    let patch = "*** Begin Patch\n*** Add File: a\n+b\n*** End Patch";
    let call =
        json!({"type": "custom_tool_call", "name": "apply_patch", "call_id": "c", "input": patch});
    for (output, outcome) in [
        ("patch rejected by user", Some("refused")),
        ("Command blocked by PreToolUse hook: no", Some("held")),
        ("aborted by user after 2.0s", Some("interrupted")),
        (
            "apply_patch verification failed: no such line",
            Some("failed"),
        ),
        ("error: invalid hunk at line 4", Some("failed")),
        (
            "Exit code: 1\nWall time: 0 seconds\nOutput:\n",
            Some("failed"),
        ),
        (
            r#"{"output":"no","metadata":{"exit_code":2}}"#,
            Some("failed"),
        ),
        (r#"{"output":"failed ","metadata":{"exit_code":0}}"#, None),
        ("Exit code: 0\nOutput:\nExit code: 1", None),
    ] {
        let end = json!({"type": "custom_tool_call_output", "call_id": "c", "output": output});
        let reading = reading(&[("response_item", call.clone()), ("response_item", end)]);
        let kinds: Vec<_> = reading.entries.iter().map(|entry| entry.kind).collect();
        match outcome {
            None => assert_eq!(kinds, ["tool-call", "tool-result", "file-change"]),
            Some(outcome) => {
                assert_eq!(kinds, ["tool-call", "tool-error"], "{output}");
                assert_eq!(
                    reading.details(1),
                    json!({"tool": "apply_patch", "call": "c", "argument": "a", "outcome": outcome})
                );
            }
        }
    }
}

#[test]
fn what_the_client_or_another_agent_says_is_never_the_users() {
    let said = |text| {
        (
            "event_msg",
            json!({"type": "user_message", "message": text}),
        )
    };
    let review = json!({"type": "entered_review_mode", "user_facing_hint": "current changes"});
    let entries = read(&[
        said("<environment_context><cwd>/a</cwd></environment_context>"),
        said("# AGENTS.md instructions for /a\n\n<INSTRUCTIONS>b</INSTRUCTIONS>"),
        said("<subagent_notification>Done</subagent_notification>"),
        said("<codex_delegation><input>Look</input></codex_delegation>"),
        ("event_msg", review),
        said("Review the current code changes"),
        ("event_msg", json!({"type": "exited_review_mode"})),
        said("Why is <my_tag>a</my_tag> not rendered?"),
    ]);
    assert_eq!(
        entries,
        [
            "notice: Done",
            "notice: From another conversation: Look",
            "user: /review current changes",
            "user: Why is <my_tag>a</my_tag> not rendered?",
        ]
    );
}

#[test]
fn a_secret_is_removed_from_a_models_name_and_a_failed_calls_argument() {
    let token = "ghp_".to_owned() + &"Z9".repeat(18);
    let reading = reading(&[
        ("turn_context", json!({"model": token})),
        (
            "event_msg",
            json!({"type": "agent_message", "message": "Hi"}),
        ),
        (
            "response_item",
            json!({"type": "custom_tool_call", "name": token, "call_id": "c", "input": token}),
        ),
        (
            "response_item",
            json!({"type": "custom_tool_call_output", "call_id": "c", "output": "aborted"}),
        ),
    ]);
    assert_eq!(reading.details(2)["argument"], "[REDACTED]");
    assert!(!format!("{reading:?}").contains("Z9"));
}

/// Before rewinds were followed, a cursor's offset counted from the start of the later file.
#[test]
fn a_cursor_within_a_rewinds_own_file_keeps_its_place() {
    let files = std::fs::read_dir(history("codex-rewind")).unwrap();
    let later = files.map(|file| file.unwrap().path()).max().unwrap();
    let text = std::fs::read_to_string(&later).unwrap();
    let start: String = text.split_inclusive('\n').take(2).collect();
    let mut reading = Reading::of(&Transcript::in_memory(start.into(), &FORMAT), &["notice"]);
    assert_eq!(reading.short(), ["user: Tell me about lilies"]);
    assert_eq!(
        reading.go_on(&at(later), &[]),
        ["assistant: Lilies like sun."]
    );
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn any_split_of_a_sample_reads_as_one(
        path in select([
            ["exec-code-mode", "exec-direct-tools", "tui-compacted"].map(sample),
            ["codex-2025.jsonl", "codex-dialog-answer.jsonl", "codex-migrated.jsonl"].map(history),
        ].concat()),
        cuts in prop::collection::vec(any::<Index>(), 1..6),
    ) {
        let file = tempfile::NamedTempFile::new().unwrap();
        assert_steps_agree(at, file.path(), &std::fs::read(path).unwrap(), &cuts, &[]);
    }
}
