//! `init` never asks, never overwrites, and approves only what it wrote.

use super::SETTINGS;
use crate::support::{User, assert_has, assert_lacks, posix_shell};
use serde_json::json;

fn set_hook(user: &User, file: &str, event: &str, command: &str) {
    let hooks = json!({event: [{"hooks": [{"type": "command", "command": command}]}]});
    user.write(file, json!({"hooks": hooks}).to_string());
}

fn contents(user: &User) -> Vec<(String, String)> {
    user.files("")
        .into_iter()
        .map(|file| (user.read(&file), file))
        .collect()
}

#[test]
fn it_keeps_the_users_notes_and_twice_is_once() {
    let user = User::new();
    user.write("vault/prime.md", "HERON\n");
    let said = user.ok(&["init", "vault"]);
    assert_has(&said, "kept  prime.md");
    assert_has(&said, "EVERY project");
    let once = contents(&user);
    user.ok(&["init", "vault", "--preset", "kennisbank"]);
    assert_eq!(contents(&user), once);
    assert_has(&user.session("project").start().context, "HERON");
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_leaves_no_half_vault() {
    use crate::support::{EXECUTABLE, all_of};

    let user = User::new();
    user.write("vault/mine.md", "HERON\n");
    // A limit on the size of files fails a write as a full disk does, and later with each step.
    let mut failures = 0;
    for blocks in 0.. {
        let script =
            format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" init vault --no-install");
        let mut shell = user.program("/bin/sh");
        let output = shell.args(["-c", &script, EXECUTABLE]).output().unwrap();
        if output.status.success() {
            break;
        }
        failures += 1;
        assert_has(&all_of(&output), "~/vault was left as it was");
        assert_eq!(user.files("vault"), ["vault/mine.md"]);
        assert_has(&user.ok(&["vault", "list"]), "no vault yet");
    }
    assert!(failures > 1);
    assert_has(&user.session("vault").start().notices, "is working");
}

#[test]
fn an_empty_config_is_found_and_replaced() {
    let user = User::with_vault("default");
    user.write("vault/vaulthook.toml", "");
    assert_has(&user.fails(&["doctor"]), "vaulthook.toml is empty");
    assert_has(&user.ok(&["init", "vault"]), "wrote vaulthook.toml");
    user.ok(&["doctor"]);
}

#[test]
fn no_install_leaves_the_agents_alone() {
    let user = User::new();
    assert_has(
        &user.ok(&["init", "vault", "--no-install"]),
        "run `vaulthook install`",
    );
    assert!(!user.path(".claude").exists() && !user.path(".claude.json").exists());
}

#[test]
fn a_config_that_it_did_not_write_is_neither_changed_nor_approved() {
    let user = User::new();
    let config = "version = 1\n[plugins.context]\nsource = 'bundled:context'\non = ['session-start']\nallow = ['context']\nread = ['**']\n";
    user.write("vault/vaulthook.toml", config);
    user.write("vault/prime.md", "HERON\n");
    assert_has(&user.ok(&["init", "vault"]), "vaulthook trust");
    assert_eq!(user.read("vault/vaulthook.toml"), config);
    assert_eq!(user.session("vault").start().context, "");
}

#[test]
fn running_it_again_does_not_approve_a_widened_config() {
    let user = User::with_vault("default");
    user.edit(
        "vault/vaulthook.toml",
        r#"read = ["prime.md","#,
        r#"read = ["**", "prime.md","#,
    );
    assert_has(&user.ok(&["init", "vault"]), "vaulthook trust");
    assert_has(&user.session("project").start().notices, "awaits approval");
}

#[test]
fn a_second_vault_does_not_take_over() {
    let user = User::with_vault("default");
    assert_has(
        &user.ok(&["init", "work", "--no-install"]),
        "vaulthook vault route",
    );
    assert_has(&user.ok(&["vault", "list"]), "~/vault (default)");
}

#[test]
fn broken_settings_still_leave_a_working_vault_and_a_next_step() {
    let user = User::new();
    user.write(SETTINGS, "{,}");
    let said = user.fails(&["init", "vault"]);
    assert_has(&said, "line 1");
    assert_lacks(&said, "start a session");
    user.write(SETTINGS, "{}");
    user.ok(&["install"]);
    user.ok(&["doctor"]);
}

#[test]
fn old_hooks_for_the_same_job_are_named_and_kept() {
    for (event, command, plugin) in [
        ("Stop", "python3 ~/bin/export-session.py", "exporter"),
        ("SessionStart", "cat ~/.memory/prime.md", "context"),
        (
            "PreToolUse",
            "node .wolf/hooks/pre-write.js",
            "do-not-repeat",
        ),
    ] {
        let user = User::new();
        set_hook(&user, SETTINGS, event, command);
        assert_has(
            &user.ok(&["init", "vault"]),
            &format!("the job of {plugin}; remove it, or both will run:\n  {command}"),
        );
        assert_has(&user.read(SETTINGS), command);
    }
    let user = User::new();
    set_hook(&user, SETTINGS, "Stop", "cozempic checkpoint");
    assert_lacks(&user.ok(&["init", "vault"]), "the job of");
}

#[test]
fn the_tracker_is_left_disabled_beside_openwolfs_hook() {
    let openwolf = "node \"$CLAUDE_PROJECT_DIR/.wolf/hooks/session-start.js\"";
    for file in [
        SETTINGS,
        "vault/.claude/settings.json",
        "Claude/.claude/settings.json",
    ] {
        let user = User::new();
        set_hook(&user, file, "SessionStart", openwolf);
        assert_has(
            &user.ok(&["init", "vault", "--preset", "kennisbank"]),
            "vaulthook plugin enable tracker",
        );
        user.session("project").start();
        assert!(!user.path("Claude/.wolf/memory.md").exists());
        user.ok(&["plugin", "enable", "tracker"]);
        user.session("project").start();
        assert_has(&user.read("Claude/.wolf/memory.md"), "## Session");
    }
}

#[test]
fn a_folder_holds_all_of_our_notes() {
    let user = User::new();
    for bad in ["../out", "/abs", ".hidden", "a*", "", "a\"b"] {
        assert_has(
            &user.fails(&["init", "vault", "--folder", bad]),
            "the --folder",
        );
    }
    assert!(!user.path("vault").exists());
    let report = user.ok(&["init", "vault", "--folder", "Área 51/AI/"]);
    assert_has(&report, "say who you are in ~/vault/Área 51/AI/prime.md");
    assert_has(&report, "To allow them all, add `mcp__vaulthook`");
    let session = user.session("project");
    session.converse("Hello", "Hi");
    session.stop().assert_silent();
    for command in [
        "session_log title=Log summary=Text",
        "wiki_article log=Log title=Article points=Text",
        "record_lesson kind=learning text=Text",
        "record_lesson kind=learning text=Own scope=project",
        "update_project_context text=Text",
        "save_note title=Note text=Text",
    ] {
        user.ok_in(
            "project",
            &Vec::from_iter(["run"].into_iter().chain(command.split(' '))),
        );
    }
    let mut outside = user.files("vault");
    outside.retain(|file| !file.starts_with("vault/Área 51/AI/"));
    assert_eq!(
        outside,
        [
            "vault/.vaulthook/vaulthook.schema.json",
            "vault/vaulthook.toml"
        ]
    );
    assert_eq!(
        user.session("project")
            .start()
            .context
            .matches("(Área 51/AI/")
            .count(),
        4
    );
    user.ok(&["doctor", "--project", "project"]);
}

#[test]
fn the_preset_or_folder_that_fits_is_suggested_with_a_command_that_works() {
    for (folder, option, written) in [
        ("02-wiki", "--preset kennisbank", "06-claude/afspraken.md"),
        (".obsidian", "--folder AI", "AI/prime.md"),
    ] {
        let mut user = User::new();
        user.write(&format!("my vault/{folder}/x"), "");
        user.write("my vault/prime.md", "Mine");
        let report = user.ok(&["init", "my vault", "--no-install"]);
        let command = report.lines().find(|line| line.contains(option)).unwrap();
        user.place_program(crate::support::EXECUTABLE, "bin/vaulthook");
        user.use_programs_in(&["bin"]);
        let output = user
            .program(posix_shell())
            .args(["-c", command])
            .output()
            .unwrap();
        assert!(output.status.success() && user.path(&format!("my vault/{written}")).exists());
        assert!(!user.path("my vault/agreements.md").exists());
        assert_eq!(user.read("my vault/prime.md"), "Mine");
    }
}
