//! `plugin add URL`.

use super::server::{REMOTE, Server};
use super::{
    CONFIG, DOWNLOADS, add, assert_runs, first, installed, refused, second, stored, user_of,
};
use crate::support::{User, assert_has, assert_lacks, by_system};

fn trusting(server: &Server) -> User {
    let mut user = User::with_config("");
    user.write("company.pem", &server.certificate);
    user.set_env("SSL_CERT_FILE", user.path("company.pem").to_str().unwrap());
    user
}

#[test]
fn the_entry_records_origin_version_and_hash_and_the_file_stays_out_of_the_vault() {
    let (server, user) = installed();
    let (url, sha256) = (server.url("/diary.wasm"), first().sha256());
    assert_has(
        &user.read(CONFIG),
        &format!(
            "source = \"diary.wasm\"\norigin = \"{url}\"\nversion = \"1.0.0\"\nsha256 = \"{sha256}\"\n"
        ),
    );
    assert_eq!(user.files("vault"), [CONFIG]);
    assert_eq!(user.files(DOWNLOADS), [stored(&first())]);
    assert_runs(&user);
    assert_has(&user.ok(&["plugin", "list"]), &url);
    assert_eq!(user.json(&["plugin", "list", "--json"])[0]["origin"], url);
    assert_has(&user.ok(&["plugin", "inspect", &url]), &sha256);

    user.ok(&["plugin", "remove", "diary"]);
    assert_eq!(user.files(DOWNLOADS), [""; 0]);
}

#[test]
fn a_tampered_file_is_refused_before_it_is_compiled() {
    let (server, mut user) = (Server::http(), User::with_config(""));
    user.set_env("XDG_CACHE_HOME", user.path("cache").to_str().unwrap());
    user.write("diary.wasm", second().bytes);
    let url = server.file("/diary.wasm", &second().bytes);
    let hash = first().sha256().to_uppercase();
    let pinned = |named| ["plugin", "add", named, "--yes", "--sha256", &hash];
    for named in [&url, "diary.wasm"] {
        assert_has(
            &refused(&user, &pinned(named)),
            "is not the file that --sha256 names",
        );
    }
    assert_eq!(user.files("cache"), [""; 0]);
    server.file("/diary.wasm", &first().bytes);
    user.ok(&pinned(&url));
}

#[test]
fn a_download_that_fails_says_why_and_changes_nothing() {
    let (server, user) = installed();
    let whole = second().bytes;
    let announced = |size: usize| format!("200 OK\r\nContent-Length: {size}");
    for (url, reason) in [
        (
            server.url("/absent"),
            "the server answered 404 Not Found; check the address",
        ),
        (
            server.respond("/busy", "503 Busy", b""),
            "the server answered 503",
        ),
        (
            server.file("/page", b"\n<!DOCTYPE html>"),
            "it is a web page, not a plugin",
        ),
        (
            server.file("/text", b"Hello"),
            "it is not a WebAssembly file",
        ),
        (
            server.respond("/cut", &announced(whole.len()), &whole[..900]),
            "the download broke off",
        ),
        (
            server.respond("/large", &announced(65 << 20), b""),
            "larger than 64 MiB",
        ),
        (
            server.respond("/endless", "200 OK", &vec![0; 65 << 20]),
            "larger than 64 MiB",
        ),
        (
            server.redirect("/loop", "/loop"),
            "it redirects more than 10 times",
        ),
        (
            server.redirect("/file", "file:///diary.wasm"),
            "is not HTTPS",
        ),
        (server.url("/").replace("http:", "ftp:"), "is not HTTPS"),
    ] {
        assert_has(&refused(&user, &add(&url)), reason);
    }
    let url = server.file("/new", &whole);
    assert_has(&refused(&user, &add(&url)[..3]), "add --yes to agree");
    assert_runs(&user);
}

#[test]
fn a_password_or_a_token_is_used_but_neither_shown_nor_recorded() {
    let server = Server::http();
    let url = server.file("/diary.wasm", &first().bytes);
    for (private, sent) in [
        (url.replace("//", "//me:hush@"), "Basic bWU6aHVzaA=="),
        (format!("{url}?token=hush"), "?token=hush"),
    ] {
        let user = User::with_config("");
        let printed = user.ok(&add(&private));
        assert_has(&server.take_requests()[0], sent);
        assert_has(&printed, "may be secret and is not recorded");
        assert_eq!(
            user.files("vault"),
            ["vault/.vaulthook/plugins/diary.wasm", CONFIG]
        );
        let failure = user.fails(&add(&private.replace("diary", "absent")));
        assert_lacks(&(printed + &failure + &user.read(CONFIG)), "hush");
        server.take_requests();
    }
}

#[test]
fn neither_a_password_nor_a_signature_follows_a_redirect_where_it_does_not_belong() {
    let (server, mirror) = (Server::http(), Server::http());
    let signed = mirror.file("/blob", &first().bytes) + "?signature=hush";
    server.redirect("/v1", &signed);
    server.redirect("/latest", "/v1?session=hush");
    let user = user_of(&server.url("/latest"));
    assert_lacks(&user.read(CONFIG), "hush");
    user.ok(&add(&server.url("/v1").replace("//", "//me:hush@")));
    assert_lacks(&mirror.take_requests().concat(), "Basic");
}

#[test]
fn https_needs_a_certificate_that_the_machine_trusts_and_never_falls_back_to_http() {
    let (server, plain) = (Server::https(), Server::http());
    let url = server.file("/diary.wasm", &first().bytes);
    let stranger = User::with_config("");
    assert_has(&refused(&stranger, &add(&url)), "SSL_CERT_FILE");
    let user = trusting(&server);
    let downgrade = server.redirect("/old", &plain.file("/diary.wasm", &first().bytes));
    assert_has(&refused(&user, &add(&downgrade)), "which is not HTTPS");
    assert_eq!(plain.take_requests(), [""; 0]);
    user.ok(&add(&url));
}

#[test]
fn the_proxy_variables_are_honoured() {
    let server = Server::https();
    let (proxy, url) = (server.proxy(), server.file("/diary.wasm", &first().bytes));
    let address = proxy.url("").replace("//", "//me:hush@");
    for name in ["HTTPS_PROXY", "https_proxy", "ALL_PROXY"] {
        let mut user = trusting(&server);
        user.set_env(name, &address);
        user.ok(&add(&url));
        assert_has(&proxy.take_requests().concat(), "Basic bWU6aHVzaA==");
        user.ok(&add(&Server::http().file("/diary.wasm", &first().bytes)));
        user.set_env("NO_PROXY", "example.com, 127.0.0.1");
        user.ok(&add(&url));
        assert_eq!(proxy.take_requests(), [""; 0]);
    }
    let mut user = trusting(&server);
    user.set_env("HTTPS_PROXY", "not a proxy");
    // To Windows, both spellings are one variable.
    let name = by_system("HTTPS_PROXY", "https_proxy");
    assert_has(
        &refused(&user, &add(&url)),
        &format!("{name} is not the address of a proxy"),
    );
}

#[test]
fn a_remote_server_must_have_its_own_name_and_cannot_send_us_to_this_machine() {
    let server = Server::https();
    let (proxy, mut user) = (server.proxy(), trusting(&server));
    user.set_env("HTTPS_PROXY", &proxy.url(""));
    server.redirect("/inward", &server.file("/diary.wasm", &first().bytes));
    let inward = format!("https://{REMOTE}/inward");
    assert_has(&refused(&user, &add(&inward)), "which is this machine");
    let misnamed = refused(&user, &add("https://other.test/diary.wasm"));
    assert_has(&misnamed, "not valid for name");
    user.ok(&add(&format!("https://{REMOTE}/diary.wasm")));
    assert_has(&proxy.take_requests()[0], &format!("CONNECT {REMOTE}:443"));
}
