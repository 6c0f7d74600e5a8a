//! The registered command outlasts an upgrade, and works from another home folder.

use super::{SETTINGS, parsed};
use crate::support::{EXECUTABLE, Reply, User, all_of, assert_has, by_system, pipe};
use serde_json::{Value, json};
use std::fs;
use std::process::Command;

fn with_prime() -> User {
    let user = User::with_vault("default");
    user.write("vault/prime.md", "HERON\n");
    user
}

#[track_caller]
fn run(user: &User, program: &str, command: &str) {
    let output = user.program(user.path(program)).arg(command).output();
    let output = output.unwrap();
    assert!(output.status.success(), "{}", all_of(&output));
}

#[cfg(unix)]
fn starters(user: &User, command: &str) -> [Command; 2] {
    ["/bin/sh", "/bin/bash"].map(|shell| {
        let mut shell = user.program(shell);
        shell.args(["-c", command]);
        shell
    })
}

/// `windows.rs` has the real shells.
#[cfg(windows)]
fn starters(user: &User, command: &str) -> [Command; 1] {
    let words = shlex::split(command).unwrap();
    let mut program = user.program(&words[0]);
    program.args(&words[1..]);
    [program]
}

/// Starts the hook and the MCP server as Claude Code does.
#[track_caller]
fn assert_both_start(user: &User) {
    let hook = parsed(user, SETTINGS)["hooks"]["SessionStart"][0]["hooks"][0].take();
    for mut shell in starters(user, hook["command"].as_str().unwrap()) {
        let payload = user.session("project").payload("SessionStart", json!({}));
        let output = pipe(&mut shell, payload.as_bytes());
        assert_has(&Reply::parse("SessionStart", &output).context, "HERON");
    }
    let entry = parsed(user, ".claude.json")["mcpServers"]["vaulthook"].take();
    let mut server = user.program(entry["command"].as_str().unwrap());
    server.args(
        entry["args"]
            .as_array()
            .unwrap()
            .iter()
            .flat_map(Value::as_str),
    );
    let hello = json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {
        "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"},
    }});
    let output = pipe(&mut server, format!("{hello}\n").as_bytes());
    assert_has(&all_of(&output), "serverInfo");
}

#[cfg(unix)]
#[test]
fn it_survives_an_upgrade_behind_a_shim() {
    let user = with_prime();
    let shim = "manager/shims/vaulthook";
    let use_version = |version| {
        let program = format!("manager/installs/vaulthook/{version}/bin/vaulthook");
        user.place_program(EXECUTABLE, &program);
        let program = user.path(&program);
        user.executable_file(shim, &format!("#!/bin/sh\nexec {program:?} \"$@\"\n"));
    };
    use_version("0.1.0");
    run(&user, shim, "install");
    use_version("0.2.0");
    fs::remove_dir_all(user.path("manager/installs/vaulthook/0.1.0")).unwrap();
    assert_both_start(&user);
    run(&user, shim, "doctor");
}

#[cfg(unix)]
#[test]
fn it_survives_an_upgrade_behind_a_link() {
    use std::os::unix::fs::symlink;

    let user = with_prime();
    let link = "brew/bin/vaulthook";
    user.place_program(EXECUTABLE, "brew/Cellar/vaulthook/0.1.0/vaulthook");
    fs::create_dir(user.path("brew/bin")).unwrap();
    symlink("../Cellar/vaulthook/0.1.0/vaulthook", user.path(link)).unwrap();
    run(&user, link, "install");
    user.rename("brew/Cellar/vaulthook/0.1.0", "brew/Cellar/vaulthook/0.2.0");
    fs::remove_file(user.path(link)).unwrap();
    symlink("../Cellar/vaulthook/0.2.0/vaulthook", user.path(link)).unwrap();
    assert_both_start(&user);
}

#[cfg(unix)]
#[test]
fn synced_settings_work_in_another_home_folder() {
    let (first, mut second) = (with_prime(), with_prime());
    let program = ".cargo/bin/vaulthook";
    first.place_program(EXECUTABLE, program);
    run(&first, program, "install");
    for file in [SETTINGS, ".claude.json"] {
        crate::support::assert_lacks(&first.read(file), first.home.to_str().unwrap());
        second.write(file, first.read(file));
    }
    first.rename(".cargo", "elsewhere");
    second.place_program(EXECUTABLE, program);
    assert_both_start(&second);
    run(&second, program, "install");
    assert_eq!(second.read(SETTINGS), first.read(SETTINGS));

    // Where that machine has the program in another place, PATH finds it.
    second.rename(".cargo/bin", "bin");
    second.set_env("PATH", second.path("bin").to_str().unwrap());
    assert_both_start(&second);
}

#[test]
fn it_outlasts_the_cache_that_it_was_first_run_from() {
    for (folder, marker) in [
        (".cache/uv/archive-v0/Xq/bin", "../pyvenv.cfg"),
        (".npm/_npx/f0/node_modules/vaulthook-linux/bin", "README"),
    ] {
        let mut user = with_prime();
        let program = format!("{folder}/vaulthook");
        user.place_program(EXECUTABLE, &program);
        user.write(&format!("{folder}/{marker}"), "");
        user.set_env("PATH", user.path(folder).to_str().unwrap());
        run(&user, &program, "install");
        run(&user, &program, "doctor");
        fs::remove_dir_all(user.path(folder)).unwrap();
        assert_both_start(&user);
    }
}

#[test]
fn it_is_not_started_through_npms_launcher() {
    let mut user = with_prime();
    let program = "npm/lib/node_modules/vaulthook/node_modules/vaulthook-linux/bin/vaulthook";
    user.place_program(EXECUTABLE, program);
    let launcher = format!(
        "\"{}\" {}",
        user.path(program).display(),
        by_system("\"$@\"", "%*")
    );
    user.script("npm/bin/vaulthook", &launcher);
    user.set_env("PATH", user.path("npm/bin").to_str().unwrap());
    run(
        &user,
        by_system("npm/bin/vaulthook", "npm/bin/vaulthook.cmd"),
        "install",
    );
    user.script("npm/bin/vaulthook", "exit 1");
    assert_both_start(&user);
}
