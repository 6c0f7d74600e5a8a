//! The `wiki` plugin's commands for searching and reading the vault.

use crate::support::{User, assert_has, assert_lacks};

fn with_notes(notes: &[(&str, &str)]) -> User {
    let user = User::with_vault("default");
    for (path, text) in notes {
        user.write(&format!("vault/{path}"), text);
    }
    user
}

fn run(user: &User, args: &[&str]) -> String {
    user.ok_in("vault", &[&["run"], args].concat())
}

fn refusal(user: &User, args: &[&str]) -> String {
    user.fails(&[&["run", "--vault", "vault"], args].concat())
}

fn hits(answer: &str) -> Vec<&str> {
    let entries = answer.lines().filter_map(|line| line.strip_prefix("- "));
    entries
        .filter_map(|entry| entry.split([':', ' ']).next())
        .collect()
}

#[test]
fn search_ranks_names_over_tags_over_text_over_conversations() {
    let user = with_notes(&[
        ("sessions/talk.md", "# Crème\ncrème crème crème"),
        ("text.md", "Some CRE\u{300}ME here."),
        ("tagged.md", "---\ntags: [creme]\n---\nx"),
        ("alias.md", "---\naliases: [Crème]\n---\nx"),
        ("other.md", "Milk"),
    ]);
    let answer = run(&user, &["vault_search", "query=creme"]);
    assert_eq!(
        hits(&answer),
        ["alias.md", "tagged.md", "text.md", "sessions/talk.md"]
    );
    assert_has(&answer, "\n  Some CRE\u{300}ME here.\n");
    let in_folder = run(&user, &["vault_search", "query=creme", "folder=sessions/"]);
    assert_eq!(hits(&in_folder), ["sessions/talk.md"]);
}

#[test]
fn search_settles_for_some_words_only_if_no_note_has_all() {
    let user = with_notes(&[("a.md", "配置数据库连接池"), ("b.md", "备份数据库")]);
    assert_eq!(
        hits(&run(&user, &["vault_search", "query=数据库连接"])),
        ["a.md"]
    );
    let partial = run(&user, &["vault_search", "query=如何备份数据库"]);
    assert_has(&partial, "No note has every word");
    assert_eq!(hits(&partial), ["b.md", "a.md"]);
}

#[test]
fn search_pages_its_hits_and_survives_broken_notes() {
    let user = with_notes(&[("yaml.md", "---\n: [\n---\nzebra")]);
    user.write("vault/latin.md", b"caf\xe9 zebra");
    for number in 0..10 {
        user.write(&format!("vault/{number}.md"), "zebra");
    }
    let first = run(&user, &["vault_search", "query=zebra"]);
    assert_has(&first, "page=2");
    let second = run(&user, &["vault_search", "query=zebra", "page=2"]);
    let all: std::collections::BTreeSet<_> =
        hits(&first).into_iter().chain(hits(&second)).collect();
    assert_eq!(all.len(), 12);
    assert_has(
        &refusal(&user, &["vault_search", "query=zebra", "page=3"]),
        "the last is 2",
    );
}

#[test]
fn a_note_is_found_by_any_of_its_names() {
    let note = "---\ntitle: Job queue\naliases: [Wachtrij]\n---\n## One\n1\n## Two\n2\n";
    let user = with_notes(&[("wiki/queue.md", note)]);
    let absolute = user.path("vault/wiki/queue.md");
    for name in [
        "wiki/queue.md",
        "Queue",
        "[[queue|label]]",
        "job queue",
        "wachtrij",
        absolute.to_str().unwrap(),
    ] {
        let answer = run(&user, &["vault_get", &format!("note={name}")]);
        assert_eq!(answer, format!("wiki/queue.md\n\n{note}"), "{name}");
    }
    assert_eq!(
        run(&user, &["vault_get", "note=[[queue#two]]"]),
        "wiki/queue.md\n\n## Two\n2\n"
    );
}

#[test]
fn a_bad_name_gets_a_next_step_and_reaches_nothing() {
    let user = with_notes(&[("a/x.md", "a"), ("b/x.md", "b"), (".hidden/y.md", "y")]);
    user.write("outside.md", "Private");
    assert_has(
        &refusal(&user, &["vault_get", "note=x"]),
        "give one path: a/x.md, b/x.md",
    );
    let outside = user.path("outside.md");
    for name in [
        "../outside.md",
        outside.to_str().unwrap(),
        "vaulthook.toml",
        ".hidden/y.md",
        "*",
        "",
    ] {
        assert_has(
            &refusal(&user, &["vault_get", &format!("note={name}")]),
            "with vault_search",
        );
    }
}

#[test]
fn a_long_note_comes_in_pages() {
    let user = with_notes(&[("long.md", &("A line.\n".repeat(1500) + "The end."))]);
    let first = run(&user, &["vault_get", "note=long"]);
    assert_has(&first, "Page 1 of 2");
    let second = run(&user, &["vault_get", "note=long", "page=2"]);
    assert!(second.ends_with("The end.\n"));
    assert_eq!((first + &second).matches("A line.").count(), 1500);
}

#[test]
fn context_gives_links_and_backlinks_within_the_budget() {
    let hub = "[[leaf]] [[leaf#again]] [[gone]]\n".to_owned() + &"Long text. ".repeat(999);
    let user = with_notes(&[
        ("wiki/my hub.md", &hub),
        ("leaf.md", "# Leaf\nIts first line."),
        ("wikilink.md", "See [[My Hub|it]]."),
        ("markdown.md", "See [it](wiki/my%20hub.md)."),
        ("mention.md", "Only my hub and `[[my hub]]`."),
    ]);
    let answer = run(&user, &["vault_context", "note=my hub", "tokens=400"]);
    assert_has(&answer, "(cut; vault_get has the rest)");
    assert_has(
        &answer,
        "Links (2):\n- leaf.md: Its first line.\n- gone (no such note)\n",
    );
    assert_has(&answer, "Backlinks (2):\n- markdown.md: See [it]");
    assert_has(&answer, "- wikilink.md: See [[My Hub|it]].");
    assert_lacks(&answer, "mention.md");
    assert!((600..1600).contains(&answer.len()), "{}", answer.len());
}

#[test]
fn a_huge_note_does_not_cost_the_notes_that_it_links_to() {
    let user = with_notes(&[("a.md", "x"), ("huge.md", &"[[a]] ".repeat(1_000_000))]);
    let answer = run(&user, &["vault_context", "note=a"]);
    assert_has(&answer, "Backlinks (1):\n- huge.md: [[a]]");
}

#[test]
fn other_projects_read_the_vault_only_once_the_user_allows_it() {
    let user = with_notes(&[("a.md", "zebra")]);
    assert_has(&user.fails(&["run", "vault_get", "note=a"]), "only inside");
    let scope = |scope| format!("source = \"bundled:wiki\"\nwhere = \"{scope}\"");
    user.configure(
        &user
            .read("vault/vaulthook.toml")
            .replace(&scope("inside"), &scope("everywhere")),
    );
    assert_has(&user.ok(&["run", "vault_get", "note=a"]), "zebra");
}

#[test]
fn a_note_in_utf16_is_named_as_not_searched() {
    let user = User::with_vault("default");
    user.write("vault/old.md", b"\xff\xfeh\0e\0r\0o\0n\0");
    let answer = user.ok_in("vault", &["run", "vault_search", "query=heron"]);
    assert_has(&answer, "old.md, which is not UTF-8");
}
