//! `doctor` finds each way in which nothing happens, and is calm when all is well.

mod client;
mod codex;
mod events;
mod other_hooks;
mod own_entries;
// On Windows, other hooks' programs are not looked for.
#[cfg(unix)]
mod programs;
mod sharing;
mod vault;

use crate::support::{User, all_of, assert_has, source};
use serde_json::{Value, json};
use std::fs;

const USER_FILE: &str = ".claude/settings.json";
const PROJECT_FILE: &str = "project/.claude/settings.json";
const LOCAL_FILE: &str = "project/.claude/settings.local.json";

/// With a vault, and a hook in Claude Code that has fired. Doctor has nothing to say.
fn healthy() -> User {
    let user = User::with_vault("default");
    user.ok(&["install"]);
    user.session("project").start();
    assert_calm(&user);
    user
}

/// The findings for `~/project`, or for the `--project` in `args`.
#[track_caller]
fn examine(user: &User, args: &[&str]) -> Vec<Value> {
    let mut command = user.command(&[&["doctor", "--json"], args].concat());
    let output = command.current_dir(user.path("project")).output().unwrap();
    let report: Value =
        serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{}", all_of(&output)));
    let findings = report["findings"].as_array().unwrap().clone();
    let manual = fs::read_to_string(source("docs/troubleshooting.md")).unwrap();
    for finding in &findings {
        let id = finding["id"].as_str().unwrap();
        assert!(
            manual.contains(&format!("`{id}`")),
            "{id} is not in the manual"
        );
        assert!(
            finding["level"] == "ok" || finding["fix"].is_string(),
            "{finding}"
        );
    }
    let is_wrong = findings.iter().any(|finding| finding["level"] == "problem");
    assert_eq!(output.status.code(), Some(is_wrong.into()), "{report}");
    findings
}

/// A line for each finding that is not `ok`: "LEVEL ID: MESSAGE → FIX".
#[track_caller]
fn complaints(user: &User, args: &[&str]) -> Vec<String> {
    let line = |finding: &Value| {
        let [level, id, message, fix] =
            ["level", "id", "message", "fix"].map(|key| finding[key].as_str().unwrap());
        format!("{level} {id}: {message} → {fix}")
    };
    examine(user, args)
        .iter()
        .filter(|finding| finding["level"] != "ok")
        .map(line)
        .collect()
}

#[track_caller]
fn problems(user: &User) -> Vec<String> {
    let mut lines = complaints(user, &[]);
    lines.retain(|line| line.starts_with("problem"));
    lines
}

#[track_caller]
fn assert_calm(user: &User) {
    assert_eq!(complaints(user, &[]), [""; 0]);
}

/// There is just one complaint: of this level and id, and with this in its message or fix.
#[track_caller]
fn assert_finds(user: &User, kind: &str, part: &str) {
    assert_only(&complaints(user, &[]), kind, part);
}

#[track_caller]
fn assert_only(complaints: &[String], kind: &str, part: &str) {
    assert!(
        matches!(complaints, [one] if one.starts_with(&format!("{kind}:"))),
        "expected {kind} ({part}): {complaints:#?}"
    );
    assert_has(&complaints[0], part);
}

#[track_caller]
fn message(user: &User, args: &[&str], id: &str) -> String {
    let findings = examine(user, args);
    let found = findings.iter().find(|finding| finding["id"] == id);
    found.unwrap_or_else(|| panic!("no {id} in {findings:#?}"))["message"]
        .as_str()
        .unwrap()
        .into()
}

fn group(command: &str) -> Value {
    json!({"hooks": [{"type": "command", "command": command}]})
}

fn set_hooks(user: &User, file: &str, hooks: Value) {
    user.write(file, json!({"hooks": hooks}).to_string());
}

fn change(user: &User, file: &str, change: impl FnOnce(&mut Value)) {
    let mut settings = serde_json::from_str(&user.read(file)).unwrap();
    change(&mut settings);
    user.write(file, format!("{settings:#}"));
}

fn append(user: &User, file: &str, event: &str, group: Value) {
    change(user, file, |settings| {
        settings["hooks"][event].as_array_mut().unwrap().push(group)
    });
}

#[test]
fn a_healthy_setup_is_short_and_calm() {
    let user = healthy();
    user.write("vault/prime.md", "I keep bees.\n");
    let today = jiff::Timestamp::now().strftime("%Y-%m-%d").to_string();
    let text = user.ok_in("project", &["doctor"]).replace(&today, "DATE");
    insta::assert_snapshot!(text, @r"
    Vault
      ok       ~/project gets ~/vault, your default vault
      ok       10 plugins can run here: context, recap, recall, advice, do-not-repeat, rule-review, tracker, exporter, wiki, project-lookup; not here: briefing, vault-recall, lookup

    Claude Code
      ok       the hook is on all 8 events, in ~/.claude/settings.json
      ok       the MCP server is in ~/.claude.json
      ok       this Claude Code may be too old to send subagent-start; only other events reach context, recap
      ok       a dry run gets valid replies; it would tell the model 109 tokens and write sessions/DATE-does-the-hook-work-d0c70000.md
      ok       last fired just now: SessionStart; never: UserPromptSubmit, PreToolUse, PostToolUse, Stop, PreCompact, SessionEnd, Notification

    Nothing is wrong.
    ");
}

#[test]
fn both_presets_are_healthy_inside_the_vault_and_outside() {
    for preset in ["default", "kennisbank"] {
        let user = User::with_vault(preset);
        user.copy("tests/fixtures/kennisbank-vault", "vault");
        user.ok(&["install"]);
        user.session("project").start();
        for folder in [".", "..", "../vault"] {
            assert_eq!(complaints(&user, &["--project", folder]), [""; 0]);
        }
    }
}

#[test]
fn without_fix_nothing_changes_and_no_other_hook_runs() {
    let user = User::new();
    user.ok(&[
        "init",
        "vault",
        "--preset",
        "kennisbank",
        "--agent",
        "claude-code",
        "--agent",
        "codex",
    ]);
    user.script("mark", "echo > ran");
    set_hooks(&user, USER_FILE, json!({"SessionStart": [group("~/mark")]}));
    let state = || -> Vec<_> {
        let stamp = |file: String| {
            (
                fs::metadata(user.path(&file)).unwrap().modified().unwrap(),
                user.read(&file),
                file,
            )
        };
        user.files("").into_iter().map(stamp).collect()
    };
    let before = state();
    let said = user.fails(&["doctor", "--project", "vault"]);
    assert_eq!(
        said.matches("write @wolf/memory.md, 01-raw/import-cc/")
            .count(),
        1,
        "{said}"
    );
    assert_has(
        &message(&user, &["--agent", "claude-code"], "dry-run"),
        "01-raw/import-cc/raw-cc-",
    );
    assert_eq!(state(), before);
}

#[test]
fn json_has_a_small_fixed_shape() {
    let user = healthy();
    let report = user.json(&["doctor", "--json"]);
    let keys = |object: &Value| {
        object
            .as_object()
            .unwrap()
            .keys()
            .cloned()
            .collect::<Vec<_>>()
    };
    assert_eq!(keys(&report), ["vault", "findings", "fired"]);
    assert_eq!(report["vault"], json!(user.path("vault")));
    assert_eq!(
        keys(&report["findings"][0]),
        ["id", "level", "agent", "message", "fix"]
    );
    let fired = &report["fired"]["claude-code"];
    assert!(
        fired["SessionStart"]
            .as_str()
            .unwrap()
            .parse::<jiff::Timestamp>()
            .is_ok()
    );
    assert_eq!(fired.get("Stop"), Some(&Value::Null));
}

#[test]
fn it_says_when_each_event_last_really_fired() {
    let user = User::with_vault("default");
    user.ok(&["install"]);
    assert_finds(&user, "note never-fired", "start a session of Claude Code");
    let session = user.session("project");
    session.start();
    session.prompt("hello");
    user.age(".local/state/vaulthook/fired/claude-code.SessionStart", 3);
    assert_has(
        &message(&user, &[], "fired"),
        "UserPromptSubmit; 3 days ago: SessionStart; never: PreToolUse",
    );
}

#[test]
fn text_from_settings_cannot_steer_the_terminal() {
    let user = healthy();
    set_hooks(
        &user,
        PROJECT_FILE,
        json!({"Stop": [group("'/x\u{1b}[2J\nNothing is wrong.'")], "stop\u{1b}": [group("true")]}),
    );
    let said = user.fails(&["doctor", "--project", "project"]);
    assert!(
        !said.contains('\u{1b}') && !said.contains("\nNothing is wrong."),
        "{said}"
    );
}
