//! What a search passes over on purpose, and what it names as not searched.

use super::{answer, found, sorted, with_notes};
use crate::support::{assert_has, assert_lacks, link};

#[test]
fn what_obsidian_or_git_is_told_to_ignore_is_left_out_from_then_on() {
    let kept = ["Diary.md", "a/keep.tmp.md", "a/notes.md", "build.md"];
    let ignored = [
        "Diary/monday.md",
        "x/My Draft.md",
        "tool/node_modules/p/README.md",
        "b.tmp.md",
        "a/local.md",
        "build/x.md",
        "mine.md",
    ];
    let all = kept.iter().chain(&ignored);
    let user = with_notes(&Vec::from_iter(all.map(|path| (*path, "heron"))));
    assert_has(&answer(&user, "heron"), "11 notes");
    let filters = r#"{"userIgnoreFilters": ["diary/", "/draft\\.md$/", " "]}"#;
    user.write("vault/.obsidian/app.json", format!("\u{feff}{filters}"));
    user.write(
        "vault/.gitignore",
        "\u{feff}node_modules/\r\n*.tmp.md\r\nbuild/ \r\n",
    );
    user.write("vault/a/.gitignore", "/local.md\n!keep.tmp.md\n");
    user.write("vault/.git/info/exclude", "mine.md\n");
    assert_eq!(sorted(found(&user, "heron")), kept);
    assert_lacks(&answer(&user, "heron"), "Not searched");
}

#[test]
fn keeping_all_conversations_out_of_git_does_not_hide_them() {
    let user = with_notes(&[
        ("sessions/a.md", "heron"),
        ("sessions/private-b.md", "heron"),
    ]);
    for rule in ["/sessions/**/*.md", "sessions/", "sessions/*"] {
        user.write("vault/.gitignore", format!("{rule}\nprivate-*\n"));
        assert_eq!(found(&user, "heron"), ["sessions/a.md"], "{rule}");
    }
}

#[test]
fn what_cannot_be_searched_is_named() {
    let user = with_notes(&[("@Ann Lee.md", "heron"), ("@Inbox/a.md", "heron")]);
    user.write("vault/old.md", b"\xff\xfeh\0e\0r\0o\0n\0");
    user.write(
        "vault/.obsidian/app.json",
        r#"{"userIgnoreFilters": ["/a(?!b)/"]}"#,
    );
    assert_eq!(found(&user, "heron"), ["@Ann Lee.md"]);
    assert_has(
        &answer(&user, "heron"),
        "Not searched (3): old.md, which is not UTF-8",
    );
    let unsearched = user.json(&["search", "heron", "--json"])["unsearched"].to_string();
    for part in [
        "@Inbox/, which begins with `@`",
        "has a regular expression that vaulthook cannot read",
    ] {
        assert_has(&unsearched, part);
    }
}

#[test]
fn a_link_is_named_unless_it_could_be_no_note() {
    let user = with_notes(&[]);
    user.write("team/care.md", "heron");
    for (target, name) in [
        ("team", "Shared"),
        ("team/care.md", "care.md"),
        ("team/care.md", "a.png"),
    ] {
        link(user.path(target), user.path("vault").join(name));
    }
    assert_eq!(found(&user, "heron"), [""; 0]);
    assert_has(&answer(&user, "heron"), "Not searched (2)");
    let unsearched = user.json(&["search", "heron", "--json"])["unsearched"].to_string();
    for name in ["Shared/", "care.md"] {
        assert_has(&unsearched, &format!("{name}, which is a symbolic link"));
    }
}
