//! Transcripts of every age and in every place, from the file to the exporter's note.

use crate::support::{Session, User, assert_has, assert_lacks, pipe, source};
use serde_json::json;
use std::fs;

const REWOUND: &str = "019c0000-0000-7000-8000-000000000001";
const SESSIONS: &str = ".codex/sessions/2026/02/03";

fn sample(name: &str) -> Vec<u8> {
    fs::read(source("tests/fixtures/history").join(name)).unwrap()
}

fn only_note(user: &User) -> String {
    let notes = user.files("vault/sessions");
    assert_eq!(notes.len(), 1, "{notes:?}");
    user.read(&notes[0])
}

/// The note of a file with this name and content.
fn exported(name: &str, content: impl AsRef<[u8]>) -> String {
    let user = User::with_vault("default");
    user.write(name, content);
    user.ok(&["backfill", name]);
    only_note(&user)
}

fn note_of(name: &str) -> String {
    exported(name, sample(name))
}

/// The first line under each of the user's headings.
fn prompts(note: &str) -> Vec<&str> {
    let turns = note.split("\n### User").skip(1);
    turns.map(|turn| turn.lines().nth(2).unwrap()).collect()
}

/// Puts the two files of a rewound conversation into these folders, and returns their paths.
fn rewound(user: &User, folders: [&str; 2]) -> [String; 2] {
    let names = [
        format!("rollout-2026-02-03T10-00-00-{REWOUND}.jsonl"),
        format!("rollout-2026-02-03T10-00-10-{REWOUND}_019c0000-0000-7000-8000-000000000009.jsonl"),
    ];
    [0, 1].map(|index| {
        let path = format!("{}/{}", folders[index], names[index]);
        user.write(&path, sample(&format!("codex-rewind/{}", names[index])));
        path
    })
}

fn codex<'a>(user: &'a User, id: &str, transcript: &str) -> Session<'a> {
    let mut session = user.session("project");
    (session.agent, session.id) = ("codex", id.into());
    session.transcript = user.path(transcript);
    session
}

#[track_caller]
fn assert_whole_rewind(note: &str) {
    let subjects = ["tulips", "roses", "lilies"].map(|it| format!("Tell me about {it}"));
    assert_eq!(prompts(note), subjects);
    let (before, after) = note.split_once("Rewound").unwrap();
    assert_has(before, "Roses are shrubs.");
    assert_has(after, "Lilies like sun.");
    assert_lacks(after, "Rewound");
}

#[test]
fn a_prompt_that_is_only_in_claude_codes_queue_has_its_place() {
    let note = note_of("claude-code-midturn-prompt.jsonl");
    assert_eq!(
        prompts(&note),
        ["Rename the pump module", "and leave the valve module alone"]
    );
    assert_has(&note, "alone\n\n### Assistant\n\nUnderstood");
}

#[test]
fn turns_that_were_written_again_under_new_ids_are_exported_once() {
    let records = [
        ("u1", None, 1, json!("Plan the beds")),
        ("a1", Some("u1"), 2, json!("Four beds.")),
        ("u2", Some("a1"), 3, json!("And the paths")),
        ("a2", Some("u2"), 4, json!("Gravel.")),
        // A copy has each block of a prompt in a record of its own.
        ("u3", None, 1, json!([{"type": "text", "text": "Plan"}])),
        ("u4", Some("u3"), 1, json!("the beds")),
        ("a3", Some("u4"), 2, json!("Four beds.")),
        ("u5", Some("a1"), 3, json!("And the paths")),
        ("a4", Some("u5"), 4, json!("Gravel.")),
        ("a5", Some("a4"), 5, json!("Or bark.")),
        ("u6", Some("a5"), 6, json!("And the paths")),
    ];
    let lines = records.map(|(id, parent, second, content)| {
        let role = if id.starts_with('u') { "user" } else { "assistant" };
        let record = json!({
            "type": role, "uuid": id, "parentUuid": parent, "sessionId": "s", "cwd": "/garden",
            "timestamp": format!("2026-02-03T10:00:0{second}.250Z"), "message": {"content": content},
        });
        format!("{record}\n")
    });
    let whole = exported("a.jsonl", lines.concat());
    let expected = ["Plan the beds", "And the paths", "And the paths"];
    assert_eq!(prompts(&whole), expected);
    for (part, count) in [
        ("Four beds.", 1),
        ("Gravel.", 1),
        ("Or bark.", 1),
        ("Rewound", 0),
    ] {
        assert_eq!(whole.matches(part).count(), count, "{part}");
    }

    let user = User::with_vault("default");
    for end in 1..=lines.len() {
        user.write("a.jsonl", lines[..end].concat());
        user.ok(&["backfill", "a.jsonl"]);
    }
    assert_eq!(only_note(&user), whole);
}

#[test]
fn a_summary_is_a_title_only_for_its_own_conversation() {
    let foreign = String::from_utf8(sample("claude-code-foreign-title.jsonl")).unwrap();
    assert_lacks(&exported("a.jsonl", &foreign), "heater");
    let own = foreign.replace("a-record-of-another-session", "u1");
    assert_has(&exported("a.jsonl", own), "Fix the greenhouse heater");
}

#[test]
fn claude_codes_own_words_are_not_the_users() {
    let note = note_of("claude-code-pasted-content.jsonl");
    assert_eq!(prompts(&note), ["PumpError: no pressure"]);
    assert_lacks(&note, "pasted_content");
    let note = note_of("claude-code-clarify-as-user.jsonl");
    assert_eq!(prompts(&note), ["Plan the beds"]);
}

#[test]
fn a_conversation_is_found_behind_a_subagents_records() {
    let own = String::from_utf8(sample("claude-code-midturn-prompt.jsonl")).unwrap();
    let warm_up = json!({
        "isSidechain": true, "cwd": "/home/user/garden", "sessionId": "s", "uuid": "w",
        "type": "user", "message": {"content": "Warmup"},
    });
    let note = exported("a.jsonl", format!("{warm_up}\n{own}"));
    assert_eq!(prompts(&note)[0], "Rename the pump module");
}

#[test]
fn codexs_dialog_has_its_question_the_pick_and_the_users_own_words() {
    let note = note_of("codex-dialog-answer.jsonl");
    assert_has(&note, "Which bed gets the bulbs? → South");
    assert_eq!(prompts(&note), ["Plan the planting", "keep the hazel free"]);
}

#[test]
fn a_migrated_transcript_has_its_calls() {
    let note = note_of("codex-migrated.jsonl");
    assert_has(
        &note,
        "- **Bash** `ls garden`\n- **`apply_patch`** `pump.py`\n",
    );
}

#[test]
fn codexs_first_format_is_read_with_its_date_and_folder() {
    let (user, name) = (User::with_vault("default"), "codex-2025.jsonl");
    user.write(name, user.as_own(str::from_utf8(&sample(name)).unwrap()));
    user.ok(&["backfill", name]);
    let note = only_note(&user);
    assert_eq!(prompts(&note), ["When do I prune the hazel?"]);
    for part in ["In late winter.", "date: 2025-08-20", "garden"] {
        assert_has(&note, part);
    }
}

#[test]
fn a_compressed_transcript_is_read_and_a_damaged_one_is_an_error() {
    let name = "codex-compressed.jsonl.zst";
    assert_eq!(prompts(&note_of(name)), ["Count the beds"]);
    let (user, whole) = (User::with_vault("default"), sample(name));
    user.write(name, &whole[..whole.len() - 20]);
    assert_has(&user.fails(&["backfill", name]), "damaged");
    assert!(user.files("vault/sessions").is_empty());
}

#[test]
fn a_rewind_loses_nothing_in_any_order_of_its_files() {
    for folders in [
        [SESSIONS, ".codex/sessions/2026/02/04"],
        [".codex/archived_sessions", SESSIONS],
        ["copies", "copies"],
    ] {
        for order in [[0, 1], [1, 0]] {
            let user = User::with_vault("default");
            let files = rewound(&user, folders);
            for index in order.repeat(2) {
                user.ok(&["backfill", &files[index]]);
            }
            assert_whole_rewind(&only_note(&user));
        }
    }
}

#[test]
fn the_hook_follows_a_rewind_into_its_new_file() {
    let user = User::with_vault("default");
    for file in rewound(&user, [SESSIONS; 2]) {
        codex(&user, REWOUND, &file).stop().assert_silent();
    }
    assert_whole_rewind(&only_note(&user));
}

#[test]
fn a_note_says_so_if_the_part_before_a_rewind_is_missing() {
    let user = User::with_vault("default");
    let [_, later] = rewound(&user, ["here", "there"]);
    user.ok(&["backfill", &later]);
    assert_has(&only_note(&user), "is in another transcript");
}

#[test]
fn codexs_latest_title_is_used_without_its_secrets() {
    let user = User::with_vault("default");
    let [first, _] = rewound(&user, [SESSIONS, "elsewhere"]);
    let token = "ghp_".to_owned() + &"Z9".repeat(18);
    let names = [
        (REWOUND, "First name".into()),
        (REWOUND, format!("Bulbs {token}")),
        ("another", format!("About {REWOUND}")),
    ];
    let lines = names.map(|(id, name)| format!("{}\r\n", json!({"id": id, "thread_name": name})));
    user.write(".codex/session_index.jsonl", lines.concat() + "{\"id\":");
    user.ok(&["backfill", &first]);
    let note = only_note(&user);
    assert_has(&note, "Bulbs");
    for part in ["Z9", "First name", "About"] {
        assert_lacks(&note, part);
    }
}

#[test]
fn a_transcript_is_found_in_another_projects_folder() {
    let user = User::with_vault("default");
    let mut session = user.session("project");
    let name = format!("{}.jsonl", session.id);
    session.transcript = user.path(".claude/projects/app").join(&name);
    session.converse("Question", "Answer");
    session.transcript = user.path(".claude/projects/app--worktree").join(&name);
    session.stop().assert_silent();
    assert_eq!(prompts(&only_note(&user)), ["Question"]);
}

#[test]
fn a_fork_of_a_private_session_stays_private_wherever_its_file_is() {
    let user = User::with_vault("default");
    let [mut origin, mut fork] = [(); 2].map(|()| user.session("project"));
    let file = |folder, id: &str| user.path(&format!(".claude/projects/{folder}/{id}.jsonl"));
    origin.transcript = file("app", &origin.id);
    origin.converse("Private", "Answer");
    let payload = origin.payload("Stop", json!({}));
    pipe(
        origin.command().env("VAULTHOOK_OFF", "1"),
        payload.as_bytes(),
    );
    fs::copy(&origin.transcript, file("app", &fork.id)).unwrap();
    fork.transcript = file("app--worktree", &fork.id);
    fork.send("SessionStart", json!({"source": "fork"}));
    fork.stop();
    assert!(user.files("vault/sessions").is_empty());
}

#[test]
fn a_transcript_is_found_after_codex_has_archived_and_compressed_it() {
    let user = User::with_vault("default");
    let packed = sample("codex-compressed.jsonl.zst");
    user.write(".codex/archived_sessions/rollout-1.jsonl.zst", packed);
    let session = codex(&user, "one", &format!("{SESSIONS}/rollout-1.jsonl"));
    session.stop().assert_silent();
    assert_eq!(prompts(&only_note(&user)), ["Count the beds"]);
}

#[test]
fn a_stop_that_arrives_after_the_next_prompt_repeats_no_answer() {
    for is_exported in [false, true] {
        let user = User::with_vault("default");
        let session = user.session("project");
        session.converse("First question", "First answer");
        if is_exported {
            session.stop().assert_silent();
        }
        session.converse("Second question", "Second answer");
        let whole = fs::read_to_string(&session.transcript).unwrap();
        let lines: Vec<_> = whole.split_inclusive('\n').collect();
        for end in [3, 3, 4, 4] {
            fs::write(&session.transcript, lines[..end].concat()).unwrap();
            let late = json!({"last_assistant_message": "First answer"});
            session.send("Stop", late).assert_silent();
            assert_eq!(only_note(&user).matches("First answer").count(), 1);
        }
        assert_has(&only_note(&user), "Second answer");
    }
}

#[test]
fn a_file_with_no_record_that_is_understood_is_an_error() {
    let unknown = json!({"type": "turn", "uuid": "u", "sessionId": "s", "cwd": "/", "said": "Hi"});
    let utf16 = "\u{feff}{}\n".encode_utf16().flat_map(u16::to_le_bytes);
    for (content, cause) in [
        (format!("{unknown}\n").into_bytes(), "holds no record"),
        (b"plain words\n".to_vec(), "holds no record"),
        (utf16.collect(), "UTF-16"),
    ] {
        for agent in ["claude-code", "codex"] {
            let user = User::with_vault("default");
            let mut session = user.session("project");
            session.agent = agent;
            user.write(session.transcript.to_str().unwrap(), &content);
            assert_has(&session.stop().notices, cause);
        }
    }
    let user = User::with_vault("default");
    user.write("a.jsonl", format!("{unknown}\n"));
    assert_has(&user.fails(&["backfill", "a.jsonl"]), "holds no record");
}
