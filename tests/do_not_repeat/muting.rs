//! A guess falls silent where the project's own work contradicts it.

use super::{OWN, rules, user_with};
use crate::support::{User, assert_has, assert_lacks};

const GUESS: &str = "- Used `Date.now()` in the scheduler, and the tests hung.";
const CODE: &str = "const start = Date.now();\n";

fn warns(user: &User, project: &str, file: &str) -> bool {
    !user
        .session(project)
        .before_write(file, CODE)
        .context
        .is_empty()
}

fn listing(user: &User) -> String {
    user.ok_in("project", &["run", "rules"])
}

#[test]
fn what_a_file_already_holds_is_no_evidence_for_a_guess_but_still_breaks_a_rule() {
    let user = user_with(GUESS);
    for file in ["a.js", "app/[id]/página.js"] {
        assert!(warns(&user, "project", file));
        user.write(&format!("project/{file}"), CODE);
        user.session("project")
            .before_write(file, CODE)
            .assert_silent();
    }
    user.write(OWN, rules("- Avoid text: `Date.now()`"));
    assert!(warns(&user, "project", "a.js"));
}

#[test]
fn a_guess_that_stays_in_three_files_is_muted_in_that_project_until_they_lose_it() {
    let user = user_with(GUESS);
    for folder in ["a", "b", "c"] {
        assert!(warns(&user, "project", &format!("{folder}/a.js")));
        user.write(&format!("project/{folder}/a.js"), CODE);
    }
    let muted = user.session("project").before_write("d/a.js", CODE);
    assert_eq!(muted.context, "");
    assert_has(&muted.notices, "muted the guess `Date.now()`");
    user.session("project")
        .before_write("e/a.js", CODE)
        .assert_silent();
    assert_has(
        &listing(&user),
        "muted   `Date.now()`: 3 or more of the project's files hold it",
    );
    assert!(warns(&user, "other", "a.js"));

    user.write("project/b/a.js", "const start = clock();\n");
    assert!(warns(&user, "project", "f/a.js"));
    assert_lacks(&listing(&user), "muted");
}

#[test]
fn edits_that_were_refused_or_corrected_teach_nothing() {
    let user = user_with(GUESS);
    for number in 0..6 {
        let file = format!("{number}.js");
        assert!(warns(&user, "project", &file));
        if number % 2 == 0 {
            user.write(&format!("project/{file}"), "const start = clock();\n");
        }
    }
}

#[test]
fn the_files_beside_it_mute_a_guess_at_once() {
    let user = user_with(GUESS);
    for name in ["a", "b", "c"] {
        user.write(&format!("project/src/{name}.js"), CODE);
    }
    assert!(!warns(&user, "project", "src/new.js"));
}

#[test]
fn without_the_grant_a_guess_warns_and_the_user_hears_of_no_refusal() {
    let user = user_with(GUESS);
    user.edit("vault/vaulthook.toml", r#", "@project/**"]"#, "]");
    user.write("project/é.js", CODE);
    let warned = user.session("project").before_write("é.js", CODE);
    assert_has(&warned.context, "Date.now()");
    assert_lacks(&warned.notices, "refused");
}

#[test]
fn a_command_that_keeps_being_run_is_muted_unless_its_warning_is_heeded() {
    let user = user_with("- `npm ci --omit=dev` breaks the build. Use `npm install --frozen`.");
    let runs = |lines: &[&str]| {
        let session = user.session("project");
        let replies = Vec::from_iter(lines.iter().map(|line| session.before_bash(line)));
        !replies[0].context.is_empty()
    };
    let mistake = "npm ci --omit=dev";
    for _ in 0..6 {
        assert!(runs(&[mistake, "npm install --frozen"]));
    }
    assert!(runs(&[mistake; 8]));
    assert_eq!([0; 3].map(|_| runs(&[mistake])), [true, true, false]);
    assert_has(
        &listing(&user),
        "muted   `npm ci --omit=dev`: it came up 5 times",
    );
}

#[test]
fn a_name_that_other_entries_use_is_the_projects_vocabulary() {
    let others = "- `Date.now` is in UTC.\n- The clock wraps `Date.now`.";
    let user = user_with(&format!("{GUESS}\n\n## Key Learnings\n{others}"));
    assert!(!warns(&user, "project", "a.js"));
    assert_has(
        &listing(&user),
        "muted   `Date.now()`: other entries use this name too",
    );
}
