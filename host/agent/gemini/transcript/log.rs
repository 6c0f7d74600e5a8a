//! Replays the log of changes. A message is written again whenever one of its tool calls moves on,
//! and a compression writes the messages that it keeps again under new ids. What comes out has
//! each text and each finished call once, and only grows when the log does.

use crate::json;
use crate::transcript::content::{self, Raw};
use memchr::memmem;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use std::collections::HashSet;
use std::path::PathBuf;

/// The client makes up this answer to the summary that a compression leaves.
const REPLY_TO_SUMMARY: &str = r#"[{"text":"Got it. Thanks for the additional context!"}]"#;

pub fn marks_compaction(line: &[u8]) -> bool {
    memmem::find(line, REPLY_TO_SUMMARY.as_bytes()).is_some()
}

/// A line of the log: the header, a message or a change. An old transcript is one header that has
/// all `messages`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Change<'a> {
    id: Option<&'a str>,
    timestamp: Option<&'a str>,
    r#type: Option<&'a str>,
    content: Raw<'a>,
    display_content: Raw<'a>,
    thoughts: Raw<'a>,
    model: Raw<'a>,
    tokens: Raw<'a>,
    tool_calls: Option<Vec<&'a RawValue>>,
    session_id: Raw<'a>,
    summary: Raw<'a>,
    messages: Option<Vec<Change<'a>>>,
    #[serde(rename = "$set")]
    set: Option<Box<Change<'a>>>,
    #[serde(rename = "$patch")]
    patch: Raw<'a>,
    #[serde(rename = "$rewindTo")]
    rewind_to: Option<&'a str>,
}

#[derive(Default)]
struct Replay<'a> {
    lines: String,
    /// The ids of the messages and calls that have been given, or passed over as copies.
    seen: HashSet<&'a str>,
    /// The ids of the messages whose tokens have been given. The first copy may lack them.
    counted: HashSet<&'a str>,
    /// New messages that are copies if a `$patch` follows them directly.
    undecided: Vec<Change<'a>>,
    /// The time of the last message.
    time: Option<&'a str>,
}

/// `folder` is the project's, against which the paths of edits are resolved.
pub fn replay(log: Vec<u8>, folder: Option<PathBuf>) -> Vec<u8> {
    let log = json::text(log);
    let mut replay = Replay::default();
    if let Some(folder) = folder {
        replay.write(json!({"type": "folder", "content": folder.to_string_lossy()}));
    }
    if let Ok(
        document @ Change {
            messages: Some(_), ..
        },
    ) = serde_json::from_str(&log)
    {
        replay.follow(document);
        return replay.lines.into();
    }
    for line in log
        .split_inclusive('\n')
        .filter(|line| !line.trim().is_empty())
    {
        match serde_json::from_str::<Change>(line) {
            Ok(change) if change.is_known() => replay.follow(change),
            // The last line may still be being written.
            _ if !line.ends_with('\n') => {}
            // The reader counts what it cannot parse.
            _ => {
                replay.write_undecided();
                replay.lines += line;
            }
        }
    }
    // The client follows each new message with a change at once, so what is left is being written,
    // unless the log has no such changes at all.
    if !log.contains(r#"{"$set":"#) {
        replay.write_undecided();
    }
    replay.lines.into()
}

impl Change<'_> {
    fn is_known(&self) -> bool {
        let is_change = self.set.is_some() || self.patch.is_some() || self.rewind_to.is_some();
        is_change || self.session_id.is_some() || (self.id.is_some() && self.content.is_some())
    }
}

impl<'a> Replay<'a> {
    fn follow(&mut self, mut change: Change<'a>) {
        if change.patch.is_some() {
            let copies = std::mem::take(&mut self.undecided);
            return self.skip_copies(&copies);
        }
        let has_parts = change.content.is_some_and(|it| it.get().starts_with('['));
        if has_parts && change.model.is_none() && change.tool_calls.is_none() {
            return self.undecided.push(change);
        }
        self.write_undecided();
        if let Some(mut set) = change.set.take() {
            // Some versions record a compression as a whole new list.
            self.skip_copies(&set.messages.take().unwrap_or_default());
            self.follow(*set);
        } else if let Some(target) = change.rewind_to {
            let id = format!("{target}.rewind");
            self.write(json!({"id": id, "type": "rewind", "timestamp": self.time}));
        } else if change.id.is_some() {
            self.message(change);
        } else {
            change
                .messages
                .into_iter()
                .flatten()
                .for_each(|it| self.message(it));
            if change.summary.is_some() {
                self.write(json!({"type": "title", "content": change.summary}));
            }
        }
    }

    fn write_undecided(&mut self) {
        for message in std::mem::take(&mut self.undecided) {
            self.message(message);
        }
    }

    /// Marks the messages that replace the history as seen. Only a compression's summary is new
    /// among them.
    fn skip_copies(&mut self, copies: &[Change<'a>]) {
        let is_reply = |it: &Change| it.content.is_some_and(|it| it.get() == REPLY_TO_SUMMARY);
        if let Some([summary, _]) = copies.windows(2).find(|pair| is_reply(&pair[1]))
            && summary.id.is_some_and(|id| !self.seen.contains(id))
        {
            let Change {
                id,
                timestamp,
                content,
                ..
            } = summary;
            self.write(
                json!({"id": id, "type": "summary", "timestamp": timestamp, "content": content}),
            );
        }
        self.seen.extend(copies.iter().filter_map(|copy| copy.id));
    }

    fn message(&mut self, message: Change<'a>) {
        #[derive(Deserialize)]
        struct Call<'a> {
            id: &'a str,
            status: &'a str,
        }
        self.time = message.timestamp.max(self.time);
        if message.id.is_some_and(|id| self.seen.insert(id)) {
            let content = message.display_content.or(message.content);
            self.write(json!({
                "id": message.id, "type": message.r#type, "timestamp": message.timestamp,
                "content": content, "thoughts": message.thoughts, "model": message.model,
            }));
        }
        if let Some((id, tokens)) = message.id.zip(message.tokens)
            && self.counted.insert(id)
        {
            self.write(json!({
                "id": format!("{id}.tokens"), "type": "tokens", "timestamp": message.timestamp,
                "content": tokens,
            }));
        }
        for json in message.tool_calls.into_iter().flatten() {
            if let Some(Call {
                id,
                status: "success" | "error" | "cancelled",
            }) = content::parse(Some(json))
                && self.seen.insert(id)
            {
                self.write(json!({"id": id, "type": "call", "call": json}));
            }
        }
    }

    fn write(&mut self, line: Value) {
        self.lines += &format!("{line}\n");
    }
}
