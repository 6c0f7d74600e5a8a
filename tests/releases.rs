//! What a release stored opens, whole, in every later one.

use crate::support::{Session, User, assert_has, assert_lacks, source};
use serde_json::json;
use sha2::{Digest, Sha256};
use std::fs;

const RELEASE: &str = "tests/fixtures/releases/0.1.0";
const SESSION: &str = "5e55101d-kept";
const NOTE: &str = "vault/sessions/2026-11-02-5e55101d.md";

fn upgraded_user() -> User {
    let user = User::new();
    user.copy(&format!("{RELEASE}/home"), "");
    for file in user.files("") {
        user.write(
            &file,
            user.read(&file)
                .replace("/home/user", user.home.to_str().unwrap()),
        );
    }
    user.write(
        "vault/.vaulthook/plugins/frozen.wasm",
        fs::read(source(RELEASE).join("plugin.wasm")).unwrap(),
    );
    for file in user.files("stored") {
        let stem = file.trim_start_matches("stored/").trim_end_matches(".json");
        let plugin = stem.trim_end_matches("-session");
        let source = if plugin == "frozen" {
            "frozen.wasm".into()
        } else {
            format!("bundled:{plugin}")
        };
        let session = if plugin == stem {
            String::new()
        } else {
            format!("\0claude-code\0{SESSION}")
        };
        let owner = format!(
            "{}\0{plugin}\0{source}{session}",
            user.path("vault").display()
        );
        let name = format!("{:.32x}", Sha256::digest(owner));
        user.write(
            &format!(".local/state/vaulthook/plugins/{name}"),
            user.read(&file),
        );
    }
    user
}

fn old_session(user: &User) -> Session<'_> {
    let mut session = user.session("project");
    (session.id, session.transcript) = (SESSION.into(), user.path("transcripts/kept.jsonl"));
    session
}

#[test]
fn its_vaults_are_still_approved_and_routed() {
    let user = upgraded_user();
    for (vault, count) in [("vault", 8), ("kennisbank", 7)] {
        let plugins = user.json(&["plugin", "list", "--json", "--vault", vault]);
        let approved = plugins
            .as_array()
            .unwrap()
            .iter()
            .filter(|plugin| plugin["approved"] == true);
        assert_eq!(approved.count(), count);
    }
    let reply = user.session("project").start();
    assert_has(&reply.context, "HERON");
    assert_has(&reply.context, "started: startup");
    assert_lacks(&reply.notices, "vaulthook:");
    assert_has(
        &user
            .session("project")
            .before_write("a.py", "eval(x)")
            .context,
        "a customer input",
    );
    user.session("private").start().assert_silent();
    user.session("work").start();
    assert_has(&user.read("Claude/.wolf/memory.md"), "## Session:");
    assert_has(
        &user.ok_in("vault", &["run", "wiki_candidates", "log=2026-12-25-mqtt"]),
        "MQTT",
    );
}

#[test]
fn its_state_and_log_are_still_read() {
    let user = upgraded_user();
    assert_has(
        &user.ok(&["log", "--plugin", "exporter"]),
        "sessions/2026-11-02-5e55101d.md",
    );
    assert_eq!(user.ok(&["run", "count"]), "|\n||\n");
    // The session keeps its vault, and the plugin its cursor.
    user.ok(&["vault", "default", "kennisbank"]);
    fs::remove_file(user.path("vault/notes/turn.md")).unwrap();
    old_session(&user).stop().assert_silent();
    assert_lacks(&user.read("vault/notes/turn.md"), "paho-mqtt");
}

#[test]
fn its_note_goes_on_where_it_stopped_with_or_without_state() {
    for keeps_state in [true, false] {
        let user = upgraded_user();
        if !keeps_state {
            fs::remove_dir_all(user.path(".local/state")).unwrap();
        }
        let (session, before) = (old_session(&user), user.read(NOTE));
        session.stop().assert_silent();
        assert_eq!(user.read(NOTE), before);

        let prompt = json!({
            "parentUuid": "r5", "type": "user", "message": {"role": "user", "content": "Now test it."},
            "uuid": "r6", "timestamp": "2026-11-02T09:40:00.000Z",
        });
        user.write(
            "transcripts/kept.jsonl",
            format!("{}{prompt}\n", user.read("transcripts/kept.jsonl")),
        );
        session.stop().assert_silent();
        assert_eq!(user.files("vault/sessions"), [NOTE]);
        let conversation = &before
            [before.find("## Conversation").unwrap()..before.find("<!-- vaulthook").unwrap()];
        assert_has(
            &user.read(NOTE),
            &format!("{conversation}### User · 2026-11-02 09:40\n\nNow test it.\n"),
        );
    }
}
