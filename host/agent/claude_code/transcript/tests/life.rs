//! A transcript that grows, is damaged or is rewritten between readings.

use std::io::ErrorKind;
use walkdir::WalkDir;

use proptest::prelude::*;
use proptest::sample::{Index, select, subsequence};

use super::*;
use crate::transcript::testing::{assert_steps_agree, seeded};

/// Turn `n` is the prompt `qn` on line `2n - 1` and the answer `an` on line `2n`.
fn turns(numbers: std::ops::RangeInclusive<u32>) -> String {
    let first = numbers.start() * 2 - 1;
    chain(
        first,
        numbers.flat_map(|n| [user(format!("q{n}")), answer(&format!("a{n}"))]),
    )
}

#[test]
fn a_cursor_of_the_first_release_still_means_the_same() {
    let cursor =
        "v1.5d2e.1a2ae37cefd.f872f295af47259a.eaa795b9d1a7bc24.296442cb8a3d3666.272e486689e7b67c";
    assert_eq!(
        Reading::of(&sample("branched"), &[]).cursor.unwrap(),
        cursor
    );
}

#[test]
fn bookkeeping_does_not_move_the_cursor() {
    let mut session = Session::new();
    session.holds(turns(1..=1));
    let cursor = session.reading.cursor.clone();
    assert!(
        session
            .holds(turns(1..=1) + &line(3, 2, bookkeeping()))
            .is_empty()
    );
    assert_eq!(session.reading.cursor, cursor);
}

#[test]
fn an_ordinary_turn_does_not_look_at_earlier_ones() {
    let mut session = Session::new();
    let before = turns(1..=2);
    session.holds(&before);
    // If the first line were read again, the new prompt would be its duplicate.
    let changed = before.replacen("\"id1\"", "\"id6\"", 1);
    let turn = chain(
        5,
        [
            bookkeeping(),
            user("q"),
            call("c", "Read", json!({})),
            result("c", false, "r"),
        ],
    );
    assert_eq!(
        session.holds(changed + &turn),
        ["user: q", "tool-call: ", "tool-result: r"]
    );
}

#[test]
fn pruning_in_place_neither_repeats_nor_loses_anything() {
    for pruned in [
        turns(3..=4),
        turns(1..=3),
        turns(1..=4).replace("\"cwd\":\"/project\"", "\"cwd\":\"/\""),
        turns(1..=1),
        String::new(),
    ] {
        let mut session = Session::new();
        session.holds(turns(1..=4));
        assert!(session.holds(&pruned).is_empty());
        assert_eq!(
            session.holds(pruned.clone() + &turns(5..=5)),
            ["user: q5", "assistant: a5"]
        );
        assert_eq!(
            session.holds(pruned + &turns(5..=6)),
            ["user: q6", "assistant: a6"]
        );
    }
}

#[test]
fn damage_costs_only_the_damaged_record() {
    let torn = &line(3, 2, user("lost"))[..70];
    let torn_bookkeeping = r#"{"type":"api-request-blob","message":{"content":"x"#;
    for damage in [
        torn,
        torn_bookkeeping,
        "\0\0\0",
        "[1]\n\n",
        "{\"type\":\"user\",\"message\":7}\n",
    ] {
        let text = turns(1..=1) + damage + &line(4, 3, answer("kept")) + &turns(3..=3);
        let mut session = Session::new();
        assert_eq!(
            session.holds(text)[2..],
            ["assistant: kept", "user: q3", "assistant: a3"]
        );
        assert_eq!(session.reading.info["unreadable"], 1, "{damage}");
    }
}

#[test]
fn a_line_that_is_still_being_written_is_no_damage() {
    let whole = turns(1..=2);
    for end in [0, 1, 30, whole.len() - 30] {
        let mut session = Session::new();
        session.holds(&whole[..end]);
        assert!(!session.reading.info.contains_key("unreadable"));
    }
}

#[test]
fn text_that_is_not_unicode_is_mended() {
    let text = chain(1, [user("a SURROGATE b ~")]).replace("SURROGATE", r"\ud83e");
    let bytes = text
        .bytes()
        .map(|byte| if byte == b'~' { 0xff } else { byte });
    assert_eq!(
        Session::new().holds(bytes.collect::<Vec<_>>()),
        ["user: a \u{fffd} b ?"]
    );
}

#[test]
fn a_file_saved_by_an_editor_reads_the_same() {
    let saved = "\u{feff}".to_owned() + turns(1..=2).replace('\n', "\r\n\r\n").trim_end();
    assert_eq!(
        Session::new().holds(saved),
        Session::new().holds(turns(1..=2))
    );
}

#[test]
fn records_that_are_written_again_give_no_second_entry() {
    let mut session = Session::new();
    session.holds(turns(1..=5));
    assert_eq!(
        session.holds(turns(1..=5) + &turns(1..=6)),
        ["user: q6", "assistant: a6"]
    );
}

#[test]
fn going_back_to_the_first_prompt_is_a_rewind_but_a_lost_parent_is_not() {
    let first = with(user("again"), "turnPosition", json!({"turnIndex": 1}));
    for (line, expected) in [
        (line(9, 0, first), "rewind: "),
        (line(9, 2, user("again")), "rewind: "),
        (line(9, 0, user("on")), "user: on"),
        (line(9, 8, user("on")), "user: on"),
        (line(9, 3, user("on")), "user: on"),
    ] {
        let mut session = Session::new();
        session.holds(turns(1..=2));
        assert_eq!(session.holds(turns(1..=2) + &line)[0], expected);
    }
}

#[test]
fn an_answer_is_pending_only_until_it_is_stored() {
    let mut session = Session::new();
    let mut stop = |text: &str| {
        fs::write(session.path(), text).unwrap();
        let transcript = at(session.path()).with_last_answer(Some("a2\n".into()));
        session.reading.go_on(&transcript, &[])
    };
    let mut text = turns(1..=1) + &line(3, 2, user("again"));
    assert_eq!(stop(&text)[2..], ["user: again", "pending-answer: a2\n"]);
    assert_eq!(stop(&text), ["pending-answer: a2\n"]);
    text += &chain(4, [answer("a2"), notification("x")]);
    assert_eq!(stop(&text), ["assistant: a2", "notice: done"]);
    assert!(stop(&text).is_empty());
}

#[test]
fn a_large_transcript_comes_in_order_and_in_bounded_batches() {
    let lengths = || (0..120).map(|n| if n % 40 == 7 { 600_000 } else { n * 100 + 1 });
    let mut session = Session::new();
    session.holds(chain(
        1,
        lengths().map(|length| answer(&"x".repeat(length))),
    ));
    let read = session.reading.entries.iter().map(|entry| entry.text.len());
    assert!(read.eq(lengths()));
    let mut reader = at(session.path()).open(None, &[], &[]).unwrap();
    assert_eq!(reader.next().unwrap().len(), 8);
    session.reading.cursor = Some(reader.cursor());
    assert_eq!(session.reading.go_on(&at(session.path()), &[]).len(), 112);
}

#[test]
fn a_line_past_the_limit_leaves_a_notice() {
    let text = turns(1..=1) + &"x".repeat(65 << 20) + "\n" + &turns(2..=2);
    assert_eq!(
        Session::new().holds(text)[2..4],
        ["notice: A record of over 64 MiB was left out.", "user: q2"]
    );
}

#[test]
fn a_missing_file_and_a_foreign_cursor_are_told_apart() {
    let error = |name, cursor| sample(name).open(cursor, &[], &[]).err().unwrap().kind();
    assert_eq!(error("absent", None), ErrorKind::NotFound);
    for cursor in ["v2.1.2.3", "v1.1", "v1.1.2.x", "hello"] {
        assert_eq!(error("tools", Some(cursor)), ErrorKind::InvalidInput);
    }
}

fn skips() -> impl Strategy<Value = Vec<&'static str>> {
    let kinds = vec![
        "user",
        "assistant",
        "tool-call",
        "tool-result",
        "subagent",
        "file-change",
        "notice",
    ];
    subsequence(kinds, 0..5)
}

/// Records of every kind, each of which may branch off, be torn or repeat an earlier line.
fn eventful() -> impl Strategy<Value = String> {
    let record = select(vec![
        user("q"),
        user("<command-name>/usage</command-name>"),
        answer("a"),
        call("edit", "Edit", json!({"file_path": "a"})),
        result("edit", false, "ok"),
        notification("x"),
        bookkeeping(),
    ]);
    prop::collection::vec((record, 0..12, any::<Index>()), 1..30).prop_map(|steps| {
        let mut lines = Vec::<String>::new();
        for (count, (record, event, index)) in (1..).zip(steps) {
            let parent = if event < 2 {
                index.index(count as usize) as u32
            } else {
                count - 1
            };
            let whole = line(count * 2, parent * 2, record);
            lines.push(match event {
                2 => whole[..index.index(whole.len())].into(),
                3 if !lines.is_empty() => index.get(&lines).clone(),
                _ => whole,
            });
        }
        lines.concat() + "\n"
    })
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_split_of_a_sample_reads_as_one(
        name in select(vec!["tools", "branched", "resumed-compacted", "forked", "queued-interrupted", "background-subagent"]),
        cuts in prop::collection::vec(any::<Index>(), 1..6),
        skip in skips(),
    ) {
        let (session, sample) = (Session::new(), samples("claude-code").join(name));
        for file in WalkDir::new(&sample).into_iter().flatten().filter(|it| it.path().is_file()) {
            let copy = session.path().with_extension("").join(file.path().strip_prefix(&sample).unwrap());
            crate::files::replace_cached(&copy, &fs::read(file.path()).unwrap()).unwrap();
        }
        let whole = fs::read(sample.with_extension("jsonl")).unwrap();
        assert_steps_agree(at, &session.path(), &whole, &cuts, &skip);
    }

    #[test]
    fn any_split_of_an_eventful_transcript_reads_as_one(
        whole in eventful(),
        cuts in prop::collection::vec(any::<Index>(), 1..10),
        skip in skips(),
    ) {
        let session = Session::new();
        session.subagent("x", "c", [5, 15, 25].map(|number| (number, answer("work"))));
        assert_steps_agree(at, &session.path(), whole.as_bytes(), &cuts, &skip);
    }

    #[test]
    fn a_made_up_cursor_gives_no_more_than_the_end_of_the_conversation(numbers in any::<[u64; 3]>(), shift in 0..64) {
        let [offset, latest, key] = numbers.map(|number| number >> shift);
        let mut reading = Reading { cursor: Some(format!("v1.{offset:x}.{latest:x}.{key:x}")), ..Reading::default() };
        let entries = reading.go_on(&sample("branched"), &[]);
        prop_assert!(Reading::of(&sample("branched"), &[]).short().ends_with(&entries));
    }
}
