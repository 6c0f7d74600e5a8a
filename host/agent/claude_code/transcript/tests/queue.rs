//! Prompts that are typed during a turn.

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::*;
use crate::transcript::testing::{assert_steps_agree, seeded};

const TASK: &str = r#"{"task_id":"a1","description":"Search"}"#;

/// A transcript of one record for each word: `+a` joins the queue, `-a` is taken back, `>` is a
/// delivery, `^` opens a turn, `=a` stores a delivered prompt, `.` is an answer, and the rest are prompts.
fn script(version: &str, words: &str) -> String {
    let mut parent = 0;
    let lines = (1..).zip(words.split(' ')).map(|(number, word)| {
        let text = word[1..].replace("TASK", TASK);
        let operation = match &word[..1] {
            "+" => "enqueue",
            "-" => "popAll",
            ">" => "remove",
            "^" => "dequeue",
            sign => {
                let record = match sign {
                    "=" => json!({"type": "attachment", "attachment": {"type": "queued_command", "prompt": text}}),
                    "." => answer("ok"),
                    "/" => user(format!("<command-name>{word}</command-name>")),
                    _ => user(word),
                };
                let parent = std::mem::replace(&mut parent, number);
                return line(number, parent, with(record, "version", version));
            }
        };
        let time = jiff::Timestamp::from_second(1_800_000_000 + i64::from(number)).unwrap();
        let change = json!({"type": "queue-operation", "operation": operation, "timestamp": time, "content": text});
        format!("{change}\n")
    });
    lines.collect()
}

fn prompts(version: &str, words: &str) -> String {
    let entries = Session::new().holds(script(version, words));
    let typed = entries.iter().filter_map(|it| it.strip_prefix("user: "));
    typed.collect::<Vec<_>>().join(" ")
}

#[test]
fn each_prompt_that_reached_the_model_comes_once() {
    for (words, expected) in [
        ("go +a +b > > .", "go a b"),
        ("go +a +b >b .", "go b"),
        ("go +a > +a > . a", "go a a a"),
        ("+go ^ go +a . ^ a +b > .", "go a b"),
        ("go +a > +a . ^ a", "go a a"),
        ("go +a -a +b > .", "go b"),
        ("go +a +b . ^ ^ a,b +c >", "go a,b c"),
        ("go +a /usage > .", "go /usage a"),
        // The user quit while a prompt was waiting.
        ("go +a on +b > .", "go on b"),
        // The client's own messages wait there too.
        ("go +TASK > .", "go"),
        ("go +TASK +a > . >", "go a"),
        ("go +TASK +a . > ^ a .", "go a"),
        ("go +TASK +/compact . > ^ /compact", "go /compact"),
    ] {
        assert_eq!(prompts("2.1.49", words), expected, "{words}");
    }
}

#[test]
fn a_prompt_that_also_has_a_record_comes_once() {
    for version in ["2.1.49", "2.1.97", "unknown"] {
        for words in ["go +a +b > =a > =b", "go +a +b =a > =b >", "go +a >a =a =b"] {
            assert_eq!(prompts(version, words), "go a b", "{version}: {words}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn any_split_of_any_queue_reads_as_one(
        words in prop::collection::vec(select(vec!["a", "b", "+a", "+b", "+TASK", "-a", ">", "^", "=a", "."]), 1..25),
        cuts in prop::collection::vec(any::<Index>(), 1..10),
    ) {
        let whole = script("2.1.49", &words.join(" "));
        assert_steps_agree(at, &Session::new().path(), whole.as_bytes(), &cuts, &[]);
    }
}
