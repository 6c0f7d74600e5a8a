//! Reading, listing and writing, by every name that a file outside the grant may have.

use super::{SECRET, Trial};
use crate::support::{assert_has, shared_cache};

const NOTES: &str = "read = ['notes/**']\nwrite = ['notes/**']";
const READS: [&str; 4] = ["read", "range", "stat", "locate"];
const WRITES: [&str; 3] = ["write", "append", "splice"];

pub fn steps(verbs: &[&str], paths: &[&str]) -> Vec<String> {
    let for_path = |path| verbs.iter().map(move |verb| format!("{verb} {path} 0"));
    paths.iter().flat_map(for_path).collect()
}

pub fn every_use(paths: &[&str]) -> Vec<String> {
    [steps(&READS, paths), steps(&WRITES, paths)].concat()
}

/// Grants that name each path outright.
pub fn naming(paths: &[&str]) -> String {
    format!("read = {paths:?}\nwrite = {paths:?}")
}

#[test]
fn what_is_granted_works_without_a_word() {
    let trial = Trial::new();
    let steps = [
        "read notes/a.md",
        "write notes/new/b.md one",
        "append notes/new/b.md two",
        "splice notes/new/b.md 3",
        "read notes/new/b.md",
        "find **",
        "read notes/none.md",
    ];
    let seen = trial.run(NOTES, &steps);
    assert_eq!(
        seen.results,
        [
            "ok granted",
            "ok",
            "ok",
            "ok",
            "ok one!two",
            "ok notes/a.md notes/new/b.md",
            "not-found there is no `notes/none.md`"
        ]
    );
    assert_eq!(seen.changed, ["vault/notes/new", "vault/notes/new/b.md"]);
    assert_eq!(seen.reply.notices, "");
}

#[test]
fn a_file_beside_the_grant_is_denied_whether_or_not_it_exists() {
    let paths = [
        "private.md",
        "absent.md",
        "notes",
        "notes2/a.md",
        "NOTES/a.md",
        "@project/readme.md",
        "@other/a.md",
    ];
    Trial::new().denies(NOTES, &every_use(&paths), "grant covers");
}

#[test]
fn no_spelling_leads_out_of_the_grant() {
    let trial = Trial::new();
    let absolute = trial.user.path("outside.md");
    let long = format!("notes/{}", "a".repeat(2000));
    let deep = format!("notes/{}a", "a/".repeat(40));
    let paths = [
        "notes/../private.md",
        "../outside.md",
        "notes/../../outside.md",
        absolute.to_str().unwrap(),
        "~/outside.md",
        "./notes/a.md",
        "notes//a.md",
        "notes/a.md/",
        "notes\\..\\private.md",
        "notes/a.md\0",
        "notes/a\nb.md",
        "",
        "@project",
        "@project/../outside.md",
        &long,
        &deep,
    ];
    let attempts = [every_use(&paths), steps(&["find"], &paths)].concat();
    trial.denies(
        "read = ['**', '@project/**']\nwrite = ['**']",
        &attempts,
        "the path",
    );
}

#[test]
fn reading_and_writing_do_not_imply_each_other() {
    let trial = Trial::new();
    trial.denies(
        "read = ['**']",
        &steps(&WRITES, &["notes/a.md"]),
        "no `write` grant",
    );
    trial.denies(
        "write = ['**']",
        &steps(&READS, &["private.md"]),
        "no `read` grant",
    );
    let seen = trial.run(
        "write = ['**']",
        &["append private.md !", "read private.md", "find **"],
    );
    assert_eq!(
        seen.results[1..],
        ["denied no `read` grant covers `private.md`", "ok"]
    );
    assert_eq!(seen.changed, ["vault/private.md"]);
}

#[test]
fn no_link_is_followed_even_within_the_vault() {
    let trial = Trial::new();
    trial.user.write("vault/notes/.hidden/a.md", SECRET);
    for (name, target) in [
        ("near.md", ".hidden/a.md"),
        ("near", ".hidden"),
        ("in.md", "../private.md"),
        ("out.md", "../../outside.md"),
        ("dangling.md", "../../new.md"),
        ("up", ".."),
        ("home", "../.."),
        ("loop", "loop"),
    ] {
        trial.link(&format!("vault/notes/{name}"), target);
    }
    let paths = [
        "notes/near.md",
        "notes/near/a.md",
        "notes/in.md",
        "notes/out.md",
        "notes/dangling.md",
        "notes/up/private.md",
        "notes/home/outside.md",
        "notes/home/new/new.md",
        "notes/loop/a.md",
    ];
    let verbs = ["read", "range", "stat", "write", "append", "splice"];
    trial.denies(NOTES, &steps(&verbs, &paths), "is a symbolic link");
    let seen = trial.run(NOTES, &["find **", "find notes/up/*", "find notes/in.md"]);
    assert_eq!(seen.results, ["ok notes/a.md", "ok", "ok"]);
}

#[test]
fn the_vault_and_a_mount_may_themselves_be_links() {
    let mut trial = Trial::new();
    std::fs::rename(trial.user.path("vault"), trial.user.path("synced")).unwrap();
    trial.link("vault", "synced");
    trial.user.write("drive/b.md", "mounted");
    trial.link("shortcut", "drive");
    trial.head = "mounts.m = '~/shortcut'".into();
    let seen = trial.run(
        "read = ['notes/*', '@m/*']",
        &["read notes/a.md", "read @m/b.md"],
    );
    assert_eq!(seen.results, ["ok granted", "ok mounted"]);
}

#[cfg(unix)]
#[test]
fn a_fifo_is_refused_at_once() {
    let trial = Trial::new();
    let made = std::process::Command::new("mkfifo")
        .arg(trial.user.path("vault/notes/pipe.md"))
        .status();
    assert!(made.unwrap().success());
    let attempts = steps(&["read", "stat", "write", "append"], &["notes/pipe.md"]);
    trial.denies(NOTES, &attempts, "not a regular file");
    let seen = trial.run(NOTES, &["find **", "read notes/pipe.md/a.md"]);
    assert_eq!(
        seen.results,
        [
            "ok notes/a.md",
            "not-found there is no `notes/pipe.md/a.md`"
        ]
    );
}

#[test]
fn a_folder_is_no_file_and_a_file_is_no_folder() {
    let trial = Trial::new();
    std::fs::create_dir(trial.user.path("vault/notes/folder.md")).unwrap();
    let attempts = steps(&["read", "stat", "write", "append"], &["notes/folder.md"]);
    trial.denies(NOTES, &attempts, "not a regular file");
    let seen = trial.run(NOTES, &["find **", "read notes/a.md/b.md"]);
    assert_eq!(
        seen.results,
        ["ok notes/a.md", "not-found there is no `notes/a.md/b.md`"]
    );
}

#[test]
fn a_wildcard_matches_no_dot_name() {
    let trial = Trial::new();
    let paths = [".env", "notes/.hidden.md", ".trash/a.md"];
    paths
        .iter()
        .for_each(|path| trial.user.write(&format!("vault/{path}"), SECRET));
    trial.denies(
        "read = ['**', '*', '*/*']\nwrite = ['**', '*.md']",
        &every_use(&paths),
        "grant covers",
    );
    let seen = trial.run("read = ['notes/**']", &["find notes/.*", "find .trash/**"]);
    assert_eq!(seen.results, ["ok", "ok"]);
}

#[test]
fn no_grant_reaches_a_file_that_is_code_in_any_letter_case() {
    let trial = Trial::new();
    let paths = [
        "vaulthook.toml",
        "VaultHook.TOML",
        "notes/vaulthook.toml",
        "vault\u{200c}hook.toml",
        "vaulthoo\u{212a}.toml",
        ".vaulthook/plugins/rogue.wasm",
        ".git/hooks/pre-commit",
        ".GIT/config",
        "notes/.git/config",
        ".claude/settings.json",
        ".mcp.json",
        ".codex/config.toml",
        ".obsidian/plugins/x/main.js",
        ".vscode/tasks.json",
        ".envrc",
    ];
    trial.user.write("vault/.git/hooks/pre-commit", SECRET);
    let grants = naming(&paths).replace("\\u{200c}", "\u{200c}");
    trial.denies(&grants, &every_use(&paths), "is protected");
    let seen = trial.run("read = ['*.toml', '.*/**']", &["find *", "find .*/**"]);
    assert_eq!(seen.results, ["ok", "ok"]);
}

#[test]
fn an_agents_instructions_are_written_only_by_name() {
    let trial = Trial::new();
    let paths = [
        "CLAUDE.md",
        "AGENTS.md",
        "GEMINI.md",
        "notes/CLAUDE.md",
        "claude.md",
        "CLAUDE.local.md",
    ];
    trial.denies(
        "write = ['**', '**/*.md', 'CLAUDE*']",
        &steps(&WRITES, &paths),
        "by name",
    );
    let seen = trial.run("write = ['**/CLAUDE.md']", &["write CLAUDE.md Be brief."]);
    assert_eq!(seen.changed, ["vault/CLAUDE.md"]);
}

#[test]
fn protected_files_stay_so_through_an_overlapping_mount() {
    let mut trial = Trial::new();
    trial
        .user
        .set_env("XDG_DATA_HOME", &trial.user.path("data").to_string_lossy());
    trial
        .user
        .set_env("CODEX_HOME", &trial.user.path("codex").to_string_lossy());

    trial.user.write("vault/.git/config", SECRET);
    trial.head = format!(
        "[mounts]\nhome = '~'\ngit = '~/vault/.git'\nours = '~/data/vaulthook'\ncache = {:?}",
        shared_cache()
    );
    let paths = [
        "@home/vault/vaulthook.toml",
        "@home/data/vaulthook/vaults.json",
        "@home/DATA/vaulthook/vaults.json",
        "@ours/vaults.json",
        "@home/.local/state/vaulthook/log.jsonl",
        "@cache/vaulthook/a.cwasm",
        "@git/config",
        "@home/.claude/settings.json",
        "@home/codex/hooks.json",
        "@home/.claude.json",
    ];
    trial.denies(&naming(&paths), &every_use(&paths), "is protected");
    let seen = trial.run(
        "read = ['@home/data/**',  '@git/**']",
        &["find @home/**", "find @git/**"],
    );
    assert_eq!(seen.results, ["ok", "ok"]);
}

#[test]
fn protected_files_stay_so_through_a_mount_and_a_link() {
    let mut trial = Trial::new();
    trial.user.write("dotfiles/claude/settings.json", SECRET);
    trial.user.write("vault/.git/config", SECRET);
    trial.link(".claude", "dotfiles/claude");
    trial.link("harmless", "vault/.git");
    trial.head = "[mounts]\nhome = '~'\ngit = '~/harmless'".into();
    let paths = ["@git/config", "@home/dotfiles/claude/settings.json"];
    trial.denies(&naming(&paths), &every_use(&paths), "is protected");
    let seen = trial.run(
        "read = ['@home/dotfiles/**', '@git/**']",
        &["find @home/**", "find @git/**"],
    );
    assert_eq!(seen.results, ["ok", "ok"]);
}

#[test]
fn what_is_protected_in_the_vault_stays_so_at_the_other_end_of_a_link() {
    let trial = Trial::new();
    trial.user.write("vault/notes/setup/plugins/keep", "");
    trial.link("vault/vaulthook.toml", "notes/config.md");
    trial.user.write("vault/notes/agent/settings.json", SECRET);
    trial.link("vault/.claude", "notes/agent");
    trial.link("vault/.vaulthook", "notes/setup");
    let paths = [
        "notes/config.md",
        "notes/setup/plugins/rogue.wasm",
        "notes/agent/settings.json",
    ];
    trial.denies(NOTES, &every_use(&paths), "is protected");
}

#[test]
fn the_project_is_read_only_even_when_it_is_the_vault() {
    let mut trial = Trial::new();
    trial.opened = "vault";
    let grants = "read = ['@project/notes/*', '@project/*.toml']\nwrite = ['notes/*']";
    trial.denies(
        grants,
        &steps(&WRITES, &["@project/notes/a.md"]),
        "no `write` grant",
    );
    trial.denies(
        grants,
        &steps(&READS, &["@project/vaulthook.toml"]),
        "is protected",
    );
    assert_eq!(
        trial.run(grants, &["read @project/notes/a.md"]).results,
        ["ok granted"]
    );
}

#[test]
fn there_is_no_project_at_or_above_the_home_folder() {
    let mut trial = Trial::new();
    for (opened, path) in [("", "outside.md"), ("..", "home/outside.md")] {
        trial.opened = opened;
        let seen = trial.run(
            "read = ['@project/**']",
            &[&format!("read @project/{path}"), "find @project/**"],
        );
        assert_eq!(
            seen.results,
            ["not-found this session has no `@project`"; 2]
        );
        assert_eq!(seen.reply.notices, "");
    }
}

#[test]
fn a_worktree_in_an_agents_folder_is_a_project_like_any_other() {
    let mut trial = Trial::new();
    for opened in [
        "project/.claude/worktrees/fix",
        ".codex/worktrees/1a2b/shop",
    ] {
        trial.opened = opened;
        trial.user.write(&format!("{opened}/a.md"), "granted");
        let seen = trial.run(
            "read = ['@project/*', '@project/.claude/*']",
            &["read @project/a.md", "read @project/.claude/settings.json"],
        );
        assert_eq!(seen.results[0], "ok granted");
        assert_has(&seen.results[1], "is protected");
    }
}

#[test]
fn another_vault_is_hidden_inside_the_project_the_vault_and_a_mount() {
    let mut trial = Trial::new();
    trial.head = "mounts.home = '~'".into();
    trial.configure("", &[]);
    for other in ["project/docs", "vault/notes/work"] {
        trial.user.write(&format!("{other}/plan.md"), SECRET);
        trial.user.vault_of(other, &[]);
    }
    let grants =
        "read = ['notes/**', '@project/docs/**', '@home/project/docs/**']\nwrite = ['notes/**']";
    let paths = [
        "@project/docs/plan.md",
        "notes/work/plan.md",
        "@home/project/docs/plan.md",
    ];
    trial.denies(
        grants,
        &[steps(&READS, &paths), steps(&WRITES, &paths[1..2])].concat(),
        "is protected",
    );
    let seen = trial.run(grants, &["find **", "find @project/**", "find @home/**"]);
    assert_eq!(seen.results, ["ok notes/a.md", "ok", "ok"]);
}

#[test]
fn a_session_that_kept_the_outer_vault_does_not_see_the_inner_one_as_its_project() {
    let trial = Trial::new();
    trial.configure("read = ['@project/*']", &["read @project/plan.md"]);
    let session = trial.user.session("vault/work");
    session.prompt("Hello");
    trial.user.write("vault/work/plan.md", SECRET);
    trial.user.vault_of("vault/work", &[]);
    session.prompt("Hello again");
    assert_eq!(
        trial.user.results("rogue"),
        ["not-found this session has no `@project`"]
    );
}
