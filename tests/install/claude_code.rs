//! Claude Code's settings.json, .claude.json and skills.

use super::{SETTINGS, only_adds, own_word, parsed};
use crate::support::{User, assert_has, assert_lacks, own_path};
use serde_json::json;
use std::fs;

const THEIRS: &str = r#"{
  "theme": "dark \u00e9",
  "hooks": {
    "Stop": [
      {
        "matcher": "",
        "hooks": [{ "type": "command", "command": "cozempic checkpoint 2>/dev/null || true" }]
      }
    ],
    "PostCompact": [],
    "SessionStart": [
      {
        "hooks": [
          {
            "timeout": 5.0,
            "command": "node \"$CLAUDE_PROJECT_DIR/.wolf/hooks/session-start.js\"",
            "type": "command"
          }
        ]
      }
    ]
  },
  "permissions": { "allow": ["Bash(ls *)"] },
  "cleanupPeriodDays": 1e3
}
"#;

fn styles() -> Vec<String> {
    vec![
        THEIRS.into(),
        THEIRS.trim_end().into(),
        THEIRS.replace('\n', "\r\n"),
        format!("\u{feff}{THEIRS}"),
        THEIRS.replace("  ", "\t"),
        THEIRS.replace("  ", "    "),
        THEIRS.replace(",\n  \"", ",\n\n  \""),
        "{}\n".into(),
        "{\n  \"model\": \"opus\"\n}\n".into(),
        THEIRS.replace("dark", r"\ud83e\udd80 \uD83E \\ud83e"),
    ]
}

#[test]
fn installing_only_adds_twice_is_once_and_uninstalling_restores_the_bytes() {
    let user = User::new();
    for before in styles() {
        user.write(SETTINGS, &before);
        assert_has(&user.ok(&["install"]), "added the hook");
        let once = user.read(SETTINGS);
        assert!(only_adds(&before, &once), "{once}");
        assert_eq!(once.matches(" hook\"").count(), 8);
        assert_has(&user.ok(&["install"]), "kept  the hook");
        assert_eq!(user.read(SETTINGS), once);
        user.ok(&["uninstall"]);
        assert_eq!(user.read(SETTINGS), before);
    }
}

#[test]
fn a_file_on_one_line_gains_nothing_but_line_breaks() {
    let user = User::new();
    let before = THEIRS.replace('\n', "").replace("  ", "");
    user.write(SETTINGS, &before);
    user.ok(&["install"]);
    user.ok(&["uninstall"]);
    let bare = |text: &str| text.replace([' ', '\n'], "");
    assert_eq!(bare(&user.read(SETTINGS)), bare(&before));
}

#[test]
fn new_lines_follow_the_files_own_style() {
    let user = User::new();
    user.write(SETTINGS, THEIRS.replace("  ", "\t").replace('\n', "\r\n"));
    user.ok(&["install"]);
    let text = user.read(SETTINGS);
    assert_has(&text, "\r\n\t\t\"PreCompact\": [\r\n\t\t\t{\r\n");
    assert_lacks(&text.replace("\r\n", ""), "\n");
    assert_lacks(&text, "  ");
}

#[cfg(unix)]
#[test]
fn a_linked_file_stays_a_link_with_its_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let user = User::new();
    user.write("dotfiles/claude.json", THEIRS);
    fs::set_permissions(
        user.path("dotfiles/claude.json"),
        fs::Permissions::from_mode(0o664),
    )
    .unwrap();
    fs::create_dir(user.path(".claude")).unwrap();
    symlink("../dotfiles/claude.json", user.path(SETTINGS)).unwrap();
    for (command, entries) in [("install", 8), ("uninstall", 0)] {
        user.ok(&[command]);
        assert!(user.path(SETTINGS).is_symlink());
        assert_eq!(
            user.read("dotfiles/claude.json").matches(" hook\"").count(),
            entries
        );
        assert_eq!(
            fs::metadata(user.path(SETTINGS))
                .unwrap()
                .permissions()
                .mode()
                & 0o777,
            0o664
        );
        assert_eq!(user.files("dotfiles").len(), 1);
    }
}

#[test]
fn a_file_that_cannot_be_edited_is_left_alone_with_the_cause() {
    let user = User::new();
    user.write(".codex/config.toml", "");
    for (text, cause) in [
        ("{\n  \"a\": 1,\n}\n", "line 3"),
        ("{\n  // mine\n}\n", "line 2"),
        ("[]", "not a JSON object"),
        (r#"{"hooks": []}"#, "`hooks` is not an object"),
        (r#"{"hooks": {"Stop": {}}}"#, "`hooks.Stop` is not a list"),
        (r#"{"hooks": {}, "hooks": {}}"#, "`hooks` twice"),
    ] {
        user.write(SETTINGS, text);
        let said = user.fails(&["install"]);
        assert_has(&said, cause);
        assert_has(&said, "settings.json");
        assert_eq!(user.read(SETTINGS), text);
    }
    assert_has(&user.read(".codex/hooks.json"), "hook --agent codex");
    user.write(SETTINGS, THEIRS);
    user.make_read_only(SETTINGS);
    assert_has(&user.fails(&["install"]), "read-only");
    assert_eq!(user.read(SETTINGS), THEIRS);
}

#[cfg(unix)]
#[test]
fn the_command_runs_from_a_path_with_spaces_and_quotes() {
    use crate::support::{EXECUTABLE, Reply, pipe};

    let user = User::with_vault("default");
    user.write("vault/prime.md", "HERON\n");
    let folder = user.path("it's my \"$bin\" & co; é");
    user.place_program(EXECUTABLE, folder.join("vaulthook").to_str().unwrap());
    for _ in 0..2 {
        assert!(
            user.program(folder.join("vaulthook"))
                .arg("install")
                .output()
                .unwrap()
                .status
                .success()
        );
    }
    let groups = parsed(&user, SETTINGS)["hooks"]["SessionStart"].take();
    assert_eq!(groups.as_array().unwrap().len(), 1);
    let mut shell = user.program("/bin/sh");
    shell.args(["-c", groups[0]["hooks"][0]["command"].as_str().unwrap()]);
    let output = pipe(
        &mut shell,
        user.session("project")
            .payload("SessionStart", json!({}))
            .as_bytes(),
    );
    assert_has(&Reply::parse("SessionStart", &output).context, "HERON");
    assert!(
        user.program(folder.join("vaulthook"))
            .arg("doctor")
            .output()
            .unwrap()
            .status
            .success()
    );
    user.ok(&["uninstall"]);
    assert_eq!(parsed(&user, SETTINGS), json!({}));
}

#[test]
fn an_old_entry_is_mended_and_keeps_what_the_user_gave_it() {
    let user = User::new();
    let ours = json!({"type": "command", "command": "/old/vaulthook hook --vault ~/work", "statusMessage": "Saving"});
    let theirs = json!({"type": "command", "command": "theirs"});
    let shared = json!([{"matcher": "Bash", "hooks": [ours, theirs]}]);
    user.write(
        SETTINGS,
        json!({"hooks": {"Stop": [{"hooks": [ours]}], "PreToolUse": shared}}).to_string(),
    );
    user.ok(&["install"]);
    let hooks = parsed(&user, SETTINGS)["hooks"].take();
    let command = format!("{} hook --vault ~/work", own_word());
    assert_eq!(
        hooks["Stop"],
        json!([{"hooks": [{"type": "command", "command": command, "statusMessage": "Saving"}]}])
    );
    assert_eq!(
        hooks["PreToolUse"],
        json!([{"matcher": "Bash", "hooks": [theirs]}, {"hooks": [{"type": "command", "command": command}]}])
    );
}

#[test]
fn a_command_that_the_user_built_around_ours_is_neither_doubled_nor_removed() {
    let user = User::new();
    for command in [
        "TZ=UTC vaulthook hook",
        "vaulthook hook && say done",
        "vaulthook hook; say done",
    ] {
        let stop = json!([{"hooks": [{"type": "command", "command": command}]}]);
        user.write(SETTINGS, json!({"hooks": {"Stop": stop}}).to_string());
        for step in ["install", "uninstall"] {
            user.ok(&[step]);
            assert_eq!(parsed(&user, SETTINGS)["hooks"]["Stop"], stop);
        }
    }
}

#[test]
fn the_mcp_server_joins_the_users_own() {
    let user = User::new();
    // JavaScript writes half an emoji like this.
    let before = "{\n  \"last\": \"cut \\ud83e\",\n  \"mcpServers\": {\n    \"mine\": { \"command\": \"mine\" }\n  }\n}";
    user.write(".claude.json", before);
    user.ok(&["install"]);
    let after = user.read(".claude.json");
    assert!(only_adds(before, &after));
    let servers = serde_json::from_str::<serde_json::Value>(&after.replace("\\ud83e", "")).unwrap()
        ["mcpServers"]
        .take();
    assert_eq!(
        servers["vaulthook"],
        json!({"type": "stdio", "command": own_path(), "args": ["mcp"]})
    );
    user.ok(&["uninstall"]);
    assert_eq!(user.read(".claude.json"), before);
}

#[test]
fn a_moved_settings_folder_is_followed() {
    let mut user = User::new();
    user.set_env(
        "CLAUDE_CONFIG_DIR",
        user.path("elsewhere").to_str().unwrap(),
    );
    user.ok(&["install"]);
    assert!(
        user.files("")
            .iter()
            .all(|file| file.starts_with("elsewhere/"))
    );
    assert_has(&user.read("elsewhere/settings.json"), " hook");
    assert_has(&user.read("elsewhere/.claude.json"), "mcp");
}

#[test]
fn a_skill_never_replaces_or_hides_a_users_file() {
    let user = User::new();
    let (wiki, log) = (
        ".claude/skills/wiki/SKILL.md",
        ".claude/skills/session-log/SKILL.md",
    );
    user.write(wiki, "mine");
    user.write(".claude/commands/session-log.md", "mine too");
    assert_eq!(user.ok(&["install"]).matches("left your own").count(), 2);
    assert_eq!(
        user.files(".claude/skills"),
        [
            ".claude/skills/remember/SKILL.md",
            ".claude/skills/review-rules/SKILL.md",
            wiki
        ]
    );

    fs::remove_file(user.path(".claude/commands/session-log.md")).unwrap();
    user.ok(&["install"]);
    user.ok(&["uninstall"]);
    assert_eq!(
        (user.files(".claude/skills"), user.read(wiki)),
        (vec![wiki.into()], "mine".into())
    );

    user.ok(&["install"]);
    let edited = user.read(log).replacen("\n\n", "\n\nBe brief.\n\n", 1);
    user.write(log, &edited);
    for step in ["install", "uninstall"] {
        user.ok(&[step]);
        assert_eq!(user.read(log), edited);
    }
}

#[test]
fn uninstalling_what_was_never_installed_writes_nothing() {
    let user = User::new();
    assert_eq!(
        user.ok(&["uninstall"]).matches("nothing to remove").count(),
        5
    );
    assert_eq!(user.files(""), [""; 0]);
}
