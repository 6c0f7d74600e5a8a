//! Narrowing a search, and listing by date.

use super::{answer_in, paths, sorted, with_notes};
use crate::support::{User, assert_has};

fn user() -> User {
    with_notes(&[
        (
            "sessions/a.md",
            "---\ndate: 2026-05-01\nupdated: 2026-05-20T09:00:00+02:00\nproject: shop\nrepo: git.example/acme/shop\n---\nheron",
        ),
        (
            "logs/2026-05-10-b.md",
            "# B\n\n---\nProject: Blog\nTags:\n  - Work/urgent\n---\nheron",
        ),
        ("wiki/c.md", "---\ncreated: May 3, 2026\n---\nheron #work"),
        ("Café/d.md", "heron `#work` \\#work"),
    ])
}

#[test]
fn each_filter_narrows_and_they_add_up() {
    let user = user();
    for (filters, expected) in [
        (&["project=SHOP"][..], "a"),
        (&["project=acme/shop"], "a"),
        (&["project=blog"], "b"),
        (&["project=log"], ""),
        (&["tag=#work"], "bc"),
        (&["tag=work/urgent"], "b"),
        (&["kind=conversation"], "a"),
        (&["kind=log"], "b"),
        (&["kind=article"], "c"),
        (&["kind=note"], "d"),
        (&["folder=./cafe/"], "d"),
        (&["since=2026-05-10", "until=20 May 2026"], "ba"),
        (&["until=2026-05-03"], "ac"),
        (&["days=1"], "d"),
        (&["tag=work", "kind=log", "project=", "since="], "b"),
    ] {
        let hits = sorted(paths(&answer_in(
            &user,
            "vault",
            &[filters, &["query=heron"]].concat(),
        )));
        let letters = String::from_iter(hits.iter().map(|path| &path[path.len() - 4..][..1]));
        assert_eq!(letters, expected, "{filters:?}");
    }
}

#[test]
fn without_words_the_latest_come_first() {
    let user = user();
    let latest = [
        "Café/d.md",
        "sessions/a.md",
        "logs/2026-05-10-b.md",
        "wiki/c.md",
    ];
    assert_eq!(paths(&answer_in(&user, "vault", &[])), latest);
    let listed = user.json(&["search", "--until", "2026-05-15", "--tag", "work", "--json"]);
    assert_eq!(listed["total"], 2);
    assert_eq!(listed["hits"][0]["path"], latest[2]);
}

#[test]
fn a_date_with_two_meanings_is_refused() {
    let user = user();
    assert_has(
        &user.fails(&["search", "--since", "03/04/2026"]),
        "write it as 2026-05-24",
    );
    let swapped = [
        "run",
        "vault_search",
        "since=2026-05-02",
        "until=2026-05-01",
    ];
    assert_has(&user.fails(&swapped), "swap the dates");
}
