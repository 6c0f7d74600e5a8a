//! The `wiki` plugin's notes after an editor, a linter or git has been at them.

use crate::support::{User, assert_has};
use std::fs::{self, File};
use std::io::Write;

/// Each writing command, and the folder or file that it writes.
const CALLS: [(&[&str], &str); 3] = [
    (
        &[
            "session_log",
            "title=Retries",
            "summary=Added a *short* delay.",
            "output=A patch",
        ],
        "vault/logs",
    ),
    (
        &[
            "wiki_article",
            "log=Retries",
            "title=Delays",
            "points=Double *each* wait",
        ],
        "vault/wiki",
    ),
    (
        &[
            "record_lesson",
            "kind=learning",
            "text=Wait *before* a retry",
        ],
        "vault/cerebrum.md",
    ),
];

fn run<'a>(call: &[&'a str]) -> Vec<&'a str> {
    [&["run", "--vault", "vault"], call].concat()
}

fn only_file(user: &User, place: &str) -> String {
    if place.ends_with(".md") {
        return place.into();
    }
    let [file] = user.files(place).try_into().unwrap();
    file
}

fn with_notes() -> User {
    let user = User::with_vault("default");
    for (call, _) in CALLS {
        user.ok(&run(call));
    }
    // Only its title now tells which article this is.
    fs::rename(
        user.path("vault/wiki/delays.md"),
        user.path("vault/wiki/Mine.md"),
    )
    .unwrap();
    user
}

#[test]
fn a_note_that_is_being_saved_is_left_to_the_editor() {
    let user = with_notes();
    for (call, place) in CALLS {
        let path = only_file(&user, place);
        let text = user.read(&path) + "\nMy remark\n";
        let mut editor = File::create(user.path(&path)).unwrap();
        let said = user.fails(&run(call));
        assert_has(&said, "in the middle of a save; try again");
        editor.write_all(text.as_bytes()).unwrap();
        assert_eq!(user.read(&only_file(&user, place)), text);
    }
}

#[test]
fn nothing_is_said_twice_after_a_linter_or_a_merge() {
    let changes: [fn(&str) -> String; 4] = [
        |note| {
            note.replace("\n- ", "\n+   ")
                .replace('*', "_")
                .replace('"', "'")
        },
        |note| {
            format!(
                "\u{feff}{}",
                note.replace("\n\n", "\n\n\n").replace('\n', "\r\n")
            )
        },
        |note| {
            note.replace("* wait", "*\n  wait")
                .replace("* delay", "*\ndelay")
        },
        |note| {
            let dates = "\n<<<<<<< HEAD\nupdated: 2026-01-01\n=======\nupdated: 2026-01-02\n>>>>>>> b\ncreated:";
            let points = "<<<<<<< HEAD\nMine\n=======\n- Double *each* wait\n>>>>>>> b\n";
            note.replace("\ncreated:", dates)
                .replace("- Double *each* wait\n", points)
        },
    ];
    for change in changes {
        let user = with_notes();
        for (call, place) in CALLS {
            let path = only_file(&user, place);
            let changed = change(&user.read(&path));
            user.write(&path, &changed);
            assert_has(&user.ok(&run(call)), " already ");
            assert_eq!(user.read(&only_file(&user, place)), changed);
        }
    }
}
