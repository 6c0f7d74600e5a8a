//! What release 0.2.0 stored, and the plugin that was built against it.

use super::{
    Release, absolute, add_record, approved_plugins, conversation, name_for, place_state, resumed,
};
use crate::support::{Session, User, assert_has, assert_lacks, own_path};
use serde_json::json;
use sha2::{Digest, Sha256};
use std::fs;

const RELEASE: Release = Release("0.2.0");
const DATA: &str = ".local/share/vaulthook";
/// No test asks this address for anything.
const ORIGIN: &str = "http://127.0.0.1:8020/latest/frozen.wasm";
const REPOSITORY: &str = "example.com/acme/shop";

/// A Claude Code session in `~/shop`. Its last answer is pending, and a check of its edit is due.
const CLAUDE: &str = "c1a0de00-shop";
const CLAUDE_NOTE: &str = "vault/sessions/2026-12-20-fix-the-cart-total-c1a0de00.md";
/// A Codex session in `~/shop`.
const CODEX: &str = "c0de0000-shop";
const CODEX_NOTE: &str = "vault/sessions/2026-12-21-add-a-coupon-field-c0de0000.md";
/// A session in `~/work`, which is routed to `~/work-vault`.
const ROUTED: &str = "0ff1ce00-work";
/// A session in `~/shop-fix`, a worktree of `~/shop` that is gone.
const IN_WORKTREE: &str = "b4a9c400-tree";
/// A session that began with `VAULTHOOK_OFF`.
const KEPT_OUT: &str = "5ec4e700-off";

fn upgraded_user() -> User {
    let mut user = RELEASE.user();
    // The config's one program is vaulthook itself.
    user.set_env("PATH", own_path().parent().unwrap().to_str().unwrap());
    user.add_repository("shop", &format!("https://{REPOSITORY}.git"));

    let plugin = RELEASE.plugin();
    let download = format!("{DATA}/downloads/{:x}.wasm", Sha256::digest(&plugin));
    user.write(&download, plugin);
    for file in user.files("stored") {
        match &Vec::from_iter(file.trim_end_matches(".json").split('/'))[1..] {
            ["projects", vault, name] => {
                let vault = name_for(&[&absolute(&user, vault)]);
                user.write(&format!("{DATA}/projects/{vault}/{name}"), user.read(&file));
            }
            ["state", session @ .., entry] => {
                let source = match *entry {
                    "frozen" => ORIGIN.into(),
                    "advice" => "bundled:recall".into(),
                    _ => format!("bundled:{entry}"),
                };
                place_state(&user, &file, &[&[*entry, &source], session].concat());
            }
            _ => panic!("{file} has no place"),
        }
    }
    user
}

fn old_session<'a>(user: &'a User, folder: &str, id: &str) -> Session<'a> {
    let mut session = resumed(user, folder, id, id);
    if id == CODEX {
        session.agent = "codex";
    }
    session
}

fn add_codex_prompt(user: &User, text: &str) {
    let content = json!([{"type": "input_text", "text": text}]);
    let record = json!({
        "timestamp": "2026-12-21T09:40:00.000Z", "type": "response_item",
        "payload": {"type": "message", "role": "user", "content": content},
    });
    add_record(user, CODEX, record);
}

#[test]
fn its_plugin_still_passes_its_cases() {
    let user = User::new();
    user.copy(&RELEASE.folder(), "frozen");
    let printed = user.ok_in("frozen", &["plugin", "test", "plugin.wasm"]);
    assert_has(&printed, "6 of 6 passed");
}

#[test]
fn its_vaults_are_still_approved_and_its_download_runs() {
    let user = upgraded_user();
    assert_eq!(approved_plugins(&user, "vault"), 15);
    assert_eq!(approved_plugins(&user, "work-vault"), 1);
    let plugins = user.json(&["plugin", "list", "--json"]);
    let mut plugins = plugins.as_array().unwrap().iter();
    let frozen = plugins.find(|it| it["name"] == "frozen").unwrap();
    assert_eq!(frozen["origin"], ORIGIN);
    assert_eq!(frozen["version"], "0.2.0");

    let explained = user.ok_in("shop", &["preview", "--prompt", "Hello"]);
    assert_has(&explained, "the prompt has 5 bytes");
    // The entry excludes `notes/private`.
    let found = user.ok_in("shop", &["run", "find", "text=note"]);
    assert_has(&found, "notes/open.md");
    assert_lacks(&found, "closed");
}

#[test]
fn its_approvals_still_hold_back_what_is_wider() {
    for (old, wider) in [
        ("max-resumes = 1", "max-resumes = 2"),
        (r#"in = ["~/shop"]"#, r#"in = ["~"]"#),
        (r#""fail""#, r#""log""#),
        (r#", "!notes/private""#, ""),
    ] {
        let user = upgraded_user();
        user.edit("vault/vaulthook.toml", old, wider);
        assert_eq!(approved_plugins(&user, "vault"), 14, "{old}");
    }
}

#[test]
fn its_routes_and_ignored_folders_hold_with_the_list_or_only_its_backup() {
    for has_list in [true, false] {
        let user = upgraded_user();
        if !has_list {
            fs::remove_file(user.path(&format!("{DATA}/vaults.json"))).unwrap();
            user.ok(&["trust", "--yes", "--vault", "work-vault"]);
        }
        user.session("clients/acme").start().assert_silent();
        let session = user.session("work");
        session.converse("Plan the week.", "Done.");
        session.stop().assert_silent();
        assert_eq!(user.files("work-vault/sessions").len(), 1);
    }
}

#[test]
fn its_notes_still_brief_a_new_session_with_or_without_state() {
    for keeps_state in [true, false] {
        let user = upgraded_user();
        if !keeps_state {
            fs::remove_dir_all(user.path(".local/state")).unwrap();
        }
        let reply = user.session("shop").start();
        for told in [
            "HERON",
            "The shop runs on port 8080.",
            "Added the coupon field.",
            "Validate the coupon code",
            "Invoice prices are whole cents.",
            "Dates are written year first.",
        ] {
            assert_has(&reply.context, told);
        }
        assert_lacks(&reply.context, "Use black");
        assert_lacks(&reply.notices, "vaulthook:");
    }
}

#[test]
fn its_recorded_and_reviewed_rules_hold_and_a_retired_one_does_not() {
    let user = upgraded_user();
    let session = user.session("shop");
    for (command, decision) in [
        ("pip install flask", "deny"),
        ("make wipe", "deny"),
        ("ruff format", ""),
    ] {
        assert_eq!(session.before_bash(command).decision, decision, "{command}");
    }
}

#[test]
fn a_project_keeps_its_name_from_a_namesake() {
    let user = upgraded_user();
    user.add_repository("other/shop", "https://example.com/other/shop.git");
    let identity = |folder| user.ok_in(folder, &["run", "identity", "text=shop"]);
    assert_has(&identity("other/shop"), "[] false");
    assert_has(&identity("shop"), r#"["shop"] true"#);
}

#[test]
fn a_session_with_an_expiring_record_keeps_its_vault() {
    let user = upgraded_user();
    user.ok(&["vault", "default", "work-vault"]);
    add_codex_prompt(&user, "Now test it.");
    old_session(&user, "shop", CODEX).stop().assert_silent();
    assert_has(&user.read(CODEX_NOTE), "Now test it.");
    assert_eq!(user.files("work-vault/sessions"), [""; 0]);
}

#[test]
fn lasting_records_and_what_is_kept_out_hold_without_the_state_folder() {
    let user = upgraded_user();
    fs::remove_dir_all(user.path(".local/state")).unwrap();
    user.ok(&["vault", "forget", "work"]);
    for (folder, id) in [
        ("work", ROUTED),
        ("shop-fix", IN_WORKTREE),
        ("shop", KEPT_OUT),
    ] {
        let session = old_session(&user, folder, id);
        session.converse("Go on.", "Done.");
        session.stop();
    }
    let routed = "work-vault/sessions/2026-05-04-0ff1ce00.md";
    assert_eq!(user.files("work-vault/sessions"), [routed]);
    let of_worktree = "vault/sessions/2026-05-04-go-on-b4a9c400.md";
    assert_eq!(
        user.files("vault/sessions"),
        [of_worktree, CLAUDE_NOTE, CODEX_NOTE]
    );
    assert_has(&user.read(of_worktree), REPOSITORY);
}

#[test]
fn its_plugins_remember_what_they_stored() {
    let user = upgraded_user();
    assert_eq!(user.ok_in("shop", &["run", "count"]), "||\n");

    // The old session has had this lesson and this hold, and a new one has not.
    let (old, new) = (old_session(&user, "shop", CLAUDE), user.session("shop"));
    let prompt = "Are invoice prices whole cents?";
    assert_has(&new.prompt(prompt).context, "A lesson that may bear");
    assert_lacks(&old.prompt(prompt).context, "A lesson that may bear");
    old.before_bash("pip install flask").assert_silent();

    add_codex_prompt(&user, "Now test it.");
    let reply = old_session(&user, "shop", CODEX).send("PreCompact", json!({"trigger": "manual"}));
    assert_has(&reply.notices, "user: Now test it.");
    assert_lacks(&reply.notices, "coupon");
}

#[test]
fn a_check_that_was_due_runs_and_resumes_only_as_often_as_approved() {
    let user = upgraded_user();
    let session = old_session(&user, "shop", CLAUDE);
    assert_has(&session.stop().reason, "`tests` failed with exit code 2");

    let input = json!({"file_path": user.path("shop/cart.py"), "content": "total = 1"});
    let edit = json!({"tool_name": "Write", "tool_input": input, "tool_response": {}});
    session.send("PostToolUse", edit);
    let reply = session.send("Stop", json!({"stop_hook_active": true}));
    assert_eq!(reply.decision, "");
}

#[test]
fn every_line_of_its_log_is_still_read() {
    let user = upgraded_user();
    let stored = user.read(".local/state/vaulthook/log.jsonl");
    let read = user.json(&["log", "--json", "-n", "100"]);
    assert_eq!(read.as_array().unwrap().len(), stored.lines().count());
    assert_has(&user.ok(&["log", "--plugin", "checks"]), "program-end");
}

#[test]
fn each_agents_note_goes_on_where_it_stopped_with_or_without_state() {
    for keeps_state in [true, false] {
        let user = upgraded_user();
        if !keeps_state {
            fs::remove_dir_all(user.path(".local/state")).unwrap();
        }
        let before = [CLAUDE_NOTE, CODEX_NOTE].map(|note| user.read(note));
        // The stored answer takes the place of the pending one, and so appears once.
        let answer = json!([{"type": "text", "text": "The total is now recomputed."}]);
        for (parent, id, role, content) in [
            ("r2", "r3", "assistant", answer),
            ("r3", "r4", "user", json!("Now test it.")),
        ] {
            let record = json!({
                "parentUuid": parent, "type": role, "message": {"role": role, "content": content},
                "uuid": id, "timestamp": "2026-12-21T09:40:00.000Z",
            });
            add_record(&user, CLAUDE, record);
        }
        add_codex_prompt(&user, "Now test it.");

        let sessions = [(CLAUDE, CLAUDE_NOTE), (CODEX, CODEX_NOTE)];
        for ((id, note), before) in sessions.into_iter().zip(&before) {
            old_session(&user, "shop", id).stop();
            let added = "### User · 2026-12-21 09:40\n\nNow test it.\n\n";
            assert_eq!(
                conversation(&user.read(note)),
                [conversation(before), added].concat()
            );
        }
        assert_eq!(user.files("vault/sessions"), [CLAUDE_NOTE, CODEX_NOTE]);
    }
}
