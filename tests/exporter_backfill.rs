//! A backfill finds the notes that are already there, in a vault of a few notes or of many.

use crate::exporter::{add_old_notes, expected_path, rename, user_with};
use crate::support::{Session, User, assert_has};
use std::fs;

fn each_vault(test: impl Fn(&User)) {
    for crowded in [false, true] {
        let user = user_with("");
        if crowded {
            add_old_notes(&user);
        }
        test(&user);
    }
}

fn past(user: &User) -> Session<'_> {
    let session = user.session("project");
    session.converse("Hello", "First answer");
    session
}

/// Returns the notes that it made.
fn backfill(user: &User) -> Vec<String> {
    let before = user.files("vault/sessions");
    user.ok(&["backfill", "transcripts"]);
    let mut notes = user.files("vault/sessions");
    notes.retain(|note| !before.contains(note));
    notes
}

#[test]
fn what_an_old_script_exported_is_skipped() {
    each_vault(|user| {
        let [by_id, by_name, other_id, empty] = [(); 4].map(|()| past(user));
        let frontmatter = |id: &str| format!("\u{feff}---\r\nSource_ID: '{id}'\r\n---\r\nText");
        user.write("vault/sessions/2025/Cart.md", frontmatter(&by_id.id));
        let named = format!("vault/sessions/raw-2026-05-09-{}.md", &by_name.id[..8]);
        user.write(&named, "Text");
        user.write(&expected_path(&other_id), frontmatter("another"));
        user.write(&expected_path(&empty), "");
        user.age(&expected_path(&empty), 1);
        assert_eq!(
            backfill(user),
            [expected_path(&other_id).replace(".md", "-2.md")]
        );
        assert_has(&user.read(&expected_path(&empty)), "First answer");
    });
}

#[test]
fn a_note_that_moved_since_the_last_backfill_is_continued() {
    each_vault(|user| {
        let session = past(user);
        let mut path = backfill(user).remove(0);
        for (number, state_is_lost) in [false, true, false].into_iter().enumerate() {
            let moved = format!("vault/sessions/kept/Name {number}.md");
            rename(user, &path, &moved);
            path = moved;
            if state_is_lost {
                fs::remove_dir_all(user.path(".local/state/vaulthook")).unwrap();
            }
            session.converse("More", &format!("Answer {number}"));
            assert_eq!(backfill(user), [""; 0]);
            assert_has(&user.read(&path), &format!("Answer {number}"));
        }
    });
}

#[test]
fn deleted_notes_are_exported_afresh() {
    each_vault(|user| {
        let paths = [(); 3].map(|()| expected_path(&past(user)));
        for _ in 0..2 {
            assert_eq!(backfill(user), paths);
            for path in &paths {
                fs::remove_file(user.path(path)).unwrap();
            }
        }
    });
}
