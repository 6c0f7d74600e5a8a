//! `vaulthook backfill`: what it finds, where that goes, and what it reports.

use crate::support::{
    Session, User, all_of, assert_has, assert_lacks, by_system, set_modified, source,
};
use serde_json::{Value, json};
use std::fs;
use std::io::Write;
use std::time::{Duration, SystemTime};

/// A conversation in Claude Code's history that no hook has seen.
pub fn past<'a>(user: &'a User, folder: &str, prompt: &str) -> Session<'a> {
    let mut session = user.session(folder);
    session.transcript = user.path(&format!(".claude/projects/p/{}.jsonl", session.id));
    session.converse(prompt, "Done");
    session
}

/// The text of all exported notes in a vault.
pub fn notes(user: &User, vault: &str) -> String {
    let files = user.files(&format!("{vault}/sessions"));
    files.iter().map(|file| user.read(file)).collect()
}

/// The counts that are not zero, and whether the command succeeded.
pub fn counts(user: &User, args: &[&str]) -> (Value, bool) {
    let output = user
        .command(&["backfill", "--json"])
        .args(args)
        .output()
        .unwrap();
    let report = serde_json::from_slice::<Value>(&output.stdout);
    let mut report = report.unwrap_or_else(|_| panic!("{}", all_of(&output)));
    (report.as_object_mut().unwrap()).retain(|_, value| value.as_u64() > Some(0));
    (report, output.status.success())
}

#[track_caller]
pub fn assert_counts(user: &User, args: &[&str], expected: Value) {
    assert_eq!(counts(user, args), (expected, true));
}

/// A personal default vault, and `work`, which gets the projects in `clients`.
pub fn with_two_vaults() -> User {
    let user = User::with_vault("default");
    user.ok(&["init", "work", "--no-install"]);
    user.write("clients/readme.md", "");
    user.ok(&["vault", "route", "clients", "work"]);
    user
}

fn claude_ai(id: &str, texts: &[&str]) -> Value {
    let message = |(index, text): (usize, _)| {
        let sender = ["human", "assistant"][index % 2];
        let time = format!("2026-02-03T10:00:{index:02}.123456Z");
        json!({"uuid": format!("{id}{index}"), "sender": sender, "text": text, "created_at": time})
    };
    let messages: Vec<_> = texts.iter().enumerate().map(message).collect();
    json!({"uuid": id, "name": "A chat", "updated_at": "2026-02-03T11:00:00Z", "chat_messages": messages})
}

fn write_zip(user: &User, path: &str, name: &str, content: &Value) {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    zip.start_file(name, zip::write::SimpleFileOptions::default())
        .unwrap();
    write!(zip, "{content}").unwrap();
    user.write(path, zip.finish().unwrap().into_inner());
}

#[test]
fn both_agents_histories_are_exported_from_where_their_variables_point() {
    let mut user = User::with_vault("default");
    user.copy(
        "tests/fixtures/claude-code/transcripts",
        "cc/projects/-home-user-project",
    );
    fs::remove_file(user.path("cc/projects/-home-user-project/subagent.jsonl")).unwrap();
    user.copy("tests/fixtures/codex/transcripts", "cx/sessions/2026/12/25");
    assert_has(&user.ok(&["backfill"]), "Found no past conversations");
    user.set_env("CLAUDE_CONFIG_DIR", user.path("cc").to_str().unwrap());
    user.set_env("CODEX_HOME", user.path("cx").to_str().unwrap());

    assert_has(&user.ok(&["backfill", "--dry-run"]), "13 would be exported");
    assert_eq!(notes(&user, "vault"), "");
    assert_counts(&user, &[], json!({"exported": 13}));
    assert_eq!(user.files("vault/sessions").len(), 13);
    let first = notes(&user, "vault");
    assert_has(&first, "We found alpha.");
    assert_has(&first, "Created and edited notes.txt.");
    assert_counts(&user, &[], json!({"unchanged": 13}));
    assert_eq!(notes(&user, "vault"), first);
}

#[test]
fn the_hook_and_backfill_continue_one_note() {
    let user = User::with_vault("default");
    let session = past(&user, "project", "One");
    session.stop().assert_silent();
    session.converse("Two", "Second answer");
    assert_counts(&user, &[], json!({"exported": 1}));
    session.converse("Three", "Third answer");
    session.stop().assert_silent();
    assert_eq!(user.files("vault/sessions").len(), 1);
    assert_eq!(notes(&user, "vault").matches(" answer").count(), 2);
}

#[test]
fn each_conversation_goes_to_its_own_vault_and_an_ignored_one_to_none() {
    let user = with_two_vaults();
    past(&user, "project", "Personal");
    past(&user, "clients/shop", "Business");
    past(&user, "private", "Diary");
    user.ok(&["vault", "ignore", "private"]);
    assert_counts(
        &user,
        &["--vault", "work"],
        json!({"exported": 1, "elsewhere": 1, "ignored": 1}),
    );
    assert_counts(
        &user,
        &[],
        json!({"exported": 1, "unchanged": 1, "ignored": 1}),
    );
    for (vault, prompt) in [("vault", "Personal"), ("work", "Business")] {
        assert_eq!(user.files(&format!("{vault}/sessions")).len(), 1);
        assert_has(&notes(&user, vault), prompt);
    }
}

#[test]
fn named_files_go_to_the_named_vault() {
    let user = with_two_vaults();
    let session = past(&user, "project", "Personal");
    let file = session.transcript.to_str().unwrap();
    assert_counts(
        &user,
        &["--vault", "work", file, ".claude"],
        json!({"exported": 1}),
    );
    assert_has(&notes(&user, "work"), "Personal");
    assert_has(
        &user.fails(&["backfill", "--vault", "project"]),
        "not one of your vaults",
    );
}

#[test]
fn a_conversation_waits_for_its_own_vault_and_goes_to_no_other() {
    let user = with_two_vaults();
    past(&user, "clients/shop", "Business");
    past(&user, "cloned", "Unapproved");
    user.write("cloned/vaulthook.toml", "version = 1\n");
    fs::rename(user.path("work"), user.path("unmounted")).unwrap();
    assert_eq!(counts(&user, &[]), (json!({"held": 2}), false));
    let report = user.fails(&["backfill"]);
    assert_has(&report, "mount the vault");
    assert_has(&report, "vaulthook trust --vault");

    fs::rename(user.path("unmounted"), user.path("work")).unwrap();
    user.edit("work/vaulthook.toml", "version = 1", "version = ");
    assert_eq!(counts(&user, &[]), (json!({"held": 2}), false));
    assert_eq!(notes(&user, "vault"), "");

    user.edit("work/vaulthook.toml", "version = ", "version = 1");
    user.ok(&["trust", "--dismiss", "--vault", "cloned"]);
    assert_counts(&user, &[], json!({"exported": 2}));
    assert_lacks(&notes(&user, "vault"), "Business");
}

#[test]
fn a_plugin_without_the_transcript_grant_does_not_run() {
    let user = User::with_vault("default");
    past(&user, "project", "Hello");
    user.edit(
        "vault/vaulthook.toml",
        "allow = [\"transcript\"]",
        "allow = []",
    );
    assert_counts(&user, &[], json!({"no-exporter": 1}));
}

#[test]
fn since_goes_by_the_last_change_and_deleted_transcripts_are_counted() {
    let user = User::with_vault("default");
    let (old, recent) = (
        past(&user, "project", "Old"),
        past(&user, "project", "Recent"),
    );
    let in_2020 = SystemTime::UNIX_EPOCH + Duration::from_secs(1_600_000_000);
    set_modified(&old.transcript, in_2020);
    let prompt = |id: &str, text: &str, seconds: u64| {
        format!(
            "{}\n",
            json!({"sessionId": id, "display": text, "timestamp": seconds * 1000})
        )
    };
    let history = [
        prompt(&recent.id, "Recent", 1_700_000_000),
        prompt("deleted", "One", 1_700_000_000),
        prompt("deleted", "Two", 1_700_000_001),
        "not JSON\n".into(),
        prompt("only-a-command", "/exit", 1_700_000_000),
        prompt("deleted-long-ago", "One", 1_600_000_000),
    ];
    user.write(".claude/history.jsonl", history.concat());
    assert_counts(
        &user,
        &["--since", "2021-01-01"],
        json!({"exported": 1, "older": 1, "gone": 1}),
    );
    assert_counts(
        &user,
        &[],
        json!({"exported": 1, "unchanged": 1, "gone": 2}),
    );
    let output = user
        .command(&["backfill", "--since", "1/2/2021"])
        .output()
        .unwrap();
    assert_has(&all_of(&output), "YYYY-MM-DD");
}

#[test]
fn a_bad_file_costs_only_itself() {
    let user = User::with_vault("default");
    past(&user, "project", "Good");
    user.write(".claude/projects/p/blank.jsonl", "");
    user.write("notes.txt", "Hello");
    user.write("broken.zip", "PK\x03\x04 and no more");
    let report = user.fails(&["backfill", "absent", "notes.txt", "broken.zip", ".claude"]);
    for part in [
        by_system("absent: No such file", "absent: "),
        "notes.txt: it holds no conversation",
        "broken.zip: the zip is damaged",
        "1 exported",
        "1 passed over",
        "3 failed",
    ] {
        assert_has(&report, part);
    }
}

#[test]
fn a_transcript_with_a_damaged_line_is_exported_and_named() {
    let user = User::with_vault("default");
    let session = past(&user, "project", "Before");
    let path = session.transcript.to_str().unwrap();
    let damage = || user.write(path, user.read(path) + "{\"type\":\"user\",\"mess\n");
    damage();
    session.converse("After", "Answer");
    damage();
    let report = user.fails(&["backfill"]);
    for part in [
        "Not exported, or only in part:",
        &format!("{}.jsonl: some lines cannot be read", session.id),
        "1 exported\n     1 of the above with lines",
    ] {
        assert_has(&report, part);
    }
    let note = user.read(&user.files("vault/sessions")[0]);
    assert_has(&note, "Before");
    assert_has(&note, "After");
    assert_counts(&user, &[], json!({"unchanged": 1}));
}

#[test]
fn a_later_claude_ai_export_continues_the_notes_of_an_earlier_one() {
    let user = User::with_vault("kennisbank");
    let other = claude_ai("bbbbbbbb", &["Other"]);
    let list = json!([claude_ai("aaaaaaaa", &["Hi", "First answer"]), other]);
    write_zip(&user, "data.zip", "data/conversations.json", &list);
    assert_counts(
        &user,
        &["data.zip", "--since", "2026-02-04"],
        json!({"older": 2}),
    );
    assert_counts(&user, &["data.zip"], json!({"exported": 2}));

    let longer = claude_ai("aaaaaaaa", &["Hi", "First answer", "More", "Second answer"]);
    user.write(
        "later/conversations.json",
        format!("{:#}", json!([other, longer])),
    );
    assert_counts(&user, &["later"], json!({"exported": 1, "unchanged": 1}));
    assert_counts(&user, &["data.zip"], json!({"unchanged": 2}));
    let note = user.read("vault/01-raw/import-cowork/raw-cowork-2026-02-03-aaaaaaaa.md");
    assert_has(&note, "A chat");
    assert_eq!(
        (
            note.matches("First answer").count(),
            note.matches("Second answer").count()
        ),
        (1, 1)
    );
}

#[test]
fn the_sound_conversations_of_a_damaged_export_are_kept() {
    let user = User::with_vault("default");
    let (first, second) = (
        claude_ai("aaaaaaaa", &["One"]),
        claude_ai("bbbbbbbb", &["Two"]),
    );
    user.write(
        "export.json",
        format!("[{first}, {{\"title\": 1}}, {second}, {{\"uuid\": \"cut sh"),
    );
    let report = user.fails(&["backfill", "export.json"]);
    for part in [
        "conversation 2: it is not in claude.ai's format",
        "cut short",
        "2 exported",
    ] {
        assert_has(&report, part);
    }
}

#[test]
fn a_fork_that_begins_after_a_cd_is_routed_by_where_it_was_opened() {
    let user = with_two_vaults();
    let session = past(&user, "clients/shop", "Opened at home");
    let name = user
        .home
        .to_str()
        .unwrap()
        .replace(|it: char| !it.is_ascii_alphanumeric(), "-");
    let projects = user.path(".claude/projects");
    fs::rename(session.transcript.parent().unwrap(), projects.join(name)).unwrap();
    assert_counts(&user, &[], json!({"exported": 1}));
    assert_has(&notes(&user, "vault"), "Opened at home");
}

#[test]
fn a_subagents_transcript_is_no_conversation_of_its_own() {
    let user = User::with_vault("default");
    let folder = source("tests/fixtures/claude-code/transcripts/subagent/subagents");
    let file = folder.join("agent-ac97c1e8243f5502d.jsonl");
    assert_has(
        &user.fails(&["backfill", file.to_str().unwrap()]),
        "holds no conversation",
    );
}

#[test]
fn a_folder_of_zips_is_exported_and_one_that_its_manifest_lists_is_missed() {
    let user = User::with_vault("default");
    let name = |number| format!("conversations-00{number}.zip");
    let add = |number, id, text| {
        let list = json!([claude_ai(id, &[text])]);
        write_zip(
            &user,
            &format!("export/{}", name(number)),
            "conversations.json",
            &list,
        );
    };
    add(0, "aaaaaaaa", "Beans");
    write_zip(
        &user,
        "export/projects-000.zip",
        "projects.json",
        &json!([]),
    );
    let listed = [0, 1].map(|number| json!({"filename": name(number)}));
    user.write(
        "export/manifest-1.json",
        json!({"data_files": listed}).to_string(),
    );
    let expected = json!({"exported": 1, "empty": 1, "failed": 1});
    assert_eq!(counts(&user, &["export"]), (expected, false));
    assert_has(
        &user.fails(&["backfill", "export"]),
        "conversations-001.zip: the manifest",
    );

    add(1, "bbbbbbbb", "Peas");
    assert_counts(
        &user,
        &["export/manifest-1.json"],
        json!({"exported": 1, "unchanged": 1}),
    );
    assert_has(&notes(&user, "vault"), "Peas");
    assert_has(
        &user.fails(&["backfill", "export/projects-000.zip"]),
        "no conversations.json",
    );
}

#[test]
fn a_file_in_a_folder_that_cannot_be_read_is_named_and_bookkeeping_is_not() {
    let user = User::with_vault("default");
    let sound = past(&user, "project", "Good");
    let utf16 = format!("\u{feff}{}", fs::read_to_string(sound.transcript).unwrap());
    let unreadable = [
        (
            "later.jsonl",
            b"{\"kind\": \"said\", \"words\": \"Hello\"}\n".to_vec(),
        ),
        ("noise.jsonl", b"\x01\x02\xfe\n".to_vec()),
        ("packed.jsonl.zst", b"\x28\xb5\x2f\xfd and no more".to_vec()),
        (
            "wide.jsonl",
            utf16.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        ),
    ];
    for (name, bytes) in &unreadable {
        user.write(&format!(".claude/projects/p/{name}"), bytes);
    }
    let bookkeeping =
        "{\"type\": \"summary\"}\r\n\r\n{\"type\": \"new\", \"sessionId\": \"a\"}\r\n";
    user.write(".claude/projects/p/titles.jsonl", bookkeeping);
    let expected = json!({"exported": 1, "empty": 1, "failed": 4});
    assert_eq!(counts(&user, &[]), (expected, false));
    let report = user.fails(&["backfill"]);
    for (name, _) in unreadable {
        assert_has(&report, &format!("{name}: "));
    }
    assert_has(&report, "save it as UTF-8");
}

#[test]
fn scripted_runs_that_swamp_the_users_own_are_pointed_out() {
    let user = User::with_vault("default");
    past(&user, "project", "My own");
    for _ in 0..10 {
        let file = past(&user, "observer", "Note what happened").transcript;
        let scripted = r#""entrypoint":"sdk-ts","sessionId""#;
        let text = fs::read_to_string(&file).unwrap();
        fs::write(&file, text.replace("\"sessionId\"", scripted)).unwrap();
    }
    let said = user.ok(&["backfill", "--dry-run"]);
    for part in ["10 of the 11", "10 ~/observer", "`interactive-only = true`"] {
        assert_has(&said, part);
    }
    let folder = user.path("observer").display().to_string();
    let report = user.json(&["backfill", "--dry-run", "--json"]);
    assert_eq!(report["scripted"], json!({folder: 10}));

    let table = "[plugins.exporter.settings]\n";
    user.edit(
        "vault/vaulthook.toml",
        table,
        &format!("{table}interactive-only = true\n"),
    );
    assert_lacks(&user.ok(&["backfill"]), "scripted");
    assert_eq!(user.files("vault/sessions").len(), 1);
}
