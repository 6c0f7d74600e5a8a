//! The hook's command on Windows, where an agent runs it in PowerShell or in Git Bash.

use super::parsed;
use crate::support::{EXECUTABLE, User, all_of, assert_has, assert_lacks, pipe, posix_shell};
use serde_json::json;
use std::process::Command;

const PROGRAM: &str = "Jo O'Neil & $Co/vaulthook";
const FILES: [(&str, &str); 4] = [
    ("claude-code", ".claude/settings.json"),
    ("codex", ".codex/hooks.json"),
    ("gemini", ".gemini/settings.json"),
    ("copilot", ".copilot/hooks/vaulthook.json"),
];

fn user() -> User {
    let mut user = User::with_vault("default");
    user.write("vault/prime.md", "HERON\n");
    user.place_program(EXECUTABLE, PROGRAM);
    user.use_programs_in(&[]);
    user
}

#[track_caller]
fn run(user: &User, command: &str, agent: &str) -> String {
    let mut program = user.program(user.path(&format!("{PROGRAM}.exe")));
    let output = program.args([command, "--agent", agent]).output().unwrap();
    assert!(
        output.status.success() || command == "doctor",
        "{}",
        all_of(&output)
    );
    all_of(&output)
}

#[test]
fn a_command_from_a_folder_with_odd_characters_is_recognised_again() {
    let user = user();
    for agent in FILES
        .map(|(agent, _)| agent)
        .into_iter()
        .chain(["opencode"])
    {
        assert_has(&run(&user, "install", agent), "added the hook");
        assert_lacks(&run(&user, "install", agent), "added");
        let report = run(&user, "doctor", agent);
        assert_has(&report, "a dry run gets valid replies");
        // Only the user can give Codex their trust.
        assert_eq!(
            report.matches("PROBLEM").count(),
            usize::from(agent == "codex"),
            "{report}"
        );
        assert_lacks(&run(&user, "uninstall", agent), "nothing to remove");
    }
    for file in user
        .files("")
        .iter()
        .filter(|it| it.starts_with('.') && !it.starts_with(".local"))
    {
        assert_lacks(&user.read(file), "vaulthook");
    }
}

/// Starts each agent's command in this shell. It must succeed without the program too, where the
/// agent would else refuse every tool call.
fn assert_starts(shell: impl Fn(&User) -> Command) {
    let user = user();
    for (agent, file) in FILES {
        run(&user, "install", agent);
        let command = parsed(&user, file)["hooks"]["SessionStart"][0]["hooks"][0]["command"].take();
        let start = || {
            let payload = user
                .session("project")
                .payload("SessionStart", json!({"source": "startup"}));
            let output = pipe(
                shell(&user).arg(command.as_str().unwrap()),
                payload.as_bytes(),
            );
            assert!(output.status.success(), "{command}: {}", all_of(&output));
        };
        start();
        assert_eq!(user.runs("context").last().unwrap()["agent"], agent);
        if matches!(agent, "gemini" | "copilot") {
            user.rename(&format!("{PROGRAM}.exe"), "gone");
            start();
            user.rename("gone", &format!("{PROGRAM}.exe"));
        }
    }
}

#[test]
fn each_agents_command_starts_in_powershell() {
    assert_starts(|user| {
        let system = std::env::var("SystemRoot").unwrap();
        let mut shell = user.program(system + r"\System32\WindowsPowerShell\v1.0\powershell.exe");
        shell.args(["-NoProfile", "-NonInteractive", "-Command"]);
        shell
    });
}

#[test]
fn each_agents_command_starts_in_git_bash() {
    assert_starts(|user| {
        let mut shell = user.program(posix_shell());
        shell.arg("-c");
        shell
    });
}

#[test]
fn a_program_in_a_folder_that_names_its_version_is_copied_to_one_that_lasts() {
    let user = user();
    user.place_program(EXECUTABLE, "tools/0.2.0/vaulthook");
    let mut install = user.program(user.path("tools/0.2.0/vaulthook.exe"));
    assert!(install.arg("install").output().unwrap().status.success());
    let copy = user.path(".local/share/vaulthook/bin/vaulthook.exe");
    let server = parsed(&user, ".claude.json")["mcpServers"]["vaulthook"].take();
    assert_eq!(server["command"], json!(copy));
    user.rename("tools", "gone");
    let output = user.program(copy).arg("doctor").output().unwrap();
    assert!(output.status.success(), "{}", all_of(&output));
}
