//! An agent's own events: what each can carry, and what its payload is decoded to.

use super::settings::Version;
use super::{OWN_TOOLS, resume};
use crate::event::{Kind, ToolOutcome, Wait};
use crate::reply::{Reply, Verdict};
use crate::transcript::Transcript;
use serde_json::Value;
use std::path::PathBuf;

/// An event of the agent's that the hook is installed for.
pub struct HookEvent {
    pub name: &'static str,
    /// The name of the event that plugins get for it.
    pub kind: &'static str,
    /// The first version of the client that knows it.
    pub since: Version,
    /// How many seconds the agent gives the hook.
    pub seconds: u32,
    /// Whether the agent allows that time only to an entry that asks for it.
    asks_for_time: bool,
    /// Whether the user sees a message in the reply.
    pub shows_notices: bool,
    /// Whether the reply can have the user confirm a tool call.
    pub can_ask: bool,
    pub delivery: Delivery,
    /// Whether the agent sends it several times for one occurrence.
    pub is_repeated: bool,
    /// Whether the model loses its start context after it, and no session start follows.
    pub loses_context: bool,
    /// Whether a permission request also stands for `needs-input`, as no other event says that.
    implies_waiting: bool,
}

/// When the model gets the context that plugins give for an event.
#[derive(Clone, Copy, PartialEq)]
pub enum Delivery {
    AtOnce,
    /// The reply cannot carry it, so it waits for the result of the same tool call.
    WithResult,
    /// The reply cannot carry it, so it waits for the next prompt.
    WithPrompt,
}

impl HookEvent {
    /// An event that every client has, with ten minutes for the hook.
    pub const fn new(name: &'static str, kind: &'static str) -> Self {
        Self {
            name,
            kind,
            since: Version(0, 0, 0),
            seconds: 600,
            asks_for_time: false,
            shows_notices: true,
            can_ask: false,
            delivery: Delivery::AtOnce,
            is_repeated: false,
            loses_context: false,
            implies_waiting: false,
        }
    }

    pub const fn since(self, since: Version) -> Self {
        Self { since, ..self }
    }

    pub const fn limited_to(self, seconds: u32) -> Self {
        Self { seconds, ..self }
    }

    pub const fn asking_for(mut self, seconds: u32) -> Self {
        self.asks_for_time = true;
        self.limited_to(seconds)
    }

    pub const fn without_notices(mut self) -> Self {
        self.shows_notices = false;
        self
    }

    pub const fn with_ask(mut self) -> Self {
        self.can_ask = true;
        self
    }

    pub const fn delivering(self, delivery: Delivery) -> Self {
        Self { delivery, ..self }
    }

    pub const fn repeated(mut self) -> Self {
        self.is_repeated = true;
        self
    }

    pub const fn losing_context(mut self) -> Self {
        self.loses_context = true;
        self
    }

    pub const fn implying_a_wait(mut self) -> Self {
        self.implies_waiting = true;
        self
    }

    /// Whether plugins that are on the event of this name can be run for it.
    pub fn gives(&self, kind: &str) -> bool {
        self.kind == kind || (self.implies_waiting && kind == "needs-input")
    }

    /// The time limit that our entry must ask for, in seconds.
    pub fn timeout(&self) -> Option<u32> {
        self.asks_for_time.then_some(self.seconds)
    }

    /// Makes the reply one that the agent can carry.
    pub fn fit(&self, reply: &mut Reply) {
        reply.resume = reply.resume.take().map(resume::shortened);
        // Where the user cannot be asked, the call is refused and the model is told to ask.
        if let (Some(Verdict::Ask(reason)), false) = (&reply.verdict, self.can_ask) {
            let reason = format!("{reason} (This needs the user's consent: ask them.)");
            reply.verdict = Some(Verdict::Deny(reason));
        }
    }
}

/// A decoded payload.
pub struct Incoming {
    pub hook_event: &'static HookEvent,
    pub session_id: String,
    pub subagent: Option<String>,
    /// Where the session was opened, as far as this event tells.
    pub opened: PathBuf,
    pub kind: Kind,
    /// Whether the agent says for certain that no hook has sent it back in this turn.
    pub is_first_ending: bool,
    pub transcript: Option<Transcript>,
    /// The transcript's file, if this event starts a session that goes on from an earlier one.
    pub continued_in: Option<PathBuf>,
    pub compaction: Option<CompactionWatch>,
}

/// For an agent that does not announce a compaction at all: how to see one in its transcript.
pub struct CompactionWatch {
    pub file: PathBuf,
    pub is_sign: fn(line: &[u8]) -> bool,
}

impl Incoming {
    /// The command and its arguments, if this is about a call to our own MCP server.
    pub fn own_command(&self) -> Option<(&str, Value)> {
        let (Kind::BeforeTool(call) | Kind::AfterTool(ToolOutcome { call, .. })) = &self.kind
        else {
            return None;
        };
        let command = call.name.strip_prefix(OWN_TOOLS)?;
        Some((command, serde_json::from_str(&call.input).ok()?))
    }

    /// A second event that plugins get for the same payload.
    pub fn implied(&self) -> Option<Kind> {
        let is_request = matches!(self.kind, Kind::PermissionRequest(_));
        (is_request && self.hook_event.implies_waiting).then(|| {
            Kind::NeedsInput(Wait {
                reason: "permission".into(),
                message: String::new(),
            })
        })
    }
}
