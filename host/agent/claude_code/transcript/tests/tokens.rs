//! What the responses took, and how large the context is.

use super::*;
use crate::transcript::testing::ALL_KINDS;

fn part_of(response: &str, output: u64, mut record: Value) -> Value {
    record["message"]["id"] = response.into();
    record["message"]["usage"] = json!({
        "input_tokens": 1, "output_tokens": output,
        "cache_read_input_tokens": 100, "cache_creation_input_tokens": 10,
    });
    record
}

#[test]
fn a_response_counts_once_wherever_the_cursor_falls() {
    let records = [
        user("Go"),
        part_of("first", 2, answer("Looking")),
        part_of("first", 5, call("a", "Bash", json!({"command": "ls"}))),
        result("a", false, "x"),
        part_of("first", 7, call("b", "Bash", json!({"command": "pwd"}))),
        result("b", false, "y"),
        part_of("second", 3, answer("Done")),
    ];
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("session.jsonl");
    for skip in [&[][..], &ALL_KINDS] {
        for cut in 0..=records.len() {
            let mut reading = Reading::default();
            for end in [cut, records.len()] {
                fs::write(&path, chain(1, records[..end].to_vec())).unwrap();
                reading.go_on(&at(path.clone()), skip);
            }
            assert_eq!(
                reading.tokens(),
                json!([[2, 10, 200, 20], 111, null]),
                "{cut}"
            );
        }
    }
}

#[test]
fn a_subagent_adds_to_the_sum_although_no_entry_is_wanted() {
    let reading = Reading::of(&sample("subagent"), &ALL_KINDS);
    assert_eq!(reading.tokens(), json!([[400, 80, 0, 0], 100, null]));
}

#[test]
fn a_compaction_shrinks_the_context() {
    for (metadata, size) in [(json!({"postTokens": 30}), 30), (json!({}), 0)] {
        let boundary =
            json!({"type": "system", "subtype": "compact_boundary", "compactMetadata": metadata});
        let lines = chain(1, [part_of("first", 2, answer("Done")), boundary]);
        let transcript = Transcript::in_memory(lines.into(), &super::super::FORMAT);
        assert_eq!(Reading::of(&transcript, &[]).info["context-tokens"], size);
    }
}
