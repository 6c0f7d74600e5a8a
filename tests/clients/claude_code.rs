//! Claude Code, after a plain `vaulthook init`.

use super::{
    RULES, acting, assert_once_and_in_order, client, harness, only_note, reminders, requests,
};
use crate::support::{User, assert_has, assert_lacks};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

pub const MAY_EDIT: &[&str] = &[
    "--permission-mode",
    "acceptEdits",
    "--allowedTools",
    "Bash,Agent,mcp__vaulthook",
];

fn current_client() -> PathBuf {
    let architecture = if cfg!(target_arch = "aarch64") {
        "arm64"
    } else {
        "x64"
    };
    client(&format!(
        "@anthropic-ai/claude-code-linux-{architecture}/claude"
    ))
}

pub fn user() -> User {
    user_of(&current_client(), "2.1.358")
}

/// A user whose `claude` is this client. Only the harness starts it, so a script tells its version.
fn user_of(client: &Path, version: &str) -> User {
    let mut user = super::user();
    std::os::unix::fs::symlink(client, user.path("client")).unwrap();
    user.claude_code_is(version);
    // The harness sets this for the client, and it moves the file that lists MCP servers.
    let folder = user.path(".claude");
    user.set_env("CLAUDE_CONFIG_DIR", folder.to_str().unwrap());
    user
}

fn installed() -> User {
    let user = user();
    user.ok(&["init", "vault"]);
    user
}

/// One run of the client. Returns the requests that are steps of the conversation.
#[track_caller]
pub fn converse(
    user: &User,
    project: &str,
    prompts: &[&str],
    turns: Value,
    options: &[&str],
) -> Vec<String> {
    user.write("run/script.json", turns.to_string());
    let mut command = harness("claude_harness.py");
    for (flag, path) in [
        ("--client", "client"),
        ("--home", ""),
        ("--project", project),
        ("--out", "run"),
        ("--script", "run/script.json"),
    ] {
        command.arg(flag).arg(user.path(path));
    }
    command
        .args(prompts.iter().flat_map(|prompt| ["--prompt", prompt]))
        .arg("--")
        .args(options);
    let mut requests = requests(&mut command, &user.path("run"));
    assert_eq!(result(user)["unused_turns"], 0);
    requests
        .retain(|request| serde_json::from_str::<Value>(request).unwrap()["tools"][0].is_object());
    requests
}

fn result(user: &User) -> Value {
    serde_json::from_str(&user.read("run/result.json")).unwrap()
}

pub fn tool(name: &str, input: Value) -> Value {
    json!([{"type": "tool_use", "name": name, "input": input}])
}

#[test]
#[ignore = "needs the real client"]
fn prime_reaches_the_model_in_ten_sessions_of_ten_and_in_none_without_the_hook() {
    let user = installed();
    user.write("vault/prime.md", "The code word is HERON-7.\n");
    let knows =
        |_: &u8| converse(&user, "project", &["Hello"], json!(["Hi"]), &[])[0].contains("HERON-7");
    assert_eq!((0..10).filter(knows).count(), 10);
    user.ok(&["uninstall"]);
    assert_eq!((0..10).filter(knows).count(), 0);
}

#[test]
#[ignore = "needs the real client"]
fn a_warning_reaches_the_model_and_the_permission_check_still_applies() {
    let user = installed();
    user.write("vault/cerebrum.md", RULES);
    let turns = json!([
        tool(
            "Write",
            json!({"file_path": "{{project}}/a.py", "content": "eval(x)\n"})
        ),
        "Done"
    ]);
    for (options, may_write) in [
        (&["--permission-mode", "default"][..], false),
        (MAY_EDIT, true),
    ] {
        let requests = converse(&user, "project", &["Write it"], turns.clone(), options);
        assert_eq!(
            [0, 1].map(|step| reminders(&requests[step], "a customer's input")),
            [0, 1]
        );
        assert_eq!(user.path("project/a.py").exists(), may_write);
    }
}

#[test]
#[ignore = "needs the real client"]
fn a_held_command_does_not_run_until_it_is_repeated() {
    let user = installed();
    user.write("vault/cerebrum.md", RULES);
    let call = tool("Bash", json!({"command": "touch alarm"}));
    let requests = converse(
        &user,
        "project",
        &["Go"],
        json!([call, "Then not"]),
        MAY_EDIT,
    );
    assert_eq!(reminders(&requests[1], "It wakes the pager"), 1);
    assert!(!user.path("project/alarm").exists());
    converse(
        &user,
        "project",
        &["Go"],
        json!([call, call, "Done"]),
        MAY_EDIT,
    );
    assert!(user.path("project/alarm").exists());
}

#[test]
#[ignore = "needs the real client"]
fn three_turns_are_one_note_that_ends_with_the_last_answer() {
    let user = installed();
    user.write("vault/prime.md", "The code word is HERON-7.\n");
    let requests = converse(
        &user,
        "project",
        &["One", "Two", "Three"],
        json!(["Alpha.", "Beta.", "Gamma."]),
        &[],
    );
    assert_eq!(requests.len(), 3, "no hook starts a turn of its own");
    let note = only_note(&user, "vault/sessions");
    assert_once_and_in_order(&note, &["Alpha.", "Beta.", "Gamma."]);
    assert_has(&requests[0], "HERON-7");
    assert_lacks(&note, "HERON-7");
    assert_has(&user.read("run/stdout.jsonl"), "vaulthook is working");
    assert_lacks(&requests[0], "vaulthook is working");
}

#[test]
#[ignore = "needs the real client"]
fn a_resumed_and_compacted_conversation_keeps_its_note_and_its_context() {
    let user = installed();
    user.write("vault/prime.md", "The code word is HERON-7.\n");
    converse(&user, "project", &["One"], json!(["Alpha."]), &[]);
    let id = result(&user)["session_id"].as_str().unwrap().to_owned();
    user.write("vault/prime.md", "The code word is HERON-8.\n");
    let turns = json!(["Beta.", {"when": "summary", "content": "<summary>We counted.</summary>"}, "Gamma."]);
    let requests = converse(
        &user,
        "project",
        &["Two", "/compact", "Three"],
        turns,
        &["--resume", &id],
    );
    assert_eq!(
        requests[0].matches("HERON-").count(),
        1,
        "context does not pile up"
    );
    assert_has(requests.last().unwrap(), "HERON-8");
    let note = only_note(&user, "vault/sessions");
    for part in ["Alpha.", "Beta.", "We counted.", "Gamma."] {
        assert_eq!(note.matches(part).count(), 1, "{part} in {note}");
    }
}

#[test]
#[ignore = "needs the real client"]
fn a_subagent_is_guarded_and_its_work_is_in_the_same_note() {
    let user = installed();
    user.write("vault/cerebrum.md", RULES);
    user.edit(
        "vault/vaulthook.toml",
        "include = []",
        "include = [\"subagents\"]",
    );
    let task = json!({"description": "Count", "prompt": "Count the herons", "subagent_type": "general-purpose", "run_in_background": false});
    let turns = json!([
        tool("Agent", task),
        {"when": "Count the herons", "content": tool("Bash", json!({"command": "touch alarm"}))},
        {"when": "do-not-repeat: ", "content": "Seven herons."},
        "All counted.",
    ]);
    converse(&user, "project", &["Delegate"], turns, MAY_EDIT);
    assert!(!user.path("project/alarm").exists());
    let note = only_note(&user, "vault/sessions");
    assert_has(&note, "Seven herons.");
    assert_has(&note, "All counted.");
}

#[test]
#[ignore = "needs the real client"]
fn the_example_vault_briefs_a_session_inside_it_and_no_other() {
    let user = user();
    user.copy("tests/fixtures/kennisbank-vault", "weerstation");
    user.ok(&["init", "weerstation", "--preset", "kennisbank"]);
    let first_request = |project| converse(&user, project, &["Hoi"], json!(["Hoi"]), &[]).remove(0);
    let (inside, outside) = (
        first_request("weerstation"),
        first_request("code/weerstation"),
    );
    for everywhere in ["Over de gebruiker", "Dit project"] {
        assert_has(&inside, everywhere);
        assert_has(&outside, everywhere);
    }
    for briefing in [
        "Afspraken",
        "Actief project",
        "Recente sessie",
        "Kennisgraaf",
        "graph.html",
        "Tools voor de kennisbank",
    ] {
        assert_has(&inside, briefing);
        assert_lacks(&outside, briefing);
    }
    let sections = user.json(&["preview", "--project", "weerstation", "--json"]);
    assert_has(
        &inside,
        json!(sections["text"].as_str().unwrap().lines().last())
            .to_string()
            .trim_matches('"'),
    );
}

#[test]
#[ignore = "needs the real client"]
fn one_slash_command_leaves_a_log_an_article_and_a_rule_for_the_next_session() {
    let user = installed();
    let log = format!(
        "logs/{}-queue-retries.md",
        jiff::Timestamp::now().strftime("%F")
    );
    let turns = json!([
        "Retries need jitter.",
        tool(
            "mcp__vaulthook__session_log",
            json!({"title": "Queue retries", "summary": "We gave retries jitter.", "candidates": ["Jitter"]})
        ),
        tool(
            "mcp__vaulthook__wiki_article",
            json!({"log": log, "title": "Jitter", "candidate": "Jitter", "definition": "A random delay.", "points": ["It spreads retries."]})
        ),
        tool(
            "mcp__vaulthook__record_lesson",
            json!({"kind": "do-not-repeat", "text": "It wakes the pager.", "avoid_command": "touch alarm"})
        ),
        "Logged.",
    ]);
    let requests = converse(
        &user,
        "project",
        &["Why do retries collide?", "/session-log"],
        turns,
        MAY_EDIT,
    );
    assert_has(&requests[1], "Call `session_log`");
    let conversation = user.files("vault/sessions").remove(0);
    assert_has(
        &user.read(&format!("vault/{log}")),
        conversation
            .rsplit('/')
            .next()
            .unwrap()
            .trim_end_matches(".md"),
    );
    assert_has(&user.read("vault/wiki/jitter.md"), "It spreads retries.");

    let turns = json!([tool("Bash", json!({"command": "touch alarm"})), "Then not"]);
    let requests = converse(&user, "vault", &["Go on"], turns, MAY_EDIT);
    assert_has(&requests[0], "We gave retries jitter.");
    assert_eq!(reminders(&requests[1], "It wakes the pager."), 1);
    assert!(!user.path("vault/alarm").exists());
}

#[test]
#[ignore = "needs the real client"]
fn an_old_client_keeps_the_users_deny_rule_and_runs_the_hook() {
    let user = user_of(&client("old-claude-code/cli.js"), "2.1.100");
    let settings = ".claude/settings.json";
    user.write(
        settings,
        r#"{"permissions": {"deny": ["Read(./locked.txt)"]}}"#,
    );
    user.write("project/locked.txt", "LOCKED-TEXT\n");
    user.write("vault/prime.md", "The code word is HERON-7.\n");
    let turns = json!([
        tool("Read", json!({"file_path": "{{project}}/locked.txt"})),
        "Done."
    ]);
    let seen = || {
        let sent = converse(&user, "project", &["Read it"], turns.clone(), &[]).concat();
        ["LOCKED-TEXT", "HERON-7"].map(|text| sent.contains(text))
    };

    // With one event that it does not know, the client drops the whole file.
    user.claude_code_is("2.1.358");
    user.ok(&["init", "vault"]);
    assert_eq!(seen(), [true, false]);

    user.claude_code_is("2.1.100");
    assert_has(&user.fails(&["doctor"]), "your deny rules included");
    user.ok(&["install"]);
    assert_eq!(seen(), [false, true]);
    assert_has(&only_note(&user, "vault/sessions"), "Done.");
}

#[test]
#[ignore = "needs the real client"]
fn a_reviewed_entry_holds_the_mistake_and_lets_the_fix_through() {
    let user = installed();
    let lesson = "The pager went off after `touch alarm`. A dry one is harmless.";
    let theirs = format!("## Do-Not-Repeat\n\n- {lesson}\n");
    user.write("project/.wolf/cerebrum.md", &theirs);
    let bash = |command| tool("Bash", json!({"command": command}));
    let listed = user.ok_in("project", &["run", "unreviewed_rules"]);
    let id = &listed.split_once("entry ").unwrap().1[..12];
    let proposal = |pattern| {
        let arguments = json!({"entry": id, "avoid_command": pattern, "bad": "touch alarm", "good": "touch dry-alarm"});
        tool("mcp__vaulthook__review_rule", arguments)
    };
    let list = tool("mcp__vaulthook__unreviewed_rules", json!({}));
    let turns = json!([
        list,
        proposal("touch"),
        proposal("touch alarm"),
        "One rule."
    ]);
    let review = converse(&user, "project", &["/review-rules"], turns, MAY_EDIT);
    assert_has(&review[0], "and then `review_rule` for each entry");
    assert_has(&review[1], id);
    assert_has(&review[2], "also matches the good example");
    assert_has(&review[3], "Saved in projects/project/reviewed-rules.md");
    assert_eq!(user.read("project/.wolf/cerebrum.md"), theirs);

    let turns = json!([bash("nice touch ./alarm"), bash("touch dry-alarm"), "Done"]);
    let later = converse(&user, "project", &["Go"], turns, MAY_EDIT);
    assert_has(&later[1], "Held: this call did not run");
    assert!(!user.path("project/alarm").exists());
    assert!(user.path("project/dry-alarm").exists());
    let shown = user.read("run/stdout.jsonl");
    let line = shown
        .lines()
        .find(|line| line.contains("says: do-not-repeat: held"));
    assert_has(line.unwrap(), lesson);
}

#[test]
#[ignore = "needs the real client"]
fn a_linters_complaint_reaches_the_model_and_failing_tests_send_it_back_once() {
    let user = installed();
    acting::add_failing_checks(&user);
    let write = tool(
        "Write",
        json!({"file_path": "{{project}}/a.py", "content": "x\n"}),
    );
    let requests = converse(
        &user,
        "project",
        &["Go"],
        json!([write, "Alpha.", "Beta."]),
        MAY_EDIT,
    );
    acting::assert_checked(&user, &requests);
    assert_has(
        &user.read("run/stdout.jsonl"),
        "checks sent the agent back to work",
    );
}

#[test]
#[ignore = "needs the real client"]
fn a_subagent_gets_prime_and_the_lessons_and_a_compaction_is_none() {
    let user = installed();
    user.write("vault/prime.md", "The code word is HERON-7.\n");
    user.write("vault/cerebrum.md", RULES);
    acting::add_watcher(&user);
    let task = json!({"description": "Look", "prompt": "Do it", "subagent_type": "general-purpose", "run_in_background": false});
    let turns = json!([tool("Agent", task), "Done by the subagent.", "Alpha."]);
    let requests = converse(&user, "project", &["Go", "/compact"], turns, MAY_EDIT);
    acting::assert_subagent_was_told(&user, &requests[1], "general-purpose");
}

#[test]
#[ignore = "needs the real client"]
fn a_permission_request_is_seen_and_not_answered() {
    let user = installed();
    acting::add_watcher(&user);
    let turns = json!([tool("Bash", json!({"command": "touch x"})), "Alpha."]);
    converse(&user, "project", &["Go"], turns, &[]);
    acting::assert_watched(&user, &[("permission-request", "touch x")]);
    assert!(!user.path("project/x").exists());
}

#[test]
#[ignore = "needs the real client"]
fn a_change_of_its_settings_is_seen() {
    let user = installed();
    acting::add_watcher(&user);
    user.write("project/.claude/settings.json", "{}");
    // The client notices the change a moment later, so the script waits for the plugin's run.
    let script = "#!/bin/sh\necho '{\"cleanupPeriodDays\": 9}' > .claude/settings.json\n\
        for _ in $(seq 300); do grep -q config-change ~/.local/state/vaulthook/log.jsonl && break; sleep 0.1; done\n";
    user.executable_file("project/change", script);
    let turns = json!([tool("Bash", json!({"command": "./change"})), "Alpha."]);
    converse(
        &user,
        "project",
        &["Go"],
        turns,
        &["--allowedTools", "Bash"],
    );
    acting::assert_watched(&user, &[("config-change", "project/.claude/settings.json")]);
}
