//! What a conversation's note gives away: to other users of the machine, and in its frontmatter.

use super::{all_in, opened, talked};
use crate::support::{User, assert_has, assert_lacks};

#[cfg(unix)]
#[test]
fn only_the_user_can_read_a_new_note_until_they_choose_otherwise() {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::PermissionsExt;

    let user = User::with_vault("default");
    let session = talked(&user, "project", "One");
    let note = user.path(&user.files("vault/sessions")[0]);
    let mode = || note.metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!(mode(), 0o600);
    fs::set_permissions(&note, Permissions::from_mode(0o640)).unwrap();
    super::turn(&session, "Two");
    assert_eq!(mode(), 0o640);
}

#[test]
fn the_users_patterns_apply_to_the_projects_name_and_folder() {
    let user = User::with_vault("default");
    user.edit(
        "vault/vaulthook.toml",
        "redact = []",
        "redact = ['(?i)acme']",
    );
    talked(&user, "clients/acme", "About bees");
    user.ok_in(
        "clients/acme",
        &["run", "session_log", "title=Bees", "summary=Done."],
    );
    opened(&user, "clients/acme").converse("From before", "Done");
    user.ok(&["backfill"]);
    let text = all_in(&user, "vault");
    assert_has(&text, "clients/[REDACTED]");
    assert_lacks(&text, "acme");

    // Only the hook's own record still ties a note to the project.
    let said = user.answering("y\n", &["erase", "--project", "clients/acme"]);
    assert_has(&said, "deletes 1 note");
    assert_has(&said, "the folder of 1 note is redacted");
}
