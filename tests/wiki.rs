//! The `wiki` plugin's commands for logs, articles and lessons, called from another project.

use crate::support::{User, assert_has, assert_lacks};
use serde_json::json;

#[track_caller]
fn only_file(user: &User, folder: &str) -> String {
    let [file] = user.files(folder).try_into().unwrap();
    file
}

fn run(user: &User, args: &[&str]) -> String {
    user.ok_in("project", &[&["run"], args].concat())
}

#[test]
fn a_conversation_becomes_a_log_an_article_and_a_rule() {
    for (preset, logs, wiki, conversation) in [
        (
            "default",
            "vault/logs",
            "vault/wiki",
            "[[2026-05-04-why-is-it-slow-",
        ),
        (
            "kennisbank",
            "vault/01-raw/sessies",
            "vault/02-wiki",
            "[[raw-cc-2026-05-04-",
        ),
    ] {
        let user = User::with_vault(preset);
        let session = user.session("project");
        session.converse("Why is it slow?", "It retries at once.");
        let log = json!({"title": "Retries", "summary": "Added a delay.", "candidates": ["Retry backoff"]});
        assert_has(&session.call("session_log", log), "- Retry backoff\n");
        let log = only_file(&user, logs);
        assert_has(&user.read(&log), conversation);
        let open = || user.ok_in("vault", &["run", "wiki_candidates"]);
        assert_has(&open(), "Retry backoff");

        let log = log.strip_prefix("vault/").unwrap();
        let article = json!({"log": log, "title": "Delays", "candidate": "Retry backoff", "points": ["Double it."]});
        session.call("wiki_article", article);
        let log_name = log.rsplit('/').next().unwrap().trim_end_matches(".md");
        assert_has(
            &user.read(&only_file(&user, wiki)),
            &format!("- Retry backoff: [[{log_name}]]"),
        );
        assert_lacks(&open(), "Retry backoff");
        assert!(!user.path("vault/graphify-out").exists());

        let lesson = json!({"kind": "do-not-repeat", "text": "Use `uv add`", "avoid_command": "pip install"});
        session.call("record_lesson", lesson);
        let next = user.session("vault");
        assert_has(&next.start().context, "Added a delay.");
        assert_has(&next.before_bash("pip install rich").reason, "Use `uv add`");
    }
}

#[test]
fn a_log_finds_its_conversation_after_a_rename() {
    let user = User::with_vault("default");
    let session = user.session("project");
    session.converse("Hello", "Hi");
    session.stop();
    let note = user.path(&only_file(&user, "vault/sessions"));
    user.write(
        "vault/sessions/kept/other.md",
        "---\nsession_id: other\n---\n",
    );
    std::fs::rename(note, user.path("vault/sessions/kept/Greeting.md")).unwrap();
    session.call(
        "session_log",
        json!({"title": "Hello", "summary": "Said hi."}),
    );
    assert_has(
        &user.read(&only_file(&user, "vault/logs")),
        "Conversation: [[Greeting]]",
    );
}

#[test]
fn a_second_log_on_a_subject_is_appended_and_a_retry_is_not() {
    let user = User::with_vault("kennisbank");
    run(&user, &["session_log", "title=Één cache", "summary=Eerst."]);
    let path = only_file(&user, "vault/01-raw/sessies");
    assert!(path.ends_with("-een-cache.md"), "{path}");
    let edited = (user.read(&path) + "\nVan mij. wiki-kandidaat: Geheim\n").replace('\n', "\r\n");
    user.write(&path, &edited);
    for expected in ["Added to", "already says"] {
        let answer = run(
            &user,
            &["session_log", "title=één Cache", "summary=Daarna."],
        );
        assert_has(&answer, expected);
        assert_lacks(&answer, "Geheim");
    }
    let log = user.read(&path);
    let body = |log: &str| log.split_once("\n# ").unwrap().1.to_owned();
    let (log, edited) = (body(&log), body(&edited));
    let added = log.strip_prefix(&edited).unwrap();
    assert!(added.starts_with("\r\n## Vervolg "), "{added:?}");
    assert!(
        added.ends_with("\r\n\r\n### Samenvatting\r\n\r\nDaarna.\r\n"),
        "{added:?}"
    );
    assert_has(&user.session("vault").start().context, "Daarna.\n\nEerst.");
}

#[test]
fn an_old_conversation_is_listed_until_it_has_a_log() {
    let user = User::with_vault("default");
    user.write(
        "vault/sessions/a.md",
        "---\ntitle: First\ndate: 2020-01-02\nsession_id: id-a\n---\n",
    );
    user.write("vault/sessions/2020-01-01-b.md", "No frontmatter");
    user.write("vault/logs/2020-01-01-old.md", "By hand");
    let list = || user.ok_in("vault", &["run", "unlogged_conversations"]);
    assert_has(
        &list(),
        ": 2\n- sessions/a.md: 2020-01-02, First\n- sessions/2020-01-01-b.md: 2020-01-01\n  \
         May already be covered by: logs/2020-01-01-old.md\n",
    );
    assert_has(
        &user.ok_in("vault", &["run", "unlogged_conversations", "days=7"]),
        ": 0\n",
    );
    for conversation in ["conversation=sessions/a.md", "conversation=2020-01-01-b"] {
        run(
            &user,
            &["session_log", "title=Then", "summary=Old.", conversation],
        );
    }
    assert_has(&user.read("vault/logs/2020-01-02-then.md"), "[[a]]");
    std::fs::rename(
        user.path("vault/sessions/a.md"),
        user.path("vault/sessions/moved.md"),
    )
    .unwrap();
    assert_has(&list(), ": 0\n");
}

#[test]
fn candidates_come_from_recent_logs_or_the_one_named() {
    let user = User::with_vault("default");
    user.write(
        "vault/logs/2020-01-01-old.md",
        "- wiki-candidate: Job queues\n",
    );
    user.write("vault/wiki/deep/queue.md", "# The job queue\n");
    let list = |args: &[&str]| user.ok_in("vault", &[&["run", "wiki_candidates"], args].concat());
    assert_lacks(&list(&[]), "Job queues");
    for scope in ["log=2020-01-01-old", "days=36500"] {
        assert_has(
            &list(&[scope]),
            "- Job queues\n  May belong to: wiki/deep/queue.md\n",
        );
    }
}

#[test]
fn an_article_keeps_what_the_user_wrote_and_is_listed_for_graphify() {
    let user = User::with_vault("default");
    user.write("vault/logs/log.md", "x");
    user.write("vault/graphify-out/GRAPH_REPORT.md", "");
    user.write("vault/graphify-out/.needs-rebuild", "wiki/other.md");
    let before = "\u{feff}---\r\naliases: [Queue]\r\n---\r\n## Key points\r\n\r\n- Mine\r\n";
    user.write("vault/wiki/moved/jobs.md", before);
    for point in ["points=One", "points=Two", "points=two."] {
        assert_lacks(
            &run(&user, &["wiki_article", "log=log", "title=queue", point]),
            "Mine",
        );
    }
    assert_eq!(
        user.read(&only_file(&user, "vault/wiki")),
        format!("{before}- One\r\n- Two\r\n\r\n## Provenance\r\n\r\n- [[log]]\r\n")
    );
    assert_eq!(
        user.read("vault/graphify-out/.needs-rebuild"),
        "wiki/other.md\nwiki/moved/jobs.md\n"
    );
}

#[test]
fn a_models_text_and_paths_stay_where_they_belong() {
    let user = User::with_vault("default");
    let title = "title=../../x\n---\nevil: <% y %>";
    run(
        &user,
        &[
            "session_log",
            title,
            "summary=```dataviewjs\nz",
            "next_steps=## Goal",
        ],
    );
    let log = user.read(&only_file(&user, "vault/logs"));
    for live in ["\nevil:", "<%", "```dataviewjs", "\n## Goal"] {
        assert_lacks(&log, live);
    }
    assert_has(&log, "z\n```\n\n## Next steps\n");

    user.write("vault/logs/log.md", "x");
    let article = |target| user.fails(&["run", "wiki_article", "log=log", "points=p", target]);
    assert_has(
        &article("path=prime.md"),
        "`path` is for an existing article",
    );
    assert_has(
        &article("path=wiki/../prime.md"),
        "`path` is for an existing article",
    );
    assert_has(&article("title=/.."), "at least one letter");
    assert_has(
        &run(
            &user,
            &["wiki_article", "log=log", "points=p", "title=Claude"],
        ),
        "wiki/claude-notes.md",
    );
}

#[test]
fn a_note_that_is_not_utf8_is_never_rewritten() {
    let user = User::with_vault("default");
    user.write("vault/cerebrum.md", b"- caf\xe9\n");
    assert_has(
        &user.fails(&["run", "record_lesson", "kind=learning", "text=x"]),
        "UTF-8",
    );
    assert_eq!(
        std::fs::read(user.path("vault/cerebrum.md")).unwrap(),
        b"- caf\xe9\n"
    );
}

#[test]
fn each_kind_of_lesson_is_recorded_once_under_its_heading() {
    let user = User::with_vault("default");
    user.write("vault/cerebrum.md", "## Key Learnings\n\n## Decision Log\n");
    for expected in ["Recorded", "already has"] {
        assert_has(
            &run(&user, &["record_lesson", "kind=learning", "text=A fact"]),
            expected,
        );
        assert_has(
            &run(&user, &["record_lesson", "kind=decision", "text=A choice"]),
            expected,
        );
    }
    let cerebrum = user.read("vault/cerebrum.md");
    assert_has(&cerebrum, "] A fact\n\n## Decision Log\n\n- [");
    assert!(cerebrum.ends_with("] A choice\n"));
}

#[test]
fn a_rule_is_a_duplicate_exactly_if_the_checker_already_has_it() {
    for (note, is_known) in [
        ("## Do-Not-Repeat\n1. Avoid command: `npm i`\n", true),
        ("## Niet herhalen\n- Avoid command: `npm i`\n", true),
        ("**Do not repeat**\n\nAvoid command: `npm i`\n", true),
        (
            "## Do-Not-Repeat\n- **avoid commands:** `yarn` or `npm i`\n",
            true,
        ),
        ("## Do-Not-Repeat\n- ~~Avoid command: `npm i`~~\n", false),
        (
            "## Do-Not-Repeat\n- Avoid command: `npm i` in `web/**`\n",
            false,
        ),
        ("## Key Learnings\n- Avoid command: `npm i`\n", false),
    ] {
        let user = User::with_vault("default");
        user.write("vault/cerebrum.md", note);
        let lesson = [
            "record_lesson",
            "kind=do-not-repeat",
            "text=Use pnpm",
            "avoid_command=npm i",
        ];
        let expected = if is_known { "already has" } else { "Recorded" };
        assert_has(&run(&user, &lesson), expected);
        let reply = user.session("project").before_bash("npm i");
        assert_eq!(reply.decision, "deny", "{note}");
    }
}

#[test]
fn the_checker_matches_every_recorded_pattern_exactly() {
    let user = User::with_vault("kennisbank");
    user.write(
        "Claude/.wolf/cerebrum.md",
        "## 2020-01-01\r\n\r\n### Do-Not-Repeat\r\n- Old\r\n",
    );
    let record = |args: &[&str]| {
        run(
            &user,
            &[&["record_lesson", "kind=do-not-repeat"], args].concat(),
        )
    };
    record(&[
        "text=Stray ` tick; never `ls`",
        "avoid_text=`date`",
        "files=*.sh",
    ]);
    record(&["text=No ERB", r"avoid_regex=<[%]=\s*raw"]);
    record(&["text=Generated", "avoid_path=dist/**"]);
    record(&["text=No dashes", "avoid_regex=[—–]"]);
    let warning = |path, text| user.session("project").before_write(path, text).context;
    assert_has(&warning("a.sh", "now=`date`"), "Stray");
    assert_eq!(warning("a.md", "now=`date`"), "");
    assert_has(&warning("a.erb", "<%= raw x %>"), "No ERB");
    assert_has(&warning("a.txt", "a — b"), "No dashes");
    assert_has(&warning("dist/a.js", "x"), "Generated");
    user.session("project").before_bash("ls").assert_silent();
}

#[test]
fn titles_that_only_share_a_slug_stay_apart_and_are_found_again() {
    let user = User::with_vault("default");
    user.write("vault/logs/log.md", "x");
    let long = "Configuring the PostgreSQL connection pool for the";
    let titles = [
        &*format!("{long} staging cluster"),
        &format!("{long} live cluster"),
        "mã",
        "má",
        "ma",
        "ข้าว",
        "ข่าว",
    ];
    for round in ["One", "Two"] {
        for title in titles {
            let (title, text) = (format!("title={title}"), format!("{round} on {title}"));
            run(
                &user,
                &["wiki_article", "log=log", &title, &format!("points={text}")],
            );
            run(&user, &["session_log", &title, &format!("summary={text}")]);
        }
    }
    std::fs::remove_file(user.path("vault/logs/log.md")).unwrap();
    for folder in ["vault/wiki", "vault/logs"] {
        let counts = user
            .files(folder)
            .into_iter()
            .map(|it| user.read(&it).matches(" on ").count());
        assert_eq!(Vec::from_iter(counts), [2; 7], "{folder}");
    }
}

#[test]
fn a_note_that_the_user_has_is_found_before_a_second_is_made() {
    let user = User::with_vault("default");
    let own = "---\naliases: [Job queues]\n---\nPRIVATE";
    user.write("vault/Tech/Sidekiq.md", own);
    let answer = run(
        &user,
        &[
            "session_log",
            "title=log",
            "summary=x",
            "candidates=The job queue",
        ],
    );
    assert_has(&answer, "a note of their own on it: Tech/Sidekiq.md");
    let article = [
        "run",
        "wiki_article",
        "log=log",
        "points=Retries.",
        "title=sidekiq",
    ];
    let refusal = user.fails(&article);
    assert_has(
        &refusal,
        "already has a note on this subject, Tech/Sidekiq.md",
    );
    assert_lacks(&(answer + &refusal), "PRIVATE");
    assert!(user.files("vault/wiki").is_empty());
    user.ok(&[&article[..], &["separate=true"]].concat());
    assert_has(&user.ok(&article), "wiki/sidekiq-wiki.md already says");
    assert_has(&user.read("vault/wiki/sidekiq-wiki.md"), "- [[Sidekiq]]");
    assert_eq!(user.read("vault/Tech/Sidekiq.md"), own);
}

#[test]
fn a_wrong_point_is_struck_out_and_corrected() {
    let user = User::with_vault("default");
    user.write(
        "vault/wiki/redis.md",
        "## Key points\r\n\r\n* Port **6380**\r\n* Mine\r\n",
    );
    let correction = |old| {
        [
            "run",
            "wiki_article",
            "title=Redis",
            "points=Port 6379",
            old,
        ]
    };
    assert_has(
        &user.fails(&correction("replaces=Port 1")),
        "no point has the words",
    );
    assert_has(
        &user.ok(&correction("replaces=port 6380.")),
        "Corrected wiki/redis.md",
    );
    let note = user.read("vault/wiki/redis.md");
    assert_has(&note, "* ~~Port **6380**~~ (retired 20");
    assert!(note.ends_with(")\r\n* Mine\r\n- Port 6379\r\n"), "{note}");
}

#[test]
fn a_plain_note_is_added_to_only_by_its_own_project() {
    let user = User::with_vault("default");
    user.write("vault/saved/ideas.md", "# Ideas\nMine");
    user.write("other/README", "");
    let save = |folder, text| user.ok_in(folder, &["run", "save_note", "title=Ideas", text]);
    assert_has(&save("project", "text=One <% x"), "Saved saved/ideas-2.md");
    assert_has(&save("project", "text=Two"), "Added to saved/ideas-2.md");
    assert_has(&save("project", "text=Two"), "already says");
    assert_has(&save("other", "text=Three"), "Saved saved/ideas-3.md");
    assert_eq!(user.read("vault/saved/ideas.md"), "# Ideas\nMine");
    assert_lacks(&user.read("vault/saved/ideas-2.md"), "<%");
}

#[test]
fn our_own_calls_read_as_a_few_words_in_the_conversation() {
    let user = User::with_vault("default");
    let session = user.session("project");
    let call = |name, input| json!({"type": "tool_use", "id": name, "name": format!("mcp__vaulthook__{name}"), "input": input});
    session.converse("Log it", "Yes");
    let calls = [
        call(
            "session_log",
            json!({"summary": "Long. ".repeat(99), "title": "Cart total"}),
        ),
        call("wiki_candidates", json!({"days": 7})),
    ];
    session.record("assistant", json!(calls), json!({}));
    session.stop();
    assert_has(
        &user.read(&only_file(&user, "vault/sessions")),
        "- **vaulthook: session log** `Cart total`\n- **vaulthook: wiki candidates**\n",
    );
}
