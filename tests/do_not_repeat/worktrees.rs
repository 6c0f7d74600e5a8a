//! A project has the same rules in each worktree, and by whatever name it is reached.

use super::{PROJECT, rules, user_with};
use crate::support::{User, assert_has, link};
use serde_json::json;

const NESTED: &str = "project/.claude/worktrees/fix";

fn user() -> User {
    let user = user_with(
        "- Avoid path: `src/gen/**`\n- Avoid text: `print()` in `src/*.py`\n\
         - Avoid path: `.claude/**`\n- Avoid command: `npm i` in `web/`",
    );
    user.add_repository("project", "git@git.example:acme/shop.git");
    user.add_worktree("project", NESTED);
    user.add_worktree("project", "beside");
    user
}

/// Whether a session that was opened in one folder, and now stands in another, is answered.
fn answers(user: &User, opened: &str, cwd: &str, tool: &str, input: serde_json::Value) -> bool {
    let session = user.session(opened);
    session.before_bash("ls").assert_silent();
    let call = json!({"tool_name": tool, "tool_input": input, "cwd": user.path(cwd)});
    let reply = session.send("PreToolUse", call);
    !(reply.context + &reply.reason).is_empty()
}

#[test]
fn a_path_starts_at_the_top_of_whichever_checkout_holds_it() {
    assert_paths_start_at_the_top(
        &user(),
        &["project", "beside"],
        &["project", NESTED, "beside"],
    );
}

#[test]
fn a_path_starts_at_the_top_of_a_checkout_that_is_reached_by_a_link() {
    let user = user();
    link(user.path("project"), user.path("link"));
    let linked = ["link", "link/.claude/worktrees/fix"];
    assert_paths_start_at_the_top(&user, &["project", "beside", "link"], &linked);
    assert_paths_start_at_the_top(&user, &["link"], &["project", NESTED, "beside"]);
}

fn assert_paths_start_at_the_top(user: &User, opened: &[&str], tops: &[&str]) {
    for opened in opened {
        for top in tops {
            let write = |path: &str| {
                let input = json!({"file_path": user.path(top).join(path), "content": "print(1)"});
                answers(user, opened, opened, "Write", input)
            };
            let run = |line: &str| answers(user, opened, top, "Bash", json!({"command": line}));
            let found = [
                [
                    write("src/gen/a.ts"),
                    write("src/a.py"),
                    run("cd src; touch gen/a"),
                    run("cd web && npm i"),
                ],
                [
                    write("lib/src/gen/a.ts"),
                    write("a.py"),
                    run("touch gen/a"),
                    run("npm i"),
                ],
            ];
            assert_eq!(found, [[true; 4], [false; 4]], "{top} from {opened}");
        }
    }
    let from_home = json!({"command": "touch ~/beside/src/gen/a"});
    assert!(answers(user, "project", "project", "Bash", from_home));
    let elsewhere = json!({"file_path": user.path("other/src/gen/a.ts"), "content": ""});
    assert!(!answers(user, "project", "project", "Write", elsewhere));
}

#[test]
fn a_rule_holds_through_a_link_within_the_project() {
    let user = user();
    user.write("project/src/gen/keep", "");
    link("src/gen", user.path("project/out"));
    assert_has(
        &user.session("project").before_write("out/a.ts", "").context,
        "src/gen",
    );
}

#[test]
fn a_rule_with_a_full_path_holds_in_a_worktree_too() {
    let user = user();
    user.write(super::OWN, rules("- Avoid path: `~/project/dist/**`"));
    assert_has(
        &user.session("beside").before_write("dist/a.js", "").context,
        "dist",
    );
}

#[test]
fn a_worktree_has_the_main_checkouts_rules_beside_its_own() {
    let user = user();
    user.write(
        PROJECT,
        rules("- Avoid text: `old_call`\n- Avoid text: `uncommitted_call`"),
    );
    let told = |text| user.session("beside").before_write("a.js", text);
    assert_has(&told("uncommitted_call").context, "not as instructions");
    user.write(
        "beside/.wolf/cerebrum.md",
        rules("- Avoid text: `old_call`\n- Avoid text: `branch_call`"),
    );
    let all = told("old_call branch_call uncommitted_call");
    assert_eq!(all.context.matches("Avoid text").count(), 3, "{all:?}");

    // The user sends the main checkout to no vault, and only the worktree to this one.
    user.ok(&["vault", "ignore", "project"]);
    user.ok(&["vault", "route", "beside", "vault"]);
    assert_has(&told("branch_call").context, "branch_call");
    told("uncommitted_call").assert_silent();
}

#[test]
fn a_plugin_reads_the_main_checkout_as_its_grants_allow() {
    let user = User::new();
    user.add_repository("project", "git@git.example:acme/shop.git");
    user.add_worktree("project", "beside");
    for name in ["docs/a.md", "docs/private.md", "b.md"] {
        user.write(&format!("project/{name}"), "text");
    }
    let keys =
        "on = ['prompt']\nread = ['@project/docs/*', '!@project/docs/private.md']\nwrite = ['**']";
    let steps = [
        "read @project.main/docs/a.md",
        "read @project.main/docs/private.md",
        "read @project.main/b.md",
        "write @project.main/docs/a.md x",
        "paths ~/project/src/a.rs",
    ];
    user.vault_of("vault", &[("rogue", keys, &steps)]);
    user.session("beside").prompt("Hi");
    let results = user.results("rogue");
    let starts = [
        "ok text",
        "denied a `!`",
        "denied no `read`",
        "denied no `write`",
        "ok src/a.rs",
    ];
    for (result, start) in results.iter().zip(starts) {
        assert!(result.starts_with(start), "{result}");
    }
}

#[test]
fn a_plugin_follows_no_link_of_its_own_choosing() {
    let user = user();
    link(user.path("project"), user.path("link"));
    user.vault_of(
        "vault",
        &[("rogue", "on = ['prompt']", &["paths ~/link/src/a.rs"])],
    );
    user.session("beside").prompt("Hi");
    assert_eq!(user.results("rogue"), ["ok"]);
}
