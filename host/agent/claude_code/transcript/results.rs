//! A tool's result: how the call ended, and what the human said in its dialog.

use std::sync::LazyLock;

use memchr::memmem::Finder;
use serde::Deserialize;
use serde_json::Value;

use super::Line;
use super::prompt::without_wrappers;
use crate::transcript::content::{self, Arguments, Block, Raw};
use crate::transcript::markup::element;
use crate::transcript::{Answer, Kind, Outcome, Output, Record, Subagent};

/// The structured copy of a result, where it says more than the text.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Structured<'a> {
    agent_id: Option<String>,
    status: Option<&'a str>,
    content: Raw<'a>,
    questions: Value,
    answers: Option<serde_json::Map<String, Value>>,
    annotations: Value,
}

static USEFUL_KEYS: LazyLock<[Finder; 2]> =
    LazyLock::new(|| [r#""agentId":"#, r#""answers":"#].map(Finder::new));

/// How an error begins, for clients that store no more than its text.
const ERRORS: [(&str, Outcome); 11] = [
    ("PreToolUse:", Outcome::Held),
    ("Hook PreToolUse:", Outcome::Held),
    ("Execution stopped by PreToolUse hook", Outcome::Held),
    ("The user doesn't want to take this", Outcome::Interrupted),
    ("Interrupted by user", Outcome::Interrupted),
    ("[Tool call ", Outcome::Interrupted),
    ("The user doesn't want to proceed", Outcome::Refused),
    ("Permission to use ", Outcome::Refused),
    ("Permission for this ", Outcome::Refused),
    ("Claude requested permissions", Outcome::Refused),
    ("The agent proposed a plan that was rej", Outcome::Refused),
];

/// How the reasons begin that the client gives in the user's name, when they leave a dialog.
const CLIENTS_REASONS: [&str; 2] = [
    "The user wants to clarify",
    "The user has indicated they have provided enough",
];

pub fn add(line: &Line, block: &Block, record: &mut Record) {
    // Most structured copies only repeat a whole file, so one is parsed only if it has a useful
    // key.
    let is_useful =
        |json: &str| (USEFUL_KEYS.iter()).any(|key| key.find(json.as_bytes()).is_some());
    let copy = line.tool_use_result.filter(|raw| is_useful(raw.get()));
    let copy: Structured = content::parse(copy).unwrap_or_default();
    if copy.status != Some("async_launched") {
        (record.finished).extend(copy.agent_id.clone().map(Subagent::Id));
    }
    let read = || {
        let report = copy.content.filter(|_| copy.agent_id.is_some());
        let (text, images) = content::output(report.or(block.content));
        let inner = element(&text, "tool_use_error").filter(|_| text.starts_with("<tool_use_"));
        (inner.unwrap_or(without_wrappers(&text)).to_owned(), images)
    };
    let error = (block.is_error == Some(true)).then(|| read().0);
    let output = Output {
        call: block.tool_use_id.clone().unwrap_or_default(),
        outcome: error.as_ref().map(|error| outcome(line, error)),
        ..Output::default()
    };
    let is_refused = output.outcome == Some(Outcome::Refused);
    record.end_call(output, read);

    // What the human says in a dialog is stored nowhere else.
    for (question, answer) in copy.answers.iter().flatten() {
        record.add_answer(question, &copy.answer(question, answer));
    }
    if let Some((_, reason)) = (error.as_ref().filter(|_| is_refused))
        .and_then(|error| error.split_once("he user said:\n"))
    {
        refusal(reason, record);
    }
}

fn outcome(line: &Line, error: &str) -> Outcome {
    let by_text = ERRORS.iter().find(|(start, _)| error.starts_with(start));
    let first_line = error.lines().next().unwrap_or_default();
    let denial = content::parse(line.tool_denial_kind);
    if content::parse(line.tool_call_ended) == Some("stopped_during_run")
        || matches!(denial, Some("interrupted" | "cancelled"))
        || error.contains("[Request interrupted by user") && error.lines().count() <= 2
    {
        Outcome::Interrupted
    } else if denial.is_some()
        && Arguments::new(line.permission_decision).get("source") == Some("hook")
        || first_line.contains(" operation blocked by hook")
    {
        Outcome::Held
    } else if let Some((_, outcome)) = by_text {
        *outcome
    } else if denial.is_some()
        || first_line.contains(" requires approval")
        || first_line.contains(" was blocked. For security")
    {
        Outcome::Refused
    } else {
        Outcome::Failed
    }
}

fn refusal(reason: &str, record: &mut Record) {
    let note = reason.find("\n\nNote: The user's next");
    let reason = &reason[..note.unwrap_or(reason.len())];
    if !(CLIENTS_REASONS.iter()).any(|start| reason.starts_with(start)) {
        return record.add_text(Kind::User, || without_wrappers(reason).trim().into());
    }
    // The client lists what had been answered by then.
    let answered = reason.split("\n- \"").skip(1);
    for (question, answer) in answered.filter_map(|it| it.split_once("\"\n  Answer: ")) {
        let answer = Answer {
            picked: answer.trim().into(),
            ..Answer::default()
        };
        record.add_answer(question, &answer);
    }
}

impl Structured<'_> {
    /// An answer lists the labels of the options that were picked, and then any words of the user's own.
    fn answer(&self, question: &str, answer: &Value) -> Answer {
        let whole = answer.as_str().unwrap_or_default();
        let mut asked = self.questions.as_array().into_iter().flatten();
        let asked = asked.find(|it| it["question"] == question);
        let options = asked.and_then(|it| it["options"].as_array());
        let mut typed = options.map_or("", |_| whole);
        let after_label = |text: &'_ str| {
            let labels = (options.into_iter().flatten()).filter_map(|it| it["label"].as_str());
            let rests = labels.filter_map(|label| text.strip_prefix(label));
            let rests =
                rests.filter_map(|it| it.strip_prefix(", ").or(it.is_empty().then_some(it)));
            rests.map(str::len).min()
        };
        while let Some(rest) = after_label(typed).filter(|&rest| rest < typed.len()) {
            typed = &typed[typed.len() - rest..];
        }
        let picked = whole[..whole.len() - typed.len()].trim_end_matches(", ");
        let notes = self.annotations[question]["notes"].as_str();
        let notes = notes.filter(|notes| *notes != typed).unwrap_or_default();
        Answer {
            picked: picked.into(),
            typed: format!("{typed}\n\n{notes}").trim().into(),
        }
    }
}
