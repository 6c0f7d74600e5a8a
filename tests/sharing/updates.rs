//! `plugin update`.

use super::server::Server;
use super::{
    CONFIG, DOWNLOADS, add, assert_runs, diary, first, installed, refused, second, stored,
};
use crate::support::{User, assert_has};
use serde_json::json;

const UPDATE: [&str; 3] = ["plugin", "update", "--yes"];

#[test]
fn it_shows_both_versions_and_all_that_the_plugin_will_hold_and_asks() {
    let (server, user) = installed();
    assert_eq!(user.ok(&UPDATE[..2]), "diary is up to date.\n");
    let url = server.file("/diary.wasm", &second().bytes);
    assert_has(&refused(&user, &UPDATE[..2]), "add --yes to agree");
    let expected = format!(
        "\
diary 2.0.0: \"Keeps a diary\"
  origin    {url}
  sha256    {}

It replaces diary in ~/vault: from 1.0.0 to 2.0.0.
Beyond what that may do, it asks to:
  - read the whole conversation, with secrets removed
In all, it may:
  - run in every project that uses this vault, not only inside the vault
  - see every prompt that you type, secrets included
  - tell the model things, which it may act on
  - read the whole conversation, with secrets removed
  - read daily/*.md

Replaced diary. Its entry is in ~/vault/vaulthook.toml.

Replace it? [y/N] ",
        second().sha256()
    );
    assert_eq!(user.answering("y\n", &UPDATE[..2]), expected);
    assert_has(&user.read(CONFIG), "version = \"2.0.0\"");
    assert_eq!(user.files(DOWNLOADS), [stored(&second())]);
    assert_runs(&user);
}

#[test]
fn a_tampered_update_is_refused() {
    let (server, user) = installed();
    server.file("/diary.wasm", &diary(json!({"version": "2.0.0"})).bytes);
    let hash = second().sha256();
    let pinned = [&UPDATE[..], &["diary", "--sha256", &hash]].concat();
    assert_has(
        &refused(&user, &pinned),
        "is not the file that --sha256 names",
    );
}

#[test]
fn one_that_fails_does_not_hold_back_the_others() {
    let (server, user) = installed();
    let other = server.file("/other.wasm", &first().bytes);
    user.ok(&[&add(&other)[..], &["--name", "other"]].concat());
    server.respond("/diary.wasm", "410 Gone", b"");
    server.file("/other.wasm", &second().bytes);
    let printed = user.fails(&UPDATE);
    assert_has(&printed, "Replaced other");
    assert_has(&printed, "not updated: diary\n");
    assert_runs(&user);
}

#[test]
fn an_origin_that_was_changed_in_the_vault_is_not_contacted_before_it_is_trusted() {
    let ((server, user), elsewhere) = (installed(), Server::http());
    let (old, new) = (
        server.url("/diary.wasm"),
        elsewhere.file("/x", &second().bytes),
    );
    user.edit(CONFIG, &old, &new);
    assert_has(&refused(&user, &UPDATE), "you have not approved its origin");
    assert_has(&refused(&user, &["trust"]), "! It has another origin");
    user.ok(&["trust", "--yes"]);
    assert_eq!(elsewhere.take_requests(), [""; 0]);
    assert_has(&user.ok(&UPDATE), "from 1.0.0 to 2.0.0");
}

#[test]
fn a_plugin_without_an_origin_is_told_how_to_get_one() {
    let user = User::with_config("[plugins.own]\nsource = 'bundled:tracker'\n");
    user.write("diary.wasm", first().bytes);
    user.ok(&add("diary.wasm"));
    assert_has(&user.ok(&UPDATE), "there is nothing to update");
    assert_has(&user.fails(&["plugin", "update", "own"]), "own is bundled");
    assert_has(
        &user.fails(&["plugin", "update", "diary"]),
        "or with its URL",
    );

    user.ok(&add(&Server::http().file("/diary.wasm", &first().bytes)));
    assert_eq!(user.files("vault"), [CONFIG]);
    assert_has(&user.ok(&UPDATE), "diary is up to date");
}
