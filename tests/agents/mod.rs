//! Gemini CLI, Copilot CLI and OpenCode, played by hand, and callers that have no adapter.
//! `clients` runs the real ones.

mod callers;
mod copilot;
mod gemini;
mod observing;
mod old_plugin;
mod opencode;
mod sending_back;
mod subagents;

use crate::support::{User, all_of, pipe, portable, source};
use serde_json::Value;

const RULES: &str = "## Do-Not-Repeat\n\n- Never use `eval()`: it ran a customer's input once.\n";

fn user() -> User {
    let user = User::with_vault("default");
    user.write("vault/prime.md", "The code word is HERON-7.\n");
    user.write("vault/cerebrum.md", RULES);
    user
}

/// A file in `tests/fixtures`, as if it had been recorded in this home folder.
fn recorded(user: &User, path: &str) -> String {
    let text = std::fs::read_to_string(source("tests/fixtures").join(path)).unwrap();
    user.as_own(&text)
}

fn payload(user: &User, agent: &str, name: &str) -> Value {
    serde_json::from_str(&recorded(user, &format!("{agent}/payloads/{name}.json"))).unwrap()
}

/// What the hook prints for a payload, when it is started from this agent's entry.
#[track_caller]
fn send(user: &User, agent: &str, payload: &Value) -> String {
    let mut hook = user.command(&["hook", "--agent", agent]);
    let output = pipe(&mut hook, payload.to_string().as_bytes());
    assert!(output.status.success(), "{}", all_of(&output));
    String::from_utf8(output.stdout).unwrap()
}

/// A user whose only plugin, `watcher`, is on these events and logs their details.
fn watching(events: &str) -> User {
    let user = User::new();
    user.vault_of(
        "vault",
        &[("watcher", &format!("on = {events}"), &["details"])],
    );
    user
}

/// Sends a payload that must get no reply, and returns what `watcher` saw of it.
#[track_caller]
fn seen(user: &User, agent: &str, payload: &Value) -> Vec<String> {
    let before = user.runs("watcher").len();
    assert_eq!(send(user, agent, payload), "");
    let line = |run: &Value| {
        run["log"][0]
            .as_str()
            .unwrap()
            .replace(&portable(&user.home), "~")
    };
    user.runs("watcher")[before..].iter().map(line).collect()
}

/// What `doctor` prints for one agent in `~/project`, whether or not it finds a problem.
fn doctor(user: &User, agent: &str) -> String {
    let mut doctor = user.command(&["doctor", "--project", "project", "--agent", agent]);
    all_of(&doctor.output().unwrap())
}

/// Backfills, and returns all notes in a form that does not depend on the home folder's name.
fn backfilled(user: &User) -> String {
    user.ok(&["backfill"]);
    let notes: String = user
        .files("vault/sessions")
        .iter()
        .map(|it| user.read(it))
        .collect();
    let lines = notes.lines().filter(|line| !line.contains(" v1/"));
    user.with_home_as("/home/user", &Vec::from_iter(lines).join("\n"))
}
