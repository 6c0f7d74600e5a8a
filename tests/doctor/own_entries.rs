//! Our own entries: what is wrong with them is found, and `--fix` repairs just that.

use super::*;
use crate::support::{EXECUTABLE, own_path, with_slashes};

#[track_caller]
fn assert_repaired(user: &User, kind: &str, part: &str) {
    assert_finds(user, kind, part);
    assert_has(&message(user, &["--fix"], "repaired"), "repaired the");
    assert_calm(user);
}

#[test]
fn a_missing_hook_is_added() {
    let user = healthy();
    change(&user, USER_FILE, |it| it["hooks"]["Stop"] = json!([]));
    assert_repaired(&user, "problem hook-missing", "is missing, for Stop →");
    user.write(USER_FILE, "{}");
    assert_repaired(&user, "problem hook-missing", "for every event");
}

#[test]
fn a_stale_hook_is_pointed_at_this_executable() {
    let user = healthy();
    user.script("old/vaulthook", "");
    for (command, cause) in [
        ("/gone/vaulthook hook", "/gone/vaulthook, which is gone"),
        (
            "~/old/vaulthook hook",
            "another vaulthook than this one: ~/old/vaulthook",
        ),
        ("vaulthook hook", "not on PATH"),
        ("../old/vaulthook hook", "not an absolute path"),
        (
            &format!("'{}' hook --agent codex", with_slashes(own_path())),
            "another agent",
        ),
    ] {
        change(&user, USER_FILE, |it| {
            it["hooks"]["Stop"] = json!([group(command)])
        });
        assert_repaired(&user, "problem hook-stale", cause);
    }
    change(&user, USER_FILE, |it| {
        it["hooks"]["SessionEnd"] = it["hooks"]["Stop"].clone()
    });
    assert_repaired(&user, "problem hook-stale", "`timeout`");
}

#[test]
fn other_spellings_of_a_working_hook_are_fine() {
    let mut user = healthy();
    fs::create_dir(user.path("bin")).unwrap();
    #[cfg(unix)]
    crate::support::link(EXECUTABLE, user.path("bin/vaulthook"));
    #[cfg(windows)]
    user.place_program(EXECUTABLE, "bin/vaulthook");
    user.set_env("PATH", user.path("bin").to_str().unwrap());
    for groups in [
        json!([group("vaulthook hook")]),
        json!([group("\"$HOME/bin/vaulthook\" hook --agent=claude-code")]),
        json!([group("TZ=UTC vaulthook hook")]),
        json!([{"matcher": "*", "hooks": [{"type": "command", "command": own_path(), "args": ["hook"]}]}]),
    ] {
        change(&user, USER_FILE, |it| it["hooks"]["PreToolUse"] = groups);
        assert_calm(&user);
    }
}

#[test]
fn a_doubled_hook_is_made_one() {
    let user = healthy();
    let before = user.read(USER_FILE);
    append(
        &user,
        USER_FILE,
        "Stop",
        group(&format!("'{}'  hook", with_slashes(own_path()))),
    );
    assert_repaired(&user, "problem hook-doubled", "for Stop");
    assert_eq!(user.read(USER_FILE).trim(), before.trim());
}

#[test]
fn a_copy_in_the_project_is_a_problem_only_if_both_run() {
    let user = healthy();
    user.write(PROJECT_FILE, user.read(USER_FILE));
    assert_calm(&user);
    let copy = user.read(USER_FILE).replace(" hook\"", "  hook\"");
    user.write(PROJECT_FILE, &copy);
    let found = complaints(&user, &["--fix"]);
    assert_only(
        &found,
        "problem runs-twice",
        "remove it from ~/project/.claude/settings.json",
    );
    assert_eq!(user.read(PROJECT_FILE), copy);
}

#[test]
fn a_narrowed_hook_is_widened() {
    let user = healthy();
    change(&user, USER_FILE, |it| {
        it["hooks"]["Stop"][0]["matcher"] = "ignored".into()
    });
    assert_calm(&user);
    change(&user, USER_FILE, |it| {
        it["hooks"]["PreToolUse"][0]["matcher"] = "Write".into()
    });
    assert_repaired(&user, "problem hook-narrowed", "`matcher`, for PreToolUse");
    for (key, value) in [("if", json!("Bash(git *)")), ("async", json!(true))] {
        change(&user, USER_FILE, |it| {
            it["hooks"]["PreToolUse"][0]["hooks"][0][key] = value
        });
        assert_repaired(&user, "problem hook-narrowed", key);
    }
}

#[test]
fn the_mcp_server_is_registered_again() {
    let user = healthy();
    let hooks = user.read(USER_FILE);
    change(&user, ".claude.json", |it| {
        it["mcpServers"]["vaulthook"]["command"] = "/gone/vaulthook".into()
    });
    assert_repaired(&user, "problem mcp-stale", "is gone");
    for broken in [
        json!({}),
        json!({"vaulthook": {"command": own_path()}}),
        json!({"vaulthook": {}}),
    ] {
        change(&user, ".claude.json", |it| it["mcpServers"] = broken);
        assert_repaired(&user, "problem mcp-missing", "no vault tools");
        assert_eq!(
            user.read(".claude.json").matches("\"vaulthook\":").count(),
            1
        );
    }
    assert_eq!(user.read(USER_FILE), hooks);
}

#[test]
fn a_vault_without_commands_needs_no_mcp_server() {
    let user = healthy();
    user.configure("version = 1\n");
    user.write(".claude.json", "{}");
    assert_calm(&user);
}

#[test]
fn a_repair_that_fails_says_why() {
    let user = healthy();
    user.write(USER_FILE, r#"{"hooks": {"Stop": {}}}"#);
    assert_has(
        &message(&user, &["--fix"], "repair-failed"),
        "`hooks.Stop` is not a list",
    );
    assert_eq!(user.read(USER_FILE), r#"{"hooks": {"Stop": {}}}"#);
}
