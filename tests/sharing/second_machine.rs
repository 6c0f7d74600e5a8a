//! A vault that arrives with an entry, but without the plugin's file.

use super::server::Server;
use super::{
    CONFIG, DOWNLOADS, add, assert_runs, first, installed, refused, second, stored, user_of,
};
use crate::support::{User, assert_has, pipe};
use std::fs;

const TRUST: [&str; 4] = ["trust", "--vault", "vault", "--yes"];

fn synced_from(user: &User) -> User {
    let other = User::new();
    other.write(CONFIG, user.read(CONFIG));
    other
}

#[test]
fn trust_shows_the_origin_and_downloads_only_after_a_yes() {
    let (server, user) = installed();
    let other = synced_from(&user);
    server.take_requests();
    let line = format!("pinned hash:\n  diary ({})\n", server.url("/diary.wasm"));
    assert_has(&other.answering("n\n", &TRUST[..3]), &line);
    assert_eq!(server.take_requests(), [""; 0]);
    assert_has(&other.answering("y\n", &TRUST[..3]), "Downloaded diary.");
    assert_runs(&other);
    assert_eq!(other.files("vault"), [CONFIG]);
    other.ok(&TRUST);
    assert_eq!(server.take_requests().len(), 1);
}

#[test]
fn without_the_bytes_nothing_but_trust_asks_for_them() {
    let (server, user) = installed();
    user.edit(CONFIG, "on = [", "on = ['session-start', ");
    user.ok(&TRUST);
    server.take_requests();
    user.write(&stored(&first()), "damaged");
    let advice = "to download one, run `vaulthook trust --vault";
    assert_has(&user.session("project").prompt("Hello").notices, advice);
    fs::remove_file(user.path(&stored(&first()))).unwrap();
    assert_has(&user.fails(&["doctor"]), advice);
    assert_has(&user.fails(&["compile", "diary"]), advice);
    for args in [
        &["preview"][..],
        &["mcp"],
        &["run"],
        &["plugin", "inspect", "diary"],
    ] {
        pipe(&mut user.command(args), b"");
    }
    assert_has(&refused(&user, &TRUST[..3]), "To be downloaded");
    assert_eq!(server.take_requests(), [""; 0]);
    user.ok(&TRUST);
    assert_runs(&user);
}

#[test]
fn the_pinned_release_is_found_after_latest_has_moved_on() {
    let (server, mirror) = (Server::http(), Server::http());
    server.redirect("/v1/diary.wasm", &mirror.file("/1", &first().bytes));
    server.redirect("/v2/diary.wasm", &mirror.file("/2", &second().bytes));
    let user = user_of(&server.redirect("/latest/diary.wasm", "../v1/diary.wasm"));
    server.redirect("/latest/diary.wasm", "../v2/diary.wasm");
    let other = synced_from(&user);
    other.ok(&TRUST);
    assert_eq!(other.files(DOWNLOADS), [stored(&first())]);

    user.ok(&["plugin", "update", "--yes"]);
    assert_has(&user.read(CONFIG), &server.url("/v2/diary.wasm"));
    other.write(CONFIG, user.read(CONFIG));
    assert_has(&other.ok(&TRUST), "from 1.0.0 to 2.0.0");
    assert_eq!(other.files(DOWNLOADS), [stored(&second())]);
    assert_runs(&other);
}

#[test]
fn other_bytes_are_refused_and_both_ways_out_work() {
    let (server, user) = installed();
    server.file("/diary.wasm", &second().bytes);
    let [by_hand, updated] = [(); 2].map(|()| synced_from(&user));
    for other in [&by_hand, &updated] {
        assert_has(&other.fails(&TRUST), "has other bytes than the pinned ones");
        assert_eq!(other.files(DOWNLOADS), [""; 0]);
    }
    by_hand.write("copy.wasm", first().bytes);
    by_hand.ok(&add("copy.wasm"));
    assert_eq!(by_hand.read(CONFIG), user.read(CONFIG));
    assert_runs(&by_hand);
    updated.ok(&["plugin", "update", "diary", "--yes"]);
    assert_runs(&updated);
}

#[test]
fn a_download_stays_while_any_vault_pins_it() {
    let (server, user) = installed();
    user.write("work/vaulthook.toml", user.read(CONFIG));
    user.ok(&["trust", "--vault", "work", "--yes"]);
    user.ok(&["trust", "--vault", "work", "--revoke"]);
    user.ok(&["plugin", "remove", "diary"]);
    assert_eq!(user.files(DOWNLOADS), [stored(&first())]);
    assert_eq!(server.take_requests().len(), 1);
    user.write("work/vaulthook.toml", "");
    user.session("project").start();
    assert_eq!(user.files(DOWNLOADS), [""; 0]);
}

#[test]
fn a_config_cannot_hide_where_it_would_download_from() {
    let (server, user) = installed();
    let (config, url) = (user.read(CONFIG), server.url("/diary.wasm"));
    let elsewhere = Server::http().url("/x");
    for (origin, fault) in [
        (
            url.replace("//", "//trusted.test@"),
            "must have no user, password or query",
        ),
        (format!("{url}\\n"), "write it as"),
        (
            format!("{url}\"\npermalink = \"{elsewhere}"),
            "must be on the same server as `origin`",
        ),
    ] {
        user.write(CONFIG, config.replace(&url, &origin));
        assert_has(&user.fails(&TRUST), fault);
    }
}
