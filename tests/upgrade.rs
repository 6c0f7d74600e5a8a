//! `vaulthook upgrade`, on the configs that release 0.1.0 wrote.

use crate::support::{User, assert_has, assert_lacks, source};
use serde_json::json;
use std::fs;

const CONFIG: &str = "vault/vaulthook.toml";

/// The frozen release's config, without its own plugin and that plugin's mount.
fn first_config(vault: &str) -> String {
    let path = format!("tests/fixtures/releases/0.1.0/home/{vault}/vaulthook.toml");
    let text = fs::read_to_string(source(&path)).unwrap();
    text.split("\n[mounts]\nshared").next().unwrap().into()
}

/// Each entry's keys and values, whatever the order and the comments.
fn entries(config: &str) -> Vec<String> {
    let lines = config.lines().filter(|line| !line.starts_with('#'));
    let bare = lines
        .map(|line| line.split(" # ").next().unwrap())
        .collect::<Vec<_>>()
        .join("\n");
    let words = |table: &str| {
        let mut words = Vec::from_iter(
            table
                .split([' ', '\n', ',', '[', ']'])
                .filter(|it| !it.is_empty()),
        );
        words.sort();
        words.join(" ")
    };
    let mut tables = Vec::from_iter(bare.split("\n[").map(words));
    tables.sort();
    tables
}

/// The comment lines that stand with each entry, between two blank lines.
fn comments(config: &str) -> Vec<Vec<&str>> {
    let paragraphs = config.split("\n\n").filter(|it| it.contains("[plugins."));
    let lines = paragraphs.map(|it| it.lines().filter(|line| line.starts_with(['#', '['])));
    let mut comments = Vec::from_iter(lines.map(Vec::from_iter));
    comments.sort();
    comments
}

#[test]
fn an_unedited_config_becomes_the_current_preset() {
    for (vault, preset) in [("vault", "default"), ("kennisbank", "kennisbank")] {
        let user = User::with_config(&first_config(vault));
        user.ok(&["upgrade", "--yes"]);
        let new = User::with_vault(preset);
        assert_eq!(entries(&user.read(CONFIG)), entries(&new.read(CONFIG)));
        assert_eq!(
            user.read("vault/.gitattributes"),
            new.read("vault/.gitattributes")
        );
        assert_eq!(comments(&user.read(CONFIG)), comments(&new.read(CONFIG)));
        assert!(!user.path("vault/prime.md").exists());
        assert_has(&user.ok(&["upgrade"]), "is up to date");
    }
}

#[test]
fn an_old_vault_works_as_before_and_hears_once_that_it_can_be_upgraded() {
    let user = User::with_config(&first_config("vault"));
    user.write("vault/projects/project/context.md", "HERON");
    let first = user.session("project").start();
    assert_eq!(
        first.context,
        "# This project (projects/project/context.md)\nHERON"
    );
    assert_has(&first.notices, "run `vaulthook upgrade --vault");
    assert_eq!(user.session("project").start().notices, "");
    let lesson = ["run", "record_lesson", "kind=learning", "text=A fact"];
    assert_has(&user.ok(&lesson), "in cerebrum.md");
    assert_has(
        &user.fails(&[&lesson[..], &["scope=project"]].concat()),
        "`vaulthook upgrade`",
    );
}

#[test]
fn it_shows_the_difference_and_the_wider_grants_and_asks() {
    let config = first_config("vault");
    let user = User::with_config(&config);
    user.ok(&["install"]);
    fs::remove_dir_all(user.path(".claude/skills/remember")).unwrap();
    user.write(".claude/skills/wiki/SKILL.md", "mine");
    let before = user.files("");
    for shown in [user.ok(&["upgrade", "--dry-run"]), user.fails(&["upgrade"])] {
        assert_has(&shown, "+[plugins.recap]");
        assert_has(&shown, "recap (bundled:recap) may:");
        assert_has(&shown, "wiki (bundled:wiki) may now also:");
        assert_has(&shown, "Adds ~/.claude/skills/remember/SKILL.md");
        assert_has(&shown, "your own skill wiki stays");
        assert_eq!(
            (user.read(CONFIG), user.files("")),
            (config.clone(), before.clone())
        );
    }
    user.ok(&["upgrade", "--yes"]);
    assert_has(
        &user.read(".claude/skills/remember/SKILL.md"),
        "record_lesson",
    );
    assert_eq!(user.read(".claude/skills/wiki/SKILL.md"), "mine");
    user.ok(&["doctor"]);
}

#[test]
fn the_users_edits_comments_and_places_stay() {
    let mut config = first_config("vault");
    for name in ["logs/", "sessions/", "wiki/", "cerebrum.md", "projects/"] {
        config = config.replace(&format!("\"{name}"), &format!("\"AI/{name}"));
    }
    for (old, new) in [
        ("AI/sessions/", "Chats/"),
        ("{date}-{id}.md\"", "{id}.md\" # MINE"),
        (
            "read = [\"prime.md\", ",
            "# MINE\nread = [\n  \"prime.md\", # MINE\n  ",
        ),
        (
            "settings.sections = [\n  { title = \"About",
            "settings.sections = [\n  { text = \"Be brief.\" }, # MINE\n  { title = \"About",
        ),
    ] {
        assert_has(&config, old);
        config = config.replace(old, new);
    }
    let user = User::with_config(&format!("\u{feff}{config}\n# MINE\n").replace('\n', "\r\n"));
    user.ok(&["plugin", "remove", "tracker"]);
    assert_has(
        &user.ok(&["upgrade", "--yes"]),
        "Kept your own `plugins.exporter.settings.path`",
    );
    let upgraded = user.read(CONFIG);
    assert_eq!(upgraded.matches("# MINE\r\n").count(), 5, "{upgraded}");
    assert_lacks(&upgraded, "tracker");

    let session = user.session("project");
    session.converse("Go", "THE-END");
    session.stop().assert_silent();
    user.ok_in(
        "project",
        &[
            "run",
            "record_lesson",
            "kind=learning",
            "scope=project",
            "text=LESSON",
        ],
    );
    let context = user.session("project").start().context;
    for part in [
        "Be brief.",
        "THE-END",
        "(Chats/",
        "LESSON",
        "(AI/projects/project/lessons.md)",
    ] {
        assert_has(&context, part);
    }
    user.write("vault/prime.md", "HERON");
    let subagent = json!({"agent_id": "a", "agent_type": "Explore"});
    let context = session.send("SubagentStart", subagent).context;
    assert_has(&context, "HERON");
    assert_has(&context, "LESSON");
    assert_lacks(&context, "Be brief.");
    assert_has(
        &user.read("vault/AI/Sessions.base"),
        "file.inFolder(\"Chats\")",
    );
    // What the user removes now is not put back.
    user.ok(&["plugin", "remove", "recap"]);
    assert_has(&user.ok(&["upgrade"]), "is up to date");
}

#[test]
fn it_says_when_the_hook_lacks_an_event_that_the_preset_now_uses() {
    for is_earlier in [true, false] {
        let user = User::with_config(&first_config("vault"));
        user.ok(&["install", "--agent", "codex"]);
        if is_earlier {
            user.edit(".codex/hooks.json", "SubagentStart", "Other");
        }
        let advice = "Codex does not send subagent-start yet; run `vaulthook install`.";
        assert_eq!(user.ok(&["upgrade", "--yes"]).contains(advice), is_earlier);
    }
}

#[test]
fn a_fresh_installation_lacks_no_event_with_any_agent() {
    let user = User::with_config(&first_config("vault"));
    for agent in ["codex", "gemini", "copilot", "opencode"] {
        user.ok(&["install", "--agent", agent]);
    }
    let report = user.ok(&["upgrade", "--yes"]);
    assert_has(&report, "Upgraded");
    assert_lacks(&report, "does not send");
}
