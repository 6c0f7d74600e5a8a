//! What release 0.1.0 stored. `authors.rs` runs the cases of its plugin.

use super::{Release, add_record, approved_plugins, conversation, place_state, resumed};
use crate::support::{Session, User, assert_has, assert_lacks};
use serde_json::json;
use std::fs;

const RELEASE: Release = Release("0.1.0");
const SESSION: &str = "5e55101d-kept";
const NOTE: &str = "vault/sessions/2026-11-02-5e55101d.md";

fn upgraded_user() -> User {
    let user = RELEASE.user();
    user.write("vault/.vaulthook/plugins/frozen.wasm", RELEASE.plugin());
    for file in user.files("stored") {
        let stem = file.trim_start_matches("stored/").trim_end_matches(".json");
        let plugin = stem.trim_end_matches("-session");
        let source = match plugin {
            "frozen" => "frozen.wasm".into(),
            _ => format!("bundled:{plugin}"),
        };
        let mut owner = vec![plugin, &source];
        if plugin != stem {
            owner.extend(["claude-code", SESSION]);
        }
        place_state(&user, &file, &owner);
    }
    user
}

fn old_session(user: &User) -> Session<'_> {
    resumed(user, "project", SESSION, "kept")
}

#[test]
fn its_vaults_are_still_approved_and_routed() {
    let user = upgraded_user();
    for (vault, count) in [("vault", 8), ("kennisbank", 7)] {
        assert_eq!(approved_plugins(&user, vault), count);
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
        add_record(&user, "kept", prompt);
        session.stop().assert_silent();
        assert_eq!(user.files("vault/sessions"), [NOTE]);
        let conversation = conversation(&before);
        assert_has(
            &user.read(NOTE),
            &format!("{conversation}### User · 2026-11-02 09:40\n\nNow test it.\n"),
        );
    }
}
