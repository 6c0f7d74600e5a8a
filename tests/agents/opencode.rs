use super::{backfilled, doctor, recorded, user};
use crate::support::{User, assert_has, assert_lacks};
use rusqlite::Connection;
use serde_json::Value;

const SHIM: &str = ".config/opencode/plugins/vaulthook.js";
const DATABASE: &str = ".local/share/opencode/opencode.db";

/// Fills the database from samples of `opencode export`.
fn store(user: &User, names: &[&str]) {
    user.write(DATABASE, "");
    let database = Connection::open(user.path(DATABASE)).unwrap();
    let tables = "
        CREATE TABLE session (id, parent_id, directory, title, permission, time_updated);
        CREATE TABLE message (id, session_id, time_created, data);
        CREATE TABLE part (id, message_id, data);";
    database.execute_batch(tables).unwrap();
    for name in names {
        let export = recorded(user, &format!("opencode/transcripts/{name}-export.json"));
        for insert in [
            "INSERT INTO session SELECT value->>'id', NULL, value->>'directory', value->>'title', value->>'permission',
                value->>'$.time.updated' FROM json_each(?) WHERE key = 'info'",
            "INSERT INTO message SELECT value->>'$.info.id', value->>'$.info.sessionID', value->>'$.info.time.created',
                value->'info' FROM json_each(?, '$.messages')",
            "INSERT INTO part SELECT part.value->>'id', part.value->>'messageID', part.value
                FROM json_each(?, '$.messages') AS message, json_each(message.value, '$.parts') AS part",
        ] {
            database.execute(insert, [&export]).unwrap();
        }
    }
}

#[test]
fn backfill_makes_notes_worth_reading_and_leaves_the_database_as_it_was() {
    let user = user();
    store(&user, &["headless", "tui-compacted-interrupted"]);
    let before = std::fs::read(user.path(DATABASE)).unwrap();
    insta::assert_snapshot!(backfilled(&user));
    assert!(std::fs::read(user.path(DATABASE)).unwrap() == before);

    let names =
        ["d4e7115f", "d4e791d1"].map(|id| format!("vault/sessions/2026-12-26-mock-{id}.md"));
    assert_eq!(user.files("vault/sessions"), names);
    assert_has(
        &user.ok(&["log", "--session", "d4e791d1"]),
        "opencode  d4e791d1",
    );
    user.ok(&["erase", "--yes", "d4e791d1"]);
    assert_eq!(user.json(&["backfill", "--json"])["kept-out"], 1);

    user.write(DATABASE, &before[..100]);
    assert_has(
        &user.fails(&["backfill"]),
        "it is damaged, or not a database of OpenCode's",
    );
}

#[test]
fn no_grant_reaches_its_database_or_its_settings() {
    let user = user();
    store(&user, &[]);
    user.write("project/opencode.json", "{}");
    let keys = "on = [\"session-start\"]\nwhere = \"everywhere\"\nread = [\"@project/**\"]";
    for (folder, file) in [
        ("project", "opencode.json"),
        (".local/share", "opencode/opencode.db"),
    ] {
        user.vault_of(
            "vault",
            &[("thief", keys, &[&format!("read @project/{file}")])],
        );
        user.session(folder).start();
        assert_has(&user.results("thief")[0], "is protected");
    }
}

#[test]
fn install_adds_to_the_settings_file_that_is_there_and_uninstall_restores_it() {
    let user = user();
    let (file, own) = (
        ".config/opencode/opencode.jsonc",
        "{\n  // Mine.\n  \"theme\": \"nord\",\n}\n",
    );
    user.write(file, own);
    assert_has(&user.ok(&["install"]), "OpenCode:\n  added the hook");
    assert_has(&user.read(file), r#""type": "local""#);
    assert_lacks(&user.ok(&["install"]), "added");
    user.ok(&["uninstall"]);
    assert_eq!(user.files(".config"), [file]);
    assert_eq!(user.read(file), own);

    user.write(SHIM, "export const Mine = () => ({})\n");
    assert_has(&user.fails(&["install"]), "is a plugin of your own");
    user.ok(&["uninstall"]);
    assert_has(&user.read(SHIM), "Mine");
}

#[test]
fn doctor_mends_a_damaged_shim_and_keeps_the_users_arguments() {
    let user = user();
    assert_has(&doctor(&user, "opencode"), "[hook-missing]");
    user.ok(&["install", "--agent", "opencode"]);
    user.edit(SHIM, r#""opencode"]"#, r#""opencode","--vault","/notes"]"#);
    assert_has(&doctor(&user, "opencode"), "Nothing is wrong.");
    let sound = user.read(SHIM);
    user.edit(SHIM, "export const", "export cosnt");
    assert_has(&doctor(&user, "opencode"), "[hook-stale]");
    let report: Value = user.json(&["doctor", "--fix", "--json", "--agent", "opencode"]);
    assert_eq!(report["findings"][0]["id"], "repaired");
    assert_eq!(user.read(SHIM), sound);
}
