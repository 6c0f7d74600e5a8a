//! `plugin test` plays programs and git from its case, and starts nothing.

use super::user;
use crate::support::{Rogue, User, assert_has};
use serde_json::json;

#[test]
fn a_case_gives_the_results_and_records_what_was_asked_for() {
    let user = user();
    user.program_is("notify-send", "record notice");
    let plugin = Rogue::new().with_manifest(json!({
        "name": "rogue", "version": "1.0.0", "description": "", "on": ["turn-end"], "max-resumes": 1,
        "allow": ["git", "resume", "alert"], "settings": {"type": "object"},
        "programs": {"lint": {"command": ["record", "{files}"]}, "send": {"command": ["record", "a b"], "stdin": true}},
    }));
    user.write("rogue.wasm", plugin.bytes);
    let case = r#"settings.steps = ["branch", "changes", "run lint a.py", "feed-detached send hi", "then details", "then resume Again", "alert Look"]

[[event]]
on = "turn-end"
git = { branch = "main", changes = [{ path = "a.py", staged = true }] }
results = [{ exit-code = 2, output = "in $CASE/project" }]
"#;
    user.write("tests/a.toml", case);
    let printed = user.ok(&["plugin", "test", "rogue.wasm", "--record", "--verbose"]);
    for line in [
        r#"ok Some("main")"#,
        "ok a.py modified staged;",
        r#""output":"in $CASE/project","status":"exited","exit-code":2"#,
    ] {
        assert_has(&printed, line);
    }
    assert_eq!(
        user.read("tests/a.toml").strip_prefix(case).unwrap(),
        r#"expect.resume = "Again"
expect.alert = "Look"
expect.run = "record $CASE/project/a.py"
expect.start = """record 'a b' <<< "hi""""
"#
    );
    assert_has(&user.ok(&["plugin", "test", "rogue.wasm"]), "1 of 1 passed");
    user.edit("tests/a.toml", "expect.run", "# expect.run");
    assert_has(&user.fails(&["plugin", "test", "rogue.wasm"]), "run is new");
    assert_eq!(user.recorded(), [""; 0]);
}

#[test]
fn the_bundled_alerts_plugin_passes_its_cases() {
    let cases = crate::support::source("plugins/alerts/tests");
    assert_has(
        &User::new().ok(&["plugin", "test", "bundled:alerts", cases.to_str().unwrap()]),
        "2 of 2 passed",
    );
}
