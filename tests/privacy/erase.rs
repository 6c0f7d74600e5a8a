//! `vaulthook erase`: what it removes does not come back.

use super::{all_in, backfilled, opened, talked, turn};
use crate::support::{User, assert_has, assert_lacks};

#[test]
fn it_shows_the_note_asks_and_stops_the_running_session() {
    let user = User::with_vault("default");
    let session = talked(&user, "project", "HERON");
    let note = user.files("vault/sessions").remove(0);
    talked(&user, "project", "EGRET");
    let start = &session.id[..8];
    assert_has(&user.fails(&["erase", start]), "add --yes");
    assert_has(
        &user.answering("n\n", &["erase", start]),
        &format!("~/{note}  HERON"),
    );
    assert_has(&all_in(&user, "vault"), "HERON");

    user.answering("y\n", &["erase", start]);
    assert_has(&turn(&session, "HERON again"), "you erased it");
    let left = backfilled(&user);
    assert_lacks(&left, "HERON");
    assert_has(&left, "EGRET");
}

#[test]
fn it_finds_a_note_that_was_moved_or_copied_and_takes_its_path() {
    let user = User::with_vault("default");
    talked(&user, "project", "HERON");
    let note = user.files("vault/sessions").remove(0);
    user.write(
        "vault/archive/copy.md",
        user.read(&note).replace('\n', "\r\n"),
    );
    user.rename(&note, "vault/Birds.md");
    assert_has(&user.ok(&["erase", "vault/Birds.md", "--yes"]), "2 notes");
    assert_lacks(&backfilled(&user), "HERON");
}

#[test]
fn a_project_goes_with_its_worktrees_backfilled_notes_and_sessions_that_have_no_note_yet() {
    let user = User::with_vault("default");
    user.add_worktree("client", "trees/fix");
    opened(&user, "client/src").converse("HERON", "Done");
    user.ok(&["backfill"]);
    talked(&user, "trees/fix", "HERON");
    talked(&user, "client-old", "EGRET");
    let running = opened(&user, "client");
    running.start();
    assert_has(
        &user.ok(&["erase", "--project", "client", "--yes"]),
        "deletes 2 notes, and stops the recording of 3 conversations",
    );
    turn(&running, "HERON");
    let left = backfilled(&user);
    assert_lacks(&left, "HERON");
    assert_has(&left, "EGRET");
}

#[test]
fn what_is_not_one_conversation_is_refused() {
    let user = User::with_vault("default");
    for id in ["beef-1", "beef-2"] {
        let mut session = opened(&user, "project");
        session.id = id.into();
        turn(&session, "HERON");
    }
    let before = user.files("vault");
    for (args, cause) in [
        (&["beef"][..], "could mean any of beef-1, beef-2"),
        (&["be"], "no conversation's note or id"),
        (&["vault/prime.md"], "no conversation's note or id"),
        (&["project"], "use --project"),
        (&["--project", "vault"], "nothing is recorded"),
    ] {
        assert_has(&user.fails(&[&["erase", "--yes"], args].concat()), cause);
    }
    assert_eq!(user.files("vault"), before);
}
