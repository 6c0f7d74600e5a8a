//! What the hook kept out stays out of `backfill`, whatever later happens to the disk.

use super::{all_in, backfilled, opened, talked, turn};
use crate::support::{User, assert_has, assert_lacks, link, pipe};
use serde_json::json;
use std::fs;

const LIST: &str = ".local/share/vaulthook/vaults.json";

fn remove(user: &User, folder: &str) {
    fs::remove_dir_all(user.path(folder)).unwrap();
}

/// A personal default vault, and `work`, which gets the projects in `job`.
fn with_work_vault() -> User {
    let user = User::with_vault("default");
    user.ok(&["init", "work", "--no-install"]);
    user.write("job/shop/readme.md", "");
    user.ok(&["vault", "route", "job", "work"]);
    user
}

#[test]
fn a_conversation_that_was_switched_off_stays_out_when_it_is_resumed_and_state_is_gone() {
    let user = User::with_vault("default");
    let session = opened(&user, "project");
    session.converse("HERON", "Done");
    let payload = session.payload("Stop", json!({}));
    let output = pipe(
        session.command().env("VAULTHOOK_OFF", "1"),
        payload.as_bytes(),
    );
    assert_eq!(output.stdout, b"");
    remove(&user, ".local/state");
    assert_has(
        &turn(&session, "Resumed"),
        "part of it ran with VAULTHOOK_OFF",
    );
    assert_lacks(&backfilled(&user), "HERON");
}

#[test]
fn an_ignored_conversation_stays_out_when_its_folder_or_its_rule_changes() {
    let changes: [fn(&User); 4] = [
        |user| remove(user, "trees/fix"),
        |user| user.rename("client", "renamed"),
        |user| drop(user.ok(&["vault", "forget", "client"])),
        |user| remove(user, ".local/state"),
    ];
    for change in changes {
        let user = User::with_vault("default");
        user.add_worktree("client", "trees/fix");
        user.ok(&["vault", "ignore", "client"]);
        talked(&user, "client", "HERON");
        talked(&user, "trees/fix", "HERON");
        change(&user);
        assert_lacks(&backfilled(&user), "HERON");
    }
}

#[test]
fn a_rule_follows_a_folder_that_was_moved_and_linked() {
    let user = with_work_vault();
    user.write("client/readme.md", "");
    user.ok(&["vault", "ignore", "client"]);
    opened(&user, "client").converse("HERON", "Done");
    for (old, new) in [("client", "disk-client"), ("job", "disk-job")] {
        user.rename(old, new);
        link(new, user.path(old));
    }
    talked(&user, "disk-client", "HERON");
    talked(&user, "disk-job/shop", "EGRET");
    let personal = backfilled(&user);
    assert!(!personal.contains("HERON") && !personal.contains("EGRET"));
    assert_has(&all_in(&user, "work"), "EGRET");
}

#[test]
fn a_removed_worktree_still_goes_to_the_vault_of_its_main_checkout() {
    let user = with_work_vault();
    user.add_worktree("job/shop", "trees/fix");
    talked(&user, "trees/fix", "HERON").converse("EGRET", "Done");
    remove(&user, "trees");
    remove(&user, ".local/state");
    assert_lacks(&backfilled(&user), "HERON");
    assert_has(&all_in(&user, "work"), "EGRET");
}

#[test]
fn deleting_a_damaged_vault_list_as_advised_keeps_its_rules() {
    let user = with_work_vault();
    user.write("client/readme.md", "");
    user.ok(&["vault", "ignore", "client"]);
    user.write(LIST, "{");
    assert_has(&opened(&user, "client").start().notices, "delete it");
    talked(&user, "client", "HERON");
    talked(&user, "job/shop", "HERON");
    fs::remove_file(user.path(LIST)).unwrap();
    user.ok(&["trust", "--yes", "--vault", "vault"]);
    assert_lacks(&backfilled(&user), "HERON");
}

#[test]
fn with_no_rules_left_to_read_a_new_conversation_is_kept_out() {
    let user = User::with_vault("default");
    user.write(LIST, "{");
    user.write(".local/share/vaulthook/vaults.backup.json", "{");
    talked(&user, "client", "HERON");
    for file in user.files(".local/share/vaulthook") {
        if file.ends_with(".json") {
            fs::remove_file(user.path(&file)).unwrap();
        }
    }
    user.ok(&["trust", "--yes", "--vault", "vault"]);
    assert_lacks(&backfilled(&user), "HERON");
}

#[test]
fn deleting_an_unapproved_config_decides_nothing() {
    let user = User::with_vault("default");
    user.write("clone/vaulthook.toml", "version = 1\n");
    talked(&user, "clone", "HERON");
    remove(&user, "clone");
    assert_lacks(&backfilled(&user), "HERON");
    user.ok(&["trust", "--dismiss", "--vault", "clone"]);
    assert_has(&backfilled(&user), "HERON");
}

#[test]
fn a_fork_of_a_conversation_that_is_kept_out_is_kept_out() {
    let user = User::with_vault("default");
    let origin = talked(&user, "project", "HERON");
    user.ok(&["erase", &origin.id, "--yes"]);
    let fork = opened(&user, "project");
    fork.send("SessionStart", json!({"source": "fork"}));
    let copied = fs::read_to_string(&origin.transcript).unwrap();
    fs::write(&fork.transcript, copied.replace(&origin.id, &fork.id)).unwrap();
    assert_has(&turn(&fork, "More"), "it is a fork of one that is kept out");
    assert_lacks(&backfilled(&user), "HERON");
}
