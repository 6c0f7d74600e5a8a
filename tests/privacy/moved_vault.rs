//! A renamed vault gets its sessions back with one command, and no other vault gets them meanwhile.

use super::{all_in, backfilled, talked, turn};
use crate::support::{User, assert_has, assert_lacks};

#[test]
fn moving_it_brings_back_its_sessions_routes_and_approvals() {
    assert_brings_back(&["vault", "move", "work", "office"]);
}

#[test]
fn trusting_it_in_its_new_place_does_the_same() {
    assert_brings_back(&["trust", "--yes", "--vault", "office"]);
}

fn assert_brings_back(command: &[&str]) {
    let user = User::with_vault("default");
    user.ok(&["init", "work", "--no-install"]);
    user.write("job/readme.md", "");
    user.ok(&["vault", "route", "job", "work"]);
    let running = talked(&user, "job", "HERON one");
    user.rename("work", "office");
    turn(&running, "HERON two");
    talked(&user, "job", "HERON three");
    assert_lacks(&backfilled(&user), "HERON");

    user.ok(command);
    turn(&running, "HERON four");
    talked(&user, "job", "HERON five");
    assert_lacks(&backfilled(&user), "HERON");
    assert_eq!(user.files("office/sessions").len(), 3);
    for number in ["one", "two", "three", "four", "five"] {
        assert_has(&all_in(&user, "office"), &format!("HERON {number}"));
    }
}

#[test]
fn a_move_that_did_not_happen_is_refused() {
    let user = User::with_vault("default");
    user.write("copy/vaulthook.toml", user.read("vault/vaulthook.toml"));
    for (old, new, cause) in [
        ("project", "copy", "was no vault of yours"),
        ("vault", "project", "move the folder first"),
        ("vault", "copy", "is still a vault"),
    ] {
        assert_has(&user.fails(&["vault", "move", old, new]), cause);
    }
}
