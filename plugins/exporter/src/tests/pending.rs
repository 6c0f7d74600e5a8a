//! An answer that the agent reports before its transcript has it.

use super::*;

fn waiting() -> Conversation {
    let mut it = Conversation::begun();
    let note = it
        .say("user", "Second prompt")
        .export_pending("Late answer");
    assert_once_in_order(&note, &["Second prompt", "Late answer"]);
    assert_eq!(properties(&note).value("turns_assistant").unwrap(), "2");
    it
}

#[test]
fn it_takes_its_proper_place_when_the_transcript_catches_up() {
    let mut it = waiting();
    let note = it.say("tool-call", "late call").export();
    assert_once_in_order(&note, &["late call", "Late answer"]);
    assert_eq!(it.say("assistant", "Late answer").export(), it.once());
}

#[test]
fn it_stays_in_its_turn_if_the_transcript_never_gets_it() {
    let mut it = waiting();
    it.say("user", "Third prompt")
        .say("assistant", "Third answer");
    assert_once_in_order(
        &it.export(),
        &["Late answer", "Third prompt", "Third answer"],
    );
}

#[test]
fn a_later_turn_may_give_the_same_answer() {
    let mut it = waiting();
    it.say("user", "Third prompt")
        .say("assistant", "Late answer");
    assert_eq!(it.export().matches("Late answer").count(), 2);
}

#[test]
fn its_prompt_may_be_late_too() {
    let mut it = Conversation::begun();
    it.now = u64::MAX;
    it.export_pending("Late answer");
    it.say("user", "Second prompt").export();
    assert_eq!(it.say("assistant", "Late answer").export(), it.once());
}

#[test]
fn a_prompt_that_was_typed_after_it_is_not_its_prompt() {
    let mut it = Conversation::begun();
    it.export_pending("Late answer");
    let note = it.say("user", "Second prompt").export();
    assert_once_in_order(&note, &["Late answer", "Second prompt"]);
}

#[test]
fn a_second_one_does_not_replace_the_first() {
    let note = waiting().export_pending("Later still");
    assert_once_in_order(&note, &["Late answer", "Later still"]);
}

#[test]
fn hearing_it_again_writes_nothing() {
    let mut it = waiting();
    let writes = it.disk.writes;
    it.export_pending("Late answer");
    it.export();
    assert_eq!(it.disk.writes, writes);
}

#[test]
fn it_is_not_repeated_after_the_user_has_written_in_it() {
    let mut it = waiting();
    it.edit("Late answer\n", "Late answer\n\nMy remark\n");
    it.say("tool-call", "late call").export();
    let note = it.say("assistant", "Late answer").export();
    assert_once_in_order(&note, &["Late answer", "My remark", "late call"]);
    assert_eq!(note.matches("### Assistant").count(), 2);
}

#[test]
fn it_is_recognised_with_windows_line_ends() {
    let mut it = waiting();
    it.edit("\n", "\r\n").say("tool-call", "late call");
    let note = it.say("assistant", "Late answer").export();
    assert_eq!(note, it.once().replace('\n', "\r\n"));
}
