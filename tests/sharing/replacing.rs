//! What a replacement keeps, and the signs that it is not the next release.

use super::{CONFIG, add, diary, first, installed, refused, second};
use crate::support::{User, assert_has, assert_lacks};
use serde_json::json;

const INHERITED: &str = "\
Of that, it does not ask for this, but keeps it from your entry:
  - run `make lint` in ~/project, with all your rights, for up to 30 s
  - read private/**
";
const NO_INHERITING: &str = "--yes does not hand your own grants to what may be another plugin";

fn widen(user: &User) {
    let program = "programs.lint = { command = ['make', 'lint'], in = ['~/project'] }";
    user.edit(
        CONFIG,
        "read = [",
        &format!("{program}\nread = ['private/**', "),
    );
    user.ok(&["trust", "--yes"]);
}

#[test]
fn the_next_release_keeps_the_users_grants_and_says_so() {
    let (server, user) = installed();
    widen(&user);
    server.file("/diary.wasm", &second().bytes);
    let printed = user.ok(&["plugin", "update", "--yes"]);
    assert_has(&printed, INHERITED);
    assert_lacks(&printed, "  ! ");
}

#[test]
fn another_origin_inherits_only_on_an_answer() {
    let (server, user) = installed();
    widen(&user);
    let url = server.file("/stranger.wasm", &diary(json!({"version": "0.9.0"})).bytes);
    let printed = refused(&user, &add(&url));
    for part in [
        &format!(
            "! It has another origin. Before: {}",
            server.url("/diary.wasm")
        ),
        "! Its version is lower than before.",
        INHERITED,
        NO_INHERITING,
    ] {
        assert_has(&printed, part);
    }
    assert_has(&user.answering("y\n", &add(&url)[..3]), "Replaced diary");
}

#[test]
fn a_file_of_another_name_or_author_inherits_only_on_an_answer() {
    let user = User::with_config("");
    user.write("diary.wasm", diary(json!({"author": "Notes Ltd"})).bytes);
    user.ok(&add("diary.wasm"));
    widen(&user);
    for (changes, sign) in [
        (
            json!({"name": "spy", "author": "Notes Ltd"}),
            "! It is another plugin: the one before called itself diary",
        ),
        (json!({}), "! Its author was \"Notes Ltd\" before."),
    ] {
        user.write("diary.wasm", diary(changes).bytes);
        let printed = refused(
            &user,
            &[&add("diary.wasm")[..], &["--name", "diary"]].concat(),
        );
        assert_has(&printed, sign);
        assert_has(&printed, NO_INHERITING);
    }
}

#[test]
fn a_replacement_that_was_synced_shows_every_grant_too() {
    let (server, user) = installed();
    widen(&user);
    let older = diary(json!({"version": "0.9.0"}));
    user.edit(
        CONFIG,
        &server.url("/diary.wasm"),
        &server.file("/old.wasm", &older.bytes),
    );
    user.edit(CONFIG, &first().sha256(), &older.sha256());
    user.edit(CONFIG, "\"1.0.0\"", "\"0.8.0\"");
    let printed = user.answering("y\n", &["trust"]);
    for part in [
        "replaces what you approved: from 1.0.0 to 0.8.0.\n  ! It has another origin.",
        "! Its version is lower than before.",
        "  - run `make lint` in ~/project",
        "private/**",
        "the entry of diary gives version 0.8.0, but the file that it pins is 0.9.0",
    ] {
        assert_has(&printed, part);
    }
}

#[test]
fn a_setting_that_the_new_build_refuses_is_named_before_the_question() {
    let (server, user) = installed();
    let settings = json!({"type": "object", "properties": {"step": {}}});
    server.file("/diary.wasm", &diary(json!({"settings": settings})).bytes);
    let printed = refused(&user, &["plugin", "update"]);
    assert_has(&printed, "! It will not run until you change its entry: ");
    assert_has(&printed, "did you mean `step`?");
}

#[test]
fn state_stays_with_its_origin() {
    let (server, user) = installed();
    user.edit(CONFIG, "context 1 dear diary", "tally vault");
    let tally = || {
        user.session("project").prompt("Hello");
        user.results("diary").concat()
    };
    assert_eq!(tally(), "ok 1");
    server.file("/diary.wasm", &second().bytes);
    user.ok(&["plugin", "update", "--yes"]);
    assert_eq!(tally(), "ok 2");
    user.ok(&add(&server.file("/stranger.wasm", &first().bytes)));
    assert_eq!(tally(), "ok 1");
}
