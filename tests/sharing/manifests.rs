//! What a manifest tells a stranger: who made it, which programs it suggests, and which host it needs.

use super::{CONFIG, add, diary, first, refused};
use crate::support::{Rogue, User, assert_has, assert_lacks};
use serde_json::json;

fn offered(plugin: &Rogue) -> User {
    let user = User::with_config("");
    user.write("project/diary.wasm", &plugin.bytes);
    user
}

#[test]
fn author_homepage_and_license_are_shown_and_cannot_pose_as_our_lines() {
    let forged = format!("x\"\n{:200}origin  y\x1b[8m", "");
    let user = offered(&diary(
        json!({"author": forged, "homepage": "https://example.com", "license": "MIT"}),
    ));
    let expected = r#"
  author    "x\" origin y[8m"
  homepage  "https://example.com"
  license   "MIT"
"#;
    assert_has(
        &user.ok(&["plugin", "inspect", "project/diary.wasm"]),
        expected,
    );
    assert_has(&user.ok(&add("project/diary.wasm")), expected);
    assert_has(&user.ok(&["plugin", "inspect", "diary"]), expected);
    assert_eq!(
        user.json(&["plugin", "inspect", "diary", "--json"])["manifest"]["license"],
        "MIT"
    );
}

#[test]
fn a_suggested_program_grants_nothing_and_its_line_can_be_pasted() {
    let odd = "it's \"a\\b\" # c";
    let user = offered(&diary(json!({"programs": {
        "lint": {"command": ["ruff", "{files}"]},
        "post": {"command": ["tee", odd], "stdin": true, "timeout-ms": 5000},
    }})));
    let lint = r#"  programs.lint = { command = ["ruff", "{files}"], in = ["~/code/PROJECT"] }"#;
    assert_has(&user.ok(&["plugin", "inspect", "project/diary.wasm"]), lint);
    user.add_repository("project", "https://example.com/shop");
    let printed = user.ok_in("project", &add("diary.wasm"));
    assert_has(&printed, "then run `vaulthook trust`");
    assert_lacks(&user.read(CONFIG), "programs");

    let post = printed.lines().find(|it| it.contains("programs.post"));
    user.configure(&(user.read(CONFIG) + post.unwrap()));
    assert_eq!(
        user.json(&["plugin", "list", "--json"])[0]["grants"]["programs"],
        json!({"post": {"command": ["tee", odd], "in": ["~/project"], "stdin": true, "timeout-ms": 5000}})
    );
    let printed = user.ok(&["plugin", "inspect", "diary"]);
    assert_has(&printed, lint);
    assert_lacks(&printed, "programs.post");
}

#[test]
fn a_plugin_that_needs_a_newer_host_says_which() {
    let later = |plugin: Rogue| plugin.with_renamed("@1.1.0", "@1.7.0");
    let with_new_interface = |plugin| later(plugin).with_renamed("plugin/state", "plugin/stars");
    let requiring = || diary(json!({"requires": "7.1", "on": ["sunrise"]}));
    let built_for =
        "it needs a newer vaulthook: it was built for version 1.7.0 of the plugin interface";
    let user = User::with_config("");
    for (plugin, parts) in [
        (
            with_new_interface(requiring()),
            &["it needs vaulthook 7.1, and this is"][..],
        ),
        (requiring(), &["it needs vaulthook 7.1, and this is"]),
        (
            with_new_interface(first()),
            &[built_for, "without `stars.get`, `stars.set`"],
        ),
        (
            later(first()).with_renamed("locate", "lookup"),
            &[built_for, "without `vault.lookup`\n"],
        ),
        (
            later(diary(json!({"on": ["sunrise"]}))),
            &[built_for, "unknown value \"sunrise\""],
        ),
        (
            diary(json!({"allow": ["fly"]})),
            &["or needs a newer vaulthook than", "unknown value \"fly\""],
        ),
        (
            diary(json!({"requires": "soon"})),
            &["requires: write a version such as"],
        ),
    ] {
        user.write("new.wasm", plugin.bytes);
        let printed = refused(&user, &add("new.wasm"));
        parts.iter().for_each(|part| assert_has(&printed, part));
    }
    user.write("new.wasm", diary(json!({"requires": "0.2"})).bytes);
    user.ok(&add("new.wasm"));
}
