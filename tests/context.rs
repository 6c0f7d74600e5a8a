//! What the `context` plugin tells a session, with the presets and with sections of one's own.

use crate::support::{User, assert_has, assert_lacks, link};
use serde_json::json;

fn with_sections(sections: &str) -> User {
    User::with_config(&format!(
        r#"version = 1
        [plugins.desk]
        source = "bundled:context"
        on = ["session-start"]
        allow = ["context"]
        read = ["**/*.md"]
        settings.sections = [{sections}]"#
    ))
}

fn with_example() -> User {
    let user = User::new();
    user.copy("tests/fixtures/kennisbank-vault", "vault");
    user.ok(&["init", "vault", "--preset", "kennisbank", "--no-install"]);
    user
}

#[test]
fn the_example_vault_fills_every_section() {
    let context = with_example().session("vault/02-wiki").start().context;
    for part in [
        "sensoren voor mijn moestuin",
        "`01-raw/` is bronmateriaal",
        "van november tot maart",
        "op basis van bodemvocht",
        "Door de wintertijd",
        "De wifi bleef",
        "God nodes: Weerstation; Collector; Deep sleep\n",
        "Communities: Stroomverbruik; Opslag van metingen\n",
        "vault/graphify-out/graph.html",
        "vault_search",
    ] {
        assert_has(&context, part);
    }
    for part in ["regenmeter", "tags:", "Vervolgacties"] {
        assert_lacks(&context, part);
    }
}

#[test]
fn another_project_hears_only_prime_and_its_own_file() {
    let user = with_example();
    user.write("weerstation/.git/HEAD", "ref: refs/heads/main\n");
    let context = user.session("weerstation/src").start().context;
    let titles: Vec<_> = context
        .lines()
        .filter(|line| line.starts_with("# "))
        .collect();
    assert_eq!(
        titles,
        [
            "# Over de gebruiker (prime.md)",
            "# Dit project (projects/weerstation/context.md)"
        ]
    );
}

#[test]
fn a_project_in_a_dot_folder_finds_its_file() {
    let user = User::with_vault("default");
    user.write("vault/projects/dotfiles/context.md", "Uses stow.");
    let reply = user.session(".dotfiles").start();
    assert_has(&reply.context, "Uses stow.");
    assert_eq!(reply.notices, "");
}

#[test]
fn starter_notes_inject_nothing() {
    for preset in ["default", "kennisbank"] {
        let user = User::with_vault(preset);
        for folder in ["project", "vault"] {
            let reply = user.session(folder).start();
            assert_lacks(&reply.context, ".md");
            assert_eq!(reply.notices, "");
        }
    }
}

#[test]
fn context_returns_where_it_was_lost_and_does_not_pile_up() {
    let user = with_sections(r#"{ text = "Hello" }"#);
    let session = user.session("project");
    for (source, expected) in [
        ("startup", "Hello"),
        ("resume", ""),
        ("fork", ""),
        ("compact", "Hello"),
        ("clear", "Hello"),
    ] {
        let reply = session.send("SessionStart", json!({"source": source}));
        assert_eq!(reply.context, expected, "{source}");
    }
}

#[test]
fn a_long_prime_is_injected_and_draws_a_hint() {
    let user = User::with_vault("default");
    user.write("vault/prime.md", "I like words. ".repeat(100) + "The end.");
    let reply = user.session("project").start();
    assert_has(&reply.context, "The end.");
    assert_has(&reply.notices, "prime.md takes about");
}

#[test]
fn only_the_newest_notes_that_qualify_are_told_each_within_its_cap() {
    let user = with_sections(
        r#"{ notes = "*.md", frontmatter.status = "on", heading = "Plan", newest = 2, max-chars = 16 }"#,
    );
    for (days, name, status, text) in [
        (1, "a", "off", "## Plan\nNot on."),
        (2, "b", "on", "```\n## Plan\nIn code.\n```"),
        (3, "d", "[x, 'On']", "## plan\nSay \"a\\b\" now. Then more."),
        (4, "c", "ON", "## Plan\nSecond."),
        (5, "e", "on", "## Plan\nToo old."),
    ] {
        let note = format!("\u{feff}---\nStatus: {status}\n---\n{text}\n");
        user.write(&format!("vault/{name}.md"), note.replace('\n', "\r\n"));
        user.age(&format!("vault/{name}.md"), days);
    }
    let reply = user.session("project").start();
    assert_eq!(
        reply.context,
        "# d.md\nSay \"a\\b\" now. …\n\n# c.md\nSecond."
    );
}

#[test]
fn a_broken_note_or_section_costs_only_itself_and_is_named() {
    let user =
        with_sections(r#"{ title = "Nothing" }, { notes = "*.md", frontmatter.status = "on" }"#);
    user.write("vault/latin.md", b"---\nstatus: on\n---\ncaf\xe9 au lait");
    user.write("vault/yaml.md", "---\nstatus: on\ntitle: a: b\n---\nText");
    user.write("vault/good.md", "---\nstatus: on\n---\nGood");
    let reply = user.session("project").start();
    assert_eq!(reply.context, "# good.md\nGood");
    assert_has(&reply.notices, "section 1 in vaulthook.toml is skipped");
    assert_has(&reply.notices, "latin.md is skipped: it is not UTF-8");
    assert_has(&reply.notices, "yaml.md is skipped: its frontmatter");
}

#[test]
fn a_misspelt_placeholder_costs_its_section_and_is_named() {
    let user = with_sections(r#"{ note = "{repo}.md" }, { text = "Kept {as is}" }"#);
    let reply = user.session("project").start();
    assert_eq!(reply.context, "Kept {as is}");
    assert_has(
        &reply.notices,
        "placeholder {repo}; it takes {project}, {date}",
    );
}

#[test]
fn the_tool_reference_names_only_tools_that_are_there() {
    let user = User::with_vault("default");
    assert_has(&user.session("vault").start().context, "vault_search");
    let commands = r#""vault_get", "vault_context""#;
    let with_search = format!(r#""vault_search", {commands}"#);
    user.edit("vault/vaulthook.toml", &with_search, commands);
    let context = user.session("vault").start().context;
    assert_has(&context, "vault_get");
    assert_lacks(&context, "vault_search");
    assert_lacks(&context, "graph.html");
    with_sections(r#"{ text = "Tools: {commands}" }"#)
        .session("vault")
        .start()
        .assert_silent();
}

#[test]
fn logs_and_daily_notes_go_by_their_own_date_and_briefs_by_their_files() {
    let user = User::with_vault("default");
    let daily = with_sections(r#"{ notes = "Daily/*.md", newest = 1 }"#);
    // As after a clone, the files' times say the opposite of the notes' dates.
    for (age, name, top) in [
        (1, "2026-03-01-a", ""),
        (2, "by-hand", "created: 5 March 2026"),
        (3, "2026-11-20-b", "ended: 2026-11-20T09:00:00Z"),
        (4, "2026-11-20-a", "ended: 2026-11-20T17:00:00Z"),
        (5, "20261121", ""),
    ] {
        for (user, folder) in [(&user, "logs"), (&user, "briefs"), (&daily, "Daily")] {
            let path = format!("vault/{folder}/{name}.md");
            user.write(
                &path,
                format!("---\nstatus: active\n{top}\n---\n## Summary\nText\n"),
            );
            user.age(&path, age);
        }
    }
    let context = user.session("vault").start().context;
    let paths = context
        .lines()
        .filter_map(|line| line.strip_suffix(".md)")?.split_once('('));
    assert_eq!(
        Vec::from_iter(paths.map(|(_, path)| path)),
        [
            "briefs/2026-03-01-a",
            "briefs/by-hand",
            "briefs/2026-11-20-b",
            "logs/20261121",
            "logs/2026-11-20-a"
        ]
    );
    assert_has(
        &daily.session("project").start().context,
        "Daily/20261121.md",
    );
    daily.write("vault/Daily/03-04-2027.md", "Text");
    assert_has(
        &daily.session("project").start().notices,
        "day and month can change places",
    );
}

#[test]
fn placeholders_stand_for_today_and_this_project_in_paths_and_filters() {
    let user = with_sections(
        r#"{ note = "Daily/{date}.md" }, { notes = "*.md", frontmatter.due = "{date}" },
           { notes = "*.md", frontmatter.for = "{project}" }, { notes = "*.md", frontmatter.code = "{repo}" }"#,
    );
    user.add_repository("shop", "git@git.example:acme/shop.git");
    let today = jiff::Timestamp::now().strftime("%F");
    user.write(&format!("vault/Daily/{today}.md"), "YES");
    for (name, yaml, text) in [
        ("a", &*format!("due: {today}T10:00"), "YES"),
        ("b", "due: 2020-01-01", "NO"),
        ("c", "for: [web, Shop]", "YES"),
        ("d", "for: shop\nrepo: globex/shop", "NO"),
        ("e", "code: https://git.example/Acme/shop", "YES"),
        ("f", "code: https://other.example/acme/shop", "NO"),
    ] {
        user.write(
            &format!("vault/{name}.md"),
            format!("---\n{yaml}\n---\n{text}"),
        );
    }
    let context = user.session("shop").start().context;
    assert_eq!(
        (context.matches("YES").count(), context.contains("NO")),
        (4, false),
        "{context}"
    );
}

#[test]
fn comments_stay_hidden_and_an_embed_is_given_within_the_grant_or_named() {
    let user = User::with_vault("default");
    user.write(
        "vault/prime.md",
        "I write Go. %% HIDDEN ![[hidden]] %%\n\n![[Stack#Tools|all]] ![[stack#^a1]] `![[code]]` ![[me.png]]\n\n![[Diary]]\n",
    );
    user.write(
        "vault/projects/Stack.md",
        "- Linux ^a1\n- Unasked\n\n## Tools\nVim %% HIDDEN %% ![[prime]]\n",
    );
    user.write("vault/Diary.md", "PRIVATE");
    let reply = user.session("project").start();
    assert_has(
        &reply.context,
        "I write Go. \n\nVim  ![[prime]] - Linux `![[code]]` ![[me.png]]\n\n![[Diary]]\n",
    );
    assert_eq!(
        reply.notices,
        "context: ![[Diary]] in prime.md is only named: no such note is within this entry's `read` in vaulthook.toml"
    );
}

#[test]
fn a_folder_that_is_a_link_is_named() {
    let user = User::with_vault("default");
    user.write("elsewhere/brief.md", "---\nstatus: active\n---\nText");
    link(user.path("elsewhere"), user.path("vault/briefs"));
    assert_has(
        &user.session("vault").start().notices,
        "`briefs` is a symbolic link",
    );
}

#[test]
fn the_newest_logs_follow_additions_and_deletions_and_those_without_text_do_not_count() {
    let user = with_sections(r#"{ notes = "*.md", order = "date", newest = 1 }"#);
    let log = |day: u8| format!("vault/2026-03-{day:02}.md");
    let told = || user.session("project").start().context;
    (2..20).for_each(|day| user.write(&log(day), format!("Day {day}")));
    assert_has(&told(), "Day 19");
    user.write(&log(1), "Day 1");
    user.write(&log(25), "Day 25");
    assert_has(&told(), "Day 25");
    std::fs::remove_file(user.path(&log(25))).unwrap();
    assert_has(&told(), "Day 19");
    (4..20).for_each(|day| user.write(&log(day), ""));
    assert_has(&told(), "Day 3");
}
