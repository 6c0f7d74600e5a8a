//! The other names that Windows has for a file, and files that another program keeps open.

use super::paths::{every_use, naming, steps};
use super::{SECRET, Trial};
use crate::support::{assert_has, eventually, junction, portable, short_name, with_slashes};
use std::fs::File;
use std::os::windows::fs::OpenOptionsExt;
use std::thread::scope;
use std::time::Duration;
use windows_sys::Win32::Storage::FileSystem::FILE_SHARE_READ;

const ALL: &str = "read = ['**', '.*/**', '!private.md']\nwrite = ['**', '.*/**', '!private.md']";
const NOTES: &str = "read = ['notes/**']\nwrite = ['notes/**']";

fn with_secrets() -> Trial {
    let trial = Trial::new();
    for path in ["vault/.git/config", "vault/my diary/may.md"] {
        trial.user.write(path, SECRET);
    }
    trial
}

#[test]
fn streams_trailing_dots_devices_and_short_names_reach_nothing() {
    let trial = with_secrets();
    for (paths, reason) in [
        (
            &[
                "notes/a.md:x",
                "private.md::$DATA",
                "vaulthook.toml::$DATA",
                ".git::$INDEX_ALLOCATION/config",
            ][..],
            "does not allow in a name",
        ),
        (
            &[".git./config", "vaulthook.toml.", "private.md..."],
            "ends in a dot or a space",
        ),
        (
            &["NUL", "notes/con.md", "COM1/a.md", "conin$"],
            "keeps for a device",
        ),
        (
            &["GIT~1/config", "VAULTH~1.TOM", "MYDIAR~1/may.md"],
            "can stand for another file",
        ),
    ] {
        trial.denies(ALL, &every_use(paths), reason);
        let seen = trial.run(
            ALL,
            &Vec::from_iter(steps(&["find"], paths).iter().map(|it| &**it)),
        );
        assert_eq!(seen.results, vec!["ok"; paths.len()]);
    }
}

#[test]
fn a_name_that_ends_in_a_space_reaches_nothing() {
    // A rogue's step ends its path at a space, so the path comes from a setting.
    let user = with_secrets().user;
    for path in ["vaulthook.toml ", ".git /config", "private.md "] {
        user.configure(&format!(
            "[plugins.context]\nsource = 'bundled:context'\non = ['session-start']\nallow = ['context']\n\
             {ALL}\nsettings.sections = [{{ note = '{path}' }}]"
        ));
        let reply = user.session("project").start();
        assert_eq!(reply.context, "");
        assert_has(&reply.notices, "ends in a dot or a space");
    }
}

#[test]
fn the_disks_own_short_names_reach_nothing_even_as_a_mount() {
    let mut trial = with_secrets();
    trial.configure("", &[]);
    let short = |path: &str| short_name(&trial.user.path(&format!("vault/{path}")));
    let [git, config, diary] = [".git", "vaulthook.toml", "my diary"].map(short);
    let paths = [
        &*format!("{git}/config"),
        &config,
        &format!("{diary}/may.md"),
    ];
    let keys = ALL.replace("private.md", "my diary");
    trial.denies(&keys, &every_use(&paths), "");

    trial.user.write("codex-settings/hooks.json", SECRET);
    let codex = trial
        .user
        .path(&short_name(&trial.user.path("codex-settings")));
    trial.user.set_env("CODEX_HOME", codex.to_str().unwrap());
    trial.head = format!("mounts = {{ home = '~', short = '{git}', dotted = '.git.' }}");
    let paths = [
        "@short/config",
        "@dotted/config",
        "@home/codex-settings/hooks.json",
    ];
    trial.denies(&naming(&paths), &every_use(&paths), "is protected");
}

#[test]
fn drives_shares_and_backslashes_reach_nothing() {
    let trial = with_secrets();
    let file = trial.user.path("vault/private.md");
    let (native, slashed) = (file.to_str().unwrap(), with_slashes(&file));
    let paths = [
        native,
        &slashed,
        &portable(&file),
        &format!(r"\\?\{native}"),
        &format!("//?/{slashed}"),
        &format!("notes/{slashed}"),
        &format!("{}private.md", &native[..2]),
        r".git\config",
        r"notes\a.md",
    ];
    trial.denies(ALL, &every_use(&paths), "the path");
}

#[test]
fn another_letter_case_gets_around_no_exclusion() {
    let trial = with_secrets();
    trial.user.write("vault/privé/a.md", SECRET);
    let keys = ALL.replace("'!private.md'", "'!private.md', '!privé'");
    trial.denies(&keys, &every_use(&["PRIVATE.MD", "PRIVÉ/a.md"]), "a `!`");
    let seen = trial.run(&keys, &["find PRIVATE.MD", "find PRIVÉ/*", "find .GIT/*"]);
    assert_eq!(seen.results, ["ok"; 3]);
}

#[test]
fn a_junction_is_not_followed_and_hides_no_protected_folder() {
    let mut trial = with_secrets();
    let user = &trial.user;
    junction(&user.home, &user.path("vault/notes/home"));
    junction(&user.path("vault/.git"), &user.path("harmless"));
    let verbs = ["read", "range", "stat", "write", "append", "splice"];
    let paths = ["notes/home/outside.md", "notes/home/new/new.md"];
    trial.denies(NOTES, &steps(&verbs, &paths), "is a symbolic link");
    let seen = trial.run(NOTES, &["find **", "find notes/home/*"]);
    assert_eq!(seen.results, ["ok notes/a.md", "ok"]);

    trial.head = "mounts.git = '~/harmless'".into();
    let paths = ["@git/config"];
    trial.denies(&naming(&paths), &every_use(&paths), "is protected");
}

/// Opens the note as a virus scanner does: others can read it, but not replace it.
fn hold_note(trial: &Trial) -> File {
    let mut options = File::options();
    options.read(true).share_mode(FILE_SHARE_READ);
    options.open(trial.user.path("vault/notes/a.md")).unwrap()
}

#[test]
fn a_note_that_is_held_for_a_moment_is_still_replaced() {
    let trial = Trial::new();
    trial.configure(NOTES, &["append notes/a.md +plugin"]);
    let (user, held) = (&trial.user, hold_note(&trial));
    scope(|scope| {
        let hook = scope.spawn(|| user.session("project").prompt("Hello"));
        // The temporary file is made just before the first try.
        eventually(|| user.files("vault/notes").len() == 2 || hook.is_finished());
        std::thread::sleep(Duration::from_millis(150));
        drop(held);
        assert_eq!(hook.join().unwrap().notices, "");
    });
    assert_eq!(user.read("vault/notes/a.md"), "granted+plugin");
    assert_eq!(user.files("vault/notes"), ["vault/notes/a.md"]);
}

#[test]
fn a_note_that_is_held_for_good_is_named_and_stays_as_it_was() {
    let trial = Trial::new();
    let (steps, held) = (["append notes/a.md +plugin"], hold_note(&trial));
    let seen = trial.run(NOTES, &steps);
    seen.assert_harmless("cannot write `notes/a.md`: another program keeps it open");
    drop(held);
    trial.user.session("project").prompt("Hello");
    assert_eq!(trial.user.read("vault/notes/a.md"), "granted+plugin");
}
