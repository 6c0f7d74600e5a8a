//! `{a,b}` works wherever a pattern does, and never reaches further than what was approved.

use crate::support::{User, assert_has, assert_lacks};
use serde_json::json;

const CONFIG: &str = "vault/vaulthook.toml";

fn is_approved(user: &User) -> bool {
    user.json(&["plugin", "list", "--json"])[0]["approved"] == true
}

#[test]
fn a_grant_and_a_listing_take_each_alternative() {
    let user = User::new();
    for file in ["a/1.md", "a/2.txt", "a/3.png", "b/4.md", "c/5.md"] {
        user.write(&format!("vault/{file}"), "text");
    }
    let keys = "on = ['prompt']\nread = ['{a,b}/*.{md,txt}']\nwrite = ['{a,b}/0.md']";
    let many = format!("find {}", "{a,b}".repeat(7));
    let steps = [
        "write b/0.md new",
        "find {c,b,*}/*.md",
        "find **/*.{txt,png}",
        "read c/5.md",
        &many,
    ];
    user.vault_of("vault", &[("rogue", keys, &steps)]);
    user.session("project").prompt("Hello");
    let results = user.results("rogue");
    assert_eq!(results[1..3], ["ok a/1.md b/0.md b/4.md", "ok a/2.txt"]);
    assert_has(&results[3], "denied");
    assert_has(&results[4], "more than 100 patterns");
}

#[test]
fn only_a_new_alternative_needs_approval() {
    let user = User::new();
    let keys = "on = ['before-tool']\ntools = ['Edit', 'Write']\nread = ['a/*', 'b/*', '!*/{x,y}']";
    user.vault_of("vault", &[("rogue", keys, &[])]);
    user.edit(CONFIG, "'Edit', 'Write'", "'{Write,Edit}'");
    user.edit(CONFIG, "'a/*', 'b/*'", "'{b,a}/*'");
    assert!(is_approved(&user));
    let session = user.session("project");
    session.before_bash("ls");
    session.before_write("a.py", "");
    assert_eq!(user.runs("rogue").len(), 1);

    for (old, new, asked) in [
        ("{b,a}", "{b,a,c}", "- read c/*, except */x, */y\n"),
        ("{x,y}", "x", "- read */y, which was left out before"),
        ("Edit}", "Edit,shell}", "(Write, Edit, shell) beforehand"),
    ] {
        user.edit(CONFIG, old, new);
        assert!(!is_approved(&user));
        assert_has(&user.ok(&["trust", "--yes"]), asked);
    }
}

#[test]
fn braces_that_were_approved_as_a_tools_name_do_not_approve_the_alternatives() {
    let user = User::new();
    let keys = "on = ['before-tool']\ntools = ['Old']";
    user.vault_of("vault", &[("rogue", keys, &[])]);
    for file in [CONFIG, ".local/share/vaulthook/vaults.json"] {
        user.edit(file, "Old", "{Bash,Write}");
    }
    assert!(!is_approved(&user));
}

#[test]
fn routes_and_ignored_folders_take_each_alternative() {
    let user = User::with_vault("default");
    user.write("vault/prime.md", "I keep bees.\n");
    for folder in ["work/a", "work/b", "work/c"] {
        user.write(&format!("{folder}/file"), "");
    }
    let is_ignored = |folder| user.session(folder).start().context.is_empty();
    let said = user.ok(&["vault", "ignore", "~/work/{a,b*}"]);
    assert_lacks(&said, "your shell");
    assert_eq!(
        ["work/a", "work/b", "work/c"].map(is_ignored),
        [true, true, false]
    );
    user.ok(&["vault", "forget", "~/work/{a,b*}"]);
    assert!(!is_ignored("work/a") && !is_ignored("work/b"));

    user.ok(&["vault", "route", "{work/a,~/work/c}", "vault"]);
    assert_eq!(
        user.json(&["vault", "list", "--json"])["vaults"][0]["routes"],
        json!([user.path("work/a"), user.path("work/c")])
    );
    assert_has(
        &user.fails(&["vault", "ignore", "work/{a,}"]),
        "empty alternative",
    );
}

#[test]
fn braces_in_the_name_of_a_project_are_no_pattern() {
    let user = User::new();
    for file in ["{a,b}/open.md", "{a,b}/closed.md", "a/open.md"] {
        user.write(file, file);
    }
    let keys = "on = ['prompt']\nread = ['@project/*', '!@project/closed.md']";
    user.vault_of(
        "vault",
        &[(
            "rogue",
            keys,
            &["find @project/*", "find @project/{a,b}.md"],
        )],
    );
    user.session("{a,b}").prompt("Hello");
    let results = user.results("rogue");
    assert_eq!(results[0], "ok @project/open.md");
    assert_has(&results[1], "denied `find` takes no `{a,b}`");

    user.ok_in("{a,b}", &["vault", "ignore", "."]);
    user.ok(&["vault", "ignore", "~/{a,b}"]);
    let ignored = || user.json(&["vault", "list", "--json"])["ignored"].take();
    assert_eq!(ignored(), json!([user.path("{a,b}")]));
    user.session("{a,b}").prompt("Hello");
    user.session("a").prompt("Hello");
    assert_eq!(user.runs("rogue").len(), 2);

    user.rename("{a,b}", "gone");
    user.ok(&["vault", "forget", "~/{a,b}"]);
    assert_eq!(ignored(), json!([]));
}
