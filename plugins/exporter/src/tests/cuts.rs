//! Notes that have lost their closing comment, and perhaps more.

use super::*;

fn varied() -> Conversation {
    let mut it = Conversation::begun();
    it.say("user", "ok").say("tool-call", "make");
    it.say(
        "assistant",
        "Café:\n\n```sh\nmake\n```\n\n---\n\nok\n\n```\n{}\n```",
    );
    it.say("user", "ok").say("assistant", "ok");
    it.export_pending("A late answer");
    it.say("assistant", "A late answer");
    it
}

#[test]
fn a_note_torn_within_any_line_becomes_whole_again() {
    for line_end in ["\n", "\r\n"] {
        let whole = varied().disk.text.replace('\n', line_end);
        for (at, next) in whole.char_indices() {
            if whole[..at].ends_with(['\r', '\n']) || line_end.starts_with(next) {
                continue;
            }
            let mut it = varied();
            it.disk.text = whole[..at].into();
            let note = it.say("user", "More").export().replace('\r', "");
            assert_eq!(note.trim_end(), it.once().trim_end(), "{}", &whole[..at]);
        }
    }
}

#[test]
fn what_the_user_wrote_above_the_cut_stays() {
    let mut it = Conversation::begun();
    it.say("user", "Second prompt")
        .say("assistant", "Second answer");
    it.export();
    it.edit("tags: [\"conversation\"]\n", "tags:\n  - mine\nrating: 5\n");
    it.edit("First answer\n", "My own version\n");
    let whole = it.disk.text.clone();
    for (end, kept) in [
        ("vaulthook: ", "First answer"),
        ("d answer", "My own version"),
    ] {
        it.disk.text = whole[..whole.find(end).unwrap()].into();
        let order = [
            "tags:",
            "  - mine\nrating: 5\n",
            kept,
            "Second prompt",
            "Second answer",
        ];
        assert_once_in_order(&it.export(), &order);
    }
}

#[test]
fn an_end_that_the_user_deleted_stays_deleted() {
    for last_line in ["First answer", "First answer\n", "First answer\n\n"] {
        let mut it = Conversation::begun();
        it.say("user", "Regretted").say("assistant", "Oh").export();
        let end = it.disk.text.find(last_line).unwrap() + last_line.len();
        it.disk.text.truncate(end);
        let note = it.say("user", "More").export();
        assert_once_in_order(&note, &["First answer", "More", "<!--"]);
        assert!(!note.contains("Regretted"));
        assert_eq!(it.loss, Some(Loss::Deleted));
    }
}

#[test]
fn zeros_after_a_whole_line_show_a_failed_save() {
    let mut it = Conversation::begun();
    let end = it.disk.text.find("First answer").unwrap();
    it.disk.text.replace_range(end.., "\0\0\0");
    assert_eq!(it.say("user", "More").export(), it.once());
}

#[test]
fn a_formatted_note_that_lost_only_its_comment_gains_nothing_old() {
    for postscript in [
        "",
        "My notes",
        "> ## Conversation\n\n### User · 2026-05-04 09",
        "## My notes\n\n- One\n",
    ] {
        let mut it = Conversation::begun();
        it.say("assistant", "Some *long* line\n\n```\ncode\n```")
            .export();
        it.drop_lines("<!-- vaulthook");
        it.edit("Some *long* line", "Some _long_\nline").disk.text += postscript;
        let note = it.say("user", "More").export();
        assert_once_in_order(&note, &["First answer", "long", "code\n", "More"]);
        assert_eq!(note.matches("```").count(), 2, "{note}");
        assert!(note.contains(postscript));
        assert_eq!(it.loss, Some(Loss::Nothing));
    }
}

#[test]
fn the_start_of_another_conversations_note_or_of_a_text_is_not_ours() {
    for text in ["---\nsession_id: other\ntit", "---\nMy own text\n", "Mine"] {
        let mut it = Conversation::begun();
        it.disk.text = text.into();
        assert_eq!(it.try_export(None).unwrap_err().to_string(), "not ours");
    }
}
