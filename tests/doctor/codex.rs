//! Codex keeps hooks in two kinds of file, and runs only those that the user has trusted.

use super::*;
use crate::support::{assert_lacks, own_path, set_modified, with_slashes};
use std::time::{Duration, SystemTime};

const HOOKS: &str = ".codex/hooks.json";
const CONFIG: &str = ".codex/config.toml";
const EVENTS: [&str; 11] = [
    "session_start",
    "user_prompt_submit",
    "pre_tool_use",
    "post_tool_use",
    "stop",
    "interrupt",
    "pre_compact",
    "session_end",
    "permission_request",
    "subagent_start",
    "subagent_stop",
];

fn add_config(user: &User, text: &str) {
    user.write(CONFIG, user.read(CONFIG) + text);
}

/// Stores what Codex stores when the user trusts a hook.
fn trust(user: &User, file: &str, place: &str) {
    let file = user.path(file);
    add_config(
        user,
        &format!(
            "[hooks.state.'{}:{place}']\ntrusted_hash = \"sha256:0\"\n",
            file.display()
        ),
    );
}

fn set_edited(user: &User, time: SystemTime) {
    set_modified(user.path(HOOKS), time);
}

fn installed() -> User {
    let user = User::with_vault("default");
    user.ok(&["install", "--agent", "codex"]);
    set_edited(&user, SystemTime::now() - Duration::from_secs(60));
    let mut session = user.session("project");
    session.agent = "codex";
    session.start();
    user
}

fn trusted() -> User {
    let user = installed();
    for event in EVENTS {
        trust(&user, HOOKS, &format!("{event}:0:0"));
    }
    assert_calm(&user);
    user
}

#[test]
fn missing_trust_is_reported_and_never_given() {
    let user = installed();
    assert_only(
        &complaints(&user, &["--fix"]),
        "problem hook-untrusted",
        "on every event",
    );
    assert_lacks(&user.read(CONFIG), "trust");
    for event in &EVENTS[1..] {
        trust(&user, HOOKS, &format!("{event}:0:0"));
    }
    trust(&user, HOOKS, "session_start:1:0");
    assert_finds(
        &user,
        "problem hook-untrusted",
        "on SessionStart, as you have not trusted it",
    );
    trust(&user, HOOKS, "session_start:0:0");
    assert_calm(&user);
    add_config(&user, "enabled = false\n");
    assert_finds(&user, "problem hook-untrusted", "disabled");
}

#[test]
fn trust_is_only_called_current_once_the_hook_has_fired() {
    let user = trusted();
    set_edited(&user, SystemTime::now() + Duration::from_secs(60));
    assert_finds(&user, "note trust-unconfirmed", "only Codex can tell");
}

#[test]
fn the_dry_run_exports_a_codex_transcript() {
    assert_has(&message(&trusted(), &[], "dry-run"), "write sessions/");
}

#[test]
fn hooks_in_config_toml_are_checked_too() {
    let user = trusted();
    let command = "$CLAUDE_PROJECT_DIR/x.sh";
    add_config(
        &user,
        &format!("[[hooks.Stop]]\n[[hooks.Stop.hooks]]\ntype = 'command'\ncommand = '{command}'\n"),
    );
    trust(&user, CONFIG, "stop:0:0");
    if cfg!(unix) {
        assert_finds(&user, "problem program-missing", "Codex does not set it");
    }
    user.edit(CONFIG, command, "true");
    assert_calm(&user);
    // Codex does not merge equal hooks.
    user.edit(
        CONFIG,
        "'true'",
        &format!("\"'{}' hook --agent codex\"", with_slashes(own_path())),
    );
    assert_only(
        &problems(&user),
        "problem runs-twice",
        "remove it from ~/.codex/config.toml",
    );
}

#[test]
fn a_projects_hooks_are_checked_from_a_subfolder_too() {
    let user = trusted();
    user.write("project/.git/HEAD", "");
    user.write("project/src/main.rs", "");
    let (file, from_src) = ("project/.codex/hooks.json", || {
        complaints(&user, &["--project", "src"])
    });
    set_hooks(&user, file, json!({"Stop": [group("true")]}));
    assert_only(&from_src(), "note other-hook-untrusted", "/hooks");
    trust(&user, file, "stop:0:0");
    assert_eq!(from_src(), [""; 0]);
    set_hooks(
        &user,
        file,
        json!({"Stop": [{"hooks": [{"command": "true"}]}]}),
    );
    assert_only(
        &from_src(),
        "problem entry-malformed",
        "switches off every hook",
    );
}

#[test]
fn a_switched_off_or_broken_config_is_found() {
    let user = trusted();
    add_config(&user, "[features]\nhooks = false\n");
    assert_finds(&user, "problem hooks-disabled", "`features.hooks` is false");
    user.write(CONFIG, "model = 'a'\nmodel\n");
    assert_finds(&user, "problem settings-unreadable", "line 2");
}

#[test]
fn an_agent_that_was_left_out_is_no_problem_unless_it_is_named() {
    let user = healthy();
    user.write(CONFIG, "");
    assert_only(
        &complaints(&user, &["--fix"]),
        "note hook-missing",
        "vaulthook install --agent codex",
    );
    assert_eq!(user.files(".codex"), [CONFIG]);
    assert_eq!(complaints(&user, &["--agent", "claude-code"]), [""; 0]);
    assert_has(
        &user.fails(&["doctor", "--agent", "codex"]),
        "[hook-missing]",
    );
    assert_has(
        &user.fails(&["doctor", "--agent", "codex", "--fix"]),
        "Codex skips hooks that you have not trusted",
    );
    assert_has(&user.read(HOOKS), "hook --agent codex");
}
