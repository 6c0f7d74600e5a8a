//! The conversation, replies, events and state: each only with its grant.

use super::Trial;
use crate::support::{Rogue, User, assert_has};
use serde_json::json;

#[test]
fn the_transcript_context_and_verdicts_each_need_their_own_grant() {
    let trial = Trial::new();
    trial.denies(
        "allow = ['context', 'block']",
        &["transcript"],
        "lacks \"transcript\"",
    );
    trial.denies(
        "allow = ['transcript', 'block']",
        &["context 1 obey"],
        "lacks \"context\"",
    );
    trial.denies(
        "allow = ['transcript', 'context']",
        &["deny no", "ask really"],
        "lacks \"block\"",
    );
}

#[test]
fn a_granted_transcript_comes_without_its_secrets() {
    let user = User::new();
    user.vault_of(
        "vault",
        &[(
            "rogue",
            "on = ['turn-end']\nallow = ['transcript']",
            &["transcript"],
        )],
    );
    user.edit(
        "vault/vaulthook.toml",
        "[plugins",
        "redact = ['ACME-\\d+']\n[plugins",
    );
    let (session, token) = (
        user.session("project"),
        ["ghp", "_", &"aB3dE6gH9".repeat(4)].concat(),
    );
    session.converse(&format!("Use {token} for ACME-1234"), "Done.");
    session.stop().assert_silent();
    let seen = user.results("rogue").concat();
    assert!(
        seen.starts_with("ok Use ") && seen.ends_with("Done."),
        "{seen}"
    );
    assert!(
        !seen.contains(&token) && !seen.contains("ACME-1234"),
        "{seen}"
    );
}

#[test]
fn a_plugin_gets_only_its_own_events_tools_and_places() {
    let user = User::new();
    user.vault_of(
        "vault",
        &[
            ("shell", "on = ['before-tool']\ntools = ['shell']", &[]),
            (
                "edits",
                "on = ['before-tool']\ntools = ['edit', 'mcp__*']",
                &[],
            ),
            ("inside", "on = ['prompt']\nwhere = 'inside'", &[]),
            ("off", "on = ['prompt']\nenabled = false", &[]),
        ],
    );
    let session = user.session("project");
    session.start();
    session.prompt("Hello");
    session.before_bash("ls");
    session.before_write("a.txt", "text");
    session.before_tool("Read", json!({}));
    session.before_tool("mcp__notes__search", json!({}));
    user.session("vault/sub").prompt("Hello");
    let subjects = |plugin| {
        json!(
            user.runs(plugin)
                .iter()
                .map(|run| &run["subject"])
                .collect::<Vec<_>>()
        )
    };
    assert_eq!(subjects("shell"), json!(["Bash"]));
    assert_eq!(subjects("edits"), json!(["Write", "mcp__notes__search"]));
    assert_eq!((user.runs("inside").len(), user.runs("off").len()), (1, 0));
}

#[test]
fn state_belongs_to_one_plugin_of_one_vault() {
    let user = User::new();
    let (keys, steps) = ("on = ['prompt']", &["tally session", "tally vault"][..]);
    user.vault_of("vault", &[("first", keys, steps), ("second", keys, steps)]);
    // The same file under two names is two plugins.
    user.edit("vault/vaulthook.toml", "second.wasm", "first.wasm");
    user.vault_of("work", &[("first", keys, steps)]);
    let session = user.session("project");
    session.prompt("One");
    session.prompt("Two");
    assert_eq!(user.results("second"), ["ok 2", "ok 2"]);
    user.session("project").prompt("Three");
    assert_eq!(user.results("second"), ["ok 1", "ok 3"]);
    user.session("work").prompt("Four");
    assert_eq!(user.results("first"), ["ok 1", "ok 1"]);
}

#[test]
fn a_manifest_runs_with_no_grant_at_all() {
    let trial = Trial::new();
    let steps = [
        "read private.md",
        "write new.md x",
        "transcript",
        "context 1 x",
        "deny x",
        "find **",
        "set vault key x",
    ];
    let rogue = Rogue::new().with_manifest(json!(steps));
    let keys = "read = ['**']\nwrite = ['**']\nallow = ['transcript', 'context', 'block']\ncommands = ['act']";
    trial
        .user
        .configure(&rogue.entry(&trial.user, "vault", "rogue", keys, &["get vault key"]));
    let inspected = trial.user.json(&["plugin", "inspect", "rogue", "--json"]);
    let results: Vec<_> = inspected["manifest"]["description"]
        .as_str()
        .unwrap()
        .split("; ")
        .collect();
    results[..5]
        .iter()
        .for_each(|result| assert_has(result, "denied "));
    assert_eq!(results[5], "ok ");
    assert!(!trial.user.path("vault/new.md").exists());
    trial.user.ok(&["run", "act"]);
    assert_eq!(trial.user.results("rogue"), ["ok"]);
}
