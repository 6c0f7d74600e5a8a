//! The bundled plugin that runs linters and tests.

use super::user;
use crate::support::{User, assert_has, by_system};
use serde_json::json;

const ENTRY: &str = r#"[plugins.checks]
source = "bundled:checks"
on = ["after-tool", "turn-end"]
allow = ["context", "resume"]
timeout-ms = 60000
programs.lint = { command = ["lint", "{files}"], in = ["~/project"] }
programs.test = { command = ["suite"], in = ["~/project"] }
settings.after-edit = [{ files = "**/*.py", run = "lint" }]
settings.before-stop = [{ files = "**/*.py", run = "test" }]
"#;

const LINT_BATCH: &str = r#"call record lint %*
set line=empty
set /p line=<%1
if "%line:~0,5%"=="messy" (type %1& echo.& exit 1)
exit 0"#;
const SUITE_BATCH: &str = r#"call record suite
set line=empty
set /p line=<a.py
if "%line:~0,5%"=="broke" (type a.py& echo.& exit 1)
exit 0"#;

/// `lint` fails on a file that says "messy", and `suite` while one says "broken".
fn user_with_checks() -> User {
    let user = user();
    user.program_is(
        "lint",
        by_system(r#"record lint "$@"; ! grep -h messy "$@""#, LINT_BATCH),
    );
    user.program_is(
        "suite",
        by_system("record suite; ! grep -rh broken .", SUITE_BATCH),
    );
    user.configure(ENTRY);
    user
}

#[test]
fn the_model_gets_what_the_linter_says_of_an_edited_file() {
    let user = user_with_checks();
    let session = user.session("project");
    session.writes("src/a.py", "fine").assert_silent();
    session.writes("notes.md", "messy").assert_silent();
    session.writes("../elsewhere.py", "messy").assert_silent();
    user.session("other")
        .writes("a.py", "messy")
        .assert_silent();
    let reply = session.writes("a b.py", "messy line");
    assert_eq!(
        (&*reply.context, &*reply.notices),
        (
            "The edit was made, but the user's check `lint` failed with exit code 1 on `a b.py`. Mend what it reports.\n```\nmessy line\n```",
            ""
        )
    );
    assert_eq!(
        user.recorded(),
        [
            "~/project: lint ~/project/src/a.py",
            "~/project: lint ~/project/a b.py"
        ]
    );
}

#[test]
fn a_patch_is_one_run_without_its_deleted_files() {
    let user = user_with_checks();
    let mut session = user.session("project");
    session.agent = "codex";
    ["a", "b"]
        .iter()
        .for_each(|name| user.write(&format!("project/{name}.py"), ""));
    let patch = "*** Begin Patch\n*** Add File: a.py\n+x\n*** Delete File: gone.py\n*** Update File: b.py\n@@\n-x\n+y\n@@\n-z\n+y\n*** End Patch";
    session
        .has_used("apply_patch", json!({"command": patch}))
        .assert_silent();
    assert_eq!(
        user.recorded(),
        ["~/project: lint ~/project/a.py ~/project/b.py"]
    );
}

#[test]
fn failing_tests_send_the_agent_back_until_they_pass() {
    let user = user_with_checks();
    let session = user.session("project");
    session.stop().assert_silent();
    session.writes("a.py", "broken sum");
    let back = session.stop();
    assert_has(
        &back.reason,
        "checks: `test` failed with exit code 1 after this turn's edits.",
    );
    assert_has(&back.reason, "```\nbroken sum\n```");
    assert_has(
        &back.notices,
        "checks sent the agent back to work (round 1 of at most 3): `test` failed",
    );
    user.write("project/a.py", "mended by a command");
    session.has_used("Bash", json!({"command": "sed -i …"}));
    session.stop().assert_silent();
    session.has_used("Bash", json!({"command": "ls"}));
    session.stop().assert_silent();
    assert_eq!(
        user.recorded()
            .iter()
            .filter(|it| it.ends_with("suite"))
            .count(),
        2
    );
}

#[test]
fn an_agent_that_changes_nothing_is_sent_back_once_and_the_user_is_told() {
    let user = user_with_checks();
    let session = user.session("project");
    session.writes("a.py", "broken");
    session.send("Interrupt", json!({})).assert_silent();
    assert_eq!(session.stop().decision, "block");
    session.has_used("Read", json!({"file_path": "a.py"}));
    let last = session.stop();
    assert_eq!(
        (&*last.decision, &*last.notices),
        (
            "",
            "checks: `test` failed, and the agent has changed nothing since"
        )
    );
    session.stop().assert_silent();
}

#[test]
fn a_check_that_cannot_run_is_the_users_business_and_not_the_models() {
    let user = user_with_checks();
    user.configure(
        &ENTRY
            .replace("[\"lint\"", "[\"absent\"")
            .replace("suite", "absent"),
    );
    let session = user.session("project");
    let (edit, stop) = (session.writes("a.py", "messy and broken"), session.stop());
    assert_eq!((&*edit.context, &*stop.decision), ("", ""));
    assert_has(
        &edit.notices,
        "checks cannot run `lint`: `absent` is not on the PATH",
    );
    assert_has(
        &stop.notices,
        "`test` did not run to its end, so this turn's edits are unchecked",
    );

    user.configure(&ENTRY.replace("run = \"lint\"", "run = \"lnt\""));
    assert_has(
        &session.writes("a.py", "").notices,
        "lacks the program `lnt`; did you mean `lint`?",
    );
}
