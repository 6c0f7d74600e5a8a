//! A program cannot outlive its limits, and a plugin cannot loop by asking for more.

use super::{AWAITS_GO, eventually, user};
use crate::support::{User, assert_has, by_system};
use serde_json::json;
use std::io::Write;
use std::process::Stdio;

/// Starts a child that ignores the request to end, and notes its id once that is so.
const FORKS: &str = by_system(
    r#"sh -c 'trap "" TERM; echo $$ > ~/child.new; mv ~/child.new ~/child; exec sleep 600' &
until [ -e ~/child ]; do sleep 0.01; done"#,
    r#"start /b cmd /d /c ""%USERPROFILE%\bin\child.cmd""
:wait
if not exist "%USERPROFILE%\child" goto wait"#,
);
/// It keeps `~/child` open for as long as it lives.
const CHILD_BATCH: &str = r#"ping -n 600 127.0.0.1 >"%USERPROFILE%\child""#;
const HANGS: &str = by_system("sleep 600", "ping -n 600 127.0.0.1 >nul");
/// Enough for the child to start, also under Wine.
const SHORT_MS: u32 = by_system(2000, 8000);

fn user_with(script: &str, timeout_ms: u32, steps: &[&str]) -> User {
    let user = user();
    user.program_is("work", script);
    if cfg!(windows) {
        user.program_is("child", CHILD_BATCH);
    }
    let keys = format!(
        "on = ['prompt']\nprograms.work = {{ command = ['work'], in = ['~/project'], timeout-ms = {timeout_ms} }}\ntimeout-ms = 60000"
    );
    user.vault_of("vault", &[("rogue", &keys, steps)]);
    user
}

#[cfg(unix)]
fn await_end_of_child(user: &User) {
    let id = user.read("child");
    eventually(|| {
        let state = match cfg!(target_os = "linux") {
            true => user
                .program("/bin/cat")
                .arg(format!("/proc/{}/stat", id.trim()))
                .output(),
            false => user
                .program("/bin/ps")
                .args(["-o", "stat=", "-p", id.trim()])
                .output(),
        };
        let state = String::from_utf8(state.unwrap().stdout).unwrap();
        // In a container, nothing may collect an orphan that has ended.
        state.is_empty() || state.contains(") Z ") || state.starts_with('Z')
    });
}

#[cfg(windows)]
fn await_end_of_child(user: &User) {
    assert!(user.path("child").exists());
    drop(crate::support::hold_lock(user.path("child")));
}

#[test]
fn one_that_hangs_is_ended_with_its_children_and_the_user_is_told() {
    let user = user_with(
        &format!("{FORKS}\necho so far\n{HANGS}"),
        SHORT_MS,
        &["run work", "then details"],
    );
    let notices = user.session("project").prompt("Hello").notices;
    assert_has(
        &notices,
        &format!("rogue had `work` stopped at its `timeout-ms` of {SHORT_MS}"),
    );
    let result = user.last_result("rogue");
    assert_eq!(
        (&result["status"], &result["exit-code"]),
        (&json!("timed-out"), &json!(null))
    );
    assert_has(result["output"].as_str().unwrap(), "so far");
    await_end_of_child(&user);
}

#[test]
fn what_it_leaves_behind_ends_with_it() {
    let user = user_with(FORKS, 600_000, &["run work", "then details"]);
    user.session("project").prompt("Hello").assert_silent();
    assert_eq!(user.last_result("rogue")["exit-code"], 0);
    await_end_of_child(&user);
}

#[test]
fn it_ends_when_the_agent_kills_the_hook() {
    let user = user_with(&format!("{FORKS}\n{HANGS}"), 600_000, &["run work"]);
    let session = user.session("project");
    let mut hook = session.command().stdin(Stdio::piped()).spawn().unwrap();
    let payload = session.payload("UserPromptSubmit", json!({"prompt": "Hello"}));
    hook.stdin
        .take()
        .unwrap()
        .write_all(payload.as_bytes())
        .unwrap();
    eventually(|| user.path("child").exists());
    hook.kill().unwrap();
    hook.wait().unwrap();
    await_end_of_child(&user);
}

#[test]
fn it_ends_before_the_agents_own_limit() {
    let user = user_with(HANGS, 600_000, &["run work", "then details"]);
    user.edit("vault/vaulthook.toml", "'prompt'", "'session-end'");
    user.ok(&["trust", "--yes"]);
    let mut session = user.session("project");
    session.agent = "codex";
    session.send("SessionEnd", json!({}));
    let told = user.session("project").start().notices;
    assert_has(
        &told,
        "had `work` stopped, as the agent allows this event only 3 s",
    );
}

#[test]
fn one_that_prints_without_end_is_killed() {
    let user = user_with(
        by_system("yes", ":again\ntype text\ngoto again"),
        600_000,
        &["run work"],
    );
    user.write("project/text", "y\n".repeat(1 << 20));
    assert_has(
        &user.session("project").prompt("Hello").notices,
        "printing more than 64 MiB",
    );
    assert_eq!(user.runs("rogue")[1]["program"]["status"], "killed");
}

#[test]
fn a_chain_of_runs_comes_to_an_end() {
    let user = user_with(
        "record",
        60_000,
        &["run work", "then run work", "then run work"],
    );
    let notices = user.session("project").prompt("Hello").notices;
    assert_has(&notices, "it can run at most 20 programs on one event");
    assert_eq!(user.recorded().len(), 20);
}

#[test]
fn detached_runs_cannot_pile_up_or_outlast_their_time() {
    let user = user_with(
        &format!("{AWAITS_GO}\n{}", by_system("record", "exit 0")),
        600_000,
        &["repeat 9 start work"],
    );
    let notices = user.session("project").prompt("Hello").notices;
    assert_has(
        &notices,
        "cannot run `work`: 8 earlier runs of it are still under way",
    );
    user.write("go", "");
    eventually(|| user.runs("rogue").len() == 9);
    assert!(
        user.runs("rogue")[1..]
            .iter()
            .all(|run| run["program"]["exit-code"] == 0)
    );
    // Batch files cannot append to one file at the same time.
    assert_eq!(user.recorded().len(), by_system(8, 0));

    let user = user_with(&format!("{FORKS}\n{HANGS}"), SHORT_MS, &["start work"]);
    user.session("project").prompt("Hello").assert_silent();
    eventually(|| user.runs("rogue").len() == 2);
    assert_eq!(user.runs("rogue")[1]["program"]["status"], "timed-out");
    await_end_of_child(&user);
}
