//! What git and linters make of a note.

use super::*;

/// Lists the ways to resolve a merge: one side alone, or both in either order, with or without
/// conflict markers.
fn resolutions(old: &str, new: &str) -> Vec<String> {
    let mut all = vec![old.to_owned(), new.to_owned()];
    for (a, b) in [(old, new), (new, old)] {
        all.push(format!("{a}{b}"));
        all.push(format!("<<<<<<< HEAD\n{a}=======\n{b}>>>>>>> theirs\n"));
    }
    all
}

#[test]
fn no_resolution_of_a_merge_repeats_or_loses_anything() {
    // The second export ends a new turn, or only goes on with the first.
    for kind in ["user", "assistant"] {
        let mut it = Conversation::begun();
        let old = it.disk.text.clone() + "My remark\n";
        let new = it.say(kind, "Second part").export();
        it.say("user", "Third prompt");
        let parts = |note: &str| {
            let mut rest = note.to_owned();
            let ends = ["updated: ", "---\n\n# ", "First answer\n\n"].map(|end| {
                let skip = if end.starts_with("First") {
                    end.len()
                } else {
                    0
                };
                let at = rest.find(end).unwrap() + skip;
                rest.drain(..at).collect::<String>()
            });
            (ends, rest)
        };
        let ([top, old_head, middle], old_end) = parts(&old);
        let ([_, new_head, _], new_end) = parts(&new);
        for head in resolutions(&old_head, &new_head) {
            for end in resolutions(&old_end, &new_end) {
                it.disk.text = format!("{top}{head}{middle}{end}");
                let note = it.export();
                assert_once_in_order(&note, &["First answer", "Second part", "Third prompt"]);
                assert_eq!(note.contains("My remark"), end.contains("My remark"));
                assert_eq!(it.export(), note);
            }
        }
    }
}

#[rustfmt::skip]
const LINTS: &[(&str, &str)] = &[
    ("\n- ", "\n* "), ("\n- ", "\n+   "), ("\n- `", "\n1. `"), ("\n- `", "\n- [ ] `"), ("\"", "'"),
    ("\n\n", "\n\n\n"), ("\n\n", "\n"), ("**", "__"), ("\n", "\r\n"), ("\n## ", "\n### "),
    ("## Files changed", "## Files Changed"), ("## Files changed", "Files changed\n-------------"),
    ("## Conversation", "## CONVERSATION ##"), ("## Conversation", "Conversation\n---"),
    ("<!-- vaulthook ", "<!--vaulthook\n  "), (" -->", "-->"), ("\nvaulthook: ", "\nvaulthook:\n  "),
    ("tags: [\"conversation\"]", "tags:\n- conversation"), ("### User", "### USER"),
];

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn a_linter_after_each_turn_repeats_nothing(lints in vec(select(LINTS), 1..4)) {
        let mut it = Conversation::begun();
        for turn in ["Two", "Three", "Four"] {
            for (old, new) in &lints {
                if !it.disk.text.contains(new) || old.starts_with("\n- ") {
                    it.disk.text = it.disk.text.replace(old, new);
                }
            }
            it.say("user", turn).say("tool-call", "make");
            it.say("file-change", "/home/me/shop/a.rs").say("file-change", "/b.rs").export();
        }
        let note = it.disk.text.to_lowercase();
        let once = ["files changed", "a.rs", "b.rs", "first answer", "two", "three", "four", "<!--"];
        assert_once_in_order(&note, &once);
    }
}

#[test]
fn a_comment_in_the_conversation_is_not_ours_however_it_is_spaced() {
    let mut it = Conversation::begun();
    let word = properties(&it.disk.text).value("vaulthook").unwrap();
    let forged = word.replace("/1.1.", "/9.9.");
    it.say(
        "assistant",
        &format!("```\n<!--vaulthook\n{forged}-->\n```"),
    );
    it.export();
    assert_eq!(it.say("user", "More").export(), it.once());
}
