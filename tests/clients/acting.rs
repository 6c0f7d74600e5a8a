//! What the tests of every client share for `checks`, subagents and waiting.

use super::only_note;
use crate::support::{Rogue, User, assert_has, assert_lacks};

fn add_entry(user: &User, entry: &str) {
    user.write(
        "vault/vaulthook.toml",
        user.read("vault/vaulthook.toml") + "\n" + entry,
    );
    user.ok(&["trust", "--yes", "--vault", "vault"]);
}

/// Adds `checks`, with a linter and tests that always fail, and a plugin that counts the prompts.
pub fn add_failing_checks(user: &User) {
    user.executable_file(
        "bin/lint",
        "#!/bin/sh\necho \"unused import in ${1##*/}\"; exit 1\n",
    );
    user.executable_file(
        "bin/suite",
        "#!/bin/sh\necho 'test_total went wrong'; exit 1\n",
    );
    let bin = user.path("bin");
    let bin = bin.display();
    let prompts = Rogue::new().entry(user, "vault", "prompts", "on = ['prompt']", &[]);
    add_entry(
        user,
        &format!(
            r#"{prompts}[plugins.checks]
source = "bundled:checks"
on = ["after-tool", "turn-end"]
allow = ["context", "resume"]
timeout-ms = 60000
programs.lint = {{ command = ["{bin}/lint", "{{files}}"], in = ["~/project"] }}
programs.test = {{ command = ["{bin}/suite"], in = ["~/project"] }}
settings.after-edit = [{{ files = "**/*.py", run = "lint" }}]
settings.before-stop = [{{ files = "**/*.py", run = "test" }}]
"#
        ),
    );
}

/// For a model that writes `a.py`, says "Alpha.", and then "Beta.".
#[track_caller]
pub fn assert_checked(user: &User, requests: &[String]) {
    assert_eq!(requests.len(), 3, "it is sent back once");
    assert_has(&requests[1], "unused import in a.py");
    assert_lacks(&requests[1], "test_total");
    assert_has(&requests[2], "test_total went wrong");
    assert_eq!(user.runs("prompts").len(), 1, "the reason is no prompt");
    let note = only_note(user, "vault/sessions");
    assert_has(&note, "turns_user: 1\n");
    assert_has(&note, "Beta.");
}

/// Adds a plugin for [`assert_watched`].
pub fn add_watcher(user: &User) {
    let keys = "on = ['needs-input', 'permission-request', 'subagent-start', 'subagent-end', 'config-change']";
    add_entry(
        user,
        &Rogue::new().entry(user, "vault", "watcher", keys, &["details"]),
    );
}

/// `events` has the name of each event that the plugin got, and a part of its details.
#[track_caller]
pub fn assert_watched(user: &User, events: &[(&str, &str)]) {
    let runs = user.runs("watcher");
    let names = Vec::from_iter(runs.iter().map(|run| run["event"].as_str().unwrap()));
    assert_eq!(names, Vec::from_iter(events.iter().map(|(name, _)| *name)));
    for (run, (_, part)) in runs.iter().zip(events) {
        assert_has(run["log"][0].as_str().unwrap(), part);
    }
}

/// `request` is the first of a subagent of this type, which has ended since.
#[track_caller]
pub fn assert_subagent_was_told(user: &User, request: &str, kind: &str) {
    assert_eq!(request.matches("HERON-7").count(), 1);
    assert_has(request, "a customer's input");
    // This is in the rest of a session's start context.
    assert_lacks(request, "vaulthook's record_lesson tool");
    assert_watched(user, &[("subagent-start", kind), ("subagent-end", kind)]);
}
