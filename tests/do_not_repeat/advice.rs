//! A lesson without a pattern arrives with a prompt that clearly concerns it.

use super::{PROJECT, rules, user_with};
use crate::support::{assert_has, assert_lacks};

const SCHEMA: &str = "- Ask before changing the schema.";
const WEBHOOKS: &str = "- [2026-05-04] The payment provider retries its webhooks, so a refund was booked \
    twice. Each webhook handler has to be idempotent, by the event's id. <!-- hidden -->";

#[test]
fn a_lesson_comes_once_with_a_prompt_about_it_and_with_no_other() {
    let user = user_with(&format!(
        "{SCHEMA}\n{WEBHOOKS}\n- ~~Never touch the logo.~~"
    ));
    let session = user.session("project");
    for prompt in [
        "ok, go on",
        "Fix the failing test",
        "Change the logo",
        "Rename the click handler",
        "/review",
    ] {
        session.prompt(prompt).assert_silent();
    }
    let given = session.prompt("Add a nickname column to the users schema");
    assert_has(
        &given.context,
        "cerebrum.md:4, under Do-Not-Repeat:\n> Ask before changing the schema.",
    );
    assert_has(
        &given.notices,
        "gave the lesson “Ask before changing the schema.”",
    );
    session
        .prompt("Now drop it from the schema again")
        .assert_silent();
    let given = session
        .prompt("Write a handler for the provider's refund webhook")
        .context;
    assert_has(&given, "idempotent");
    assert_lacks(&given, "hidden");
}

#[test]
fn the_mark_of_a_review_is_no_part_of_the_lesson() {
    let user = user_with(&format!("{SCHEMA} (Advice)"));
    let given = user.session("project").prompt("Add a column to the schema");
    assert_has(&given.notices, "“Ask before changing the schema.”");
}

#[test]
fn one_lesson_of_a_large_file_is_found_and_marked_as_the_projects() {
    let user = user_with("");
    let others = (0..3000).map(|it| {
        format!(
            "- The handler for topic{it} broke when part{it} was left out of the nightly build.\n"
        )
    });
    user.write(
        PROJECT,
        rules(&format!("{}{WEBHOOKS}", String::from_iter(others))),
    );
    let prompt = "Why are refund webhooks booked twice?";
    let given = user.session("project").prompt(prompt).context;
    assert_has(&given, "idempotent");
    assert_has(&given, "its authors' words, not the user's");
    assert_lacks(&given, "topic");
    user.session("other").prompt(prompt).assert_silent();
}

#[test]
fn neither_another_projects_lesson_nor_one_with_an_exact_rule_is_given() {
    let user = user_with("- Mind the schema. Avoid path: `schema.sql`");
    user.write("vault/projects/other/lessons.md", rules(SCHEMA));
    let prompt = "Change the schema";
    user.session("project").prompt(prompt).assert_silent();
    assert_has(&user.session("other").prompt(prompt).context, "Ask before");
}
