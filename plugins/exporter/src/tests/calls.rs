//! The mark on a call that did not succeed.

use super::*;

fn plain() -> Conversation {
    let mut it = Conversation {
        plain: true,
        ..Conversation::default()
    };
    it.say("user", "Clean up");
    it
}

fn fail<'a>(it: &'a mut Conversation, argument: &str, outcome: &str) -> &'a mut Conversation {
    let details =
        format!(r#"{{"tool": "Bash", "argument": "{argument}", "outcome": "{outcome}"}}"#);
    it.say_with("tool-error", "The output", &details)
}

#[test]
fn each_parallel_call_is_marked_on_its_line_wherever_exports_stop() {
    for stops in [false, true] {
        let mut it = plain();
        for argument in ["a", "b", "/home/me/shop/c", "d", "e"] {
            it.say("tool-call", argument);
        }
        for (argument, outcome) in [
            ("a", "refused"),
            ("/home/me/shop/c", "held"),
            ("e", "interrupted"),
            ("d", "of-a-later-release"),
        ] {
            if stops {
                it.export();
            }
            fail(&mut it, argument, outcome);
        }
        let note = it.say("tool-call", "a").export();
        let list = "\n\n- **Bash** `a` · **refused**\n- **Bash** `b`\n- **Bash** `c` · **held**\n\
                    - **Bash** `d` · **failed** `The output`\n- **Bash** `e` · **interrupted**\n- **Bash** `a`\n\n";
        assert_once_in_order(&note, &[list]);
        assert_eq!(note.matches("The output").count(), 1);
    }
}

#[test]
fn a_subagents_call_is_marked_and_not_the_same_call_of_its_parent() {
    let mut it = plain();
    let details = |kind| {
        format!(r#"{{"kind": "{kind}", "subagent": "a", "tool": "Bash", "argument": "ls"}}"#)
    };
    it.say_with("subagent", "ls", &details("tool-call"));
    it.say("tool-call", "ls").export();
    let note = it
        .say_with("subagent", "No", &details("tool-error"))
        .export();
    assert_once_in_order(
        &note,
        &["> - **Bash** `ls` · **failed** `No`\n\n- **Bash** `ls`\n"],
    );
}

#[test]
fn the_line_is_found_after_a_linter_a_queued_prompt_and_much_text() {
    let mut it = plain();
    it.say("tool-call", "make");
    it.say_with("user", "And more", r#"{"queued": true}"#);
    it.say("assistant", &"é word ".repeat(60_000)).export();
    it.edit("- **Bash**", "*   __Bash__").edit("\n", "\r\n");
    let before = it.disk.text.len();
    let note = fail(&mut it, "make", "failed").export();
    assert_once_in_order(
        &note,
        &[
            "*   __Bash__ `make` · **failed** `The output`\r\n",
            "And more",
        ],
    );
    assert_eq!(note.len(), before + " · **failed** `The output`".len());
}

#[test]
fn a_deleted_line_is_listed_again_and_an_earlier_turns_is_left() {
    let mut it = plain();
    it.say("tool-call", "make").say("assistant", "Built");
    it.say("user", "Again").say("tool-call", "make").export();
    it.edit("- **Bash** `make`\n\n<!--", "<!--");
    let note = fail(&mut it, "make", "refused").export();
    assert_once_in_order(&note, &["`make`\n\nBuilt", "Again", "`make` · **refused**"]);
}
