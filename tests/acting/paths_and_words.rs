//! What a plugin can ask without a further grant: a file's path, a command's words, its settings.

use crate::support::{Rogue, User, assert_has, portable};
use serde_json::json;

#[test]
fn an_absolute_path_becomes_one_that_the_plugin_can_read_or_else_nothing() {
    let user = User::new();
    let expected = [
        ("vault/notes/new.md", "ok notes/new.md"),
        ("project/src/a.rs", "ok @project/src/a.rs"),
        ("vault/notes/private.md", "ok"),
        ("vault/diary.md", "ok"),
        ("vault/@project/src/a.rs", "ok"),
        ("project/.git/config", "ok"),
        ("vault/notes/../../outside.md", "ok"),
    ];
    let steps = expected.map(|(path, _)| format!("path-of {}", portable(user.path(path))));
    let keys = "on = ['prompt']\nread = ['notes/*', '!notes/private.md', '@project/{**,.git/*}']";
    user.vault_of(
        "vault",
        &[("rogue", keys, &steps.each_ref().map(String::as_str))],
    );
    user.session("project").prompt("Hello").assert_silent();
    assert_eq!(user.results("rogue"), expected.map(|(_, result)| result));
}

#[test]
fn a_path_that_no_grant_can_reach_is_called_protected_whatever_is_granted() {
    let user = User::new();
    let steps = [
        "read vaulthook.toml",
        "write .obsidian/app.json x",
        "read @project/.git/config",
        "read @absent/.envrc",
    ];
    user.vault_of("vault", &[("rogue", "on = ['prompt']", &steps)]);
    user.session("project").prompt("Hello");
    assert_eq!(user.results("rogue").len(), steps.len());
    user.results("rogue")
        .iter()
        .for_each(|it| assert_has(it, "is protected: no grant can"));
}

#[test]
fn a_shell_command_is_read_as_the_checker_reads_it() {
    let user = User::new();
    user.vault_of("vault", &[("rogue", "on = ['before-tool']", &["shell"])]);
    let session = user.session("project");
    session.before_bash(
        r#"cd web && f=--force; sudo /usr/bin/git push "$f" 2>&1 | echo rm; bash -c 'mytool rm a'"#,
    );
    let lines = user.shortened(&user.results("rogue").join("\n"));
    assert_eq!(
        Vec::from_iter(lines.lines()),
        [
            r#"["cd", "web"] cd@0 in ~/project/web &&"#,
            r#"["f=--force"]  in ~/project/web ;"#,
            r#"["sudo", "/usr/bin/git", "push", "--force", "2>&1"] sudo@0 git@1 push@2? in ~/project/web |"#,
            r#"["echo", "rm"] echo@0 in ~/project/web ;"#,
            r#"["bash", "-c", "mytool rm a"] bash@0 in ~/project/web ;"#,
            r#"["mytool", "rm", "a"] mytool@0 rm@1? a@2? in ~/project/web ;"#,
            "ok",
        ]
    );
    let notices = session.before_bash(&"a ".repeat(20_001)).notices;
    assert_has(
        &notices,
        "the shell command has more than 4 MiB or 20000 words",
    );
    session.before_write("a.txt", "rm x");
    assert_eq!(user.results("rogue"), ["ok"]);
}

#[test]
fn a_setting_that_is_left_out_has_its_default() {
    let user = User::new();
    let plugin = Rogue::new().with_manifest(json!({
        "name": "rogue", "version": "1.0.0", "description": "",
        "settings": {"type": "object", "properties": {"steps": {"default": ["fail"]}, "limit": {"default": 3}}},
    }));
    user.configure(&plugin.entry(&user, "vault", "rogue", "on = ['prompt']", &["settings"]));
    user.session("project").prompt("Hello").assert_silent();
    assert_eq!(
        user.results("rogue"),
        [r#"{"steps":["settings"],"limit":3}"#]
    );
}
