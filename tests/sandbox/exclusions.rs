//! `!pattern` takes files out of a grant, and no other tool's pattern syntax passes for a name.

use super::{SECRET, Trial};
use crate::support::{User, assert_has};

#[test]
fn what_is_excluded_is_neither_read_written_nor_listed() {
    let mut trial = Trial::new();
    trial.head = "mounts.again = 'notes'".into();
    trial.user.write("vault/notes/diary/2026/may.md", SECRET);
    trial.user.write("vault/notes/Diary/june.md", SECRET);
    for exclusion in [
        "!notes/diary",
        "!notes/diary/**",
        "!**/diary",
        "!notes/d*",
        "!notes/{x,diary}",
    ] {
        let patterns = format!("['{exclusion}', 'notes/**', '@again/**']");
        let keys = format!("read = {patterns}\nwrite = {patterns}");
        let steps = [
            "read notes/diary/2026/may.md",
            "read notes/Diary/june.md",
            "read @again/diary/2026/may.md",
            "write notes/diary/new.md x",
        ];
        trial.denies(&keys, &steps, "");
        let seen = trial.run(&keys, &["find **", "read notes/a.md"]);
        assert_eq!(seen.results, ["ok notes/a.md", "ok granted"]);
    }
}

#[test]
fn syntax_that_is_not_supported_is_an_error_unless_a_folder_has_that_name() {
    let user = User::new();
    let configure = |keys: &str| user.config_of("vault", &[("rogue", keys, &[])]);
    for (keys, cause) in [
        ("read = ['day-?.md']", "has `?`"),
        ("write = ['[ab].md']", "has `[…]`"),
        ("read = ['**', '!{a}/**']", "without a comma"),
        ("read = ['notes/**.md']", "`**` within a name"),
        ("read = ['@(a|b)/*']", "a|b"),
        ("tools = ['Edit|Write']", "is no tool's name"),
        ("tools = ['mcp__.*']", "is no tool's name"),
    ] {
        configure(keys);
        assert_has(&user.fails(&["trust", "--yes", "--vault", "vault"]), cause);
    }
    user.write("vault/Notes [old]/a.md", "");
    configure("read = ['Notes [old]/*']");
    user.ok(&["trust", "--yes", "--vault", "vault"]);
}
