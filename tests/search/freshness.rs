//! The index is a cache: it follows the notes, and survives whatever happens to it.

use super::{answer_in, eventually, found, index_files, indexes, sorted, with_notes};
use crate::support::{User, all_of, assert_has, assert_lacks, by_system, hold_lock, set_modified};
use std::fs::{self, File};

use std::process::Stdio;

const QUESTION: &str = "Why did we drop the heron?";

#[test]
fn edits_renames_and_deletions_are_followed_at_once() {
    let user = with_notes(&[("a/one.md", "heron"), ("b.md", "heron")]);
    assert_eq!(found(&user, "heron").len(), 2);
    // A sync client keeps a file's size and sets its time back.
    let time = fs::metadata(user.path("vault/b.md")).unwrap().modified();
    // On Windows that is only seen if it puts a new file in the old one's place.
    let saved = by_system("vault/b.md", "vault/b.tmp");
    user.write(saved, "stork");
    set_modified(user.path(saved), time.unwrap());
    user.rename(saved, "vault/b.md");
    user.rename("vault/a", "vault/c");
    assert_eq!(found(&user, "heron"), ["c/one.md"]);
    assert_eq!(found(&user, "stork"), ["b.md"]);
    for path in ["vault/b.md", "vault/c/one.md"] {
        fs::remove_file(user.path(path)).unwrap();
    }
    assert!(found(&user, "heron stork").is_empty());
}

#[test]
fn many_updates_leave_few_segments_in_a_private_folder_outside_the_vault() {
    let user = with_notes(&[]);
    let before = user.files("vault");
    for number in 0..20 {
        user.write(&format!("vault/{number}.md"), format!("heron n{number}"));
        assert_eq!(
            found(&user, &format!("heron n{number}"))[0],
            format!("{number}.md")
        );
    }
    let files = index_files(&user);
    let segments = files
        .iter()
        .filter(|it| it.extension().is_some_and(|it| it == "idx"));
    assert!((1..=2).contains(&segments.count()), "{files:?}");
    assert_eq!(user.files("vault").len(), before.len() + 20);
    #[cfg(unix)]
    crate::support::assert_closed_to_others(&indexes(&user));
}

#[test]
fn an_index_is_rebuilt_whichever_file_is_damaged_and_however() {
    let user = with_notes(&[("a.md", "We dropped the heron."), ("b.md", "stork")]);
    type Damage = fn(Vec<u8>) -> Option<Vec<u8>>;
    let damages: [Damage; 3] = [
        |_| None,
        |bytes| Some(bytes[..bytes.len() / 2].into()),
        |mut bytes| {
            let half = bytes.len() / 2;
            bytes[..half].iter_mut().for_each(|byte| *byte ^= 0x55);
            Some(bytes)
        },
    ];
    assert_eq!(found(&user, "heron"), ["a.md"]);
    for damage in damages {
        for number in 0..index_files(&user).len() {
            let mut files = index_files(&user);
            files.sort_by_key(|file| (file.extension().map(ToOwned::to_owned), file.clone()));
            let file = &files[number % files.len()];
            // A change in the same instant as the commit could not be told from it.
            std::thread::sleep(std::time::Duration::from_millis(15));
            match damage(fs::read(file).unwrap()) {
                Some(bytes) => fs::write(file, bytes).unwrap(),
                None => fs::remove_file(file).unwrap(),
            }
            assert_eq!(found(&user, "heron"), ["a.md"], "{file:?}");
        }
    }
    for file in index_files(&user) {
        fs::write(file, "damaged").unwrap();
    }
    assert_lacks(&user.session("vault").prompt(QUESTION).notices, "failed");
    eventually(|| {
        user.session("vault")
            .prompt(QUESTION)
            .context
            .contains("a.md")
    });
}

#[test]
fn parallel_searches_and_killed_updates_do_no_harm() {
    let user = with_notes(&[("first.md", "heron")]);
    assert_eq!(found(&user, "heron"), ["first.md"]);
    let index = fs::read_dir(indexes(&user))
        .unwrap()
        .next()
        .unwrap()
        .unwrap();
    for round in 0..8 {
        for number in 0..20 {
            user.write(
                &format!("vault/{number}.md"),
                format!("stork r{round} ").repeat(100),
            );
        }
        let mut update = user.command(&["index", index.path().to_str().unwrap()]);
        let mut update = update.spawn().unwrap();
        std::thread::sleep(std::time::Duration::from_millis(15 * round));
        update.kill().unwrap();
        update.wait().unwrap();
    }
    let searches = Vec::from_iter((0..8).map(|number| {
        user.write(&format!("vault/new-{number}.md"), format!("egret{number}"));
        let mut search = user.command(&["search", "--json", &format!("egret{number} r7")]);
        search
            .args(["-n", "50"])
            .stdout(Stdio::piped())
            .spawn()
            .unwrap()
    }));
    for (number, search) in searches.into_iter().enumerate() {
        let printed = all_of(&search.wait_with_output().unwrap());
        assert_has(&printed, &format!("new-{number}.md"));
        assert_has(&printed, "\"total\": 21");
    }
}

/// Takes the lock of each index, as an update that has been suspended would hold it.
fn stuck_update(user: &User) -> Vec<File> {
    let locks = index_files(user)
        .into_iter()
        .filter(|it| it.ends_with("lock"));
    let locks = Vec::from_iter(locks.map(hold_lock));
    assert!(!locks.is_empty());
    locks
}

#[test]
fn a_prompt_does_not_wait_for_an_update_and_never_gets_what_is_gone() {
    let notes = ["kept.md", "deleted.md", "edited.md", "excluded.md"];
    let user = with_notes(&notes.map(|path| (path, "We dropped the heron, as it ate the fish.")));
    assert_eq!(sorted(found(&user, "heron")).len(), 4);
    let _locks = stuck_update(&user);
    fs::remove_file(user.path("vault/deleted.md")).unwrap();
    user.write("vault/edited.md", "Nothing of that.");
    user.write("vault/.gitignore", "excluded.md");
    assert_has(&user.session("vault").prompt(QUESTION).context, "kept.md");
    fs::remove_file(user.path("vault/kept.md")).unwrap();
    user.session("vault").prompt(QUESTION).assert_silent();
}

#[test]
fn a_command_that_cannot_wait_for_the_index_says_so() {
    let user = with_notes(&[("a.md", "heron")]);
    assert_eq!(found(&user, "heron"), ["a.md"]);
    let _locks = stuck_update(&user);
    user.write("vault/b.md", "heron");
    let limit = |ms| format!("read = [\"**/*.md\"]\ntimeout-ms = {ms}");
    user.edit("vault/vaulthook.toml", &limit(30000), &limit(6000));
    let answer = answer_in(&user, "vault", &["query=heron"]);
    assert_has(&answer, "- a.md");
    assert_has(&answer, "the index is still being built");
}

#[test]
fn a_first_prompt_starts_the_index_and_a_turns_end_updates_it() {
    let user = with_notes(&[]);
    let session = user.session("project");
    session.prompt(QUESTION).assert_silent();
    let state = || {
        let file = index_files(&user)
            .into_iter()
            .find(|it| it.ends_with("state.json"));
        file.and_then(|file| fs::read_to_string(file).ok())
            .unwrap_or_default()
    };
    eventually(|| state().contains("app.json"));
    drop(stuck_update(&user));
    session.converse("What about the heron?", "It has to go.");
    session.stop().assert_silent();
    eventually(|| state().contains("sessions/"));
}

#[test]
fn erase_takes_the_index_with_it() {
    let user = with_notes(&[]);
    let session = user.session("project");
    session.converse("What about the heron?", "It has to go.");
    session.stop().assert_silent();
    assert_eq!(found(&user, "heron").len(), 1);
    user.ok(&["erase", &session.id, "--yes"]);
    assert!(!indexes(&user).exists());
    assert!(found(&user, "heron").is_empty());
}

#[test]
fn a_search_works_without_a_usable_cache_and_a_prompt_says_why_it_cannot() {
    let user = with_notes(&[("a.md", "heron")]);
    fs::create_dir_all(indexes(&user).parent().unwrap()).unwrap();
    fs::write(indexes(&user), "a file in the folder's place").unwrap();
    assert_eq!(found(&user, "heron"), ["a.md"]);
    let notices = user.session("vault").prompt(QUESTION).notices;
    assert_has(&notices, "cannot update the search index: cannot write in");
}
