//! Settings as a whole: what switches hooks off, what never matches, and what runs twice.

use super::*;

#[test]
fn levels_are_explained_as_adding_up() {
    let user = healthy();
    append(&user, USER_FILE, "Stop", group("echo a"));
    set_hooks(
        &user,
        LOCAL_FILE,
        json!({"Stop": [group("echo b"), group("echo c")]}),
    );
    assert_calm(&user);
    assert_eq!(
        message(&user, &[], "other-hooks"),
        "other hooks: 1 in ~/.claude/settings.json, 2 in ~/project/.claude/settings.local.json; \
         these files add up, and none replaces another"
    );
}

#[test]
fn a_file_that_does_not_parse_is_named_with_its_cause() {
    let user = healthy();
    for (text, cause) in [
        ("{\n  // mine\n}", "line 2"),
        ("{\"hooks\": {},\n\n}", "line 3"),
        ("[]", "not a JSON object"),
        (r#"{"hooks": {}, "hooks": {}}"#, "`hooks` twice"),
        (r#"{"hooks": {"Stop": [], "Stop": []}}"#, "`Stop` twice"),
    ] {
        user.write(LOCAL_FILE, text);
        assert_finds(&user, "problem settings-unreadable", cause);
    }
    for fine in ["", "\u{feff}{\r\n}\r\n", r#"{"model": "\ud83e"}"#] {
        user.write(LOCAL_FILE, fine);
        assert_calm(&user);
    }
}

#[test]
fn a_malformed_entry_is_named_with_what_it_costs() {
    let user = healthy();
    let flat = json!([{"type": "command", "command": "true"}]);
    let with = |handler: Value| json!({"hooks": {"Stop": [{"hooks": [handler]}]}});
    for (settings, part) in [
        (
            json!({"hooks": {"PreToolUse": flat}}),
            "hooks.PreToolUse[0] has no `hooks` list, which switches off every hook",
        ),
        (
            json!({"hooks": {"Stop": flat}}),
            "hooks.Stop[0] has no `hooks` list, so it does not run",
        ),
        (
            json!({"hooks": {"Stop": "true"}}),
            "hooks.Stop is not a list",
        ),
        (json!({"hooks": []}), "`hooks` is not an object"),
        (
            json!({"PreToolUse": [group("true")]}),
            "outside `hooks`, which switches off every hook",
        ),
        (json!({"Hooks": {}}), "`Hooks` is outside"),
        (
            json!({"hooks": {"Stop": [{"matcher": [], "hooks": []}]}}),
            "`matcher` that is not text",
        ),
        (
            with(json!({"command": "true"})),
            "hooks.Stop[0].hooks[0] has no `type`",
        ),
        (
            with(json!({"type": "shell", "command": "true"})),
            "unknown `type`",
        ),
        (with(json!({"type": "command"})), "no `command`"),
        (
            with(json!({"type": "command", "command": "true", "timeout": "5"})),
            "`timeout`",
        ),
    ] {
        user.write(PROJECT_FILE, settings.to_string());
        assert_finds(&user, "problem entry-malformed", part);
    }
}

#[test]
fn a_switch_in_any_file_turns_all_off() {
    let user = healthy();
    user.write(
        LOCAL_FILE,
        r#"{"disableAllHooks": false, "env": {"VAULTHOOK_OFF": "0"}}"#,
    );
    assert_calm(&user);
    user.write(PROJECT_FILE, r#"{"disableAllHooks": true}"#);
    assert_finds(
        &user,
        "problem hooks-disabled",
        "true in ~/project/.claude/settings.json",
    );
    user.write(PROJECT_FILE, r#"{"env": {"VAULTHOOK_OFF": "1"}}"#);
    assert_finds(
        &user,
        "problem switched-off",
        "~/project/.claude/settings.json",
    );
}

#[test]
fn event_names_are_checked() {
    let user = healthy();
    for event in [
        "sessionStart",
        "session-start",
        "session_start",
        "SesionStart",
    ] {
        set_hooks(&user, PROJECT_FILE, json!({event: [group("true")]}));
        assert_finds(&user, "problem event-misspelled", "write `SessionStart`");
    }
    set_hooks(&user, PROJECT_FILE, json!({"PreCommit": [group("true")]}));
    assert_finds(&user, "note event-unknown", "`PreCommit`");
    set_hooks(
        &user,
        PROJECT_FILE,
        json!({"Notification": [group("true")], "SubagentStop": []}),
    );
    assert_calm(&user);
}

#[test]
fn a_matcher_that_selects_nothing_is_found() {
    let user = healthy();
    let set = |matcher: &str| {
        let group = json!({"matcher": matcher, "hooks": group("true")["hooks"]});
        set_hooks(&user, PROJECT_FILE, json!({"PreToolUse": [group]}));
    };
    for (matcher, part) in [
        ("bash", "write `Bash`"),
        ("Write|edit", "write `Edit`"),
        ("*.py", "no valid regex"),
    ] {
        set(matcher);
        assert_finds(&user, "problem matcher-invalid", part);
    }
    for matcher in ["", "*", "Write|Edit", "Bash|bash", "mcp__.*", "^(?!Read).*"] {
        set(matcher);
        assert_calm(&user);
    }
}

#[test]
fn one_hook_in_two_spellings_runs_twice() {
    let user = healthy();
    user.script("lint", "");
    let on = |matcher: &str, command: &str| json!({"matcher": matcher, "hooks": group(command)["hooks"]});
    append(&user, USER_FILE, "PreToolUse", on("Write|Edit", "~/lint"));
    for once in [
        on("Write", "~/lint"),
        on("Bash", "\"$HOME\"/lint"),
        on("", "~/lint --strict"),
    ] {
        set_hooks(&user, PROJECT_FILE, json!({"PreToolUse": [once]}));
        assert_calm(&user);
    }
    for twice in [on("Edit", "\"$HOME\"/lint"), on("", "~/lint ")] {
        set_hooks(&user, PROJECT_FILE, json!({"PreToolUse": [twice]}));
        assert_finds(
            &user,
            "problem runs-twice",
            "`~/lint` (PreToolUse in ~/.claude/settings.json)",
        );
    }
}

#[test]
fn a_script_that_a_plugin_replaces_is_named_while_both_run() {
    let user = healthy();
    for (event, script, level, plugin) in [
        (
            "SessionStart",
            ".wolf/hooks/session-start.js",
            "problem",
            "tracker",
        ),
        ("Stop", "export-session.py", "note", "exporter"),
    ] {
        place(&user, script);
        set_hooks(
            &user,
            PROJECT_FILE,
            json!({event: [group(&format!("~/{script}"))]}),
        );
        assert_finds(
            &user,
            &format!("{level} job-done-twice"),
            &format!("plugin disable {plugin}"),
        );
        user.ok(&["plugin", "disable", plugin]);
        assert_calm(&user);
    }
    let unrelated = json!({"SessionStart": [group("echo bd prime")], "UserPromptSubmit": [group("echo injection-guard")]});
    set_hooks(&user, PROJECT_FILE, unrelated);
    assert_calm(&user);
}

#[test]
fn from_a_subfolder_only_the_repositorys_local_settings_count() {
    let user = healthy();
    user.write("project/.git/HEAD", "");
    user.write("project/src/main.rs", "");
    let from_src = || complaints(&user, &["--project", "src"]);
    set_hooks(&user, PROJECT_FILE, json!({"Stop": [group("true")]}));
    assert_calm(&user);
    assert_only(
        &from_src(),
        "note settings-not-loaded",
        "start it in ~/project",
    );
    user.write(PROJECT_FILE, r#"{"disableAllHooks": true}"#);
    assert_eq!(from_src(), [""; 0]);
    user.write(LOCAL_FILE, r#"{"disableAllHooks": true}"#);
    assert_only(&from_src(), "problem hooks-disabled", "settings.local.json");
}

/// A script under exactly this name.
fn place(user: &User, path: &str) {
    #[cfg(unix)]
    user.executable_file(path, "");
    #[cfg(windows)]
    user.write(path, "");
}
