//! Leaving a project out: by a rule on this machine, or by a marker file in the project.

use super::{all_in, backfilled, opened, talked};
use crate::support::{User, assert_has, assert_lacks};
use std::fs;

#[test]
fn a_pattern_covers_folders_that_are_made_later() {
    let user = User::with_vault("default");
    user.write("vault/prime.md", "I keep bees.\n");
    user.write("clients/readme.md", "");
    user.ok(&["vault", "ignore", "~/clients/*-nda", "**/secret"]);
    for folder in ["clients/acme-nda", "clients/.x-NDA/src", "code/a/secret/b"] {
        opened(&user, folder).start().assert_silent();
        opened(&user, folder).converse("HERON", "Done");
    }
    for folder in ["clients", "clients/acme", "code/secrets"] {
        assert_has(&opened(&user, folder).start().context, "bees");
    }
    assert_lacks(&backfilled(&user), "HERON");

    user.ok(&["vault", "forget", "**/secret"]);
    assert_has(&opened(&user, "code/a/secret").start().context, "bees");
    for pattern in ["clients/{a}", "clients/a?", "!clients"] {
        assert_has(
            &user.fails(&["vault", "ignore", pattern]),
            "only `*`, `**` and `{a,b}`",
        );
    }
}

#[test]
fn ignoring_names_the_notes_that_are_already_exported() {
    let user = User::with_vault("default");
    let theirs = talked(&user, "clients/acme/src", "About the heron");
    let other = talked(&user, "clients-old", "About bees");
    let said = user.ok(&["vault", "ignore", "clients/*"]);
    assert_has(&said, "Already exported from there: 1 note");
    assert_has(&said, &format!("{}.md  About the heron", &theirs.id[..8]));
    assert_lacks(&said, &other.id[..8]);
    assert_has(&said, "vaulthook erase --project");
    assert_has(&all_in(&user, "vault"), "About the heron");
}

#[test]
fn a_marker_file_stops_the_export_and_leaves_context_and_guards_on() {
    let user = User::with_vault("default");
    user.write("vault/prime.md", "I keep bees.\n");
    user.write(
        "vault/cerebrum.md",
        "## Do-Not-Repeat\n\n- It wakes the pager. Avoid command: `touch alarm`\n",
    );
    user.add_worktree("client", "trees/fix");
    user.write("client/.vaulthook-private", "");
    for folder in ["client", "client/src", "trees/fix"] {
        let session = opened(&user, folder);
        let reply = session.start();
        assert_has(&reply.context, "bees");
        assert_has(&reply.notices, ".vaulthook-private");
        assert_eq!(session.before_bash("touch alarm").decision, "deny");
        session.converse("HERON", "Done");
        session.stop().assert_silent();
    }
    let mut log = user.command(&["run", "session_log", "title=HERON", "summary=a"]);
    let logged = log.current_dir(user.path("client")).output().unwrap();
    assert!(!logged.status.success());

    opened(&user, "client").converse("EGRET, which no hook saw", "Done");
    assert_lacks(&backfilled(&user), "EGRET");
    fs::remove_file(user.path("client/.vaulthook-private")).unwrap();
    assert_lacks(&backfilled(&user), "HERON");
}
