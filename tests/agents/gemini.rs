use super::{backfilled, doctor, payload, recorded, send, user};
use crate::support::{ALWAYS_SUCCEED, User, assert_has, assert_lacks};
use serde_json::{Value, json};

const SETTINGS: &str = ".gemini/settings.json";
const TRANSCRIPT: &str = ".gemini/tmp/project/chats/session-2026-12-25T17-15-4d79f87d.jsonl";

fn event(user: &User, name: &str) -> String {
    send(user, "gemini", &payload(user, "gemini", name))
}

#[test]
fn start_context_comes_once_with_the_first_prompt() {
    let user = user();
    assert_lacks(&event(&user, "session-start"), "HERON-7");
    let reply: Value = serde_json::from_str(&event(&user, "before-agent-headless")).unwrap();
    assert_has(
        reply["hookSpecificOutput"]["additionalContext"]
            .as_str()
            .unwrap(),
        "HERON-7",
    );
    assert_eq!(event(&user, "before-agent-headless"), "");
}

#[test]
fn a_warning_comes_with_the_result_of_its_own_call() {
    let user = user();
    let write = |name| {
        let mut payload = payload(&user, "gemini", name);
        payload["tool_input"] = json!({"file_path": "a.py", "content": "eval(x)"});
        send(&user, "gemini", &payload)
    };
    assert_lacks(&write("before-tool-write-file"), "additionalContext");
    assert_eq!(event(&user, "after-tool-shell"), "");
    assert_has(&write("after-tool-write-file"), "a customer's input");
    assert_eq!(write("after-tool-write-file"), "");
}

#[test]
fn start_context_is_given_again_once_after_a_compression_even_across_a_resume() {
    let user = user();
    let log = recorded(&user, "gemini/transcripts/tui-skill-compressed.jsonl");
    user.write(
        TRANSCRIPT,
        &log[..log.find(r#"{"$set":{"sessionId""#).unwrap()],
    );
    event(&user, "session-start");
    event(&user, "before-agent-headless");
    assert_eq!(event(&user, "after-tool-shell"), "");
    user.write(TRANSCRIPT, &log);
    event(&user, "session-start-resume");
    assert_has(&event(&user, "after-tool-shell"), "HERON-7");
    assert_eq!(event(&user, "before-agent-headless"), "");
}

#[test]
fn repeated_and_idle_events_are_handled_once_or_not_at_all() {
    let user = user();
    user.write(
        TRANSCRIPT,
        recorded(&user, "gemini/transcripts/headless.jsonl"),
    );
    for name in [
        "pre-compress",
        "session-end",
        "session-end",
        "session-start-resume",
        "session-end",
    ] {
        event(&user, name);
    }
    let events: Vec<_> = user
        .runs("exporter")
        .iter()
        .map(|it| it["event"].clone())
        .collect();
    assert_eq!(events, ["session-end", "session-end"]);
}

#[test]
fn its_settings_keep_their_comments_and_come_back_as_they_were() {
    let user = user();
    let own = "{\r\n  // Mine.\r\n  \"ui\": {\"theme\": \"Dracula\"}\r\n}\r\n";
    user.write(SETTINGS, own);
    assert_has(&user.ok(&["install"]), "Gemini CLI:\n  added the hook");
    let installed = user.read(SETTINGS);
    assert_eq!(
        installed
            .matches(&format!("hook --agent gemini {ALWAYS_SUCCEED}"))
            .count(),
        8
    );
    assert_has(&installed, "// Mine.");
    assert_lacks(&user.ok(&["install"]), "added");
    user.ok(&["uninstall"]);
    assert_eq!(user.read(SETTINGS), own);
    assert_eq!(user.files(".gemini"), [SETTINGS]);

    user.write(SETTINGS, "{\n\"ui\": {} \"a\": 1}");
    assert_has(&user.fails(&["install"]), "line 2");
}

#[test]
fn doctor_sees_an_untrusted_folder_a_disabled_hook_and_one_that_could_block() {
    let user = user();
    user.ok(&["install", "--agent", "gemini"]);
    assert_has(&doctor(&user, "gemini"), "until you trust that folder");
    let (home, project) = (user.home.to_str().unwrap(), user.path("project"));
    let mut trust = json!({home: "TRUST_FOLDER", project.to_str().unwrap(): "DO_NOT_TRUST"});
    user.write(".gemini/trustedFolders.json", trust.to_string());
    assert_has(
        &doctor(&user, "gemini"),
        "PROBLEM  Gemini CLI runs no hook in ~/project",
    );
    trust[project.to_str().unwrap()] = "TRUST_PARENT".into();
    user.write(".gemini/trustedFolders.json", trust.to_string());
    assert_has(&doctor(&user, "gemini"), "Nothing is wrong.");

    user.edit(SETTINGS, &format!(" {ALWAYS_SUCCEED}"), " --vault ~/vault");
    assert_has(
        &doctor(&user, "gemini"),
        &format!("lacks `{ALWAYS_SUCCEED}`"),
    );
    user.ok(&["doctor", "--fix", "--agent", "gemini"]);
    assert_has(
        &user.read(SETTINGS),
        &format!("--vault ~/vault {ALWAYS_SUCCEED}"),
    );
    user.edit(
        SETTINGS,
        "{",
        r#"{"hooksConfig": {"disabled": ["vaulthook"]},"#,
    );
    assert_has(&doctor(&user, "gemini"), "you have disabled it");
}

#[test]
fn backfill_makes_notes_worth_reading_of_the_projects_whose_folder_is_known() {
    let user = user();
    for name in ["headless-resumed", "tui-skill-compressed"] {
        let log = recorded(&user, &format!("gemini/transcripts/{name}.jsonl"));
        user.write(
            &format!(".gemini/tmp/project/chats/session-{name}.jsonl"),
            log,
        );
    }
    user.write(
        ".gemini/tmp/project/.project_root",
        user.path("project").to_str().unwrap(),
    );
    let unknown = ".gemini/tmp/0a1b/chats/session-tui.jsonl";
    user.write(unknown, recorded(&user, "gemini/transcripts/tui.jsonl"));
    insta::assert_snapshot!(backfilled(&user));
    assert_eq!(user.json(&["backfill", "--json", unknown])["exported"], 1);
}
