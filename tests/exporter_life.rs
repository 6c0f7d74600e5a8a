//! One conversation, one note, whatever happens to the note, the transcript or the hook.

use crate::exporter::{add_old_notes, expected_path, only_note, rename, user_with};
use crate::support::{Session, User, assert_has, version_of};
use serde_json::json;
use std::fs;
use std::io::Write;

use std::process::Stdio;
use std::time::Duration;

/// A session whose first two turns have been exported.
pub fn begun(user: &User) -> Session<'_> {
    let session = user.session("project");
    turn(&session, 1);
    turn(&session, 2);
    session
}

pub fn turn(session: &Session, number: usize) {
    session.converse(&format!("Prompt {number}"), &format!("Answer {number}."));
    session.stop().assert_silent();
}

/// The numbers of the answers that a note holds, in its order.
pub fn answers(note: &str) -> Vec<usize> {
    let lines = note.lines().filter_map(|line| line.strip_prefix("Answer "));
    (lines.map(|rest| rest.trim_end_matches('.').parse().unwrap())).collect()
}

fn transcript<'a>(session: &'a Session) -> &'a str {
    session.transcript.to_str().unwrap()
}

pub fn lose_state(user: &User) {
    fs::remove_dir_all(user.path(".local/state/vaulthook")).unwrap();
}

#[test]
fn a_note_that_is_renamed_or_moved_goes_on() {
    for (crowded, state_is_lost) in [(false, false), (false, true), (true, false), (true, true)] {
        let user = user_with("");
        let session = begun(&user);
        let moved = "vault/sessions/shop/Why the cart fails.md";
        rename(&user, &expected_path(&session), moved);
        if crowded {
            add_old_notes(&user);
        }
        if state_is_lost {
            lose_state(&user);
        }
        turn(&session, 3);
        turn(&session, 4);
        assert_eq!(answers(&user.read(moved)), [1, 2, 3, 4]);
        assert!(!user.path(&expected_path(&session)).exists());
    }
}

#[test]
fn midnight_and_another_time_zone_do_not_start_a_new_note() {
    let mut user = user_with("");
    let Session { id, transcript, .. } = begun(&user);
    lose_state(&user);
    user.set_env("TZ", "HST10");
    let mut session = user.session("project");
    (session.id, session.transcript) = (id, transcript);
    session.converse("Prompt 3", "Answer 3.");
    user.edit(self::transcript(&session), "04T09:00:04", "06T09:00:04");
    session.stop().assert_silent();
    let note = user.read(&only_note(&user));
    assert_eq!(answers(&note), [1, 2, 3]);
    assert_has(&note, "### User · 2026-05-05 23:00");
}

#[test]
fn a_deleted_note_is_made_again() {
    let user = user_with("");
    let session = begun(&user);
    fs::remove_file(user.path(&only_note(&user))).unwrap();
    turn(&session, 3);
    assert_eq!(answers(&user.read(&only_note(&user))), [1, 2, 3]);
}

#[test]
fn ids_that_share_their_start_get_a_note_each() {
    let user = user_with("");
    let first = begun(&user);
    let mut second = user.session("project");
    second.id = first.id.replace("-4000-", "-4001-");
    turn(&second, 7);
    lose_state(&user);
    turn(&second, 8);
    turn(&first, 3);
    let path = expected_path(&first);
    assert_eq!(answers(&user.read(&path)), [1, 2, 3]);
    assert_eq!(answers(&user.read(&path.replace(".md", "-2.md"))), [7, 8]);
}

#[test]
fn a_file_that_we_did_not_write_is_never_changed() {
    for foreign in [
        &b"Mine\n"[..],
        b"\xff\xfeM\0",
        b"---\nsession_id: ID\n---\n",
    ] {
        let user = user_with("");
        let session = user.session("project");
        let foreign = match str::from_utf8(foreign) {
            Ok(text) => text.replace("ID", &session.id).into_bytes(),
            Err(_) => foreign.to_vec(),
        };
        let path = expected_path(&session);
        user.write(&path, &foreign);
        turn(&session, 1);
        turn(&session, 2);
        assert_eq!(fs::read(user.path(&path)).unwrap(), foreign);
        assert_eq!(answers(&user.read(&path.replace(".md", "-2.md"))), [1, 2]);
    }
}

#[test]
fn the_users_properties_and_text_survive() {
    let user = user_with("");
    let session = begun(&user);
    let path = only_note(&user);
    let tags = "tags:\n  - conversation\n  - shop\nrating: 5\n";
    user.edit(&path, "tags: [\"conversation\"]\n", tags);
    user.edit(&path, "Answer 1.\n", "Answer 1.\n\nWrong!\n");
    let saved = format!("\u{feff}{}\n## Mine\n", user.read(&path).replace('"', ""));
    user.write(&path, saved.replace('\n', "\r\n"));
    lose_state(&user);
    turn(&session, 3);
    let note = user.read(&only_note(&user));
    assert_eq!(note.matches('\n').count(), note.matches("\r\n").count());
    let note = note.replace('\r', "");
    assert_eq!(answers(&note), [1, 2, 3]);
    assert_has(&note, tags);
    assert_has(&note, "Answer 1.\n\nWrong!\n");
    assert!(note.ends_with("-->\n\n## Mine\n"), "{note}");
}

#[test]
fn a_note_in_another_encoding_is_left_as_it_is_with_a_notice() {
    let user = user_with("");
    let session = begun(&user);
    let path = only_note(&user);
    let text = user.read(&path).replace("# Prompt 1", "# Café");
    let latin1: Vec<u8> = text.chars().map(|c| c as u8).collect();
    user.write(&path, &latin1);
    session.converse("Prompt 3", "Answer 3.");
    assert_has(&session.stop().notices, "save it as UTF-8");
    assert_eq!(fs::read(user.path(&only_note(&user))).unwrap(), latin1);
}

#[test]
fn nothing_new_means_no_write() {
    let user = user_with("");
    let session = begun(&user);
    let stamp = || version_of(&user.path(&only_note(&user)));
    let before = stamp();
    let bookkeeping = user.read(transcript(&session)) + "{\"type\":\"mode\"}\n";
    user.write(transcript(&session), bookkeeping);
    let answer = json!({"last_assistant_message": "Answer 2."});
    session.send("Stop", answer).assert_silent();
    lose_state(&user);
    session.send("PreCompact", json!({})).assert_silent();
    session.send("SessionEnd", json!({})).assert_silent();
    assert_eq!(stamp(), before);
}

#[test]
fn a_damaged_transcript_never_shrinks_the_note_or_repeats_a_message() {
    type Damage = fn(&[&str]) -> String;
    let damages: [(&str, Damage); 5] = [
        ("pruned at the start", |lines| lines[2..].concat()),
        ("pruned at the cursor", |lines| {
            [lines[0], lines[1], lines[4], lines[5]].concat()
        }),
        ("pruned of all that was read", |lines| lines[4..].concat()),
        ("corrupt", |lines| {
            lines.concat().replacen(lines[1], "\0\0{\"typ\n", 1)
        }),
        ("torn and continued", |lines| {
            lines[..4].concat() + &lines[4][..30] + lines[4] + lines[5]
        }),
    ];
    for (name, damage) in damages {
        let user = user_with("");
        let session = begun(&user);
        session.converse("Prompt 3", "Answer 3.");
        let text = user.read(transcript(&session));
        let lines: Vec<&str> = text.split_inclusive('\n').collect();
        user.write(transcript(&session), damage(&lines));
        let notices = session.stop().notices;
        let is_reported = notices.contains("passed over 1 damaged line");
        assert_eq!(
            is_reported,
            name == "torn and continued",
            "{name}: {notices}"
        );
        session.stop().assert_silent();
        let note = user.read(&only_note(&user));
        assert_eq!(answers(&note), [1, 2, 3], "{name}");
        assert_eq!(note.matches("### User").count(), 3, "{name}");
    }
}

#[test]
fn a_transcript_that_is_emptied_or_gone_leaves_the_note() {
    let user = user_with("");
    let session = begun(&user);
    let before = user.read(&only_note(&user));
    user.write(transcript(&session), "");
    session.stop().assert_silent();
    fs::remove_file(&session.transcript).unwrap();
    session.stop().assert_silent();
    assert_eq!(user.read(&only_note(&user)), before);
}

#[test]
fn an_answer_that_is_not_on_disk_at_stop_arrives_once() {
    for reaches_the_disk in [true, false] {
        let user = user_with("");
        let session = begun(&user);
        session.converse("Prompt 3", "Answer 3.");
        session.converse("Prompt 4", "Answer 4.");
        let whole = user.read(transcript(&session));
        let mut lines: Vec<&str> = whole.split_inclusive('\n').collect();

        user.write(transcript(&session), lines[..5].concat());
        let answer = json!({"last_assistant_message": "Answer 3."});
        session.send("Stop", answer).assert_silent();
        assert_eq!(answers(&user.read(&only_note(&user))), [1, 2, 3]);

        if !reaches_the_disk {
            lines.remove(5);
        }
        user.write(transcript(&session), lines.concat());
        session.stop().assert_silent();
        let note = user.read(&only_note(&user));
        assert_eq!(answers(&note), [1, 2, 3, 4]);
        assert_has(&note, "Answer 3.\n\n### User");
    }
}

/// Adds a large turn that is not exported yet. Returns the note before and after it.
fn large_turn(user: &User, session: &Session) -> [String; 2] {
    let path = only_note(user);
    let old = user.read(&path);
    session.converse("Prompt 3", &"Some words.\n\n".repeat(30_000));
    session.stop().assert_silent();
    let new = user.read(&path);
    user.write(&path, &old);
    [old, new]
}

#[test]
fn a_kill_at_any_moment_leaves_the_old_note_or_the_new() {
    let user = user_with("");
    let session = begun(&user);
    let [old, new] = large_turn(&user, &session);
    let path = expected_path(&session);
    let payload = session.payload("Stop", json!({}));
    let mut delay = Duration::from_micros(100);
    // Each kill comes a little later, until one is too late.
    while user.read(&path) == old {
        let mut command = session.command();
        let mut hook = command.stdin(Stdio::piped()).spawn().unwrap();
        let mut stdin = hook.stdin.take().unwrap();
        stdin.write_all(payload.as_bytes()).unwrap();
        drop(stdin);
        std::thread::sleep(delay);
        hook.kill().unwrap();
        hook.wait().unwrap();
        delay = delay * 9 / 8;
        assert!(delay.as_secs() < 30, "the export never finished");
    }
    assert!(user.read(&path) == new);
    turn(&session, 4);
    assert_eq!(answers(&user.read(&path)), [1, 2, 4]);
    let notes = user.files("vault/sessions").into_iter();
    assert_eq!(notes.filter(|file| file.ends_with(".md")).count(), 1);
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_the_old_note_and_the_next_event_catches_up() {
    use crate::support::{EXECUTABLE, Reply, pipe};

    let user = user_with("");
    let session = begun(&user);
    let [old, new] = large_turn(&user, &session);
    let mut limited = user.program("/bin/sh");
    limited.args(["-c", "ulimit -f 64; exec \"$0\" hook", EXECUTABLE]);
    let output = pipe(&mut limited, session.payload("Stop", json!({})).as_bytes());
    assert_has(&Reply::parse("Stop", &output).notices, "cannot write");
    assert!(user.read(&only_note(&user)) == old);
    session.stop().assert_silent();
    assert!(user.read(&only_note(&user)) == new);
}

#[test]
fn parallel_hooks_write_each_turn_once() {
    let user = user_with("");
    let first = user.session("project");
    let mut second = user.session("project");
    second.id = first.id.replace("-4000-", "-4001-");
    for number in 1..=3 {
        let sessions = [&first, &second];
        for session in sessions {
            session.converse("Prompt", &format!("Answer {number}."));
        }
        std::thread::scope(|scope| {
            for session in sessions.repeat(4) {
                scope.spawn(|| session.stop().assert_silent());
            }
        });
    }
    let notes = user.files("vault/sessions");
    assert_eq!(notes.len(), 2, "{notes:?}");
    for note in notes {
        assert_eq!(answers(&user.read(&note)), [1, 2, 3]);
    }
}
