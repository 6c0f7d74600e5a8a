//! Which notes a question finds, in which order, and what a hit shows.

use super::{answer, answer_in, found, paths, sorted, with_notes};
use crate::support::{assert_has, assert_lacks};
use serde_json::json;

#[test]
fn a_whole_question_finds_the_conversation_that_answers_it() {
    let user = with_notes(&[
        (
            "wiki/tools.md",
            "Why we use the tools that we use, and why not others. Redis is one.",
        ),
        (
            "sessions/talk.md",
            "We decided against using Redis for the queue. Redis loses jobs.",
        ),
        ("other.md", "Why did we not?"),
    ]);
    let hits = found(&user, "Why did we not use Redis for the queue?");
    assert_eq!(hits, ["sessions/talk.md", "wiki/tools.md"]);
}

#[test]
fn a_note_of_exactly_that_name_comes_first() {
    let user = with_notes(&[
        ("text.md", &"The job queue is a job queue. ".repeat(9)),
        ("alias.md", "---\naliases: [Job Queue]\n---\nElsewhere"),
        ("a/job-queue.md", "# Workers\nNothing yet"),
        ("The Who.md", "A band"),
    ]);
    for name in ["job queue", "[[Job Queue]]", "job-queue.md"] {
        assert_eq!(
            found(&user, name),
            ["a/job-queue.md", "alias.md", "text.md"]
        );
    }
    assert_eq!(found(&user, "the who")[0], "The Who.md");
}

#[test]
fn each_note_is_stemmed_in_its_own_language() {
    let cases = [
        (
            "en.md",
            "They were migrating all of the tables.",
            "migrations",
        ),
        ("nl.md", "Het zijn de bomen van het park.", "boom"),
        ("de.md", "Die Häuser sind in der Stadt.", "Haus"),
        ("fr.md", "Les chevaux sont dans le pré.", "cheval"),
        ("es.md", "Las canciones son para el pueblo.", "canción"),
        (
            "pt.md",
            "As configurações não são do servidor.",
            "configuração",
        ),
    ];
    let user = with_notes(&cases.map(|(path, text, _)| (path, text)));
    for (path, _, query) in cases {
        assert_eq!(found(&user, query), [path], "{query}");
    }
    assert_eq!(found(&user, "configuracoes"), ["pt.md"]);
}

#[test]
fn scripts_forms_identifiers_and_compounds_are_found() {
    let user = with_notes(&[
        ("pool.md", "配置数据库连接池"),
        ("backup.md", "备份数据库"),
        ("korean.md", "데이터베이스를 백업합니다"),
        ("forms.md", "Some CRE\u{300}ME and a ﬁle in the Straße"),
        ("snake.md", "Set `retry_budget` in v2.1.358."),
        ("apart.md", "The budget allows no retry in 2.1.359, or 358."),
        (
            "dutch.md",
            "De teamvergadering over de begroting van het kantoor",
        ),
    ]);
    for (query, expected) in [
        ("如何备份数据库", &["backup.md", "pool.md"][..]),
        ("池", &["pool.md"]),
        ("데이터베이스", &["korean.md"]),
        ("creme", &["forms.md"]),
        ("ＦＩＬＥ strasse", &["forms.md"]),
        ("retry_budget", &["snake.md", "apart.md"]),
        ("retryBudget", &["snake.md", "apart.md"]),
        ("2.1.358", &["snake.md"]),
        ("vergadering", &["dutch.md"]),
        ("kantoorbegroting", &["dutch.md"]),
    ] {
        assert_eq!(found(&user, query), expected, "{query}");
    }
}

#[test]
fn words_together_beat_words_apart_and_a_phrase_must_occur() {
    let user = with_notes(&[
        (
            "apart.md",
            "The socket was closed, so in the end we reset it.",
        ),
        (
            "together.md",
            "It was closed, so in the end we reset the socket.",
        ),
    ]);
    assert_eq!(found(&user, "reset socket"), ["together.md", "apart.md"]);
    assert_eq!(found(&user, "closed \"reset the socket\""), ["together.md"]);
    assert!(found(&user, "\"reset a socket\"").is_empty());
}

#[test]
fn a_hit_shows_its_date_project_and_passage_and_opens_at_that_line() {
    let filler = "## Other\n\nNothing of interest is said in this paragraph.\n\n".repeat(2000);
    let note = format!(
        "---\ndate: 2026-05-04\nproject: shop\n---\n# Queue\n\n{filler}## Verdict\n\n\
         > We **dropped** [[Redis|the cache]], see [why](https://example.com). %%secret%%\n"
    );
    for (name, text) in [
        ("clean", note.clone()),
        ("windows", format!("\u{feff}{}", note.replace('\n', "\r\n"))),
    ] {
        let user = with_notes(&[("a.md", &text)]);
        let expected = "- a.md (2026-05-04, project shop, line 8009): Queue\n  We dropped the cache, see why.\n";
        assert!(
            answer(&user, "dropping cache").ends_with(expected),
            "{name}"
        );
        let opened = user.ok_in("vault", &["run", "vault_get", "note=a.md", "line=8009"]);
        assert_has(&opened, "(from line 8007)\n## Verdict\n\n> We **dropped**");
        assert!(found(&user, "secret").is_empty());
    }
}

#[test]
fn hits_come_in_pages_whatever_is_wrong_with_a_note() {
    let user = with_notes(&[("yaml.md", "---\n: [\n---\nzebra")]);
    user.write("vault/latin.md", b"---\na: \xe9\xe9\n---\ncaf\xe9 zebra");
    (0..10).for_each(|number| user.write(&format!("vault/{number}.md"), "zebra"));
    let first = answer(&user, "zebra");
    assert_has(&first, "page=2");
    let second = answer_in(&user, "vault", &["query=zebra", "page=2"]);
    let mut all = sorted(paths(&(first + &second)));
    all.dedup();
    assert_eq!(all.len(), 12);
    let third = [
        "run",
        "vault_search",
        "query=zebra",
        "page=3",
        "--vault",
        "vault",
    ];
    assert_has(&user.fails(&third), "the last is 2");
}

#[test]
fn a_person_gets_highlights_or_json_from_any_folder() {
    let note = "---\ndate: 4 May 2026\n---\n# Diary\nI was \x1b[2Jmigrating all day.";
    let user = with_notes(&[("diary.md", note)]);
    let plain = user.ok_in("project", &["search", "migration", "days"]);
    assert_eq!(
        plain,
        "diary.md:5  2026-05-04 · Diary\n  I was [2Jmigrating all day.\n\n1 note in ~/vault.\n"
    );
    let shown = user.on_screen(&["search", "days"]);
    assert_has(&shown, "all \x1b[1;31mday\x1b[0m.");
    assert_lacks(&shown, "\x1b[2J");
    assert_eq!(
        user.json(&["search", "days", "--json"])["hits"],
        json!([{
            "path": "diary.md", "line": 5, "title": "Diary", "date": "2026-05-04",
            "updated": "2026-05-04", "project": null,
            "excerpt": "I was [2Jmigrating all day.", "highlights": ["day"],
        }])
    );
}

#[test]
fn an_old_error_message_is_found() {
    let user = with_notes(&[]);
    let session = user.session("project");
    session.record("user", json!("Start it"), json!({}));
    let call =
        json!({"type": "tool_use", "id": "t1", "name": "Bash", "input": {"command": "npm start"}});
    session.record("assistant", json!([call]), json!({}));
    let output = "Exit code 1\n> app@1 start\nError: listen EADDRINUSE :::3000, password=hunter2hunter2\n  at Server";
    let result =
        json!({"type": "tool_result", "tool_use_id": "t1", "is_error": true, "content": output});
    session.record("user", json!([result]), json!({}));
    session.stop().assert_silent();
    let answer = answer_in(&user, "project", &["query=EADDRINUSE"]);
    assert_has(
        &answer,
        "npm start · failed Error: listen EADDRINUSE :::3000",
    );
    assert_lacks(&answer, "hunter2");
}
