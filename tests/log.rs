//! The log tells what ran, stays small and private, and holds nothing of a conversation.

use crate::support::{User, assert_has, assert_lacks};
use serde_json::{Value, json};

const STATE: &str = ".local/state/vaulthook";
const LOG: &str = ".local/state/vaulthook/log.jsonl";

fn records(user: &User, args: &[&str]) -> Vec<Value> {
    let all = user.json(&[&["log", "--json"], args].concat());
    all.as_array().unwrap().clone()
}

/// Four runs on two days, the last two written out of order, and a line that a crash tore.
fn with_history() -> User {
    let user = User::new();
    let (vault, work) = (user.path("vault"), user.path("work"));
    let lines = [
        json!({"time": "2020-05-03T23:00:00Z", "vault": vault, "agent": "claude-code", "session": "aaaa1111-0", "event": "session-start", "plugin": "context", "ms": 1.25, "replies": ["context"]}),
        json!({"time": "2020-05-03T23:00:09Z", "vault": vault, "agent": "claude-code", "session": "aaaa1111-0", "event": "turn-end", "plugin": "exporter", "ms": 12.0, "written": ["sessions/a.md"]}),
        json!({"time": "2020-05-04T09:31:00Z", "vault": work, "agent": "codex", "session": "bbbb2222-0", "event": "turn-end", "plugin": "exporter", "outcome": "failed", "error": "no\nroom\u{1b}[2J"}),
        json!({"time": "2020-05-04T09:30:00Z", "vault": work, "agent": "codex", "session": "bbbb2222-0", "event": "before-tool", "subject": "Bash", "plugin": "guard", "refused": ["read x.md"], "log": ["looked"]}),
    ];
    user.write(
        LOG,
        lines.map(|line| format!("{line}\n")).concat() + "{\"time\": \"20",
    );
    user
}

#[test]
fn runs_are_shown_newest_last_with_their_details() {
    insta::assert_snapshot!(with_history().ok(&["log"]), @r"
    2020-05-03  ~/vault  claude-code  aaaa1111
      23:00:00  session-start     context      1.2 ms  ok: context
      23:00:09  turn-end          exporter    12.0 ms  ok
                wrote: sessions/a.md
    2020-05-04  ~/work  codex  bbbb2222
      09:30:00  before-tool Bash  guard        0.0 ms  ok
                refused: read x.md
                log: looked
      09:31:00  turn-end          exporter     0.0 ms  FAILED
                error: no room[2J
    ");
}

#[test]
fn filters_select_and_combine() {
    let mut user = with_history();
    user.set_env("TZ", "CET-1");
    for (args, expected) in [
        (&["--plugin", "exporter"][..], "exporter exporter"),
        (&["--event", "Before-Tool"], "guard"),
        (&["--session", "aaaa"], "context exporter"),
        (&["--failed"], "guard exporter"),
        (&["--vault", "work"], "guard exporter"),
        (
            &["--since", "2020-05-04"],
            "context exporter guard exporter",
        ),
        (&["--since", "2020-05-04 10:31"], "exporter"),
        (&["--since", "2020-05-04T09:30:00Z"], "guard exporter"),
        (&["--since", "2h"], ""),
        (&["-n", "2"], "guard exporter"),
        (
            &["-n", "1", "--session", "aaaa", "--event", "session-start"],
            "context",
        ),
    ] {
        let found = records(&user, args);
        let plugins: Vec<_> = found
            .iter()
            .map(|it| it["plugin"].as_str().unwrap())
            .collect();
        assert_eq!(plugins.join(" "), expected, "{args:?}");
    }
}

#[test]
fn an_empty_answer_says_why() {
    assert_has(&User::new().ok(&["log"]), "vaulthook doctor");
    let user = with_history();
    assert_has(
        &user.ok(&["log", "--plugin", "exportr"]),
        "did you mean `exporter`?",
    );
    assert_has(&user.ok(&["log", "-n", "1"]), "3 earlier");
    for (args, hint) in [
        (["--since", "lately"], "30m, 2h"),
        (["--event", "Stop"], "turn-end"),
    ] {
        let output = user.command(&["log"]).args(args).output().unwrap();
        assert!(!output.status.success());
        assert_has(&crate::support::all_of(&output), hint);
    }
}

#[test]
fn a_real_run_is_logged_with_what_it_wrote() {
    let user = User::with_vault("default");
    let session = user.session("project");
    session.converse("Hello", "Hi");
    session.stop();
    let [run] = &records(&user, &["--since", "1h"])[..] else {
        panic!("one plugin runs at the end of a turn");
    };
    let keys: Vec<_> = run
        .as_object()
        .unwrap()
        .keys()
        .map(String::as_str)
        .collect();
    assert_eq!(
        keys.join(" "),
        "time vault agent session event subject plugin ms outcome error replies written refused log"
    );
    assert_eq!(
        json!([run["session"], run["event"], run["plugin"], run["outcome"]]),
        json!([session.id, "turn-end", "exporter", "ok"])
    );
    assert_eq!(
        [format!("vault/{}", run["written"][0].as_str().unwrap()).replace("-*-", "-hello-")],
        user.files("vault/sessions")[..]
    );
    assert!(run["ms"].as_f64().unwrap() > 0.0);
}

#[test]
fn the_log_is_bounded_and_keeps_the_newest() {
    let user = User::with_vault("default");
    let filler = format!("{}\n", json!({"plugin": "old", "log": ["x".repeat(1000)]}));
    for _ in 0..4 {
        user.write(LOG, filler.repeat((1 << 20) / filler.len() + 1));
        let session = user.session("project");
        session.start();
        session.stop();
        let newest: Vec<_> = records(&user, &["-n", "3"])
            .iter()
            .map(|it| it["plugin"].clone())
            .collect();
        assert_eq!(newest, ["recap", "tracker", "exporter"]);
    }
    let logs = user
        .files(STATE)
        .into_iter()
        .filter(|file| file.contains("/log"));
    let sizes: Vec<_> = logs.map(|file| user.read(&file).len()).collect();
    assert!(
        matches!(sizes[..], [older, newer] if older < 1_060_000 && newer < 2000),
        "{sizes:?}"
    );
}

#[cfg(unix)]
#[test]
fn only_the_user_can_read_it_whatever_the_umask() {
    let user = User::with_vault("default");
    std::fs::remove_dir_all(user.path(STATE)).unwrap();
    let mut hook = user.program("/bin/sh");
    hook.args([
        "-c",
        "umask 0; exec \"$0\" hook",
        crate::support::EXECUTABLE,
    ]);
    crate::support::pipe(
        &mut hook,
        user.session("project")
            .payload("SessionStart", json!({}))
            .as_bytes(),
    );
    assert!(user.path(LOG).exists());
    for entry in walkdir::WalkDir::new(user.path(STATE))
        .into_iter()
        .map(Result::unwrap)
    {
        crate::support::assert_closed_to_others(entry.path());
    }
}

#[test]
fn parallel_hooks_lose_no_line_even_as_the_file_is_turned_over() {
    let user = User::with_vault("default");
    user.write(
        LOG,
        format!(
            "{}\n",
            json!({"plugin": "old", "log": ["x".repeat((1 << 20) - 5000)]})
        ),
    );
    std::thread::scope(|scope| {
        for _ in 0..24 {
            scope.spawn(|| user.session("project").start());
        }
    });
    let lines = user.read(&format!("{STATE}/log.1.jsonl")).lines().count();
    assert!(lines > 1, "the file was turned over");
    for plugin in ["context", "tracker"] {
        assert_eq!(records(&user, &["-n", "99", "--plugin", plugin]).len(), 24);
    }
}

#[test]
fn the_bundled_plugins_log_nothing_of_a_conversation() {
    for (preset, lessons) in [
        ("default", "vault/cerebrum.md"),
        ("kennisbank", "Claude/.wolf/cerebrum.md"),
    ] {
        let user = User::with_vault(preset);
        user.write(
            lessons,
            "## Do-Not-Repeat\n- Avoid command: `rm zebra`\n- Avoid text: `zebra`\n",
        );
        let session = user.session("vault");
        session.start();
        session.prompt("zebra prompt");
        assert_eq!(session.before_bash("rm zebra").decision, "deny");
        assert_has(&session.before_write("zebra.py", "zebra").context, "zebra");
        session.send("PostToolUse", json!({"tool_name": "Bash", "tool_input": {"command": "zebra"}, "tool_response": "zebra"}));
        session.converse("zebra question", "zebra answer");
        session.send("Stop", json!({"last_assistant_message": "zebra answer"}));
        session.send("PreCompact", json!({"custom_instructions": "zebra"}));
        // What goes wrong is the most likely to quote its input.
        session.send("Stop", json!({"session_id": {"zebra": 1}}));
        user.write(session.transcript.to_str().unwrap(), "{\"type\": \"zebra");
        session.send("SessionEnd", json!({}));
        for call in [
            &["vault_search", "query=zebra"][..],
            &["vault_search", "query=a", "page=zebra"],
            &["vault_get", "note=zebra"],
            &["vault_get", "note=prime", "heading=zebra"],
            &["record_lesson", "zebra=1"],
        ] {
            user.command(&["run"])
                .args(call)
                .current_dir(user.path("vault"))
                .output()
                .unwrap();
        }
        let log = user.read(LOG);
        for part in [
            "\"deny\"",
            "\"exporter\"",
            "\"vault_search\"",
            "\"vault_get\"",
            "\"failed\"",
        ] {
            assert_has(&log, part);
        }
        assert_lacks(&log, "zebra");
    }
}
