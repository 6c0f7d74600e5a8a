//! Codex ties the user's trust to each entry's place and content, and keeps it in config.toml.

use super::{only_adds, own_word, parsed};
use crate::support::{User, assert_has, assert_lacks, own_path};
use serde_json::json;

const HOOKS: &str = ".codex/hooks.json";
const CONFIG: &str = ".codex/config.toml";

const THEIRS: &str = r#"# My settings
model   = "gpt-5.5"  # for now

[mcp_servers.mine]
command = 'mine'

# Written by Codex
[hooks.state."/home/user/.codex/hooks.json:stop:0:0"]
trusted_hash = "sha256:0"
"#;

#[test]
fn only_agents_that_are_found_get_the_hook() {
    let user = User::new();
    user.write(CONFIG, "");
    assert_has(&user.ok(&["install"]), "One step is yours");
    assert!(!user.path(".claude").exists());
    assert_lacks(&user.ok(&["install"]), "One step is yours");
}

#[test]
fn every_entry_keeps_its_place() {
    let user = User::new();
    let group = |command: &str| json!({"hooks": [{"type": "command", "command": command}]});
    let narrowed = json!({"matcher": "Bash", "hooks": group("/old/vaulthook hook")["hooks"]});
    let before = json!({"hooks": {
        "Stop": [group("first")],
        "SessionStart": [group("/old/vaulthook hook --agent codex"), group("last")],
        "PreToolUse": [narrowed, group("last")],
    }});
    user.write(HOOKS, format!("{before:#}"));
    user.ok(&["install"]);
    let ours = group(&format!("{} hook --agent codex", own_word()));
    let hooks = parsed(&user, HOOKS)["hooks"].take();
    assert_eq!(hooks["Stop"], json!([group("first"), ours]));
    assert_eq!(hooks["SessionStart"], json!([ours, group("last")]));
    assert_eq!(hooks["PreToolUse"], json!([ours, group("last")]));
    assert_has(&user.ok(&["uninstall"]), "trust your other hooks again");
}

#[test]
fn config_toml_keeps_its_comments_and_trust_and_gains_none() {
    let user = User::new();
    for before in [
        THEIRS.into(),
        THEIRS.replace('\n', "\r\n"),
        format!("\u{feff}{THEIRS}"),
        format!("{THEIRS}\n# The end\n"),
        "# Only a comment\n".into(),
        "mcp_servers = { mine = { command = 'mine' } }\n".into(),
        "mcp_servers.mine.command = 'mine'\n".into(),
        String::new(),
    ] {
        user.write(CONFIG, &before);
        user.ok(&["install"]);
        let once = user.read(CONFIG);
        assert!(only_adds(&before, &once), "{once}");
        assert_eq!(
            once.matches("trust").count(),
            before.matches("trust").count()
        );
        let document: toml_edit::DocumentMut = once.parse().unwrap();
        let ours = &document["mcp_servers"]["vaulthook"];
        assert_eq!(
            (ours["command"].as_str(), ours["args"][0].as_str()),
            (own_path().to_str(), Some("mcp"))
        );
        user.ok(&["install"]);
        assert_eq!(user.read(CONFIG), once);
        user.ok(&["uninstall"]);
        assert_eq!(user.read(CONFIG), before, "after:\n{once}");
    }
}

#[test]
fn a_moved_server_keeps_the_users_keys() {
    let user = User::new();
    user.write(CONFIG, "[mcp_servers.vaulthook]\ncommand = '/old/vaulthook'\nargs = ['mcp', '--vault', '/work']\nstartup_timeout_sec = 5\n");
    user.ok(&["install"]);
    let config = user.read(CONFIG);
    assert_has(
        &config,
        "args = ['mcp', '--vault', '/work']\nstartup_timeout_sec = 5\n",
    );
    assert_lacks(&config, "/old/");
}

#[test]
fn a_config_that_does_not_parse_is_left_alone_with_its_line() {
    let user = User::new();
    user.write(CONFIG, "a = 1\nb\n");
    for step in ["install", "uninstall"] {
        assert_has(&user.fails(&[step]), "line 2");
        assert_eq!(user.read(CONFIG), "a = 1\nb\n");
    }
}
