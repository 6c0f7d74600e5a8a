//! Pairs each tool call with its end, and lists it once however often the agent reports it.

use crate::system::paths::{native, portable};
use std::collections::HashMap;

use serde::Serialize;

use super::{Kind, Record, Subagent};
use crate::files;

/// Why a call did not succeed; see `wit/plugin.wit`.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Refused,
    Held,
    Interrupted,
    Failed,
}

#[derive(Default)]
pub struct Call {
    pub id: String,
    pub tool: String,
    pub argument: String,
    pub effect: Effect,
    pub report: Report,
}

/// What a tool call brings about.
#[derive(Default)]
pub enum Effect {
    #[default]
    None,
    /// If it succeeds, it has changed these files: a path and an action for each.
    Edits(Vec<(String, &'static str)>),
    /// It starts a subagent.
    Delegation,
    /// It asks the user these questions: an id and a text for each.
    Questions(Vec<(String, String)>),
}

/// An agent may store a call twice: as the model asked for it, and as the client ran it.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Report {
    #[default]
    Only,
    /// The model's request. It is listed as stated, unless the client's report comes first.
    Request(Listing),
    /// The client's report, which may follow a request with the same id.
    Run,
}

/// When a request gets its "tool-call".
#[derive(Clone, Copy, PartialEq)]
pub enum Listing {
    AtOnce,
    WithOutput,
    /// A script is listed with its output, unless the calls that it made were listed instead.
    Script,
    OnFailure,
}

/// What a tool's output says about its call.
#[derive(Default)]
pub struct Output {
    pub call: String,
    /// `None` if nothing went wrong.
    pub outcome: Option<Outcome>,
    /// The call goes on in the background, and may yet fail.
    pub is_partial: bool,
    /// The user's answers, by the id of their question.
    pub answers: Vec<(String, Answer)>,
}

/// What the user replied to a question in a dialog.
#[derive(Default)]
pub struct Answer {
    /// The options that they picked, which are the model's words.
    pub picked: String,
    pub typed: String,
}

/// What a record says about one call.
pub(super) enum Mention {
    Call(Call),
    /// A call's output, and the number of its entry within the record.
    Output(Output, usize),
    /// The record itself lists the files that this call changed.
    Changes(String),
}

struct Known {
    call: Call,
    is_listed: bool,
    has_ended: bool,
}

/// The calls about which more may be said.
#[derive(Default)]
pub(super) struct Calls {
    known: HashMap<String, Known>,
    /// The id of the last script, until a call is made that may be that script's.
    script: Option<String>,
    /// The folder against which paths are resolved.
    folder: Option<String>,
}

impl Calls {
    /// Whether the record speaks of a call or a folder that has not been seen.
    pub fn need_earlier_records(&self, record: &Record) -> bool {
        let is_made_here = |id: &str| {
            (record.mentions.iter()).any(|it| matches!(it, Mention::Call(call) if call.id == id))
        };
        record.mentions.iter().any(|mention| match mention {
            Mention::Output(Output { call, .. }, _) => {
                !self.known.contains_key(call) && !is_made_here(call)
            }
            Mention::Call(call) => match (&call.effect, call.report) {
                (_, Report::Run) => !self.known.contains_key(&call.id),
                (Effect::Edits(_), Report::Request(_)) => self.folder.is_none(),
                _ => false,
            },
            Mention::Changes(_) => false,
        })
    }

    pub fn follow(&mut self, record: &mut Record) {
        self.folder = record.facts.folder.take().or(self.folder.take());
        for mention in std::mem::take(&mut record.mentions) {
            match mention {
                Mention::Call(call) => self.begin(call, record),
                Mention::Output(output, part) => self.end(output, part, record),
                Mention::Changes(id) => {
                    if let Some(known) = self.known.get_mut(&id) {
                        known.call.effect = Effect::None;
                    }
                }
            }
        }
    }

    fn begin(&mut self, mut call: Call, record: &mut Record) {
        match call.report {
            Report::Request(Listing::Script) => self.script = Some(call.id.clone()),
            Report::Request(_) => {}
            Report::Only | Report::Run => {
                if let Some(script) = self.script.take().and_then(|id| self.known.get_mut(&id)) {
                    script.call.report = Report::Request(Listing::OnFailure);
                }
            }
        }
        if let (Effect::Edits(edits), Some(folder)) = (&mut call.effect, &self.folder) {
            for (path, _) in edits {
                let whole = files::normalize(&native(folder).join(native(path)));
                *path = portable(&whole);
            }
        }
        let is_listed_request =
            |known: &&mut Known| known.is_listed && matches!(known.call.report, Report::Request(_));
        match self.known.get_mut(&call.id).filter(is_listed_request) {
            Some(known) if call.report == Report::Run => {
                (known.call.report, known.call.effect) = (Report::Run, Effect::None);
                record.drafts.retain(|draft| draft.kind != Kind::ToolCall);
            }
            _ => {
                let known = Known {
                    is_listed: call.report.is_listed_at_once(),
                    has_ended: false,
                    call,
                };
                self.known.insert(known.call.id.clone(), known);
            }
        }
    }

    fn end(&mut self, output: Output, part: usize, record: &mut Record) {
        let Some(known) = self.known.get_mut(&output.call) else {
            return;
        };
        let call = &mut known.call;
        let failed = output.outcome.is_some();
        let is_minor = match call.report {
            Report::Request(Listing::OnFailure) => !failed,
            Report::Request(Listing::Script) => output.is_partial,
            _ => false,
        };
        // A call that is reported twice has its output twice.
        let is_last = known.has_ended || call.report == Report::Only;
        if known.has_ended || is_minor {
            record.drafts.retain(|draft| draft.part != part);
        } else {
            let mut drafts = record.drafts.iter_mut();
            if let Some(error) = drafts.find(|draft| failed && draft.part == part) {
                error.details.tool = Some(call.tool.clone());
                error.details.argument = Some(call.argument.clone());
            }
            if !known.is_listed {
                let before = record.drafts.len();
                record.list(call);
                let added = record.drafts.len() - before;
                record.drafts.rotate_right(added);
                known.is_listed = true;
            }
            if !output.is_partial {
                known.has_ended = true;
                take_effect(std::mem::take(&mut call.effect), &output, record);
            }
        }
        if is_last {
            self.known.remove(&output.call);
        }
    }
}

impl Report {
    pub(super) fn is_listed_at_once(self) -> bool {
        matches!(
            self,
            Self::Only | Self::Run | Self::Request(Listing::AtOnce)
        )
    }
}

fn take_effect(effect: Effect, output: &Output, record: &mut Record) {
    let failed = output.outcome.is_some();
    match effect {
        Effect::Edits(edits) if !failed => {
            (edits.iter()).for_each(|(path, action)| record.add_change(path, action));
        }
        // An interrupted subagent leaves no id behind, but may have changed files.
        Effect::Delegation if failed || record.subagent.is_some() => {
            record.finished.push(Subagent::Call(output.call.clone()));
        }
        Effect::Questions(questions) => {
            for (id, question) in questions {
                let answer = output.answers.iter().find(|(to, _)| *to == id);
                record.add_answer(&question, answer.map_or(&Answer::default(), |it| &it.1));
            }
        }
        _ => {}
    }
}
