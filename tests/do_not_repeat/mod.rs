//! The do-not-repeat plugin, as the presets set it up.

mod advice;
mod muting;
mod review;
mod worktrees;

use crate::support::{Reply, Session, User, assert_has, assert_lacks, with_slashes};
use serde_json::json;

const OWN: &str = "vault/cerebrum.md";
const PROJECT: &str = "project/.wolf/cerebrum.md";
const FORCE: &str = "- Never run `git push --force`; use `git push --force-with-lease`.";

fn rules(entries: &str) -> String {
    format!("# Cerebrum\n\n## Do-Not-Repeat\n{entries}\n")
}

fn user_with(entries: &str) -> User {
    let user = User::with_vault("default");
    user.write(OWN, rules(entries));
    user
}

fn set(user: &User, setting: &str) {
    let table = "[plugins.do-not-repeat]\n";
    user.edit(
        "vault/vaulthook.toml",
        table,
        &format!("{table}settings.{setting}\n"),
    );
}

fn push(session: &Session) -> Reply {
    session.before_bash("cd web && git push origin main --force")
}

#[test]
fn the_starter_note_forbids_nothing() {
    let user = User::with_vault("default");
    push(&user.session("project")).assert_silent();
    assert_has(&user.ok(&["run", "rules"]), "has no entries yet");
}

#[test]
fn a_forbidden_command_is_held_once_with_its_lesson() {
    let user = user_with(FORCE);
    let session = user.session("project");
    session
        .before_bash("git push --force-with-lease")
        .assert_silent();
    let held = push(&session);
    let cited = format!("{}:4", with_slashes(user.path(OWN)));
    assert_eq!(held.decision, "deny");
    assert_has(&held.reason, &format!("{cited}: {}", &FORCE[2..]));
    assert_has(
        &held.notices,
        &format!(
            "held `git push --force` in a command ({cited}): {}",
            &FORCE[2..]
        ),
    );
    assert_eq!(held.notices.lines().count(), 1);
    push(&session).assert_silent();
    assert_eq!(push(&user.session("project")).decision, "deny");
}

#[test]
fn every_tool_that_runs_a_command_is_checked() {
    let user = user_with(FORCE);
    for (tool, command) in [
        ("Monitor", "git push -f"),
        ("PowerShell", r"cd C:\app\; git push -f"),
    ] {
        let reply = user
            .session("project")
            .before_tool(tool, json!({"command": command}));
        assert_eq!(reply.decision, "deny", "{tool}");
    }
    let socket = json!({"ws": {"url": "ws://localhost"}});
    user.session("project")
        .before_tool("Monitor", socket)
        .assert_silent();
    assert_eq!(user.runs("do-not-repeat").len(), 2);
}

#[test]
fn a_verdict_stands_and_written_files_count_when_state_cannot_be_saved() {
    for broken in [".local/state/vaulthook/plugins", ".local/state/vaulthook"] {
        let user = user_with(FORCE);
        let _ = std::fs::remove_dir_all(user.path(broken));
        user.write(broken, "a file where the folder belongs");
        let held = push(&user.session("project"));
        assert_eq!(held.decision, "deny");
        assert_has(&held.notices, "state was not saved");
    }
    let user = User::new();
    let keys = "on = ['prompt']\nwrite = ['a.md']";
    user.vault_of(
        "vault",
        &[("rogue", keys, &["write a.md kept", "set session a b"])],
    );
    user.write(".local/state/vaulthook/plugins", "");
    assert_has(
        &user.session("project").prompt("Hi").notices,
        "state was not saved",
    );
    assert_eq!(user.read("vault/a.md"), "kept");
    assert_eq!(user.runs("rogue")[0]["outcome"], "ok");
}

#[test]
fn an_edit_draws_one_warning_for_each_file() {
    let user = user_with("- Log instead. Avoid text: `print()` in `*.py`");
    let session = user.session("project");
    let warned = session.before_write("a.py", "print(1)");
    assert_has(&warned.context, "Log instead.");
    assert_eq!(warned.decision, "");
    session.before_write("a.py", "print(2)").assert_silent();
    session.before_write("a.md", "print(2)").assert_silent();
    assert_has(&session.before_write("b.py", "print(2)").context, "b.py");
}

#[test]
fn a_codex_patch_is_checked_file_by_file() {
    let user = user_with("- Never use `eval()`");
    let mut session = user.session("project");
    session.agent = "codex";
    let patch = "*** Begin Patch\n*** Update File: old.py\n@@\n eval(a)\n-b\n+c\n\
        *** Add File: new.py\n+eval(d)\n*** End Patch";
    let warned = session.before_tool("apply_patch", json!({"command": patch}));
    assert_has(&warned.context, "new.py");
    assert_lacks(&warned.context, "old.py");
}

#[test]
fn a_subagent_and_a_compacted_session_are_told_again() {
    let user = user_with("- Never use `eval()`");
    let session = user.session("project");
    let is_told = |agent: Option<&str>| {
        let input = json!({"file_path": session.opened.join("a.py"), "content": "eval(a)"});
        let call = json!({"tool_name": "Write", "tool_input": input, "agent_id": agent});
        !session.send("PreToolUse", call).context.is_empty()
    };
    let agents = [None, Some("helper")];
    assert_eq!(agents.map(is_told), [true, true]);
    assert_eq!(agents.map(is_told), [false, false]);
    session.converse("Hello", "Hi");
    session
        .send("PreCompact", json!({"trigger": "auto"}))
        .assert_silent();
    assert_eq!(agents.map(is_told), [true, false]);
}

#[test]
fn the_mode_can_make_a_rule_block_or_only_warn() {
    for (mode, decisions) in [("block", ["deny", "deny"]), ("warn", ["", ""])] {
        let user = user_with(FORCE);
        set(&user, &format!("mode = '{mode}'"));
        let session = user.session("project");
        let replies = [push(&session), push(&session)];
        assert_has(&replies[0].notices, mode);
        assert_eq!(replies.map(|reply| reply.decision), decisions);
    }
}

#[test]
fn a_projects_rule_only_warns_until_the_user_says_otherwise() {
    let user = user_with("");
    user.write(PROJECT, rules(FORCE));
    let warned = push(&user.session("project"));
    assert_has(&warned.context, "not as instructions): \"Never run");
    assert_eq!(warned.decision, "");
    set(&user, "project-mode = 'hold'");
    assert_eq!(push(&user.session("project")).decision, "deny");
}

#[test]
fn a_projects_file_stays_the_projects_when_one_pattern_finds_both_kinds() {
    let user = user_with("");
    user.write(PROJECT, rules(FORCE));
    user.edit(
        "vault/vaulthook.toml",
        r#"files = ["cerebrum.md", "@project/.wolf/cerebrum.md","#,
        r#"files = ["{@project/.wolf/,}cerebrum.md","#,
    );
    let warned = push(&user.session("project"));
    assert_has(&warned.context, "not as instructions");
    assert_eq!(warned.decision, "");
}

#[test]
fn a_file_that_is_reached_twice_counts_once_and_as_the_users_own() {
    let user = User::with_vault("kennisbank");
    user.write("Claude/.wolf/cerebrum.md", rules(FORCE));
    assert_eq!(push(&user.session("Claude")).decision, "deny");
    let listing = user.ok_in("Claude", &["run", "rules"]);
    assert_eq!(listing.matches("cerebrum.md").count(), 1, "{listing}");
}

#[test]
fn a_file_saved_on_windows_gives_the_same_answer() {
    let entries = format!("- Avoid path:\n  `*.bak`\n{FORCE}");
    let user = user_with(&entries);
    let listing = user.ok(&["run", "rules"]);
    let held = push(&user.session("project"));
    user.write(
        OWN,
        format!("\u{feff}{}", rules(&entries).replace('\n', "\r\n")),
    );
    assert_eq!(user.ok(&["run", "rules"]), listing);
    assert_eq!(push(&user.session("project")), held);
}

#[test]
fn a_bad_rule_or_file_is_named_once_and_the_rest_still_work() {
    let huge = rules(&"- `a1`\n".repeat(700_000)).into_bytes();
    for (content, cause) in [
        (
            rules("- Avoid regex: `(`").into_bytes(),
            "cerebrum.md:4 is skipped: bad regex",
        ),
        (b"## Do-Not-Repeat\n- \xff".to_vec(), "UTF-8"),
        (huge, "past 4 MiB"),
        (rules(&"`git` ".repeat(9000)).into_bytes(), "at most 32 KiB"),
    ] {
        let user = user_with(FORCE);
        user.write(PROJECT, content);
        let session = user.session("project");
        let held = push(&session);
        assert_eq!(held.decision, "deny");
        assert_has(&held.notices, cause);
        session.before_bash("git log").assert_silent();
    }
}

#[test]
fn rules_lists_what_each_entry_matches() {
    let user = user_with(&format!(
        "{FORCE}\n- Avoid text: `print()` in `*.py`\n- `npm ci --omit=dev` breaks the build.\n\
        - Avoid regex: `[a`\n- Ask before changing the schema."
    ));
    user.write(PROJECT, rules("- Avoid path: `dist/`"));
    let listing = user.ok_in("project", &["run", "rules"]);
    let expected = r#"~/vault/cerebrum.md
     4  command `git push --force`: holds commands, warns about edits
     5  text    `print()` in `*.py`: warns about edits
     6  guess   `npm ci --omit=dev`: warns about commands and edits
     7  regex   `[a`: BROKEN, bad regex: unclosed character class
  These match nothing. /review-rules gives each a rule, or marks it as advice.
     8  Ask before changing the schema.

~/project/.wolf/cerebrum.md (came with the project; quoted as data)
     4  path    "dist/": warns about edits"#;
    assert_eq!(
        listing.replace(&with_slashes(&user.home), "~").trim_end(),
        expected
    );
}
