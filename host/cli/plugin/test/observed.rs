//! What one event of a case brought about, in the words that its expectations use.

use super::expectation::Effects;
use super::values::FOLDER;
use crate::dispatch::{Asked, Outcome};
use crate::reply::Verdict;
use crate::system::paths;
use serde_json::Value;
use std::collections::BTreeMap;

/// Its texts have [`FOLDER`] for the temporary folder.
pub struct Observed {
    pub was_called: bool,
    pub effects: Effects,
    pub error: Option<String>,
    pub refused: Vec<String>,
    pub log: Vec<String>,
}

impl Observed {
    pub fn of(outcome: Outcome, plugin: &str, folder: &str) -> Self {
        let own = paths::with_slashes(&paths::native(folder)).into_owned();
        let plain = |text: &String| text.replace(folder, FOLDER).replace(&own, FOLDER);
        let signature = format!("{plugin}: ");
        let without_name = |text: &String| plain(&text.replacen(&signature, "", 1));
        let reply = &outcome.reply;
        let notices: Vec<_> = reply.notices.iter().map(without_name).collect();
        let programs = |is_awaited: bool| {
            let asked = outcome
                .programs
                .iter()
                .filter(|it| it.order.tag.is_some() == is_awaited);
            let line = |Asked {
                            command_line,
                            order,
                        }: &Asked| match &order.input {
                Some(input) => format!("{command_line} <<< {}", Value::from(&**input)),
                None => command_line.clone(),
            };
            plain(&Vec::from_iter(asked.map(line)).join("\n"))
        };
        let mut replies = BTreeMap::from([
            ("run".into(), programs(true)),
            ("start".into(), programs(false)),
            ("alert".into(), plain(&outcome.alerts.concat())),
            (
                "resume".into(),
                reply.resume.iter().map(without_name).collect(),
            ),
            ("context".into(), plain(&reply.context_text())),
            ("notify".into(), notices.join("\n")),
            ("answer".into(), plain(&reply.answer)),
        ]);
        replies.retain(|_, text| !text.is_empty());
        // A denial beside an error is the host's, for `on-error`.
        match reply.verdict.as_ref().filter(|_| outcome.error.is_none()) {
            Some(Verdict::Ask(reason)) => replies.insert("ask".into(), without_name(reason)),
            Some(Verdict::Deny(reason)) => replies.insert("deny".into(), without_name(reason)),
            None => None,
        };
        let mut writes = BTreeMap::new();
        for file in &outcome.writes {
            let text = String::from_utf8_lossy(&file.content).into();
            writes.insert(file.path.to_string(), plain(&text));
        }
        let records = || outcome.records.iter();
        Self {
            was_called: !outcome.records.is_empty(),
            effects: Effects { replies, writes },
            error: outcome.error.as_ref().map(plain),
            refused: records().flat_map(|run| &run.refused).map(plain).collect(),
            log: records().flat_map(|run| &run.log).map(plain).collect(),
        }
    }
}
