//! A case's transcript. It is one more format for the real reader, so cursors, `skip` and the
//! removal of secrets work as they do with an agent.

use crate::transcript::{Details, Format, Kind, Outcome, Record, Tokens, Transcript};
use jiff::ZonedDateTime;
use serde::Deserialize;
use serde_json::{Value, json};

const KINDS: [Kind; 12] = [
    Kind::User,
    Kind::Assistant,
    Kind::Thinking,
    Kind::ToolCall,
    Kind::ToolResult,
    Kind::ToolError,
    Kind::FileChange,
    Kind::Notice,
    Kind::Error,
    Kind::Interruption,
    Kind::Summary,
    Kind::Rewind,
];
const ACTIONS: [&str; 3] = ["write", "change", "delete"];
const OUTCOMES: [Outcome; 4] = [
    Outcome::Refused,
    Outcome::Held,
    Outcome::Interrupted,
    Outcome::Failed,
];

static FORMAT: Format = Format {
    opening: r#"{"entry":"#,
    skim: |_, _| false,
    parse,
    subagent: |_, _| None,
};

/// What one session has said so far, as lines of JSON.
#[derive(Default)]
pub struct Conversation(Vec<String>);

impl Conversation {
    pub fn add(&mut self, entry: Value, now: &ZonedDateTime) {
        let id = format!("entry-{}", self.0.len() + 1);
        let line = json!({"entry": entry, "id": id, "time": now.timestamp()});
        self.0.push(format!("{line}\n"));
    }

    /// The transcript's times have the offset of `now`, wherever the test runs.
    pub fn transcript(&self, now: &ZonedDateTime) -> Option<Transcript> {
        let transcript = Transcript::in_memory(self.0.concat().into_bytes(), &FORMAT);
        (!self.0.is_empty()).then(|| transcript.with_offset(now.offset()))
    }
}

pub fn schema() -> Value {
    let (text, flag) = (json!({"type": "string"}), json!({"type": "boolean"}));
    let count = json!({"type": "integer", "minimum": 0});
    json!({"type": "array", "items": {
        "type": "object", "required": ["kind"],
        "properties": {
            "kind": {"enum": KINDS.map(Kind::name)},
            "text": text,
            "tokens": {"type": "object", "properties": {
                "input": count, "output": count, "cache-read": count, "cache-write": count,
            }},
            "context-tokens": count,
            "context-window": count,
            "details": {"type": "object", "properties": {
                "queued": flag, "command": flag, "model": text, "tool": text, "call": text,
                "argument": text, "outcome": {"enum": OUTCOMES},
                "images": count,
                "attachments": {"type": "array", "items": text},
                "action": {"enum": ACTIONS},
            }},
        },
    }})
}

fn parse(line: &str, record: &mut Record) -> serde_json::Result<()> {
    let line: Value = serde_json::from_str(line)?;
    let (entry, details) = (&line["entry"], &line["entry"]["details"]);
    let text = |value: &Value| value.as_str().map(str::to_owned);
    record.id = text(&line["id"]).unwrap_or_default();
    record.time = serde_json::from_value(line["time"].clone())?;
    let details = Details {
        queued: details["queued"] == true,
        command: details["command"] == true,
        model: text(&details["model"]),
        tool: text(&details["tool"]),
        call: text(&details["call"]),
        argument: text(&details["argument"]),
        outcome: (OUTCOMES.into_iter()).find(|outcome| details["outcome"] == json!(outcome)),
        images: details["images"].as_u64().unwrap_or(0) as usize,
        attachments: serde_json::from_value(details["attachments"].clone()).unwrap_or_default(),
        action: ACTIONS.into_iter().find(|name| details["action"] == *name),
        ..Details::default()
    };
    record.facts.model.clone_from(&details.model);
    record.report_usage(
        Tokens::deserialize(&entry["tokens"]).unwrap_or_default(),
        None,
    );
    let facts = &mut record.facts;
    let after_compaction = (entry["kind"] == Kind::Summary.name()).then_some(0);
    facts.context_tokens = (entry["context-tokens"].as_u64())
        .or(facts.context_tokens)
        .or(after_compaction);
    facts.context_window = entry["context-window"].as_u64();
    if let Some(kind) = KINDS.into_iter().find(|kind| entry["kind"] == kind.name()) {
        record.add(kind, || (text(&entry["text"]).unwrap_or_default(), details));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::transcript::testing::Reading;

    #[test]
    fn answers_give_their_tokens_and_the_size_of_the_context() {
        let now = "2026-05-04T09:00:00Z[UTC]".parse().unwrap();
        let mut conversation = Conversation::default();
        let mut add = |entry| {
            conversation.add(entry, &now);
            Reading::of(&conversation.transcript(&now).unwrap(), &[]).tokens()
        };
        let mut answer = json!({"kind": "assistant", "tokens": {"input": 5, "cache-read": 20}});
        assert_eq!(add(answer.clone()), json!([[5, 0, 20, 0], 25, null]));
        (answer["context-tokens"], answer["context-window"]) = (json!(90), json!(100));
        assert_eq!(add(answer), json!([[10, 0, 40, 0], 90, 100]));
        assert_eq!(
            add(json!({"kind": "summary"})),
            json!([[10, 0, 40, 0], 0, 100])
        );
    }
}
