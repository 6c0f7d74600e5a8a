//! `vault.find-changed` reports what is new, and nothing of the files outside the grants.

use crate::support::User;

#[test]
fn only_granted_files_are_reported_or_counted_and_each_change_once() {
    let user = User::new();
    for path in ["notes/a.md", "notes/private/b.md", "diary.md"] {
        user.write(&format!("vault/{path}"), "");
    }
    let grant = |read: &str| {
        let keys = format!("on = ['prompt']\nread = [{read}]");
        user.vault_of("vault", &[("rogue", &keys, &["changed **/*.md"])]);
    };
    let changed = || {
        user.session("project").prompt("Go").assert_silent();
        user.results("rogue").remove(0)
    };
    grant("'notes/**', '!notes/private'");
    assert_eq!(changed(), "ok 1 of 1: notes/a.md");
    user.write("vault/diary.md", "More");
    assert_eq!(changed(), "ok 0 of 1:");
    user.write("vault/notes/a.md", "More");
    assert_eq!(changed(), "ok 1 of 1: notes/a.md");

    (0..600).for_each(|number| user.write(&format!("vault/notes/many/{number}.md"), ""));
    assert!(changed().starts_with("ok 600 of 601:"));
    user.rename("vault/notes/many/7.md", "vault/notes/seven.md");
    assert_eq!(changed(), "ok 1 of 601: notes/seven.md");
    assert_eq!(changed(), "ok 0 of 601:");
    user.write("saved.md", "More");
    user.rename("saved.md", "vault/notes/many/8.md");
    assert_eq!(changed(), "ok 1 of 601: notes/many/8.md");
    // A folder that has been left alone for 2 s is no longer read, until it changes.
    std::thread::sleep(std::time::Duration::from_millis(2100));
    (0..2).for_each(|_| assert!(changed().starts_with("ok 0 of")));
    user.write("vault/notes/many/new.md", "");
    assert!(changed().ends_with(": notes/many/new.md"));
    grant("'notes/*.md'");
    assert!(changed().ends_with(": notes/a.md notes/seven.md"));
}
