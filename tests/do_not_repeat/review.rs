//! `unreviewed_rules` and `review_rule`, which `/review-rules` has the agent call.

use super::{FORCE, OWN, PROJECT, rules, user_with};
use crate::support::{User, all_of, assert_has, assert_lacks};
use serde_json::json;

const PROSE: &str = "- [2026-05-04] `npm ci --omit=dev` breaks the build.";
const RULE: [&str; 3] = [
    "avoid_command=npm ci --omit=dev",
    "bad=npm ci --omit dev",
    "good=npm ci",
];
const REVIEWS: &str = "vault/projects/project/reviewed-rules.md";

fn ids(user: &User) -> Vec<String> {
    let listed = user.ok_in("project", &["run", "unreviewed_rules"]);
    let ids = listed
        .lines()
        .filter_map(|line| line.strip_prefix("entry "));
    ids.map(|rest| rest[..12].into()).collect()
}

/// The answer, or else the error.
fn review(user: &User, id: &str, arguments: &[&str]) -> Result<String, String> {
    let mut command = user.command(&["run", "review_rule", &format!("entry={id}")]);
    let output = command
        .args(arguments)
        .current_dir(user.path("project"))
        .output()
        .unwrap();
    match output.status.success() {
        true => Ok(all_of(&output)),
        false => Err(all_of(&output)),
    }
}

fn user_in_project(entries: &str) -> User {
    let user = user_with(entries);
    user.write("project/README", "");
    user
}

fn decision(user: &User, project: &str) -> String {
    user.session(project)
        .before_bash("sudo npm ci --omit=dev")
        .decision
}

#[test]
fn the_users_own_entry_gets_its_notation_in_place_and_the_note_keeps_the_rest() {
    let note = |first: &str, second: &str, third: &str, fourth: &str| {
        let entries = format!(
            "{FORCE}\n{PROSE}{first} %% mine %%\n- Ask before changing\n  the schema{second} ^id-1\n\
             - Sorting is slow{third}\n  ```js\n  a.sort()\n  ```\n\n| Stale caches | bite{fourth} |"
        );
        format!("\u{feff}{}", rules(&entries).replace('\n', "\r\n"))
    };
    let user = user_in_project("");
    user.write(OWN, note("", "", "", ""));
    let open = ids(&user);
    assert_eq!((open.len(), &*decision(&user, "project")), (4, ""));
    assert_has(
        &review(&user, &open[0], &RULE).unwrap(),
        "Saved in cerebrum.md",
    );
    review(&user, &open[1], &["advice=true"]).unwrap();
    review(
        &user,
        &open[2],
        &["avoid_text=.sort()", "bad=a.sort()", "good=a.toSorted()"],
    )
    .unwrap();
    review(&user, &open[3], &["advice=true"]).unwrap();
    let expected = note(
        " Avoid command: `npm ci --omit=dev`.",
        " (advice)",
        ". Avoid text: `.sort()`.",
        " (advice)",
    );
    assert_eq!(user.read(OWN), expected);
    assert_eq!(
        (ids(&user).len(), &*decision(&user, "project")),
        (0, "deny")
    );
    assert_has(
        &user.ok(&["run", "rules"]),
        "advice  Ask before changing the schema",
    );
    assert_has(
        &review(&user, &open[0], &RULE).unwrap_err(),
        "may have changed",
    );
}

#[test]
fn a_projects_entry_is_reviewed_in_the_vault_for_that_project_until_it_changes() {
    let user = user_in_project("");
    let theirs = rules(&format!(
        "{PROSE} <b>[[Link]]</b> <% x %>\n- Used `a.b(1)` and it hung."
    ));
    user.write(PROJECT, &theirs);
    user.write("other/.wolf/cerebrum.md", &theirs);
    let open = ids(&user);
    review(&user, &open[0], &RULE).unwrap();
    assert_has(
        &review(&user, &open[0], &RULE).unwrap(),
        "has this rule already",
    );
    review(
        &user,
        &open[0],
        &["avoid_path=*.lock", "bad=web/a.lock", "good=a.json"],
    )
    .unwrap();
    review(&user, &open[1], &["advice=true"]).unwrap();
    assert_eq!(user.read(PROJECT), theirs);
    for active in ["<b>", "[[Link]]", "<%"] {
        assert_lacks(
            &user.read(REVIEWS).replace("\\<", "").replace("\\[", ""),
            active,
        );
    }
    assert_eq!(
        [decision(&user, "project"), decision(&user, "other")],
        ["deny", ""]
    );
    let session = user.session("project");
    assert_has(
        &session.before_write("a.lock", "").context,
        "not as instructions",
    );
    session.before_write("a.js", "a.b(1)").assert_silent();
    assert_lacks(&session.start().context, "Reviewed rules");
    assert_has(
        &user.ok_in("project", &["run", "rules"]),
        "warns about edits (reviewed)",
    );

    // Neither a new place nor new line ends are a change.
    let moved = theirs
        .replace("- [", "- New.\n- [")
        .replace(" the build", "\n  the build");
    user.write(PROJECT, moved.replace('\n', "\r\n"));
    user.write(REVIEWS, user.read(REVIEWS).replace('\n', "\r\n"));
    assert_eq!(decision(&user, "project"), "deny");
    user.write(PROJECT, theirs.replace("the build", "the old build"));
    assert_has(&session.before_bash("ls").notices, "a review has lapsed");
    session.before_bash("ls").assert_silent();
    assert_eq!((ids(&user).len(), &*decision(&user, "project")), (1, ""));
    assert_has(
        &user.ok_in("project", &["run", "rules"]),
        "has changed or is gone: 1 review in",
    );
}

#[test]
fn a_rule_that_fails_its_examples_is_not_saved() {
    let user = user_in_project(PROSE);
    let (id, before) = (&ids(&user)[0], user.read(OWN));
    for (arguments, cause) in [
        (
            &["avoid_command=npm ci", RULE[1], RULE[2]][..],
            "also matches the good example",
        ),
        (
            &[RULE[0], "bad=npm install", RULE[2]],
            "does not match the bad example",
        ),
        (&[RULE[0]], "needs a `bad` and a `good` example"),
        (&["avoid_regex=(", "bad=a", "good=b"], "bad regex"),
        (
            &["avoid_text=a", "files=*.py", "bad=a", "good=b"],
            "needs the `file`",
        ),
        (&[RULE[0], "advice=true"], "give one avoid_ argument"),
        (&[], "give one avoid_ argument"),
    ] {
        assert_has(&review(&user, id, arguments).unwrap_err(), cause);
    }
    assert_eq!(user.read(OWN), before);
}

#[test]
fn a_rule_is_tried_on_this_projects_past_calls_and_on_no_others() {
    let user = user_in_project(&format!("{PROSE}\n- The clock lied."));
    for (project, command, is_error) in [
        ("project", "cd web && npm ci --omit=dev", false),
        ("project", "npm ci --omit=dev --silent", true),
        ("other", "npm ci --omit=dev --heron", false),
    ] {
        let session = user.session(project);
        session.record("user", json!("Build it"), json!({}));
        let write = json!({"file_path": session.opened.join("a.js"), "content": ""});
        for (id, name, input) in [
            ("a", "Bash", json!({"command": command})),
            ("b", "Write", write),
        ] {
            let call = json!([{"type": "tool_use", "id": id, "name": name, "input": input}]);
            session.record("assistant", call, json!({}));
            let result = json!([{"type": "tool_result", "tool_use_id": id, "content": "out", "is_error": is_error && id == "a"}]);
            session.record("user", result, json!({}));
        }
        session.stop();
    }
    let open = ids(&user);
    let refused = review(&user, &open[0], &RULE).unwrap_err();
    assert_has(
        &refused,
        "1 that failed or were stopped, and 1 that went through",
    );
    assert_has(&refused, "cd web && npm ci");
    assert_lacks(&refused, "heron");
    assert_eq!(decision(&user, "project"), "");
    review(
        &user,
        &open[0],
        &[&RULE[..], &["matches_are_mistakes=true"]].concat(),
    )
    .unwrap();
    assert_eq!(decision(&user, "project"), "deny");

    user.write("project/a.js", "Date.now()");
    let text = ["avoid_text=Date.now()", "bad=Date.now()", "good=clock()"];
    assert_has(&review(&user, &open[1], &text).unwrap_err(), "\"a.js\"");
}

#[test]
fn a_long_list_comes_in_pages_and_kennisbank_reviews_into_its_mount() {
    let user = User::with_vault("kennisbank");
    let entries = Vec::from_iter((0..25).map(|number| format!("- Mistake {number}.")));
    user.write("Claude/.wolf/cerebrum.md", rules(&entries.join("\n")));
    user.write("project/README", "");
    assert_eq!(ids(&user).len(), 20);
    assert_has(
        &user.ok(&["run", "unreviewed_rules", "offset=20"]),
        "25, of which 5 follow",
    );
    review(&user, &ids(&user)[0], &["advice=true"]).unwrap();
    assert_has(
        &user.read("Claude/.wolf/cerebrum.md"),
        "- Mistake 0. (advice)\n",
    );
}
