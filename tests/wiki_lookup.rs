//! The `wiki` plugin's commands for reading the vault.

use crate::support::{User, assert_has, assert_lacks, with_slashes};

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

#[test]
fn a_note_is_found_by_any_of_its_names() {
    let note = "---\ntitle: Job queue\naliases: [Wachtrij]\n---\n## One\n1\n## Two\n2\n";
    let user = with_notes(&[("wiki/queue.md", note)]);
    let absolute = with_slashes(user.path("vault/wiki/queue.md"));
    for name in [
        "wiki/queue.md",
        "Queue",
        "[[queue|label]]",
        "job queue",
        "wachtrij",
        &absolute,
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
    assert_has(&user.fails(&["run", "vault_get", "note=a"]), "is not found");
    let scope = |scope| format!("source = \"bundled:wiki\"\nwhere = \"{scope}\"");
    user.configure(
        &user
            .read("vault/vaulthook.toml")
            .replace(&scope("inside"), &scope("everywhere")),
    );
    assert_has(&user.ok(&["run", "vault_get", "note=a"]), "zebra");
}

#[test]
fn links_resolve_as_in_obsidian() {
    let pump = "# Pump\n## Step 1: prime it!\nFill the hose.\n\n## Later\nOne\nTwo ^ab-1\n\n- x\n- Item ^c\n";
    let start =
        "[[../Pump]] [[Valve]] ![[valve.PNG]] [[Plot.canvas]] [a](@Ann%20Lee.md) <a@b.example>";
    let user = with_notes(&[
        ("notes/Pump.md", pump),
        ("notes/deep/Start.md", start),
        ("notes/deep/parts/Valve.md", "Near"),
        ("old/Valve.md", "Far"),
        ("@Ann Lee.md", "Gardener"),
    ]);
    assert_has(
        &run(&user, &["vault_context", "note=Start"]),
        "Links (5):\n- notes/Pump.md: Fill the hose.\n- notes/deep/parts/Valve.md: Near\n\
         - valve.PNG (attachment)\n- Plot.canvas (attachment)\n- @Ann Lee.md: Gardener\n",
    );
    for (link, text) in [
        ("[[../Pump]]", pump),
        (
            "Pump#Step 1 prime it",
            "## Step 1: prime it!\nFill the hose.\n",
        ),
        ("[[Pump#^ab-1]]", "## Later\nOne\nTwo ^ab-1\n"),
        ("[[Pump#^c]]", "- Item ^c\n"),
    ] {
        let answer = run(&user, &["vault_get", &format!("note={link}")]);
        assert_eq!(answer, format!("notes/Pump.md\n\n{text}"));
    }
}
