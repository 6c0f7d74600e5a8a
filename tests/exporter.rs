//! What the exporter writes, from the agents' recorded transcripts and under each setting.

use crate::support::{Session, User, assert_has, assert_lacks, by_system, set_modified, source};
use proptest::{collection::vec, prelude::*, test_runner::RngSeed};
use serde_json::json;
use std::fs;
use std::time::SystemTime;

const SAMPLES: [(&str, &str); 14] = [
    ("claude-code", "after-clear"),
    ("claude-code", "api-error"),
    ("claude-code", "background-subagent"),
    ("claude-code", "branched"),
    ("claude-code", "forked"),
    ("claude-code", "hook-outputs"),
    ("claude-code", "image-large-output"),
    ("claude-code", "queued-interrupted"),
    ("claude-code", "resumed-compacted"),
    ("claude-code", "subagent"),
    ("claude-code", "tools"),
    ("codex", "exec-code-mode"),
    ("codex", "exec-direct-tools"),
    ("codex", "tui-compacted"),
];

const EVERYTHING: &str = r#"include = ["results", "thinking", "subagents"]"#;

/// A user whose vault runs only the default preset's exporter, with these settings.
pub fn user_with(settings: &str) -> User {
    let preset = fs::read_to_string(source("host/presets/default/exporter.toml")).unwrap();
    let (entry, _) = preset.split_once("[plugins.exporter.settings]").unwrap();
    User::with_config(&format!(
        "version = 1\n{entry}[plugins.exporter.settings]\n{settings}\n"
    ))
}

/// The path of the vault's one exported note.
#[track_caller]
pub fn only_note(user: &User) -> String {
    let mut notes = user.files("vault/sessions");
    assert_eq!(notes.len(), 1, "{notes:?}");
    notes.remove(0)
}

pub fn expected_path(session: &Session) -> String {
    format!("vault/sessions/2026-05-04-{}.md", &session.id[..8])
}

pub fn rename(user: &User, from: &str, to: &str) {
    user.write(to, "");
    fs::rename(user.path(from), user.path(to)).unwrap();
}

/// So many that the exporter no longer reads them all.
pub fn add_old_notes(user: &User) {
    for number in 0..50 {
        let path = format!("vault/sessions/old/{number}.md");
        user.write(&path, format!("---\nsession_id: old-{number}\n---\n"));
        set_modified(user.path(&path), SystemTime::UNIX_EPOCH);
    }
}

/// A session whose transcript is a sample, as if it had been recorded in this home folder.
fn replay<'a>(user: &'a User, (agent, name): (&'static str, &str)) -> Session<'a> {
    user.copy(&format!("tests/fixtures/{agent}/transcripts"), "samples");
    let mut session = user.session("project");
    session.id = "5a3b1e00-0000-4000-8000-000000000000".into();
    session.agent = agent;
    session.transcript = user.path(&format!("samples/{name}.jsonl"));
    let recorded = fs::read_to_string(&session.transcript).unwrap();
    fs::write(&session.transcript, user.as_own(&recorded)).unwrap();
    session
}

fn export(user: &User, session: &Session) -> String {
    session.stop().assert_silent();
    user.read(&only_note(user))
}

fn snapshot(settings: &str, sample: (&'static str, &str)) -> String {
    let user = user_with(settings);
    let note = export(&user, &replay(&user, sample));
    // The progress holds an offset, which depends on the home folder's name.
    let progress = note.lines().find_map(|it| it.strip_prefix("vaulthook: "));
    user.with_home_as("/home/user", &note.replace(progress.unwrap(), "v1/…"))
}

#[test]
fn each_sample_makes_a_note_worth_reading() {
    for sample @ (agent, name) in SAMPLES {
        insta::assert_snapshot!(format!("{agent}-{name}"), snapshot("", sample));
    }
}

#[test]
fn results_thinking_and_subagents_are_folded_on_request() {
    for name in ["subagent", "tools"] {
        let note = snapshot(EVERYTHING, ("claude-code", name));
        insta::assert_snapshot!(format!("everything-{name}"), note);
    }
}

/// A cursor also passes a count of tokens, for which alone no note is saved again.
fn without_cursor(note: String) -> String {
    let cursor = note.split_once("/v1.").unwrap().1;
    note.replace(cursor.lines().next().unwrap(), "")
}

#[test]
fn exporting_in_any_number_of_steps_gives_the_same_note_as_once() {
    let user = user_with(EVERYTHING);
    for (number, sample) in SAMPLES.into_iter().enumerate() {
        let session = replay(&user, sample);
        let whole = fs::read(&session.transcript).unwrap();
        let _ = fs::remove_dir_all(user.path("vault/sessions"));
        let once = without_cursor(export(&user, &session));
        let config = ProptestConfig {
            cases: 2,
            rng_seed: RngSeed::Fixed(number as u64),
            failure_persistence: None,
            max_shrink_iters: 20,
            ..ProptestConfig::default()
        };
        proptest!(config, |(mut cuts in vec(0..whole.len(), 1..12))| {
            fs::remove_dir_all(user.path("vault/sessions")).unwrap();
            cuts.sort();
            for cut in cuts {
                fs::write(&session.transcript, &whole[..cut]).unwrap();
                session.stop().assert_silent();
            }
            fs::write(&session.transcript, &whole).unwrap();
            prop_assert_eq!(without_cursor(export(&user, &session)), &*once, "{:?}", sample);
        });
    }
}

#[test]
fn a_conversation_cannot_act_in_the_vault_or_leak_a_secret() {
    let user = user_with("");
    let session = user.session("project");
    let token = ["ghp", "_", &"a1B2".repeat(9)].concat();
    session.converse(
        &format!("{token}\n---\ntags: [x]\n[[Diary]] #idea"),
        "<img src=x>\n\n## Conversation\n\n```dataviewjs\n<%* run() %>",
    );
    let note = export(&user, &session);
    for active in [&token, "[[", " #idea\n", "<img", "<%", "```dataviewjs"] {
        assert_lacks(&note, active);
    }
    assert_eq!(note.matches("\n---\n").count(), 1);
    assert_eq!(note.matches("\n## Conversation\n").count(), 1);
}

#[test]
fn a_long_message_is_folded_by_default_and_cut_in_a_kennisbank() {
    let answer = "word ".repeat(500) + "THE END";
    for (preset, path, notice) in [
        (
            "default",
            "sessions/2026-05-04-go-on-",
            "> [!quote]- 507 more characters",
        ),
        (
            "kennisbank",
            "01-raw/import-cc/raw-cc-2026-05-04-",
            "*… cut here: 507 more characters*",
        ),
    ] {
        let user = User::with_vault(preset);
        let session = user.session("project");
        session.converse("Go on", &answer);
        session.stop().assert_silent();
        let note = user.read(&format!("vault/{path}{}.md", &session.id[..8]));
        assert_has(&note, notice);
        assert_eq!(note.contains("THE END"), preset == "default");
        let source_id = format!("\nsource_id: \"{}\"\n", session.id);
        assert_eq!(note.contains(&source_id), preset == "kennisbank");
    }
}

#[test]
fn the_path_follows_the_agent_the_project_and_the_local_date() {
    let mut user = user_with(r#"agent-paths = { claude-code = "sessions/{project}/{date}.md" }"#);
    user.set_env("TZ", "HST10");
    let session = user.session(by_system(".my*[project]", ".my[[project]"));
    session.converse("Hello", "Hi");
    assert_has(&export(&user, &session), "### User · 2026-05-03 23:00");
    assert_eq!(
        only_note(&user),
        "vault/sessions/my--project-/2026-05-03.md"
    );
}

#[test]
fn a_setting_leaves_out_scripted_runs() {
    let user = user_with("interactive-only = true");
    let session = replay(&user, ("claude-code", "branched"));
    session.stop().assert_silent();
    assert!(user.files("vault/sessions").is_empty());

    let scripted = user.read("samples/branched.jsonl");
    user.write(
        "samples/branched.jsonl",
        scripted.replace("\"sdk-cli\"", "\"cli\""),
    );
    export(&user, &session);
}

#[test]
fn a_setting_that_cannot_work_says_why() {
    for (setting, cause) in [
        (r#"path = "sessions/{id}""#, "does not end in .md"),
        (r#"path = "sessions/{day}.md""#, "{day}; it takes {date}"),
        (r#"path = "elsewhere/{id}.md""#, "grant covers `elsewhere/"),
        (
            r#"properties = { Title = "x" }"#,
            "sets the property \"Title\" itself",
        ),
    ] {
        let user = user_with(setting);
        let session = user.session("project");
        session.converse("Hello", "Hi");
        assert_has(&session.stop().notices, cause);
        assert!(user.files("vault/sessions").is_empty());
    }
}

#[test]
fn the_note_exists_before_a_session_log_links_to_it() {
    let user = user_with("");
    let session = user.session("project");
    session.converse("Hello", "Hi");
    session.before_bash("ls").assert_silent();
    assert!(user.files("vault/sessions").is_empty());
    (session.before_tool("mcp__vaulthook__session_log", json!({}))).assert_silent();
    only_note(&user);
}

#[test]
fn a_session_without_a_transcript_or_a_prompt_makes_no_note() {
    let user = user_with("");
    let session = user.session("project");
    session.stop().assert_silent();
    user.write(
        session.transcript.to_str().unwrap(),
        "{\"type\":\"mode\",\"sessionId\":\"s\"}\n",
    );
    session.stop().assert_silent();
    assert!(user.files("vault/sessions").is_empty());
}
