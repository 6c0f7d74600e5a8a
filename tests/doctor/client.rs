//! An event that the installed client is too old for.

use super::{PROJECT_FILE, assert_calm, assert_finds, examine, group, healthy, set_hooks};
use serde_json::json;

#[test]
fn our_own_entry_is_a_problem_that_fix_repairs() {
    let user = healthy();
    user.claude_code_is("2.1.358");
    assert_finds(&user, "problem hook-missing", "Interrupt");
    examine(&user, &["--fix"]);
    user.claude_code_is("2.1.100");
    assert_finds(
        &user,
        "problem event-too-new",
        "Interrupt, which needs Claude Code 2.1.335, and yours is 2.1.100",
    );
    examine(&user, &["--fix"]);
    assert_calm(&user);
}

#[test]
fn the_users_own_entry_is_a_problem_only_if_the_client_is_known_to_be_too_old() {
    let user = healthy();
    set_hooks(&user, PROJECT_FILE, json!({"Interrupt": [group("true")]}));
    assert_calm(&user);
    user.claude_code_is("2.0.1");
    assert_finds(&user, "problem event-too-new", "remove `Interrupt`");
}
