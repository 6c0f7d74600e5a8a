//! A note that an editor is saving, or that git has merged, when the next turn ends.

use crate::exporter::{only_note, rename, user_with};
use crate::exporter_life::{answers, begun, lose_state, turn};
use crate::support::{assert_has, assert_lacks};
use std::fs::{self, File};
use std::io::Write;

#[test]
fn a_save_in_place_keeps_the_users_text_wherever_it_pauses() {
    for (is_renamed, state_is_lost) in [(false, false), (false, true), (true, false), (true, true)]
    {
        for pause_at in [
            "---",
            "agent:",
            "First message",
            "swer 1.",
            "### Assistant",
            "ulthook v1",
            "My remark",
        ] {
            let user = user_with("");
            let session = begun(&user);
            if is_renamed {
                rename(&user, &only_note(&user), "vault/sessions/Mine.md");
            }
            if state_is_lost {
                lose_state(&user);
            }
            let path = only_note(&user);
            let note = user.read(&path);
            // The remark begins with the file's second block.
            let text = format!("{note}{}My remark\n", "\n".repeat(4096 - note.len()));
            let at = text.find(pause_at).unwrap();
            let mut editor = File::create(user.path(&path)).unwrap();
            editor.write_all(&text.as_bytes()[..at]).unwrap();
            turn(&session, 3);
            editor.write_all(&text.as_bytes()[at..]).unwrap();
            drop(editor);
            turn(&session, 4);
            let note = user.read(&only_note(&user));
            assert_eq!(answers(&note), [1, 2, 3, 4], "{pause_at}");
            assert!(note.ends_with("My remark\n"), "{pause_at}: {note}");
        }
    }
}

#[test]
fn a_save_that_first_moves_the_note_aside_makes_no_second_note() {
    for is_renamed in [false, true] {
        let user = user_with("");
        let session = begun(&user);
        if is_renamed {
            rename(&user, &only_note(&user), "vault/sessions/Mine.md");
        }
        turn(&session, 3);
        let path = only_note(&user);
        let text = user.read(&path) + "My remark\n";
        fs::remove_file(user.path(&path)).unwrap();
        turn(&session, 4);
        user.write(&path, text);
        turn(&session, 5);
        let note = user.read(&only_note(&user));
        assert_eq!(answers(&note), [1, 2, 3, 4, 5]);
        assert_has(&note, "My remark");
    }
}

#[test]
fn a_note_that_a_failed_save_left_empty_or_torn_is_filled_again() {
    for end in ["---", "swer 1."] {
        let user = user_with("");
        let session = begun(&user);
        let path = only_note(&user);
        let text = user.read(&path);
        user.write(&path, &text[..text.find(end).unwrap()]);
        assert_has(
            &user.fails(&["backfill", "transcripts"]),
            "in the middle of a save",
        );
        user.age(&path, 1);
        turn(&session, 3);
        assert_eq!(answers(&user.read(&only_note(&user))), [1, 2, 3]);
    }
}

#[test]
fn a_note_without_its_comment_goes_on_at_once_and_a_deleted_end_stays_deleted() {
    let user = user_with("");
    let session = begun(&user);
    let path = only_note(&user);
    let cut_at = |end: &str| {
        let text = user.read(&path);
        user.write(&path, &text[..text.rfind(end).unwrap()]);
    };
    cut_at("<!--");
    turn(&session, 3);
    assert_eq!(answers(&user.read(&path)), [1, 2, 3]);

    cut_at("### User");
    user.age(&path, 1);
    session.converse("Prompt 4", "Answer 4.");
    assert_has(&session.stop().notices, "if you want it back");
    assert_eq!(answers(&user.read(&only_note(&user))), [1, 2, 4]);
    assert_lacks(&user.read(&path), "Prompt 3");
}

#[test]
fn however_git_merges_a_tag_and_a_remark_each_turn_is_there_once() {
    for how in ["--ours", "--theirs", "--union", "--diff3"] {
        let user = user_with("");
        let session = begun(&user);
        let path = only_note(&user);
        let base = user.read(&path);
        let tagged = base.replace("\"conversation\"", "\"conversation\", \"keep\"");
        user.write("base.md", base);
        user.write("theirs.md", tagged + "My remark\n");
        turn(&session, 3);
        let mut git = user.program("git");
        git.env("PATH", std::env::var_os("PATH").unwrap());
        git.args(["merge-file", how, &path, "base.md", "theirs.md"])
            .output()
            .unwrap();
        turn(&session, 4);
        let note = user.read(&only_note(&user));
        assert_eq!(answers(&note), [1, 2, 3, 4], "{how}");
        assert_eq!(
            note.contains("\"keep\"") && note.contains("My remark"),
            how != "--ours"
        );
    }
}
