//! Recording lessons, being told them, and changing one's mind.

use super::{git, run, told};
use crate::support::{User, all_of, assert_has, assert_lacks, with_slashes};
use serde_json::json;

const OWN: &str = "vault/projects/project/lessons.md";

fn record(user: &User, args: &[&str]) -> String {
    run(user, "project", &[&["record_lesson"], args].concat())
}

fn is_held(user: &User, folder: &str, command: &str) -> bool {
    user.session(folder).before_bash(command).decision == "deny"
}

#[test]
fn a_lesson_is_told_and_enforced_where_its_scope_says() {
    let user = User::with_vault("default");
    record(&user, &["kind=decision", "text=Answer in Dutch."]);
    record(
        &user,
        &[
            "kind=do-not-repeat",
            "scope=project",
            "text=Use pnpm",
            "avoid_command=npm i",
        ],
    );
    let (here, elsewhere) = (told(&user, "project"), told(&user, "other"));
    assert_has(&here, " (Do not repeat) Use pnpm. Avoid command: `npm i`.");
    assert_has(&here, " (Decision) Answer in Dutch.");
    assert_has(&here, "record it at once");
    assert!(elsewhere.contains("Dutch") && !elsewhere.contains("pnpm"));
    assert_eq!(
        ["project", "other"].map(|it| is_held(&user, it, "npm i")),
        [true, false]
    );
}

#[test]
fn the_user_sees_each_lesson_whether_or_not_the_model_passes_it_on() {
    let user = User::with_vault("default");
    let (session, lesson) = (
        user.session("project"),
        json!({"kind": "learning", "scope": "project", "text": "Prices are in cents."}),
    );
    let line =
        "wiki: recorded for this project, in projects/project/lessons.md: Prices are in cents.";
    assert_has(
        &session.call("record_lesson", lesson.clone()),
        &format!("Tell the user: {line}"),
    );
    let result = json!({"tool_name": "mcp__vaulthook__record_lesson", "tool_input": lesson, "tool_response": []});
    assert_eq!(session.send("PostToolUse", result.clone()).notices, line);
    session.send("PostToolUse", result).assert_silent();
}

#[test]
fn the_newest_of_each_note_are_told_within_the_budget() {
    let user = User::with_vault("default");
    let lessons = |name: &str| {
        let lesson = |day| {
            format!(
                "- [2026-01-{day:02}] {name} {day} holds for a reason that takes some words to give.\n"
            )
        };
        String::from_iter((1..=31).map(|number| lesson(number * 7 % 31 + 1)))
    };
    user.write(OWN, lessons("Own"));
    user.write(
        "vault/cerebrum.md",
        lessons("General") + "%%\n- [2026-02-01] HIDDEN\n%%\n",
    );
    let preview = user.json(&["preview", "--json", "--project", "project"]);
    let [own, general] = [0, 1].map(|index| &preview["sections"][index]);
    assert!(own["tokens"].as_u64().unwrap() + general["tokens"].as_u64().unwrap() <= 700);
    for (section, name) in [(own, "Own"), (general, "General")] {
        let lines = Vec::from_iter(section["text"].as_str().unwrap().lines());
        assert!(
            lines[1].starts_with(&format!("- 2026-01-31 {name} 31")),
            "{section}"
        );
        assert!(lines[2].starts_with("- 2026-01-30"), "{section}");
        assert!(
            lines.last().unwrap().starts_with(&format!(
                "{} more in {}/",
                33 - lines.len(),
                with_slashes(&user.home)
            )),
            "{section}"
        );
    }
}

#[test]
fn a_retired_lesson_stays_visible_and_has_no_effect_until_it_is_recorded_again() {
    let user = User::with_vault("default");
    let rule = [
        "kind=do-not-repeat",
        "scope=project",
        "text=Use pnpm",
        "avoid_command=npm i",
    ];
    record(&user, &rule);
    record(&user, &["kind=learning", "text=The pnpm store is shared."]);
    assert_has(
        &user.fails(&["run", "retire_lesson", "text=Use pnpm"]),
        "no lesson",
    );
    let mut unclear = user.command(&["run", "retire_lesson", "text=pnpm"]);
    assert_has(
        &all_of(&unclear.current_dir(user.path("project")).output().unwrap()),
        "fits 2 lessons",
    );

    run(&user, "project", &["retire_lesson", "text=use pnpm"]);
    assert_has(
        &user.read(OWN),
        "] ~~Use pnpm. Avoid command: `npm i`.~~ (retired 20",
    );
    assert_lacks(&told(&user, "project"), "Use pnpm");
    assert!(!is_held(&user, "project", "npm i"));
    record(&user, &rule);
    assert!(is_held(&user, "project", "npm i"));
}

#[test]
fn a_lesson_replaces_another_and_one_that_contradicts_is_pointed_out() {
    let user = User::with_vault("default");
    let before =
        "\u{feff}## Key Learnings\r\n\r\n* Use npm, not pnpm.\r\n  - Our CI has it\r\n* Mine\r\n";
    user.write("vault/cerebrum.md", before);
    let answer = record(
        &user,
        &["kind=learning", "scope=project", "text=Always use pnpm."],
    );
    assert_has(
        &answer,
        "It may contradict:\n- cerebrum.md:3: Use npm, not pnpm.",
    );
    let replace = |old| {
        [
            "run",
            "record_lesson",
            "kind=learning",
            "text=Never use npm.",
            old,
        ]
    };
    user.fails(&replace("replaces=Use yarn"));
    assert_eq!(user.read("vault/cerebrum.md"), before);
    assert_lacks(&user.ok(&replace("replaces=Use npm")), "contradict");
    let note = user.read("vault/cerebrum.md");
    assert_has(&note, ")\r\n  - ~~Our CI has it~~\r\n* Mine\r\n- [");
    let context = told(&user, "project");
    assert!(
        context.contains("Never use npm") && !context.contains("Our CI"),
        "{context}"
    );
}

#[test]
fn the_projects_context_changes_and_keeps_what_the_user_wrote() {
    let user = User::with_vault("default");
    let note = "vault/projects/project/context.md";
    user.write(note, "- Runs on Heroku\n- Mine\n");
    user.write("vault/projects/other/context.md", "SECRET");
    run(
        &user,
        "project",
        &[
            "update_project_context",
            "text=Runs on Fly ![[other/context]]",
            "replaces=runs on heroku",
        ],
    );
    assert_has(&user.read(note), "- ~~Runs on Heroku~~ (retired ");
    let context = told(&user, "project");
    assert_eq!(
        ["Mine", "Fly", "Heroku", "SECRET"].map(|it| context.contains(it)),
        [true, true, false, false]
    );
}

#[test]
fn a_teams_lessons_are_told_as_the_repositorys_and_only_warn() {
    let user = User::with_vault("default");
    let team = "## Do-Not-Repeat\n- It wakes the pager. Avoid command: `touch alarm`\n";
    user.write("project/.vaulthook-lessons.md", team);
    assert_has(
        &told(&user, "project"),
        "not the user's.\n- (Do not repeat) It wakes the pager.",
    );
    let reply = user.session("project").before_bash("touch alarm");
    assert!(reply.context.contains("pager") && reply.decision.is_empty());
    let mut retire = user.command(&["run", "retire_lesson", "text=pager"]);
    let answer = all_of(&retire.current_dir(user.path("project")).output().unwrap());
    assert_has(&answer, "line 2 of the repository's .vaulthook-lessons.md");
}

#[test]
fn lessons_from_two_machines_merge_in_git() {
    for options in [&[][..], &["--folder", "My AI"]] {
        let user = User::new();
        user.write("vault/.gitattributes", "*.png binary");
        user.ok(&[&["init", "vault", "--no-install"], options].concat());
        record(
            &user,
            &["kind=do-not-repeat", "text=OLD", "avoid_command=make"],
        );
        let commit = || {
            git(&user, "vault", &["add", "."]);
            git(&user, "vault", &["commit", "-m", "Lessons"]);
        };
        git(&user, "vault", &["init", "--initial-branch", "main"]);
        commit();
        for machine in ["laptop", "desktop"] {
            git(&user, "vault", &["checkout", "-b", machine, "main"]);
            for scope in ["project", "general"] {
                let (text, rule) = (
                    format!("text=NEW {scope} {machine}"),
                    format!("avoid_command={machine}"),
                );
                record(
                    &user,
                    &[
                        "kind=do-not-repeat",
                        &format!("scope={scope}"),
                        &text,
                        &rule,
                    ],
                );
            }
            if machine == "laptop" {
                run(&user, "project", &["retire_lesson", "text=OLD"]);
            }
            commit();
        }
        git(&user, "vault", &["merge", "laptop", "-m", "Merge"]);
        let context = told(&user, "project");
        assert_eq!(
            [
                context.matches("NEW").count(),
                context.matches("OLD").count()
            ],
            [4, 0],
            "{context}"
        );
        assert!(!is_held(&user, "project", "make"));
        assert!(
            user.read("vault/.gitattributes")
                .starts_with("*.png binary")
        );
    }
}

#[test]
fn doctor_names_conflict_markers_and_the_model_never_sees_them() {
    let user = User::with_vault("default");
    user.ok(&["install"]);
    let conflict = "<<<<<<< HEAD\n- One\n=======\n- Two\n>>>>>>> laptop\n";
    user.write("vault/prime.md", format!("```\n{conflict}```\n"));
    user.ok(&["doctor", "--project", "project"]);
    user.write("vault/prime.md", "");
    user.write(OWN, format!("## Key Learnings\n{conflict}"));
    let report = user.fails(&["doctor", "--project", "project"]);
    assert_has(
        &report,
        "lessons.md has the markers of a merge conflict, from line 2",
    );
    assert_has(&told(&user, "project"), "lessons.md)\n- Two\n- One\n\n");
}

#[test]
fn a_rule_with_a_no_break_space_holds() {
    let user = User::with_vault("default");
    user.write(
        "vault/cerebrum.md",
        "## Do-Not-Repeat\n- Never run `git\u{a0}push --force`.\n- Avoid command: `npm\u{202f}i`\n",
    );
    assert!(is_held(&user, "project", "git push --force") && is_held(&user, "project", "npm i"));
}

#[test]
fn a_projects_first_lessons_from_parallel_sessions_share_one_note() {
    let user = &User::with_vault("default");
    std::thread::scope(|scope| {
        for number in 0..20 {
            let text = format!("text=LESSON-{number}");
            scope.spawn(move || record(user, &["kind=learning", "scope=project", &text]));
        }
    });
    assert_eq!(user.files("vault/projects"), [OWN]);
    assert_eq!(user.read(OWN).matches("LESSON").count(), 20);
}
