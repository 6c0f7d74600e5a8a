//! What users and their editors do to a note between two turns.

use super::*;

fn second_turn(it: &mut Conversation) -> String {
    it.say("user", "Second prompt")
        .say("assistant", "Second answer");
    it.say("file-change", "/home/me/shop/a.rs")
        .say("file-change", "/home/me/shop/b.rs");
    let note = it.export();
    assert_once_in_order(&note, &["First answer", "Second prompt", "Second answer"]);
    assert_once_in_order(&note, &["`a.rs`", "`b.rs`"]);
    assert_once_in_order(
        &note,
        &["turns_user: 2", "\nvaulthook: v1/", "<!-- vaulthook v1/"],
    );
    note
}

#[test]
fn text_stays_where_the_user_put_it() {
    let mut it = Conversation::begun();
    it.edit("# First prompt\n", "# First prompt\n\nMy summary\n");
    it.edit("- `a.rs`\n", "- `a.rs` my remark\n");
    it.edit("First answer\n\n", "First answer\n\nMy aside");
    it.edit(" -->\n", " --> My postscript\n\n## My notes");
    let note = second_turn(&mut it);
    let order = [
        "My summary",
        "my remark",
        "My aside\n\n### User",
        "My postscript",
    ];
    assert_once_in_order(&note, &order);
    assert!(note.ends_with(" --> My postscript\n\n## My notes"));
}

#[test]
fn frontmatter_may_be_rewritten_as_obsidian_does() {
    let mut it = Conversation::begun();
    let theirs = "tags:\n  - conversation\n  - mine\nrating: 5 # good\nbroken: [\n";
    it.edit("tags: [\"conversation\"]\n", "").edit("\"", "");
    it.edit("---\ntitle", &format!("---\n{theirs}title"));
    it.edit("\nvaulthook: ", "\nvaulthook: >-\n  ");
    it.info.generated_title = Some("Generated".into());
    let note = second_turn(&mut it);
    assert!(note.starts_with(&format!("---\n{theirs}title: \"Generated\"\n")));
}

#[test]
fn a_title_that_the_user_changed_is_theirs() {
    let mut it = Conversation::begun();
    it.edit("title: \"First prompt\"", "title: Mine");
    it.info.title = Some("Renamed".into());
    assert_eq!(
        properties(&second_turn(&mut it)).value("title").unwrap(),
        "Mine"
    );
}

#[test]
fn a_note_saved_on_windows_goes_on_that_way() {
    let mut it = Conversation::begun();
    it.edit("\n", "\r\n").disk.text.insert(0, '\u{feff}');
    let note = second_turn(&mut it);
    assert_eq!(note, format!("\u{feff}{}", it.once().replace('\n', "\r\n")));
}

#[test]
fn text_above_the_frontmatter_does_not_hide_it() {
    for above in ["\n\n", "# Mine\n", "---\nmine: 1\n---\nText\n"] {
        let mut it = Conversation::begun();
        it.disk.text.insert_str(0, above);
        assert_eq!(second_turn(&mut it), above.to_owned() + &it.once());
    }
}

#[test]
fn either_copy_of_the_progress_restores_the_other() {
    for copy in ["vaulthook: ", "<!-- vaulthook "] {
        let mut it = Conversation::begun();
        it.drop_lines(copy);
        assert_eq!(second_turn(&mut it), it.once());
    }
}

#[test]
fn the_whole_frontmatter_may_go() {
    let mut it = Conversation::begun();
    it.disk.text = frontmatter::split(&it.disk.text).1.into();
    assert_eq!(
        properties(&second_turn(&mut it))
            .value("turns_user")
            .unwrap(),
        "2"
    );
}

#[test]
fn every_heading_may_go() {
    let mut it = Conversation::begun();
    it.drop_lines("##");
    it.drop_lines("- `a.rs`");
    second_turn(&mut it);
}

#[test]
fn the_closing_comment_is_found_under_any_amount_of_text() {
    for length in (8100..8300).step_by(7).chain([300_000]) {
        let mut it = Conversation::begun();
        let theirs = "é".repeat(length / 2);
        it.disk.text += &theirs;
        assert!(second_turn(&mut it) == it.once() + &theirs);
    }
}

#[test]
fn a_note_with_no_progress_left_is_no_longer_ours() {
    let mut it = Conversation::begun();
    it.drop_lines("vaulthook: ");
    it.drop_lines("<!-- vaulthook ");
    assert_eq!(it.try_export(None).unwrap_err().to_string(), "not ours");
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn whatever_lines_are_added_or_deleted_the_next_turn_loses_none(
        edits in vec((0..60usize, any::<bool>()), 1..5),
    ) {
        let mut it = Conversation::begun();
        let mut lines: Vec<String> = it.disk.text.lines().map(String::from).collect();
        for (number, (at, add)) in edits.into_iter().enumerate() {
            match add {
                true => lines.insert(at % (lines.len() + 1), format!("Mine {number}")),
                false => drop(lines.remove(at % lines.len())),
            }
        }
        it.disk.text = lines.join("\n");
        prop_assume!(it.disk.text.contains("<!-- vaulthook"));
        let answers = it.disk.text.matches("First answer").count();
        let note = it.say("user", "Second prompt").say("file-change", "/b").export();
        prop_assert_eq!(note.matches("Second prompt").count(), 1);
        prop_assert_eq!(note.matches("First answer").count(), answers);
        for line in lines.iter().filter(|line| line.starts_with("Mine")) {
            prop_assert_eq!(note.lines().filter(|it| it == line).count(), 1);
        }
        prop_assert_eq!(it.export(), note);
    }
}
