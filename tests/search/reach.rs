//! Which notes a project's session can search and read.

use super::{answer_in, paths, sorted, with_notes};
use crate::support::{User, assert_has, assert_lacks, portable};

const OWN: [&str; 4] = [
    "logs/by-name.md",
    "sessions/by-folder.md",
    "sessions/own.md",
    "wiki/shared.md",
];
const FOREIGN: [&str; 4] = [
    "diary.md",
    "logs/nobodys.md",
    "sessions/namesake.md",
    "sessions/other.md",
];

fn user() -> User {
    let user = with_notes(&[]);
    user.add_repository("project", "git@git.example:acme/shop.git");
    let folder = format!("project_dir: {}", portable(user.path("project")));
    let properties = [
        "project: project",
        &folder,
        "repo: git.example/acme/shop",
        "repo: git.example/acme/blog",
        "repo: git.example/acme/shop",
        "agent: claude-ai",
        "project_dir: /elsewhere/project",
        "project: blog\nrepo: git.example/acme/blog",
    ];
    for (path, properties) in OWN.iter().chain(&FOREIGN).zip(properties) {
        let note = format!("---\n{properties}\naliases: [Bird]\n---\nThe heron.");
        user.write(&format!("vault/{path}"), note);
    }
    user
}

fn reached(user: &User, folder: &str, args: &[&str]) -> Vec<String> {
    sorted(paths(&answer_in(user, folder, args)))
}

#[test]
fn a_project_reaches_its_own_logs_and_conversations_and_the_wiki() {
    let user = user();
    user.write("vault/sessions/unreadable.md", b"\xff\xfeh\0");
    assert_eq!(reached(&user, "project", &["query=heron"]), OWN);
    assert_eq!(reached(&user, "project", &[]), OWN);
    assert_eq!(
        reached(&user, "project", &["project=blog"]),
        ["wiki/shared.md"]
    );
    assert_lacks(&answer_in(&user, "project", &["query=heron"]), "unreadable");
    assert_eq!(reached(&user, "vault", &["query=heron"]).len(), 8);

    let get = |note: &str| {
        let mut command = user.command(&["run", "vault_get", &format!("note={note}")]);
        crate::support::all_of(&command.current_dir(user.path("project")).output().unwrap())
    };
    OWN.iter()
        .for_each(|path| assert_has(&get(path), "The heron."));
    for path in FOREIGN {
        assert_eq!(get(path).replace(path, "x.md"), get("x.md"));
        assert_lacks(&get("Bird"), path);
    }
    assert_has(&get("Bird"), "fits 4 notes");
}

#[test]
fn a_note_with_only_a_name_is_nobodys_once_two_projects_have_that_name() {
    let user = user();
    let namesake = "---\nproject: project\nproject_dir: /elsewhere/project\n---\nThe heron.";
    user.write("vault/sessions/namesake.md", namesake);
    assert_eq!(reached(&user, "project", &["query=heron"]), OWN[1..]);
}

#[test]
fn the_users_own_notes_need_an_approval() {
    let user = user();
    let config = user.read("vault/vaulthook.toml");
    let shared = config.replace("shared = [\"wiki/**/*.md\"]", "shared = [\"**/*.md\"]");
    user.write("vault/vaulthook.toml", &shared);
    assert_lacks(&answer_in(&user, "project", &["query=heron"]), "diary.md");
    let wider = shared.replace("\"sessions/**/*.md\", \"wiki/**/*.md\"]", "\"**/*.md\"]");
    user.write("vault/vaulthook.toml", wider);
    assert_has(&user.fails(&["run", "vault_search"]), "awaits approval");
    user.ok(&["trust", "--yes"]);
    assert_eq!(reached(&user, "project", &["query=heron"]).len(), 8);
}

#[test]
fn an_entry_for_outside_the_vault_needs_an_approval_to_run_inside() {
    let user = user();
    let place = "on = [\"prompt\"]\nwhere = \"outside\"";
    user.edit("vault/vaulthook.toml", place, "on = [\"prompt\"]");
    assert_has(
        &user.ok(&["trust", "--yes"]),
        "run in sessions that are opened inside the vault",
    );
}

#[test]
fn the_user_and_the_model_are_told() {
    let user = User::new();
    let reach = "It does not reach other projects' notes or your own";
    assert_has(&user.ok(&["init", "vault", "--no-install"]), reach);
    assert_has(&user.session("project").start().context, "vault_search");
    let first = crate::support::source("host/presets/default/earlier/1.toml");
    user.configure(&std::fs::read_to_string(first).unwrap());
    assert_has(&user.fails(&["run", "vault_search"]), "works only inside");
    assert_has(&user.ok(&["upgrade", "--yes"]), reach);
    assert_has(
        &answer_in(&user, "project", &["query=heron"]),
        "No note matches",
    );
}
