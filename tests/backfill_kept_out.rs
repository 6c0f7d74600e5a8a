//! `vaulthook backfill` and the conversations that the hook kept out, or whose vault is gone.

use crate::backfill::{assert_counts, counts, notes, past, with_two_vaults};
use crate::support::{Session, User, all_of, assert_has, assert_lacks, pipe};
use serde_json::json;
use std::fs;

const FLAG: &str = "--include-kept-out";

fn file<'a>(session: &'a Session) -> &'a str {
    session.transcript.to_str().unwrap()
}

fn switched_off<'a>(user: &'a User, prompt: &str) -> Session<'a> {
    let session = past(user, "project", prompt);
    let payload = session.payload("Stop", json!({}));
    pipe(
        session.command().env("VAULTHOOK_OFF", "1"),
        payload.as_bytes(),
    );
    session
}

#[test]
fn each_is_counted_with_its_reason_and_the_way_back() {
    let user = User::with_vault("default");
    let off = switched_off(&user, "Off the record");
    let erased = past(&user, "project", "Regretted");
    erased.stop();
    user.ok(&["erase", "--yes", &erased.id]);
    past(&user, "marked", "Marked");
    user.write("marked/.vaulthook-private", "");
    past(&user, "private", "Diary");
    user.ok(&["vault", "ignore", "private"]);

    assert_counts(&user, &[], json!({"kept-out": 3, "ignored": 1}));
    assert_counts(
        &user,
        &[file(&off), "--vault", "vault"],
        json!({"kept-out": 1}),
    );
    let said = user.ok(&["backfill"]);
    let line = format!("{}.jsonl: part of it ran with VAULTHOOK_OFF", off.id);
    for part in [
        &line,
        "you erased it",
        ".vaulthook-private",
        FLAG,
        "3 kept out",
    ] {
        assert_has(&said, part);
    }
    let report = user.json(&["backfill", "--json"]);
    assert_eq!(
        report["kept-out-files"]["you erased it"],
        json!([file(&erased)])
    );
    assert_eq!(notes(&user, "vault"), "");
}

#[test]
fn the_flag_exports_a_named_one_which_is_then_recorded_again() {
    let user = User::with_vault("default");
    let wanted = switched_off(&user, "Wanted");
    switched_off(&user, "Off the record");
    assert_counts(
        &user,
        &[FLAG, file(&wanted), "--dry-run"],
        json!({"exported": 1}),
    );
    assert_counts(&user, &[], json!({"kept-out": 2}));

    assert_counts(&user, &[FLAG, file(&wanted)], json!({"exported": 1}));
    assert_counts(&user, &[], json!({"unchanged": 1, "kept-out": 1}));
    wanted.converse("More", "A later answer");
    wanted.stop().assert_silent();
    assert_has(&notes(&user, "vault"), "A later answer");
    assert_lacks(&notes(&user, "vault"), "Off the record");
}

#[test]
fn the_flag_takes_only_files() {
    let user = User::with_vault("default");
    switched_off(&user, "Off the record");
    assert_has(
        &user.fails(&["backfill", FLAG, ".claude"]),
        "name each file",
    );
    let output = user.command(&["backfill", FLAG]).output().unwrap();
    assert_has(&all_of(&output), "<PATH>");
    assert_counts(&user, &[], json!({"kept-out": 1}));
}

#[test]
fn the_flag_overrides_no_rule_or_marker_that_still_applies() {
    let user = User::with_vault("default");
    let [ignored, marked] = ["private", "marked"].map(|folder| past(&user, folder, "Diary"));
    user.ok(&["vault", "ignore", "private"]);
    user.write("marked/.vaulthook-private", "");
    ignored.stop();
    marked.stop();
    let args = [
        "backfill",
        FLAG,
        "--vault",
        "vault",
        file(&ignored),
        file(&marked),
    ];
    let said = user.fails(&args);
    assert_has(&said, "vaulthook vault forget");
    assert_has(&said, ".vaulthook-private keeps it out");
    assert_eq!(notes(&user, "vault"), "");

    user.ok(&["vault", "forget", "private"]);
    fs::remove_file(user.path("marked/.vaulthook-private")).unwrap();
    assert_counts(&user, &[], json!({"kept-out": 2}));
    assert_counts(&user, &args[1..], json!({"exported": 2}));
}

#[test]
fn a_failed_export_leaves_it_kept_out() {
    let user = User::with_vault("default");
    let session = switched_off(&user, "Off the record");
    user.edit("vault/vaulthook.toml", "{date}-{title}-{id}.md", "{day}.md");
    assert_eq!(
        counts(&user, &[FLAG, file(&session)]),
        (json!({"failed": 1}), false)
    );
    assert_counts(&user, &[], json!({"kept-out": 1}));
}

#[test]
fn a_conversation_whose_vault_is_gone_is_held_until_it_is_placed() {
    let user = with_two_vaults();
    let session = past(&user, "clients/shop", "Business");
    session.stop().assert_silent();
    fs::rename(user.path("work"), user.path("renamed")).unwrap();
    assert_eq!(counts(&user, &[]), (json!({"held": 1}), false));
    assert_has(&user.fails(&["backfill"]), "vaulthook vault move");
    assert_eq!(notes(&user, "vault"), "");
    assert_counts(
        &user,
        &["--vault", "vault", file(&session)],
        json!({"exported": 1}),
    );
}
