use super::{database, samples};
use crate::transcript::testing::{ALL_KINDS, Reading, samples, seeded};
use proptest::prelude::*;
use rusqlite::Connection;
use serde_json::{Value, json};
use std::path::Path;

/// The messages of a sample of `opencode export`.
fn messages(name: &str) -> Vec<Value> {
    let text = std::fs::read_to_string(samples("opencode").join(format!("{name}-export.json")));
    serde_json::from_value(
        serde_json::from_str::<Value>(&text.unwrap()).unwrap()["messages"].take(),
    )
    .unwrap()
}

/// Makes the database hold these messages, in the session `s`.
fn store(path: &Path, messages: &[Value]) {
    let _ = std::fs::remove_file(path);
    let database = Connection::open(path).unwrap();
    let session = "INSERT INTO session (id, directory, title) VALUES ('s', '/p', '')";
    (database.execute_batch(&format!("BEGIN; {} {session}", samples::TABLES))).unwrap();
    for message in messages {
        let (info, id) = (&message["info"], message["info"]["id"].as_str());
        let row = (id, info["time"]["created"].as_i64(), info.to_string());
        database
            .execute("INSERT INTO message VALUES (?, 's', ?, ?)", row)
            .unwrap();
        for part in message["parts"].as_array().unwrap() {
            let row = (part["id"].as_str(), id, part.to_string());
            database
                .execute("INSERT INTO part VALUES (?, ?, ?)", row)
                .unwrap();
        }
    }
    database.execute_batch("COMMIT").unwrap();
}

#[test]
fn tokens_are_added_up_and_the_context_starts_anew_after_a_compaction() {
    let (folder, whole) = (
        tempfile::tempdir().unwrap(),
        messages("tui-compacted-interrupted"),
    );
    let path = folder.path().join("opencode.db");
    let tokens = |messages: &[Value]| {
        store(&path, messages);
        let transcript = database::conversation("s".into(), Some(path.clone()));
        Reading::of(&transcript, &ALL_KINDS).tokens()
    };
    assert_eq!(tokens(&whole[..6]), json!([[30, 15, 0, 0], 0, null]));
    assert_eq!(tokens(&whole), json!([[40, 20, 0, 0], 10, null]));
}

#[test]
fn no_table_but_the_conversations_can_be_read_and_none_written() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("opencode.db");
    let tables = "CREATE TABLE credential (value); CREATE VIEW part AS SELECT * FROM credential; CREATE TABLE session (id)";
    Connection::open(&path)
        .unwrap()
        .execute_batch(tables)
        .unwrap();
    let database = database::open(&path).unwrap();
    assert!(database.execute_batch("SELECT id FROM session").is_ok());
    for refused in [
        "SELECT value FROM credential",
        "SELECT value FROM part",
        "DELETE FROM session",
    ] {
        assert!(database.execute_batch(refused).is_err(), "{refused}");
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    /// At each step the last message is still being written, if it is an answer.
    #[test]
    fn reading_in_steps_agrees_with_reading_once(
        name in prop::sample::select(&["headless", "tui-compacted-interrupted"][..]),
        cuts in prop::collection::btree_set(1..8_usize, 1..4),
    ) {
        let (folder, whole) = (tempfile::tempdir().unwrap(), messages(name));
        let path = folder.path().join("opencode.db");
        let transcript = database::conversation("s".into(), Some(path.clone()));
        let mut steps = Reading::default();
        for cut in cuts {
            let mut so_far = whole[..cut].to_vec();
            if let Some(last) = so_far.last_mut().filter(|it| it["info"]["role"] == "assistant") {
                last["info"]["time"]["completed"].take();
                last["parts"].as_array_mut().unwrap().truncate(2);
            }
            store(&path, &so_far);
            steps.go_on(&transcript, &[]);
        }
        store(&path, &whole);
        steps.go_on(&transcript, &[]);
        prop_assert_eq!(steps.entries, Reading::of(&transcript, &[]).entries);
    }
}
