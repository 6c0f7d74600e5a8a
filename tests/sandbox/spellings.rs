//! Two spellings in one run are one file or two, as they are on the system's usual disk.

use super::Trial;

const NOTES: &str = "read = ['notes/**']\nwrite = ['notes/**']";

fn assert_files([first, second]: [&str; 2], are_one: bool) {
    for exists in [false, true] {
        let trial = Trial::new();
        if exists {
            trial.user.write(&format!("vault/notes/new/{first}"), "old");
        }
        let steps = [
            &*format!("write notes/new/{first} one"),
            &format!("append notes/new/{second} two"),
            &format!("read notes/new/{first}"),
            "find notes/new/*",
        ];
        let seen = trial.run(NOTES, &steps);
        let (text, count) = if are_one { ("onetwo", 1) } else { ("one", 2) };
        assert_eq!(seen.results[2], format!("ok {text}"));
        assert_eq!(seen.results[3].matches("notes/").count(), count);
        assert_eq!(trial.user.files("vault/notes/new").len(), count);
        assert_eq!(trial.user.read(&format!("vault/notes/new/{first}")), text);
    }
}

#[test]
fn letter_case_counts_only_on_linux() {
    assert_files(["Log.md", "log.md"], !cfg!(target_os = "linux"));
}

#[test]
fn unicode_form_counts_everywhere_but_on_macos() {
    assert_files(
        ["caf\u{e9}.md", "cafe\u{301}.md"],
        cfg!(target_os = "macos"),
    );
}

#[test]
fn a_note_that_is_written_in_another_case_keeps_its_name() {
    let trial = Trial::new();
    trial.run(NOTES, &["write notes/A.md new"]);
    let expected: &[_] = match cfg!(target_os = "linux") {
        true => &["vault/notes/A.md", "vault/notes/a.md"],
        false => &["vault/notes/a.md"],
    };
    assert_eq!(trial.user.files("vault/notes"), expected);
    assert_eq!(trial.user.read("vault/notes/A.md"), "new");
}
