//! An event's `expect` table: how it is compared with what happened, and how it is recorded.

use crate::toml;
use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::{Value, json};
use similar::{ChangeTag, TextDiff};
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;
use toml_edit::InlineTable;

#[derive(Clone, Default, Deserialize)]
pub struct Expectation {
    #[serde(flatten)]
    pub effects: Effects,
    /// `error` and `refused` each hold a part of the message that is expected.
    error: Option<String>,
    refused: Option<String>,
}

/// The kinds of reply. `notify` has a line for each notice, and `run` and `start` for each program.
const REPLIES: [&str; 9] = [
    "context", "notify", "ask", "deny", "answer", "resume", "alert", "run", "start",
];

/// A plugin's reply and writes. What an expectation leaves out must not happen.
#[derive(Clone, Default, Deserialize)]
pub struct Effects {
    /// The text of each of the [`REPLIES`] that it gives.
    #[serde(flatten)]
    pub replies: BTreeMap<String, String>,
    #[serde(default)]
    pub writes: BTreeMap<String, String>,
}

impl Expectation {
    pub fn schema() -> Value {
        let texts = REPLIES.into_iter().chain(["error", "refused"]);
        let mut keys = Value::from_iter(texts.map(|key| (key, json!({"type": "string"}))));
        keys["writes"] = json!({"type": "object"});
        json!({"type": "object", "properties": keys})
    }

    /// A line for each failure or refusal that was not expected, and for each expected one that did
    /// not come.
    pub fn problems(&self, error: &Option<String>, refused: &[String]) -> Vec<String> {
        let kinds = [
            ("error", &self.error, error.as_slice()),
            ("refused", &self.refused, refused),
        ];
        let mut problems = Vec::new();
        for (key, expected, messages) in kinds {
            let is_expected =
                |message: &&String| (expected.as_ref()).is_some_and(|part| message.contains(part));
            let others = messages.iter().filter(|message| !is_expected(message));
            problems.extend(others.map(|message| format!("{key}: {message}")));
            if let Some(part) = expected
                && !messages.iter().any(|message| is_expected(&message))
            {
                problems.push(format!("expected `{key}` with {part:?}, and none came"));
            }
        }
        problems
    }
}

impl Effects {
    /// A text for each way in which `actual` differs. Blank space at a reply's end does not count.
    pub fn differences(&self, actual: &Self) -> Vec<String> {
        let replies = REPLIES.into_iter().map(|key| {
            let tidy = |side: &Self| Some(side.replies.get(key)?.trim_end().to_owned() + "\n");
            (key.to_owned(), tidy(self), tidy(actual))
        });
        let paths: BTreeSet<_> = self.writes.keys().chain(actual.writes.keys()).collect();
        let writes = paths.into_iter().map(|path| {
            let [old, new] = [self, actual].map(|side| side.writes.get(path).cloned());
            (format!("the write to {path}"), old, new)
        });
        let described = replies.chain(writes).filter_map(|(subject, old, new)| {
            let how = match (&old, &new) {
                _ if old == new => return None,
                (None, _) => "is new",
                (_, None) => "is missing",
                _ => "differs (- expected, + actual)",
            };
            let lines = diff(&old.unwrap_or_default(), &new.unwrap_or_default());
            Some(format!("{subject} {how}:\n{lines}"))
        });
        described.collect()
    }
}

fn diff(old: &str, new: &str) -> String {
    let diff = (TextDiff::configure().timeout(Duration::from_secs(1))).diff_lines(old, new);
    let show = |change: similar::Change<&str>| {
        let sign = change.tag();
        let line = change.value().trim_end_matches('\n');
        // A carriage return or a byte-order mark would not show, and may be the whole difference.
        let line = line.replace('\r', "␍").replace('\u{feff}', "<BOM>");
        let is_open = change.missing_newline() && sign != ChangeTag::Equal;
        let end = if is_open { "  (no line end)" } else { "" };
        format!("{sign} {line}{end}\n")
    };
    let hunks = diff.grouped_ops(3).into_iter().map(|hunk| {
        let changes = hunk.iter().flat_map(|step| diff.iter_changes(step));
        changes.map(show).collect::<String>()
    });
    hunks.collect::<Vec<_>>().join("  …\n")
}

/// The case's text with these effects as the expectations of the events with these numbers.
pub fn record(text: &str, recordings: &[(usize, &Effects)]) -> Result<String> {
    toml::edit(text, |document| {
        for (index, effects) in recordings {
            let event = document["event"][index].as_table_like_mut();
            let event = event.context("the event is not a table")?;
            let expect = toml::inner_table(event, "expect")?;
            for key in REPLIES {
                toml::set(expect, key, effects.replies.get(key).map(Into::into));
            }
            let writes = toml::inner_table(expect, "writes")?;
            let old: Vec<_> = writes.iter().map(|(path, _)| path.to_owned()).collect();
            for path in old.iter().chain(effects.writes.keys()) {
                toml::set(writes, path, effects.writes.get(path).map(Into::into));
            }
            if effects.writes.is_empty() {
                expect.remove("writes");
            }
            // An empty table under dotted keys would vanish, and with it the expectation.
            if expect.is_empty() {
                event.insert("expect", toml_edit::value(InlineTable::new()));
            }
        }
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::{prelude::*, test_runner::RngSeed};

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn whatever_is_recorded_reads_back_the_same(
            case in prop::sample::select(vec![
                "[[event]]\non = 'prompt'\n",
                "\u{feff}[[event]]\r\nexpect.deny = 'old'\r\n\r\n[[event]]\r\n",
                "[[event]]\nexpect.writes.'old.md' = 'old'\n",
                "[[event]]\n[event.expect.writes]\n'old.md' = 'old'\n[files]\n",
                "[[event]]\nexpect = { context = 'old' }\n",
                "event = [{ on = 'prompt' }]",
            ]),
            context in prop::option::of("[a '\"\\\\\r\n\t\0é]{0,12}"),
            writes in prop::collection::btree_map("[a./ \"]{1,4}", "[a '\"\\\\\r\n\t\0é]{0,12}", 0..3),
        ) {
            let replies = context.map(|text| ("context".into(), text)).into_iter().collect();
            let effects = Effects { replies, writes };
            let text = record(case, &[(0, &effects)]).unwrap().replace("\r\n", "\n");
            let json = toml::parse(&text).unwrap();
            let read = Expectation::deserialize(&json["event"][0]["expect"]).unwrap().effects;
            prop_assert_eq!(read.replies, effects.replies);
            prop_assert_eq!(read.writes, effects.writes);
        }
    }
}
