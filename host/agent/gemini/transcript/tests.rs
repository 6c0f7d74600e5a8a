use super::*;
use crate::transcript::testing::{ALL_KINDS, Reading, assert_steps_agree, samples, seeded};
use proptest::prelude::*;
use serde_json::json;

fn sample(name: &str) -> PathBuf {
    samples("gemini").join(format!("{name}.jsonl"))
}

fn read(name: &str, text: &str) -> Reading {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), text).unwrap();
    Reading::of(&at(folder.path().join(name)), &[])
}

#[test]
fn a_message_that_is_written_again_counts_its_tokens_once() {
    let text = fs::read_to_string(sample("tui")).unwrap();
    let text = text.replace(r#""cached":0,"thoughts":0"#, r#""cached":4,"thoughts":1"#);
    assert_eq!(
        read("session.jsonl", &text).tokens(),
        json!([[24, 24, 16, 0], 10, null])
    );
}

#[test]
fn after_a_compression_the_size_of_the_context_is_unknown() {
    let text = fs::read_to_string(sample("tui-skill-compressed")).unwrap();
    let thanks = text.find("Thanks for the additional context").unwrap();
    let next_answer = thanks + text[thanks..].find(r#""tokens""#).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("session.jsonl");
    fs::write(&path, &text[..next_answer]).unwrap();
    assert_eq!(Reading::of(&at(path), &ALL_KINDS).info["context-tokens"], 0);
}

#[test]
fn what_a_compression_writes_again_is_given_once() {
    let reading = Reading::of(
        &at(sample("tui-skill-compressed")),
        &["tool-call", "tool-result"],
    );
    let expected = [
        "user: One",
        "assistant: A1",
        "user: /wiki topic",
        "assistant: A2",
        "user: !echo hi",
        "user: Long",
        "assistant: A3",
        "summary: Mock summary of the conversation.",
        "user: Two",
        "assistant: A4",
    ];
    assert_eq!(reading.short(), expected);
    let log = fs::read(sample("tui-skill-compressed")).unwrap();
    assert_eq!(
        log.split(|it| *it == b'\n')
            .filter(|it| marks_compaction(it))
            .count(),
        1
    );
}

#[test]
fn no_entry_holds_a_hooks_context_or_message() {
    for name in ["headless-resumed", "tui"] {
        let all = Reading::of(&at(sample(name)), &[]).short().join("\n");
        assert!(
            all.contains("tool-result: Successfully created") && !all.contains("CTX_"),
            "{all}"
        );
    }
}

#[test]
fn a_prompt_keeps_what_it_says_about_the_clients_markup() {
    for (prompt, expected) in [
        (
            "<hook_context>a</hook_context>\n\nGo<hook_context>b</hook_context>",
            "Go",
        ),
        ("What is <hook_context> for?", "What is <hook_context> for?"),
        (
            "Read @a\n--- Content from referenced files ---\nsecret",
            "Read @a",
        ),
    ] {
        assert_eq!(typed(prompt), expected);
    }
}

#[test]
fn an_old_document_reads_like_the_log_that_it_becomes() {
    let call = json!({"id": "c", "name": "run_shell_command", "args": {"command": "ls"}, "status": "cancelled"});
    let messages = [
        json!({"id": "1", "type": "user", "content": "Say \"hi\""}),
        json!({"id": "2", "type": "gemini", "content": "Hi.", "toolCalls": [call]}),
    ];
    let mut document = json!({"sessionId": "s", "projectHash": "h", "summary": "Greeting"});
    let log = format!("{document}\n{}\n{}\n", messages[0], messages[1]);
    document["messages"] = json!(messages);
    let old = read(
        "session-1.json",
        &format!("\u{feff}{document:#}").replace('\n', "\r\n"),
    );
    assert_eq!(
        old.short(),
        [
            "user: Say \"hi\"",
            "assistant: Hi.",
            "tool-call: ls",
            "tool-error: "
        ]
    );
    assert_eq!(old.info["generated-title"], "Greeting");
    assert_eq!(old.entries, read("session-1.jsonl", &log).entries);
}

#[test]
fn a_rewind_is_an_entry_and_a_damaged_line_is_counted() {
    let log = fs::read_to_string(sample("tui")).unwrap();
    let reading = read(
        "a.jsonl",
        &(log + "{\"$rewindTo\":\"x\"}\n{\"id\":\"torn\n"),
    );
    assert_eq!(reading.short().last().unwrap(), "rewind: ");
    assert_eq!(reading.info["unreadable"], 1);
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn reading_in_steps_agrees_with_reading_once(
        name in prop::sample::select(&["headless-resumed", "tui", "tui-skill-compressed"][..]),
        cuts in prop::collection::vec(any::<prop::sample::Index>(), 1..8),
    ) {
        let (folder, whole) = (tempfile::tempdir().unwrap(), fs::read(sample(name)).unwrap());
        assert_steps_agree(at, &folder.path().join("a.jsonl"), &whole, &cuts, &[]);
    }
}
