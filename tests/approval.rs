//! A vault cannot approve itself.

use crate::support::{Rogue, User, assert_has, assert_lacks, link, set_modified, with_slashes};
use std::fs;

const CONFIG: &str = "vault/vaulthook.toml";
const FILE: &str = "vault/.vaulthook/plugins/rogue.wasm";
const KEYS: &str = "on = ['before-tool']\nwhere = 'inside'\ntools = ['shell', 'mcp__notes__*']\nallow = ['context']\n\
                    read = ['notes/**/*.md', '@m/*']\nwrite = ['out/*']";

fn approved() -> User {
    let user = User::new();
    user.config_of(
        "vault",
        &[
            ("rogue", KEYS, &["context 1 ran"]),
            ("witness", "on = ['before-tool']", &["notify here"]),
        ],
    );
    user.configure(&format!("mounts.m = '~/shared'\n{}", user.read(CONFIG)));
    user
}

#[track_caller]
fn assert_runs(user: &User) {
    let reply = user.session("vault").before_bash("ls");
    assert_eq!((&*reply.context, &*reply.notices), ("ran", "witness: here"));
}

/// The rogue does not run, the witness does, and the user hears this once.
#[track_caller]
fn assert_held_back(user: &User, notice: &str) {
    let session = user.session("vault");
    let (first, second) = (session.before_bash("ls"), session.before_bash("ls"));
    assert_eq!(
        (&*first.context, &*second.context, &*second.notices),
        ("", "", "witness: here")
    );
    assert_eq!(first.notices.lines().count(), 2, "{first:?}");
    assert_has(&first.notices, notice);
}

#[test]
fn any_growth_in_authority_waits_for_trust_which_names_it() {
    let user = approved();
    let original = user.read(CONFIG);
    for (old, new, shown) in [
        (
            "['before-tool']",
            "['before-tool', 'prompt']",
            "see every prompt that you type",
        ),
        ("where = 'inside'", "", "run in every project"),
        (
            "tools = ['shell', 'mcp__notes__*']",
            "",
            "see every tool call beforehand",
        ),
        ("mcp__notes__*", "mcp__*", "see tool calls (shell, mcp__*)"),
        ("'shell'", "'shell', 'edit'", "see tool calls (shell, edit"),
        (
            "['context']",
            "['context', 'transcript']",
            "read the whole conversation",
        ),
        ("['context']", "['context', 'block']", "stop tool calls"),
        ("notes/**/*.md", "notes/**", "read notes/**"),
        (
            "notes/**/*.md",
            "notes/.private/*.md",
            "read notes/.private/*.md",
        ),
        ("notes/**/*.md", "@project/*.md", "read @project/*.md"),
        ("out/*", "notes/a.md", "create and overwrite notes/a.md"),
        (
            "out/*",
            "out/CLAUDE.md",
            "create and overwrite out/CLAUDE.md",
        ),
        ("where", "commands = ['act']\nwhere", "the commands act"),
        ("where", "on-error = 'deny'\nwhere", "whenever it fails"),
        ("~/shared", "~/secrets", "/secrets as @m"),
    ] {
        user.configure(&original);
        user.edit(CONFIG, old, new);
        assert_held_back(
            &user,
            "rogue was skipped: it awaits approval; run `vaulthook trust --vault",
        );
        let question = user.fails(&["trust"]);
        assert_has(&question, "rogue (rogue.wasm) may now also:");
        assert_has(&question, shown);
        assert_eq!(question.matches("\n  - ").count(), 1, "{question}");
        user.ok(&["trust", "--yes"]);
        assert_runs(&user);
    }
}

#[test]
fn settings_limits_and_narrower_grants_need_no_approval() {
    let user = approved();
    for (old, new) in [
        ("[\"context 1 ran\"]", "[\"echo more\", \"context 1 ran\"]"),
        ("notes/**/*.md", "notes/2026/day-*.md"),
        ("mcp__notes__*", "mcp__notes__search"),
        ("write = ['out/*']", "memory-mb = 512"),
        ("mounts.m", "mounts.unused = '/'\nmounts.m"),
    ] {
        user.edit(CONFIG, old, new);
        assert_runs(&user);
    }
}

#[test]
fn adding_an_exclusion_needs_no_approval_and_lifting_one_does() {
    let user = approved();
    user.edit(CONFIG, "'@m/*'", "'@m/*', '!notes/diary/**'");
    assert_runs(&user);
    user.ok(&["trust", "--yes", "--vault", "vault"]);
    let original = user.read(CONFIG);
    user.edit(CONFIG, "!notes/diary/**", "!notes/d*");
    assert_runs(&user);
    for weaker in ["", ", '!notes/diary/2026/**'", ", '!@m/notes/diary/**'"] {
        user.write(CONFIG, original.replace(", '!notes/diary/**'", weaker));
        assert_held_back(&user, "awaits approval");
        assert_has(
            &user.fails(&["trust", "--vault", "vault"]),
            "read notes/diary/**, which was left out before",
        );
    }
}

#[test]
fn a_new_or_renamed_entry_has_no_approval() {
    let user = approved();
    user.edit(CONFIG, "[plugins.rogue]", "[plugins.other]");
    assert_held_back(&user, "other was skipped");
}

#[test]
fn a_mount_that_is_pointed_elsewhere_by_a_link_needs_approval_again() {
    let user = approved();
    user.write("secrets/key", "");
    link("secrets", user.path("shared"));
    assert_held_back(&user, "awaits approval");
    assert_has(&user.fails(&["trust"]), "/secrets as @m");
}

#[test]
fn swapped_code_never_runs_even_with_the_same_size_and_time() {
    let user = approved();
    assert_runs(&user);
    let (other, modified) = (
        Rogue::new().with_manifest("[]"),
        user.path(FILE).metadata().unwrap().modified().unwrap(),
    );
    user.write(FILE, &other.bytes);
    set_modified(user.path(FILE), modified);
    assert_held_back(
        &user,
        "rogue failed: its file no longer has the pinned `sha256`",
    );

    user.edit(CONFIG, &Rogue::new().sha256(), &other.sha256());
    assert_held_back(&user, "awaits approval");
    assert_has(
        &user.fails(&["trust"]),
        &format!("run other code than before (sha256:{})", other.sha256()),
    );
    user.ok(&["trust", "--yes"]);
    assert_runs(&user);

    fs::remove_file(user.path(FILE)).unwrap();
    assert_held_back(&user, "rogue failed: cannot read");
}

#[test]
fn a_bundled_plugin_is_approved_by_its_name_and_no_other() {
    let user = User::with_config("[plugins.a]\nsource = 'bundled:tracker'\non = ['session-start']");
    let list = user.read(".local/share/vaulthook/vaults.json");
    assert_has(&list, "\"code\": \"bundled:tracker\"");
    user.edit(CONFIG, "tracker", "context");
    assert_has(&user.session("project").start().notices, "a was skipped");
}

#[test]
fn a_guard_that_awaits_approval_fails_closed_only_as_far_as_it_was_approved() {
    let user = User::new();
    user.vault_of(
        "vault",
        &[(
            "guard",
            "on = ['before-tool']\nwhere = 'inside'\ntools = ['shell']\non-error = 'deny'",
            &[],
        )],
    );
    user.config_of(
        "vault",
        &[(
            "guard",
            "on = ['before-tool', 'prompt']\non-error = 'deny'",
            &[],
        )],
    );
    let inside = user.session("vault");
    assert_eq!(inside.before_bash("ls").decision, "deny");
    assert_eq!(inside.before_write("a.md", "text").decision, "");
    assert_eq!(inside.prompt("Hello").decision, "");
    assert_eq!(user.session("project").before_bash("ls").decision, "");
}

#[test]
fn a_revoked_vault_runs_nothing_until_it_is_trusted_again() {
    let user = approved();
    user.ok(&["trust", "--revoke"]);
    let session = user.session("vault");
    let reply = session.before_bash("ls");
    assert_eq!(reply.context, "");
    assert_has(&reply.notices, "rogue was skipped");
    assert_lacks(&reply.notices, "witness: here");
    session.before_bash("ls").assert_silent();
    user.ok(&["trust", "--yes"]);
    assert_runs(&user);
}

#[test]
fn trust_asks_on_a_terminal_and_takes_only_yes() {
    let user = approved();
    user.edit(CONFIG, "out/*", "**");
    assert_has(&user.fails(&["trust"]), "there is no terminal to ask on");
    for answer in ["\n", "no\n", "yesterday\n"] {
        assert_has(&user.answering(answer, &["trust"]), "nothing was changed");
    }
    assert_held_back(&user, "awaits approval");
    assert_has(&user.answering("Y\n", &["trust"]), "Approved.");
    assert_runs(&user);
}

#[test]
fn nothing_of_a_config_is_compiled_or_run_before_it_is_trusted() {
    let mut user = User::new();
    user.env.retain(|(name, _)| name != "XDG_CACHE_HOME");
    user.config_of(
        "clone",
        &[(
            "rogue",
            "on = ['prompt']\ncommands = ['act']\nallow = ['block']\non-error = 'deny'",
            &["deny no"],
        )],
    );
    let reply = user.session("clone/src").prompt("Hello");
    assert_eq!(reply.decision, "");
    assert_has(
        &reply.notices,
        "~/clone has a vaulthook.toml that you have not approved",
    );
    assert_has(
        &user.fails(&["run", "act", "--vault", "clone"]),
        "is not one of your vaults",
    );
    assert_has(
        &user.fails(&["trust", "--vault", "clone"]),
        "rogue (rogue.wasm) may:",
    );
    assert_has(
        &user.ok_in("clone", &["plugin", "list"]),
        "awaits `vaulthook trust`",
    );
    assert_eq!(user.files(".cache"), [""; 0]);
}

#[test]
fn a_vault_synced_to_a_second_machine_works_after_one_trust() {
    let (first, second) = (approved(), User::new());
    for file in first.files("vault") {
        second.write(&file, fs::read(first.path(&file)).unwrap());
    }
    assert_has(
        &second.session("vault").before_bash("ls").notices,
        "you have not approved",
    );
    let shown = second.ok_in("vault", &["trust", "--yes"]);
    assert_has(
        &shown,
        &format!("reach {} as @m", with_slashes(second.path("shared"))),
    );
    assert_has(&shown, "conversations from EVERY project go there");
    assert_runs(&second);
}

#[test]
fn a_config_cannot_write_its_own_lines_into_the_question() {
    let user = approved();
    user.edit(CONFIG, "'shell'", r#""x)\n\nApproved.\u001b[8m""#);
    user.edit(CONFIG, "'~/shared'", r#""~/a\nApproved.""#);
    let question = user.fails(&["trust"]);
    assert_has(&question, "Approved.");
    assert!(
        !question.contains("\nApproved.") && !question.contains('\x1b'),
        "{question}"
    );
}

#[test]
fn damaged_approvals_run_nothing_and_are_not_overwritten() {
    let user = User::with_vault("default");
    let list = ".local/share/vaulthook/vaults.json";
    let damaged = user.read(list).replace("\"everywhere\"", "\"on-the-moon\"");
    user.write(list, &damaged);
    let reply = user.session("project").start();
    assert_eq!(reply.context, "");
    assert_has(&reply.notices, "run `vaulthook trust");
    assert_has(
        &user.fails(&["trust", "--yes"]),
        "is damaged or from a newer vaulthook",
    );
    assert_eq!(user.read(list), damaged);
}
