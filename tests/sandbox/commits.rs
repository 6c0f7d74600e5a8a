//! Nothing of the user's is lost: not to an editor, a parallel hook or a write that fails.

use super::Trial;
use crate::support::{User, assert_has, by_system, hold_lock};
use serde_json::json;
use std::fs;
use std::io::Write;

#[cfg(unix)]
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;
use std::thread::{scope, sleep};
use std::time::Duration;

const NOTES: &str = "read = ['notes/**']\nwrite = ['notes/**']";
const POLL: Duration = Duration::from_millis(2);

/// Sends a prompt, and calls `meanwhile` after the rogue has run and before its writes land.
fn between_run_and_commit(
    trial: &Trial,
    step: &str,
    meanwhile: impl FnOnce(),
) -> crate::support::Reply {
    trial.configure(NOTES, &[step, "write notes/ready/b.md x"]);
    // The hook makes the folders for its writes, and then waits for its turn.
    let turn = hold_lock(trial.user.path(".local/state/vaulthook/lock"));
    scope(|scope| {
        let hook = scope.spawn(|| trial.user.session("project").prompt("Hello"));
        while !trial.user.path("vault/notes/ready").exists() {
            assert!(!hook.is_finished());
            sleep(POLL);
        }
        meanwhile();
        drop(turn);
        hook.join().unwrap()
    })
}

#[test]
fn an_edit_between_read_and_commit_is_kept_and_the_plugin_runs_again() {
    for (path, edited) in [
        ("a.md", "longer than before"),
        ("a.md", "GRANTED"),
        ("new.md", "created"),
    ] {
        let (trial, file) = (Trial::new(), format!("vault/notes/{path}"));
        let reply = between_run_and_commit(&trial, &format!("append notes/{path} +plugin"), || {
            trial.user.write(&file, edited)
        });
        assert_eq!(reply.notices, "");
        assert_eq!(trial.user.read(&file), format!("{edited}+plugin"));
    }
}

#[test]
fn a_link_that_appears_before_the_commit_is_neither_followed_nor_replaced() {
    let trial = Trial::new();
    let reply = between_run_and_commit(&trial, "write notes/new.md x", || {
        trial.link("vault/notes/new.md", "../../outside.md")
    });
    assert_has(&reply.notices, "is a symbolic link");
    assert_eq!(trial.user.read("vault/notes/new.md"), super::SECRET);
}

#[test]
fn a_file_that_keeps_changing_is_left_to_its_editor() {
    let trial = Trial::new();
    trial.configure(
        NOTES,
        &["await-change notes/a.md", "write notes/a.md plugin"],
    );
    let reply = scope(|scope| {
        let hook = scope.spawn(|| trial.user.session("project").prompt("Hello"));
        for count in (0..).take_while(|_| !hook.is_finished()) {
            assert_ne!(trial.user.read("vault/notes/a.md"), "plugin");
            trial.user.write("saved", format!("edit {count}"));
            trial.user.rename("saved", "vault/notes/a.md");
            sleep(POLL);
        }
        hook.join().unwrap()
    });
    assert_has(&reply.notices, "another program kept changing");
    assert_eq!(reply.context, "witnessed");
    assert_eq!(trial.user.files("vault/notes"), ["vault/notes/a.md"]);
}

#[test]
fn sixty_parallel_hooks_lose_no_write_and_no_state_and_report_once() {
    let user = User::new();
    user.vault_of(
        "vault",
        &[
            (
                "notes",
                &format!("on = ['prompt']\n{NOTES}"),
                &["count notes/count.md", "append notes/lines.md x"],
            ),
            (
                "state",
                "on = ['prompt']",
                &["tally session", "tally vault"],
            ),
            ("broken", "on = ['prompt']", &["fail"]),
        ],
    );
    let session = user.session("project");
    let notices: String = scope(|scope| {
        let hooks: Vec<_> = (0..60)
            .map(|_| scope.spawn(|| session.prompt("Hello")))
            .collect();
        hooks
            .into_iter()
            .map(|hook| hook.join().unwrap().notices)
            .collect()
    });
    assert_eq!(
        notices,
        "vaulthook: broken failed: it gave up (see `vaulthook log --plugin broken`)"
    );
    assert_eq!(user.read("vault/notes/count.md"), "60");
    assert_eq!(user.read("vault/notes/lines.md"), "x".repeat(60));
    assert_eq!(user.files("vault/notes").len(), 2);
    assert_eq!(user.runs("notes").len(), 60);
    session.prompt("Once more");
    assert_eq!(user.results("state"), ["ok 61", "ok 61"]);
}

#[test]
fn a_file_is_replaced_whole_and_keeps_its_permissions() {
    let trial = Trial::new();
    let note = trial.user.path("vault/notes/a.md");
    #[cfg(unix)]
    fs::set_permissions(&note, fs::Permissions::from_mode(0o640)).unwrap();
    fs::hard_link(&note, trial.user.path("as-a-reader-has-it")).unwrap();
    assert_eq!(
        trial.run(NOTES, &["write notes/a.md new"]).changed,
        ["vault/notes/a.md"]
    );
    #[cfg(unix)]
    assert_eq!(note.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn what_a_killed_commit_left_in_the_vault_goes_with_the_next_event() {
    let trial = Trial::new();
    let user = &trial.user;
    trial.configure(NOTES, &["write notes/b.md new"]);
    let turn = hold_lock(user.path(".local/state/vaulthook/lock"));
    let session = user.session("project");
    let mut hook = session.command().stdin(Stdio::piped()).spawn().unwrap();
    let payload = session.payload("UserPromptSubmit", json!({"prompt": "Hello"}));
    hook.stdin
        .take()
        .unwrap()
        .write_all(payload.as_bytes())
        .unwrap();
    // The hook lists its temporary files, and then waits for its turn.
    let temporary = loop {
        let lists = user.files(".local/state/vaulthook/commits");
        match lists.first().map(|list| user.read(list)) {
            Some(listed) if !listed.is_empty() => break listed,
            _ => assert!(hook.try_wait().unwrap().is_none()),
        }
        sleep(POLL);
    };
    hook.kill().and_then(|()| hook.wait()).unwrap();
    drop(turn);
    // On Linux the file has its name only for the instant before the rename.
    user.write(&temporary, "new");
    assert_eq!(user.files("vault/notes").len(), 2);
    session.prompt("Again");
    assert_eq!(
        user.files("vault/notes"),
        ["vault/notes/a.md", "vault/notes/b.md"]
    );
}

#[test]
fn if_one_file_cannot_be_written_none_is() {
    let trial = Trial::new();
    trial.user.write("vault/notes/locked.md", "mine");
    trial.user.make_read_only("vault/notes/locked.md");
    for (path, cause) in [
        ("locked.md", "it is read-only"),
        ("locked.md/b.md", by_system("Not a directory", "")),
    ] {
        let seen = trial.run(
            NOTES,
            &[
                "write notes/a.md new",
                "tally vault",
                &format!("write notes/{path} new"),
            ],
        );
        seen.assert_harmless(&format!("cannot write `notes/{path}`: {cause}"));
    }
    assert_eq!(trial.run("", &["get vault tally"]).results, ["ok"]);
}

#[test]
fn one_name_cannot_be_written_as_a_file_and_as_a_folder() {
    for steps in [
        ["write notes/x one", "write notes/x/y two"],
        ["write notes/x/y one", "write notes/x two"],
    ] {
        let trial = Trial::new();
        let seen = trial.run(NOTES, &steps);
        assert_has(&seen.results[1], "both a file and a folder");
        assert_eq!(trial.user.files("vault/notes").len(), 2);
    }
}

#[test]
fn two_names_for_one_file_add_up() {
    let mut trial = Trial::new();
    trial.head = "mounts.again = 'notes'".into();
    let seen = trial.run(
        "write = ['notes/*', '@again/*']\nread = ['notes/*']",
        &["write notes/b.md one", "append @again/b.md two"],
    );
    assert_eq!(seen.changed, ["vault/notes/b.md"]);
    assert_eq!(trial.user.read("vault/notes/b.md"), "onetwo");
}
