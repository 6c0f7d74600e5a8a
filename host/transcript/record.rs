//! What one line of a transcript means, in the same words for every agent.

use crate::system::paths::portable;
use jiff::Timestamp;
use serde::Serialize;

use super::calls::Mention;
use super::tokens::Usage;
use super::{Answer, Call, Outcome, Output, Queueing, Tokens, fingerprint};

/// The kinds of entry in `wit/plugin.wit`.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    User,
    Assistant,
    Thinking,
    ToolCall,
    ToolResult,
    ToolError,
    FileChange,
    Subagent,
    Notice,
    Error,
    Interruption,
    Summary,
    Rewind,
    PendingAnswer,
}

/// The kinds' names, in the order of [`Kind`].
pub const NAMES: [&str; 14] = [
    "user",
    "assistant",
    "thinking",
    "tool-call",
    "tool-result",
    "tool-error",
    "file-change",
    "subagent",
    "notice",
    "error",
    "interruption",
    "summary",
    "rewind",
    "pending-answer",
];

impl Kind {
    pub fn name(self) -> &'static str {
        NAMES[self as usize]
    }
}

/// A set of kinds.
#[derive(Clone, Copy, Default)]
pub(super) struct Kinds(u16);

impl Kinds {
    pub fn all_but(skip: &[String]) -> Self {
        let kept = (0..NAMES.len()).filter(|&bit| !skip.iter().any(|name| name == NAMES[bit]));
        Self(kept.map(|bit| 1 << bit).sum())
    }

    pub fn with(self, kind: Kind) -> Self {
        Self(self.0 | 1 << kind as u16)
    }

    pub fn has(self, kind: Kind) -> bool {
        self.0 & 1 << kind as u16 != 0
    }
}

/// An entry's `details`.
#[derive(Default, Serialize)]
pub struct Details {
    #[serde(skip_serializing_if = "is_default")]
    pub queued: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub command: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub model: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub tool: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub call: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub argument: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub outcome: Option<Outcome>,
    #[serde(skip_serializing_if = "is_default")]
    pub images: usize,
    #[serde(skip_serializing_if = "is_default")]
    pub attachments: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub action: Option<&'static str>,
    #[serde(skip_serializing_if = "is_default")]
    pub kind: Option<&'static str>,
    #[serde(skip_serializing_if = "is_default")]
    pub subagent: Option<String>,
}

/// What a record tells about the whole conversation: a reader's `info`.
#[derive(Clone, Default, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub struct Facts {
    #[serde(skip_serializing_if = "is_default")]
    pub started: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub title: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub generated_title: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub branch: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub model: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub interactive: Option<bool>,
    /// The reader adds these up from each record's usage.
    #[serde(skip_serializing_if = "is_default")]
    pub tokens: Option<Tokens>,
    /// The size of the latest request. A compaction sets it to the agent's estimate, or else to 0.
    #[serde(skip_serializing_if = "is_default")]
    pub context_tokens: Option<u64>,
    #[serde(skip_serializing_if = "is_default")]
    pub context_window: Option<u64>,
    /// The number of damaged records, which the reader counts.
    #[serde(skip_serializing_if = "is_default")]
    pub unreadable: usize,
    /// Where the agent works from here on, if its calls do not say.
    #[serde(skip)]
    pub folder: Option<String>,
}

impl Facts {
    pub(super) fn is_empty(&self) -> bool {
        is_default(self)
    }

    pub(super) fn update(&mut self, later: Self) {
        self.unreadable += later.unreadable;
        self.title = later.title.or(self.title.take());
        self.generated_title = later.generated_title.or(self.generated_title.take());
        self.branch = later.branch.or(self.branch.take());
        self.model = later.model.or(self.model.take());
        self.interactive = later.interactive.or(self.interactive);
        self.context_tokens = later.context_tokens.or(self.context_tokens);
        self.context_window = later.context_window.or(self.context_window);
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// The record that another one continues.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Parent {
    /// Whatever came before it in the file.
    #[default]
    Unstated,
    /// Nothing: it opens the conversation.
    Start,
    /// The record whose id has this [`fingerprint`](super::fingerprint).
    Record(u64),
}

/// A record's part in the sequence of turns.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Role {
    /// The human opens a turn.
    Prompt,
    /// The human runs something that the model does not answer.
    LocalCommand,
    /// The human runs something for which the client writes the next prompt.
    ExpandedCommand,
    #[default]
    Other,
}

/// How a record refers to a subagent.
pub enum Subagent {
    Id(String),
    /// The one that this tool call started.
    Call(String),
}

/// An entry before it has its place in the conversation.
pub(super) struct Draft {
    /// Its number within the record, whichever kinds are skipped.
    pub part: usize,
    pub kind: Kind,
    pub text: String,
    pub details: Details,
    pub is_redacted: bool,
}

/// One line of a transcript. A record without an `id` can only carry `facts` and a title.
#[derive(Default)]
pub struct Record {
    pub id: String,
    pub parent: Parent,
    pub time: Option<Timestamp>,
    pub role: Role,
    /// The subagent that it belongs to. Set this before adding entries.
    pub subagent: Option<String>,
    pub facts: Facts,
    /// A title that is this conversation's only if the record with this fingerprint is part of it.
    pub title_at: Option<(u64, String)>,
    pub queueing: Option<Queueing>,
    /// Whether it is no more than a change to the queue, and so outside the chain of records.
    pub is_queue_change: bool,
    /// Whether its client gives a record of its own to a prompt that is typed during a turn.
    pub stores_queued: Option<bool>,
    /// Whether nothing shows the line to be of this format, even if it is JSON.
    pub is_foreign: bool,
    /// The subagents that have stopped working.
    pub finished: Vec<Subagent>,
    pub(super) offset: u64,
    /// The fingerprint of `id`.
    pub(super) key: u64,
    pub(super) wanted: Kinds,
    /// How many entries it holds, skipped or not.
    pub(super) parts: usize,
    pub(super) drafts: Vec<Draft>,
    pub(super) mentions: Vec<Mention>,
    pub(super) usage: Option<Usage>,
    /// Whether it holds the answer that the agent reported with its event.
    pub(super) has_last_answer: bool,
}

impl Record {
    /// Adds an entry. `make` runs only if the reader wants it, so skipped text is never unescaped.
    pub fn add(&mut self, kind: Kind, make: impl FnOnce() -> (String, Details)) {
        let part = self.parts;
        self.parts += 1;
        if !self.wanted.has(self.shown_as(kind)) {
            return;
        }
        let (text, details) = make();
        let is_words = matches!(
            kind,
            Kind::User | Kind::Assistant | Kind::Thinking | Kind::Notice
        );
        let has_files = details.images > 0 || !details.attachments.is_empty();
        if !is_words || has_files || !text.trim().is_empty() {
            self.drafts.push(Draft {
                part,
                kind,
                text,
                details,
                is_redacted: false,
            });
        }
    }

    /// Adds an entry that has no details.
    pub fn add_text(&mut self, kind: Kind, text: impl FnOnce() -> String) {
        self.add(kind, || (text(), Details::default()));
    }

    /// Adds an "assistant" entry that names its model.
    pub fn add_by_model(&mut self, model: Option<&str>, text: impl FnOnce() -> String) {
        self.add(Kind::Assistant, || {
            let details = Details {
                model: model.map(Into::into),
                ..Details::default()
            };
            (text(), details)
        });
    }

    /// Makes this the record of a shell command that the user ran with `!`.
    pub fn add_shell_line(&mut self, command: &str) {
        self.role = Role::LocalCommand;
        let details = Details {
            command: true,
            ..Details::default()
        };
        self.add(Kind::User, || (format!("!{command}"), details));
    }

    /// Adds a "tool-call".
    pub fn add_call(&mut self, tool: &str, call: &str, argument: impl FnOnce() -> String) {
        self.begin_call(Call {
            id: call.into(),
            tool: tool.into(),
            argument: argument(),
            ..Call::default()
        });
    }

    /// Adds a call that has an effect, or that may be reported twice.
    pub fn begin_call(&mut self, call: Call) {
        if call.report.is_listed_at_once() {
            self.list(&call);
        }
        self.mentions.push(Mention::Call(call));
    }

    pub(super) fn list(&mut self, call: &Call) {
        self.add(Kind::ToolCall, || {
            let details = Details {
                tool: Some(call.tool.clone()),
                call: Some(call.id.clone()),
                ..Details::default()
            };
            (call.argument.clone(), details)
        });
    }

    /// Adds a tool's output, given as its text and its number of images.
    pub fn add_output(&mut self, call: &str, failed: bool, make: impl FnOnce() -> (String, usize)) {
        let output = Output {
            call: call.into(),
            outcome: failed.then_some(Outcome::Failed),
            ..Output::default()
        };
        self.end_call(output, make);
    }

    /// Adds a tool's output, where more is known than whether it failed.
    pub fn end_call(&mut self, output: Output, make: impl FnOnce() -> (String, usize)) {
        let kind = output.outcome.map_or(Kind::ToolResult, |_| Kind::ToolError);
        let part = self.parts;
        self.add(kind, || {
            let (text, images) = make();
            let details = Details {
                call: Some(output.call.clone()),
                outcome: output.outcome,
                images,
                ..Details::default()
            };
            (text, details)
        });
        self.mentions.push(Mention::Output(output, part));
    }

    /// Adds a dialog's question with its answer. Only what the user typed becomes a "user" entry.
    pub fn add_answer(&mut self, question: &str, answer: &Answer) {
        self.add_text(Kind::Notice, || match answer.picked.as_str() {
            "" => question.into(),
            picked => format!("{question} → {picked}"),
        });
        if !answer.typed.is_empty() {
            self.add_text(Kind::User, || answer.typed.clone());
        }
    }

    /// Says that this record's "file-change" entries stand for the effect of an earlier call.
    pub fn replace_effect(&mut self, call: &str) {
        self.mentions.push(Mention::Changes(call.into()));
    }

    /// Says what a response took, and so how large the context was. `response` names that response
    /// if other records may report it too.
    pub fn report_usage(&mut self, tokens: Tokens, response: Option<&str>) {
        // A request that failed or was stopped reports nothing but zeros.
        if tokens != Tokens::default() {
            let response = response.map(fingerprint);
            self.usage = Some(Usage { tokens, response });
        }
        if tokens.sent() > 0 && self.subagent.is_none() {
            self.facts.context_tokens = Some(tokens.sent());
        }
    }

    /// Whether it holds no entry and no fact.
    pub fn is_empty(&self) -> bool {
        self.parts == 0 && self.facts.is_empty()
    }

    /// Whether it opens the transcript.
    pub fn is_first(&self) -> bool {
        self.offset == 0
    }

    /// Makes an id from a line's text and offset, for formats in which two equal lines are two records.
    pub fn name_by_place(&mut self, line: impl AsRef<[u8]>) {
        let line = fingerprint(line.as_ref().trim_ascii());
        self.id = format!("{line:x}-{:x}", self.offset);
    }

    /// Adds a "file-change".
    pub fn add_change(&mut self, path: &str, action: &'static str) {
        self.add(Kind::FileChange, || {
            let details = Details {
                action: Some(action),
                ..Details::default()
            };
            (portable(path.as_ref()), details)
        });
    }

    /// The record's time in milliseconds since 1970.
    pub(super) fn millis(&self) -> Option<u64> {
        self.time?.as_millisecond().try_into().ok()
    }

    /// The kind that a plugin sees. All of a subagent's entries are `subagent`, except its file changes.
    pub(super) fn shown_as(&self, kind: Kind) -> Kind {
        if self.subagent.is_some() && kind != Kind::FileChange {
            Kind::Subagent
        } else {
            kind
        }
    }
}
