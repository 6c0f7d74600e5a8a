//! What Codex's records become.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};

use super::*;
use crate::transcript::testing::{Reading, assert_steps_agree, samples, seeded};

fn sample(name: &str) -> PathBuf {
    samples("codex").join(format!("{name}.jsonl"))
}

fn read(lines: &[(&str, Value)]) -> Vec<String> {
    let line = |(second, (kind, payload)): (usize, &(&str, Value))| {
        let time = format!("2026-01-01T00:00:{second:02}Z");
        format!(
            "{}\n",
            json!({"timestamp": time, "type": kind, "payload": payload})
        )
    };
    let text: String = lines.iter().enumerate().map(line).collect();
    Reading::of(&Transcript::in_memory(text.into(), &FORMAT), &[]).short()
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
            json!({"type": "function_call", "name": "shell", "arguments": arguments}),
        ),
        (
            "response_item",
            json!({"type": "function_call_output", "output": "a"}),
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

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn any_split_of_a_sample_reads_as_one(
        name in select(vec!["exec-code-mode", "exec-direct-tools", "tui-compacted"]),
        cuts in prop::collection::vec(any::<Index>(), 1..6),
    ) {
        let file = tempfile::NamedTempFile::new().unwrap();
        assert_steps_agree(at, file.path(), &std::fs::read(sample(name)).unwrap(), &cuts, &[]);
    }
}
