//! How paths are spelled on Windows. `acting`, `install` and `sandbox` have a `windows.rs` of their own.

use crate::support::{
    Session, User, assert_has, assert_lacks, portable, short_name, source, with_slashes,
};
use serde_json::json;
use std::path::PathBuf;

/// The ways in which agents spell a folder that exists.
fn spellings(user: &User, folder: &str) -> [PathBuf; 8] {
    let path = user.path(folder);
    let native = path.to_str().unwrap();
    [
        native.into(),
        native.to_lowercase().into(),
        native.to_uppercase().into(),
        format!(r"{native}\").into(),
        format!(r"\\?\{native}").into(),
        with_slashes(&path).into(),
        portable(&path).into(),
        path.with_file_name(short_name(&path)),
    ]
}

/// New sessions in a folder, for each spelling. Claude Code names it in a variable too, and Codex does not.
fn sessions<'a>(user: &'a User, folder: &str) -> Vec<Session<'a>> {
    user.write(&format!("{folder}/readme.md"), "");
    let mut sessions = Vec::new();
    for spelling in spellings(user, folder) {
        for agent in ["claude-code", "codex"] {
            let mut session = user.session(folder);
            (session.agent, session.opened) = (agent, spelling.clone());
            sessions.push(session);
        }
    }
    sessions
}

#[test]
fn a_folder_is_one_project_however_it_is_spelled() {
    let user = User::new();
    user.vault_of(
        "vault",
        &[("rogue", "on = ['prompt']", &["project", "identity"])],
    );
    let expected = format!("My Shop Front {}", portable(user.path("My Shop Front")));
    for session in sessions(&user, "My Shop Front") {
        session.prompt("Hello").assert_silent();
        assert_eq!(
            user.results("rogue"),
            [&expected, r#"ok ~/My Shop Front ["My Shop Front"]"#],
            "{:?}",
            session.opened
        );
    }
}

#[test]
fn routes_and_ignored_folders_hold_however_they_are_spelled() {
    let user = User::new();
    for vault in ["personal", "work"] {
        let says = format!("context 1 {vault}");
        user.vault_of(
            vault,
            &[("rogue", "on = ['prompt']\nallow = ['context']", &[&says])],
        );
    }
    let (job, secret) = (
        sessions(&user, "Day Job Code"),
        sessions(&user, "Secret Plans"),
    );
    user.ok(&["vault", "route", "day job code", "WORK"]);
    user.ok(&["vault", "ignore", r"~\secret*"]);
    for (sessions, vault) in [(job, "work"), (secret, "")] {
        for session in sessions {
            assert_eq!(
                session.prompt("Hello").context,
                vault,
                "{:?}",
                session.opened
            );
        }
    }
}

#[test]
fn a_rule_is_the_same_however_its_folder_is_typed() {
    let user = User::with_config("");
    user.write("Secret Plans/readme.md", "");
    for spelling in spellings(&user, "Secret Plans") {
        user.ok(&["vault", "ignore", spelling.to_str().unwrap()]);
        let ignored = user.json(&["vault", "list", "--json"])["ignored"].take();
        assert_eq!(ignored, json!([user.path("Secret Plans")]), "{spelling:?}");
    }
}

#[test]
fn a_tilde_stands_for_the_home_folder_although_no_shell_expands_it() {
    let user = User::new();
    user.ok_in("project", &["init", "~/notes", "--no-install"]);
    assert!(user.path("notes/vaulthook.toml").exists());
    for option in [&["--vault", r"~\notes"][..], &["--vault=~/notes"]] {
        let listed = user.ok_in("project", &[&["plugin", "list"], option].concat());
        assert_has(&listed, "Vault ~/notes");
    }
    assert_eq!(user.files("project"), [""; 0]);
}

#[test]
fn a_plugin_locates_a_note_portably_and_the_model_gets_a_path_that_its_tools_take() {
    let user = User::new();
    let note = user.path("vault/a.md");
    let says = format!("context 1 Read {}", portable(&note));
    let keys = "on = ['prompt']\nallow = ['context']\nread = ['*.md']";
    user.vault_of("vault", &[("rogue", keys, &["locate a.md", &says])]);
    let reply = user.session("project").prompt("Hello");
    assert_eq!(user.results("rogue")[0], format!("ok {}", portable(&note)));
    assert_eq!(reply.context, format!("Read {}", with_slashes(&note)));
}

#[test]
fn the_first_releases_plugin_gets_an_edit_with_portable_paths() {
    let (user, release) = (User::new(), source("tests/fixtures/releases/0.1.0"));
    let read = |path| std::fs::read(release.join(path)).unwrap();
    user.write("vault/.vaulthook/plugins/frozen.wasm", read("plugin.wasm"));
    user.configure(&String::from_utf8(read("home/vault/vaulthook.toml")).unwrap());
    let (session, project) = (user.session("project"), portable(user.path("project")));
    for file in [user.path("project/src/a.rs"), r"src\a.rs".into()] {
        let reply = session.before_tool("Write", json!({"file_path": file, "content": ""}));
        let seen = reply.context + &reply.reason;
        assert_has(&seen, &format!(r#"cwd: "{project}""#));
        // The plugin's answer quotes the file, which is then respelled for the model.
        assert_has(
            &seen,
            &format!(r#"path: "{}""#, with_slashes(user.path("project/src/a.rs"))),
        );
    }
}

#[test]
fn a_note_has_the_paths_of_a_transcript_in_their_portable_form() {
    let user = User::with_vault("default");
    let session = user.session("project");
    session.record("user", json!("Go"), json!({}));
    for (tool, file) in [
        ("Write", "project/src/a.rs"),
        ("Read", "project/b.rs"),
        ("Write", "other/c.rs"),
    ] {
        let input = json!({"file_path": user.path(file), "content": ""});
        let call = json!([{"type": "tool_use", "id": file, "name": tool, "input": input}]);
        session.record("assistant", call, json!({}));
        let result = json!([{"type": "tool_result", "tool_use_id": file, "content": "ok"}]);
        session.record("user", result, json!({}));
    }
    session.stop().assert_silent();
    let note = user.read(&user.files("vault/sessions")[0]);
    for part in [
        &*format!("project_dir: \"{}\"", portable(user.path("project"))),
        "**Write** `src/a.rs`",
        "**Read** `b.rs`",
        &format!("**Write** `{}`", portable(user.path("other/c.rs"))),
    ] {
        assert_has(&note, part);
    }
    assert_lacks(&note, "\\");
}

#[test]
fn a_message_spells_a_path_with_slashes() {
    let user = User::with_config("");
    user.write("vault/vaulthook.toml", "[");
    let file = with_slashes(user.path("vault/vaulthook.toml"));
    assert_has(&user.fails(&["plugin", "list"]), &format!("{file}, line 1"));
}
