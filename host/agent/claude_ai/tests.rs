use serde_json::{Value, json};

use super::*;
use crate::transcript::testing::Reading;

fn reading(messages: Value) -> Reading {
    let list = json!([{"uuid": "c", "name": "Sums", "chat_messages": messages}]);
    let mut found = Vec::new();
    let text = format!("\u{feff}{list:#}");
    archive::read_list(text.as_bytes(), |past| found.push(past.unwrap())).unwrap();
    Reading::of(&found[0].transcript, &[])
}

#[test]
fn messages_of_old_and_new_exports_become_entries() {
    let artifact = json!({"title": "Sum", "language": "py", "content": "x = '```'\n"});
    let reading = reading(json!([
        {"uuid": "1", "sender": "human", "text": "Old", "attachments": [
            {"file_name": "paste-recipe.txt", "extracted_content": "long"},
            {"file_name": "", "extracted_content": "One"},
            {"file_name": "paste-2.txt", "extracted_content": "Two"},
        ], "files": [{"file_name": "paste-recipe.txt"}]},
        {"uuid": "2", "sender": "assistant", "text": "Plain", "content": null},
        {"uuid": "3", "parent_message_uuid": ROOT, "sender": "human", "text": "", "content": [
            {"type": "injected_prompt_block", "prompt": "Not the user's"},
            {"type": "voice_note", "title": "A note", "text": "New"},
        ]},
        {"uuid": "4", "sender": "assistant", "text": "Repeats the blocks", "content": [
            {"type": "thinking", "thinking": "Hm"},
            {"type": "tool_use", "name": "artifacts", "input": artifact},
            {"type": "tool_result", "content": [{"type": "text", "text": "OK"}]},
            {"type": "token_budget"},
        ]},
        {"uuid": "5", "sender": "human", "text": "", "files": [{"file_name": null}]},
    ]));
    assert_eq!(
        reading.short(),
        [
            "user: Old\n\nOne\n\nTwo",
            "assistant: Plain",
            "rewind: ",
            "user: New",
            "thinking: Hm",
            "tool-call: Sum",
            "assistant: ````py\nx = '```'\n````",
            "tool-result: OK",
            "user: ",
        ]
    );
    let attached = r#"{"attachments":["paste-recipe.txt"]}"#;
    assert_eq!(reading.entries[0].details, attached);
    assert_eq!(reading.info["title"], "Sums");
}

#[test]
fn what_claude_wrote_through_a_tool_is_part_of_its_answer() {
    #[rustfmt::skip]
    let cases = [
        ("create_file", json!({"description": "x", "path": "a.md", "file_text": "# A"}), "a.md", "# A"),
        ("create_file", json!({"path": "a.py", "file_text": "x\n"}), "a.py", "```py\nx\n```"),
        ("str_replace", json!({"path": "v1.0/a", "old_str": "x"}), "v1.0/a", "*Removed:*\n\n```\nx\n```"),
        ("artifacts", json!({"id": "a", "command": "rewrite", "content": "y"}), "a", "```\ny\n```"),
        ("artifacts", json!({"id": "a", "command": "update", "old_str": "x", "new_str": "y"}), "a",
         "*Old:*\n\n```\nx\n```\n\n*New:*\n\n```\ny\n```"),
        ("ask_user_input_v0", json!({"questions": [{"question": "Bed?", "options": ["N", "S"]}]}), "",
         "Bed?\n- N\n- S"),
        ("message_compose_v1", json!({"summary_title": "Mail", "variants": [{"label": "Kind", "body": "Hi"}]}),
         "Mail", "**Kind**\n\nHi"),
    ];
    for (tool, input, subject, text) in cases {
        let block = json!({"type": "tool_use", "name": tool, "input": input});
        let reading = reading(json!([{"uuid": "1", "sender": "assistant", "content": [block]}]));
        let expected = [
            format!("tool-call: {subject}"),
            format!("assistant: {text}"),
        ];
        assert_eq!(reading.short(), expected);
    }
}

#[test]
fn a_retried_answer_and_an_edited_prompt_each_follow_a_rewind() {
    let messages = [
        ("p", ROOT, "human"),
        ("a", "p", "assistant"),
        ("b", "p", "assistant"),
        ("q", "b", "human"),
        ("c", "q", "assistant"),
        ("r", "b", "human"),
        ("d", "r", "assistant"),
    ];
    let message = |(id, parent, sender)| json!({"uuid": id, "parent_message_uuid": parent, "sender": sender, "text": id});
    assert_eq!(
        reading(json!(messages.map(message))).short().join(", "),
        "user: p, assistant: a, rewind: , assistant: b, user: q, assistant: c, \
         rewind: , user: r, assistant: d"
    );
}
