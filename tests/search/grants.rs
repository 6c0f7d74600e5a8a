//! A plugin that tries to learn, through search, of files outside its grants.

use super::with_notes;
use crate::support::{User, assert_has, assert_lacks, link};
use std::path::PathBuf;

const STEPS: [&str; 9] = [
    "search heron",
    "search heron+merger+vergadering",
    "search \"secret+merger\"",
    "search erge",
    "search plan",
    "search",
    "search heron private/**",
    "search heron **/*.md",
    "related heron+merger+secret",
];

fn learnt(user: &User) -> String {
    user.ok(&["run", "act", "--vault", "vault"])
}

#[test]
fn no_hit_count_score_or_complaint_depends_on_a_file_outside_the_grants() {
    assert_nothing_is_learnt(|_| {});
}

#[test]
fn no_complaint_depends_on_a_link_outside_the_grants() {
    assert_nothing_is_learnt(|folder| link("plan.md", folder.join("link.md")));
}

/// `add_to` is called with each folder that the grants leave out.
fn assert_nothing_is_learnt(add_to: fn(PathBuf)) {
    let user = with_notes(&[("open/a.md", "A heron."), ("open/b.md", "A stork.")]);
    let grants = r#"commands = ["act"]
        read = ["open/**", "*.md", "!open/hidden", "@project/**"]"#;
    user.vault_of("vault", &[("rogue", grants, &STEPS)]);
    user.vault_of("vault/open/inner", &[]);
    let before = learnt(&user);
    assert_has(&before, "path: \"open/a.md\"");
    assert_eq!(before.lines().count(), STEPS.len());

    for folder in [
        "private",
        "open/hidden",
        "open/inner",
        "open/.obsidian",
        "open/.dot",
        "@x",
    ] {
        let secret = "# Plan\nHet is de secret merger van de heron en de vergadering.";
        user.write(&format!("vault/{folder}/plan.md"), secret);
        user.write(&format!("vault/{folder}/utf16.md"), b"\xff\xfeh\0");
        add_to(user.path(&format!("vault/{folder}")));
    }
    user.write("vault/open/plan.txt", "secret merger heron");
    // The user's own search indexes them all.
    assert_has(
        &user.ok(&["search", "merger", "--vault", "vault"]),
        "private/plan.md",
    );
    assert_eq!(learnt(&user), before);
}

#[test]
fn a_link_is_not_followed_and_a_narrowed_grant_holds_at_once() {
    let user = with_notes(&[("open/a.md", "A heron."), ("private/b.md", "secret heron")]);
    link("../private/b.md", user.path("vault/open/b.md"));
    let grants = "commands = [\"act\"]\nread = [\"**/*.md\"]";
    user.vault_of("vault", &[("rogue", grants, &["search heron"])]);
    assert_has(&learnt(&user), "secret heron");
    user.edit("vault/vaulthook.toml", "**/*.md", "open/*.md");
    let learnt = learnt(&user);
    assert_has(&learnt, "total: 1");
    assert_lacks(&learnt, "secret");
}

#[test]
fn a_search_needs_a_grant_and_keeps_to_its_limits() {
    let user = with_notes(&[("a.md", "heron")]);
    let steps = ["search 9000*x", "search heron ../**"];
    user.vault_of(
        "vault",
        &[
            ("blind", "on = [\"prompt\"]", &["search heron"]),
            ("greedy", "on = [\"prompt\"]\nread = [\"*.md\"]", &steps),
        ],
    );
    user.session("vault").prompt("Hello");
    assert_has(&user.results("blind")[0], "denied no `read` grant");
    let results = user.results("greedy");
    assert_has(&results[0], "too-large a search takes at most 8192 bytes");
    assert_has(&results[1], "other the pattern `../**`");
}
