//! Plugins that come from a URL, against servers on loopback.

mod downloads;
mod manifests;
mod replacing;
mod second_machine;
mod server;
mod updates;

use crate::support::{Rogue, User};
use serde_json::{Value, json};
use server::Server;

const CONFIG: &str = "vault/vaulthook.toml";
const DOWNLOADS: &str = ".local/share/vaulthook/downloads";

/// A plugin named `diary`, with these changes to its manifest.
fn diary(changes: Value) -> Rogue {
    let mut manifest = json!({
        "name": "diary", "version": "1.0.0", "description": "Keeps a diary",
        "on": ["prompt"], "allow": ["context"], "read": ["daily/*.md"],
        "settings": {"type": "object", "properties": {"steps": {"type": "array"}}},
    });
    let changes = changes.as_object().unwrap().clone();
    manifest.as_object_mut().unwrap().extend(changes);
    Rogue::new().with_manifest(manifest)
}

fn first() -> Rogue {
    diary(json!({}))
}

fn second() -> Rogue {
    diary(json!({"version": "2.0.0", "allow": ["context", "transcript"]}))
}

fn add(named: &str) -> [&str; 4] {
    ["plugin", "add", named, "--yes"]
}

/// With the plugin at this URL added, and set to say `dear diary`.
fn user_of(url: &str) -> User {
    let user = User::with_config("");
    user.ok(&add(url));
    let settings = "timeout-ms = 60000\nsettings.steps = ['context 1 dear diary']\n";
    user.write(CONFIG, user.read(CONFIG) + settings);
    user
}

/// A server with the first build at `/diary.wasm`, and a user who has added that.
fn installed() -> (Server, User) {
    let server = Server::http();
    let user = user_of(&server.file("/diary.wasm", &first().bytes));
    (server, user)
}

#[track_caller]
fn assert_runs(user: &User) {
    let reply = user.session("project").prompt("Hello");
    assert_eq!((&*reply.context, &*reply.notices), ("dear diary", ""));
}

fn stored(plugin: &Rogue) -> String {
    format!("{DOWNLOADS}/{}.wasm", plugin.sha256())
}

/// Runs a command that must fail and change no file, and returns what it printed.
#[track_caller]
fn refused(user: &User, args: &[&str]) -> String {
    let snapshot = || {
        let files = [user.files("vault"), user.files(".local/share")].concat();
        Vec::from_iter(
            files
                .into_iter()
                .map(|it| (std::fs::read(user.path(&it)).unwrap(), it)),
        )
    };
    let before = snapshot();
    let printed = user.fails(args);
    assert!(snapshot() == before, "{args:?} changed a file:\n{printed}");
    printed
}
