//! What a project's sessions are given back: where the last one ended, its notes and its lessons.

mod identity;
mod last_session;
mod lessons;

use crate::support::{Session, User, all_of};
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

/// Plays one turn that ended so many minutes ago, and exports it.
fn turn(session: &Session, minutes_ago: i64, prompt: &str, answer: &str) {
    turn_with(session, minutes_ago, prompt, answer, json!({}));
}

fn turn_with(session: &Session, minutes_ago: i64, prompt: &str, answer: &str, mut fields: Value) {
    fields["timestamp"] = json!(Timestamp::now() - SignedDuration::from_mins(minutes_ago));
    session.record("user", json!(prompt), fields.clone());
    session.record(
        "assistant",
        json!([{"type": "text", "text": answer}]),
        fields,
    );
    session.stop().assert_silent();
}

/// What a new session in this folder is told.
fn told(user: &User, folder: &str) -> String {
    user.session(folder).start().context
}

#[track_caller]
fn run(user: &User, folder: &str, args: &[&str]) -> String {
    user.ok_in(folder, &[&["run"], args].concat())
}

#[track_caller]
fn git(user: &User, folder: &str, args: &[&str]) {
    let mut git = user.program("git");
    git.env("PATH", std::env::var_os("PATH").unwrap());
    let settings = [
        "user.name=test",
        "user.email=test@example.invalid",
        "protocol.file.allow=always",
    ];
    git.args(settings.iter().flat_map(|setting| ["-c", setting]));
    let output = git
        .args(args)
        .current_dir(user.path(folder))
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", all_of(&output));
}
