//! What the user keeps out of a vault stays out.

mod erase;
mod ignore;
mod kept_out;
mod moved_vault;
mod notes;

use crate::support::{Session, User};

/// A new session whose transcript is in Claude Code's history, where `backfill` finds it.
fn opened<'a>(user: &'a User, folder: &str) -> Session<'a> {
    let mut session = user.session(folder);
    session.transcript = user.path(&format!(".claude/projects/p/{}.jsonl", session.id));
    session
}

/// A new session with one turn, which the hook has seen.
fn talked<'a>(user: &'a User, folder: &str, prompt: &str) -> Session<'a> {
    let session = opened(user, folder);
    session.start();
    turn(&session, prompt);
    session
}

/// Returns what the hook told the user.
fn turn(session: &Session, prompt: &str) -> String {
    session.converse(prompt, "Done");
    session.stop().notices
}

/// The text of every note in a vault.
fn all_in(user: &User, vault: &str) -> String {
    let notes = user.files(vault).into_iter();
    let notes = notes.filter(|file| file.ends_with(".md"));
    notes.map(|file| user.read(&file)).collect()
}

/// The text of `~/vault` after a backfill, which must have exported another conversation.
#[track_caller]
fn backfilled(user: &User) -> String {
    let other = opened(user, "project");
    other.converse(&format!("Ordinary {}", other.id), "Done");
    user.command(&["backfill"]).output().unwrap();
    let text = all_in(user, "vault");
    crate::support::assert_has(&text, &format!("Ordinary {}", other.id));
    text
}
