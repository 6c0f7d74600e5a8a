//! Which folders are one project, and that no project is told another's text.

use super::{git, run, told, turn};
use crate::support::{User, assert_has, assert_lacks};
use std::fs;

/// Leaves a conversation, a log, a lesson and a fact that each have this mark.
fn work(user: &User, folder: &str, mark: &str) {
    let session = user.session(folder);
    session.start();
    run(
        user,
        folder,
        &["session_log", "title=Work", &format!("summary={mark}")],
    );
    run(
        user,
        folder,
        &[
            "record_lesson",
            "kind=learning",
            "scope=project",
            &format!("text={mark}"),
        ],
    );
    run(
        user,
        folder,
        &["update_project_context", &format!("text={mark}")],
    );
    turn(&session, -1, "Go", mark);
}

#[track_caller]
fn assert_knows_only(user: &User, folder: &str, mark: &str) {
    let context = told(user, folder);
    let counts = [
        context.matches(mark).count(),
        context.matches("MARK").count(),
    ];
    assert_eq!(counts, [4, 4], "in {folder}:\n{context}");
}

#[test]
fn projects_of_one_name_share_nothing() {
    let folders = ["acme/backend", "globex/backend", "old/acme/backend"];
    for (has_remotes, redact) in [(true, "[]"), (false, "[]"), (true, "['acme|globex']")] {
        let user = User::with_vault("default");
        user.edit(
            "vault/vaulthook.toml",
            "redact = []",
            &format!("redact = {redact}"),
        );
        for (number, folder) in folders.iter().enumerate() {
            if has_remotes {
                user.add_repository(
                    folder,
                    &format!("https://me:hunter2@git.example/{folder}.git"),
                );
            }
            work(&user, folder, &format!("MARK-{number}"));
        }
        for (number, folder) in folders.iter().enumerate() {
            assert_knows_only(&user, folder, &format!("MARK-{number}"));
        }
        assert_eq!(user.files("vault/logs").len(), 3);
        for file in user.files("vault").iter().filter(|it| it.ends_with(".md")) {
            let all = format!("{file}{}", user.read(file));
            assert_lacks(&all, "hunter2");
            assert!(redact == "[]" || !all.contains("globex"), "{all}");
        }
    }
}

#[test]
fn a_repository_is_one_project_however_it_is_entered() {
    let user = User::with_vault("default");
    for name in ["shop", "library"] {
        user.write(&format!("{name}/src/a"), "");
        git(&user, name, &["init"]);
        git(&user, name, &["add", "."]);
        git(&user, name, &["commit", "-m", "Start"]);
    }
    git(
        &user,
        "shop",
        &["submodule", "add", "../library", "vendor/library"],
    );
    git(&user, "shop", &["commit", "-m", "Add"]);
    git(&user, "shop", &["worktree", "add", "../feature"]);
    git(&user, "feature", &["submodule", "update", "--init"]);
    work(&user, "shop/vendor/library/src", "MARK");
    // Its history stays when it gets a remote.
    git(
        &user,
        "shop",
        &["remote", "add", "origin", "git@git.example:acme/shop.git"],
    );
    for folder in ["shop", "shop/src", "feature", "feature/vendor/library"] {
        assert_knows_only(&user, folder, "MARK");
    }
    assert_lacks(&told(&user, "library"), "MARK");
}

#[test]
fn any_plugin_can_ask_which_project_it_is_in() {
    let user = User::new();
    let steps = [
        "identity",
        "matches https://git.example/acme/shop/",
        "matches globex/shop",
        "matches shop",
    ];
    user.vault_of("vault", &[("rogue", "on = ['session-start']", &steps)]);
    user.add_repository("a/shop", "git@git.example:acme/shop.git");
    for (folder, expected) in [
        (
            "a/shop/src",
            [
                r#"ok git.example/acme/shop ["shop"]"#,
                "ok true",
                "ok false",
                "ok true",
            ],
        ),
        (
            "b/shop",
            ["ok ~/b/shop []", "ok false", "ok false", "ok false"],
        ),
    ] {
        user.session(folder).start();
        assert_eq!(user.results("rogue"), expected);
    }
}

#[test]
fn a_repository_is_one_project_on_two_machines() {
    let (laptop, desktop) = (User::with_vault("default"), User::with_vault("default"));
    laptop.add_repository("code/checkout", "git@git.example:acme/shop.git");
    desktop.add_repository("work/acme-web", "https://git.example/acme/shop");
    told(&desktop, "work/acme-web");
    work(&laptop, "code/checkout", "MARK");
    for file in laptop.files("vault") {
        desktop.write(&file, laptop.read(&file));
    }
    assert_knows_only(&desktop, "work/acme-web", "MARK");
}

#[test]
fn a_note_without_a_repository_stays_with_the_first_project_of_its_name() {
    let user = User::with_vault("default");
    user.add_repository("acme/backend", "git@git.example:acme/backend.git");
    user.add_repository("globex/backend", "git@git.example:globex/backend.git");
    let note = "vault/projects/backend/context.md";
    user.write(note, "MERGER");
    assert_has(&told(&user, "acme/backend"), "MERGER");
    fs::remove_dir_all(user.path(".local/state")).unwrap();
    let second = user.session("globex/backend").start();
    assert_lacks(&second.context, "MERGER");
    assert_has(&second.notices, "`repo: git.example/globex/backend`");
    assert_eq!(user.session("globex/backend").start().notices, "");
    run(
        &user,
        "globex/backend",
        &["update_project_context", "text=Ours"],
    );
    assert_eq!(user.read(note), "MERGER");

    user.write(note, "---\nrepo: globex/backend\n---\nMERGER");
    user.write(
        "vault/projects/Clients/Acme.md",
        "---\nRepo: [a/b, 'git@git.example:acme/backend.git']\n---\nCONTACT",
    );
    let (acme, globex) = (told(&user, "acme/backend"), told(&user, "globex/backend"));
    assert_eq!(
        [acme.contains("CONTACT"), acme.contains("MERGER")],
        [true, false]
    );
    assert_eq!(
        [
            globex.matches("CONTACT").count(),
            globex.matches("MERGER").count()
        ],
        [0, 1]
    );
}

#[test]
fn lessons_that_a_new_address_leaves_behind_are_named_once() {
    let user = User::with_vault("default");
    user.add_repository("shop", "git@git.example:acme/shop.git");
    run(
        &user,
        "shop",
        &[
            "record_lesson",
            "kind=learning",
            "scope=project",
            "text=MARK",
        ],
    );
    user.add_repository("shop", "git@git.example:globex/shop.git");
    let reply = user.session("shop").start();
    assert_lacks(&reply.context, "MARK");
    assert_has(
        &reply.notices,
        "put `repo: git.example/globex/shop` in its frontmatter",
    );
    assert_eq!(user.session("shop").start().notices, "");
    user.edit("vault/projects/shop/lessons.md", "acme", "globex");
    assert_has(&told(&user, "shop"), "MARK");
}

#[test]
fn a_projects_note_is_found_in_another_case_or_unicode_form_and_after_a_move() {
    let user = User::with_vault("default");
    for (folder, filed_as) in [("a/café", "cafe\u{301}"), ("a/shop", "Shop")] {
        user.write(&format!("vault/projects/{filed_as}/context.md"), "MARK");
        assert_has(&told(&user, folder), "MARK");
    }
    user.rename("a", "b");
    assert_has(&told(&user, "b/shop"), "MARK");
}

#[test]
fn notes_of_the_first_release_go_by_their_folder_and_their_link() {
    let user = User::with_vault("default");
    for (day, client) in [(1, "acme"), (2, "globex")] {
        let top = format!("---\nproject: backend\ndate: 2026-05-0{day}\n");
        user.write(
            &format!("vault/sessions/{client}.md"),
            format!("{top}project_dir: /Users/me/{client}/backend\n---\n"),
        );
        user.write(
            &format!("vault/logs/{day}.md"),
            format!("{top}---\n[[{client}]]\n## Summary\nFOR-{client}\n"),
        );
    }
    user.write(
        "vault/logs/3.md",
        "---\nproject: shop\n---\n## Summary\nFOR-shop\n",
    );
    for (folder, own) in [
        ("acme/backend", "FOR-acme"),
        ("globex/backend", "FOR-globex"),
        ("shop", "FOR-shop"),
    ] {
        let context = told(&user, folder);
        assert!(
            context.contains(own) && context.matches("FOR-").count() == 1,
            "{context}"
        );
    }
}
