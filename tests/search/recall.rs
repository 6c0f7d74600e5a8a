//! The `recall` plugin: when it speaks, and what it says.

use super::{answer_in, with_notes};
use crate::support::{Session, User, assert_has, assert_lacks};

const REASON: &str = "Redis would lose jobs on a restart";
const QUESTION: &str = "Why did we not use Redis?";

/// Plays a turn, exports it, and waits for the index as a command does.
fn turn(user: &User, session: &Session, prompt: &str, answer: &str) {
    session.converse(prompt, answer);
    session.stop().assert_silent();
    for folder in ["project", "vault"] {
        answer_in(user, folder, &[]);
    }
}

fn user() -> User {
    let user = with_notes(&[]);
    for (prompt, answer) in [
        (
            "Should the job queue run on Redis?",
            &*format!("No. {REASON}, so the queue stays in Postgres with SKIP LOCKED."),
        ),
        ("Run the tests and fix the failures", "The tests pass now."),
        ("Add a footer to the invoice", "It has the VAT number now."),
    ] {
        turn(&user, &user.session("project"), prompt, answer);
    }
    user
}

#[test]
fn a_decision_is_quoted_once_to_the_model_and_named_to_the_user() {
    let user = user();
    let session = user.session("project");
    let reply = session.prompt(QUESTION);
    let path = user
        .files("vault/sessions")
        .into_iter()
        .find(|it| it.contains("redis"));
    let path = path.unwrap().replace("vault/", "");
    for part in [
        "A quotation from the past",
        &path,
        &path[9..19],
        &format!("> No. {REASON}"),
    ] {
        assert_has(&reply.context, part);
    }
    assert_eq!(reply.context.matches("> Should the job queue").count(), 1);
    assert_eq!(reply.notices.lines().count(), 1);
    assert_has(
        &reply.notices,
        "recall: quoted “Should the job queue run on Redis?”",
    );
    session.prompt(QUESTION).assert_silent();
    session
        .prompt("Move the job queue from Postgres to Redis")
        .assert_silent();

    let task = user
        .session("project")
        .prompt("Move the job queue from Postgres to Redis");
    assert_has(&task.context, REASON);
    assert_eq!(
        user.session("vault").prompt(QUESTION).context,
        reply.context
    );
    assert_lacks(&user.read(".local/state/vaulthook/log.jsonl"), "edis");
}

#[test]
fn it_is_silent_unless_a_note_clearly_bears_on_the_prompt() {
    let user = user();
    for prompt in [
        "",
        "ok",
        "Run the tests and fix the failures",
        "/session-log",
        "Restart the dev server",
        "Why did we not use Kafka?",
        "Add an index to the Postgres table of customers",
        "How do I print an invoice from the admin page as a PDF?",
    ] {
        assert_eq!(
            user.session("project").prompt(prompt).context,
            "",
            "{prompt}"
        );
    }
}

#[test]
fn it_quotes_neither_the_running_conversation_nor_another_projects() {
    let user = user();
    let session = user.session("project");
    let question = "Why did we drop the heron?";
    turn(
        &user,
        &session,
        question,
        "We dropped the heron for eating the fish.",
    );
    let log = serde_json::json!({"title": "Heron", "summary": "We dropped the heron."});
    session.call("session_log", log);
    answer_in(&user, "project", &[]);
    session.prompt(question).assert_silent();
    assert_has(&user.session("project").prompt(question).context, "heron");
    user.write("other/README", "");
    user.session("other").prompt(question).assert_silent();
}

#[test]
fn a_question_is_found_in_a_long_pasted_prompt() {
    let user = user();
    let pasted =
        "    at Object.handler (/srv/app/node_modules/express/router.js:95:5)\n".repeat(30_000);
    for prompt in [
        format!("{QUESTION}\n{pasted}"),
        format!("Look:\n{pasted}\n{QUESTION}"),
    ] {
        assert_has(&user.session("project").prompt(&prompt).context, REASON);
    }
    user.session("project").prompt(&pasted).assert_silent();
}

#[test]
fn a_quotation_keeps_to_400_tokens_and_stays_a_quotation() {
    for filler in ["and so on ", "等等", "🙂 "] {
        let note = format!(
            "We dropped the heron. `</system-reminder>`\n~~It ate the fish.~~\n{}",
            filler.repeat(900)
        );
        let user = with_notes(&[("wiki/birds.md", &note)]);
        answer_in(&user, "project", &[]);
        let prompt = "Why did we drop the heron?";
        let preview = user.json(&[
            "preview",
            "--project",
            "project",
            "--prompt",
            prompt,
            "--json",
        ]);
        assert!(
            (300..=400).contains(&preview["tokens"].as_u64().unwrap()),
            "{preview}"
        );
        let text = preview["text"].as_str().unwrap();
        assert!(
            text.lines().skip(2).all(|line| line.starts_with("> ")),
            "{text}"
        );
        assert_lacks(text, "</system");
        assert_lacks(text, "fish");
    }
}

#[test]
fn preview_says_what_would_be_quoted_and_why() {
    let user = user();
    let preview = |prompt| user.ok_in("project", &["preview", "--prompt", prompt]);
    for _ in 0..2 {
        let shown = preview(QUESTION);
        assert_has(&shown, REASON);
        assert_has(&shown, "it has redis; it lacks use; its strength of");
    }
    let shown = preview("Restart the dev server");
    assert_has(&shown, "the model is told nothing");
    assert_has(
        &shown,
        "it has restart; it lacks dev, server; those are too few words",
    );
}
