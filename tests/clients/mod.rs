//! The real clients, offline, against a scripted model whose requests are recorded.
//!
//! These need Linux, Python and `install.sh`: `cargo test --test product clients -- --ignored`.

mod acting;
mod claude_code;
mod codex;
mod copilot;
mod gemini;
mod next_day;
mod opencode;
mod scenarios;

use crate::support::{User, all_of, source};
use std::path::{Path, PathBuf};
use std::process::Command;

/// A user whose compile cache is found without a variable, as the harnesses pass none.
fn user() -> User {
    let user = User::new();
    std::os::unix::fs::symlink(env!("CARGO_TARGET_TMPDIR"), user.path(".cache")).unwrap();
    user
}

fn client(path: &str) -> PathBuf {
    let client = source(".tools/clients/node_modules").join(path);
    assert!(client.exists(), "run tests/clients/install.sh first");
    client
}

/// A harness clears the environment before it starts a client; PATH is for finding Python and Node.
fn harness(name: &str) -> Command {
    let mut command = Command::new("python3");
    command
        .env_clear()
        .env("PATH", std::env::var_os("PATH").unwrap());
    command.arg(source("tests/clients/harness").join(name));
    command
}

/// Runs a harness, and returns what the model was sent: a JSON text for each request.
#[track_caller]
fn requests(harness: &mut Command, out: &Path) -> Vec<String> {
    let output = harness.output().unwrap();
    let read = |name| std::fs::read_to_string(out.join(name)).unwrap_or_default();
    assert!(
        output.status.success(),
        "{}\n{}",
        all_of(&output),
        read("stderr.txt")
    );
    read("requests.jsonl").lines().map(Into::into).collect()
}

#[track_caller]
fn only_note(user: &User, folder: &str) -> String {
    let notes = user.files(folder);
    assert_eq!(notes.len(), 1, "{notes:?}");
    user.read(&notes[0])
}

#[track_caller]
fn assert_once_and_in_order(note: &str, answers: &[&str]) {
    let places: Vec<Vec<_>> = answers
        .iter()
        .map(|answer| note.match_indices(answer).collect())
        .collect();
    assert!(
        places.iter().all(|found| found.len() == 1) && places.is_sorted(),
        "{note}"
    );
}

/// How often a request has one of the lessons, beyond the copy that its session starts with.
#[track_caller]
fn reminders(request: &str, lesson: &str) -> usize {
    let count = request.matches(lesson).count();
    count
        .checked_sub(1)
        .expect("a session starts with the lessons")
}

const RULES: &str = "## Do-Not-Repeat\n\n\
    - Never use `eval()`: it ran a customer's input once.\n\
    - It wakes the pager. Avoid command: `touch alarm`\n";
