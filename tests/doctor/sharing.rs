//! Conversations that a push would share, and a project that keeps its own out.

use super::{assert_calm, assert_finds, healthy};
use crate::support::{User, all_of, assert_has};

fn git(user: &User, args: &[&str]) {
    let output = user.program("git").args(args).output().unwrap();
    assert!(output.status.success(), "{}", all_of(&output));
}

#[test]
fn a_repository_with_a_remote_is_named_until_git_leaves_the_notes_out() {
    let mut user = healthy();
    user.use_programs_in(&[]);
    let session = user.session("project");
    session.converse("Hello", "Hi");
    session.stop();
    git(&user, &["init", "vault"]);
    assert_calm(&user);

    git(
        &user,
        &["-C", "vault", "remote", "add", "origin", "../shared.git"],
    );
    let line = "`/sessions/**/*.md` to ~/vault/.gitignore";
    assert_finds(&user, "note vault-has-remote", line);
    assert_has(&user.ok(&["init", "vault"]), line);

    git(&user, &["-C", "vault", "add", "."]);
    user.write("vault/.gitignore", "/sessions/**/*.md\n");
    assert_finds(&user, "note vault-has-remote", "rm --cached");
    git(
        &user,
        &["-C", "vault", "rm", "--cached", ":(glob)sessions/**/*.md"],
    );
    assert_calm(&user);
}

#[test]
fn a_marker_file_is_named() {
    let user = healthy();
    user.write("project/.vaulthook-private", "");
    assert_finds(
        &user,
        "note project-private",
        "~/project/.vaulthook-private",
    );
}
