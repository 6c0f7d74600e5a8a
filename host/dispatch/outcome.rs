//! What came of an event: of one plugin's calls, and then of all plugins together.

use super::run::Run;
use super::{Notice, Topic};
use crate::config::{OnError, schema::Fault};
use crate::event::Kind;
use crate::files;
use crate::programs::Order;
use crate::reply::{Reply, Verdict};
use crate::sandbox::PluginError;
use crate::text::one_line;
use crate::user::log::{Record, Status};
use crate::vault::Staged;
use std::collections::VecDeque;
use std::time::Instant;

#[derive(Default)]
pub struct Outcome {
    /// All plugins' replies together, within the budget.
    pub reply: Reply,
    /// The sources of the context that did not fit.
    pub cut: Vec<String>,
    /// A record for each plugin that the event was for.
    pub records: Vec<Record>,
    /// The files that were written, or in a dry run would have been.
    pub writes: Vec<Staged>,
    /// The programs that were run, or in a dry run or a test would have been.
    pub programs: Vec<Asked>,
    /// The text of each desktop notice that was shown, or would have been.
    pub alerts: Vec<String>,
    /// The runs that a plugin has asked for, and that the host has yet to make.
    pub(super) orders: VecDeque<Order>,
    /// The host's notices. Those of the plugins are in `reply`.
    pub notices: Vec<Notice>,
    /// Why a command failed, in full.
    pub error: Option<String>,
}

pub struct Asked {
    pub command_line: String,
    pub order: Order,
}

impl Outcome {
    /// Calls one plugin once.
    pub(super) fn of(run: &Run, time: jiff::Timestamp) -> Self {
        let mut own = Self::default();
        let record = Record {
            time,
            ..own.run(run)
        };
        own.report_trouble(run, &record);
        own.records.push(record);
        own
    }

    pub(super) fn add(&mut self, later: Self) {
        self.reply.add(later.reply);
        self.records.extend(later.records);
        self.writes.extend(later.writes);
        self.programs.extend(later.programs);
        self.alerts.extend(later.alerts);
        self.orders.extend(later.orders);
        self.notices.extend(later.notices);
        self.error = later.error.or(self.error.take());
    }

    /// Adds a line of the host's to the log of the last call.
    pub(super) fn log(&mut self, line: String) {
        if let Some(record) = self.records.last_mut() {
            record.log.push(line);
        }
    }

    /// The plugins' notices, and then the host's.
    pub fn all_notices(&self) -> Vec<String> {
        let own = self.notices.iter().map(|notice| &notice.text);
        self.reply.notices.iter().chain(own).cloned().collect()
    }

    /// Runs one plugin, if it is approved, and takes in its reply.
    fn run(&mut self, run: &Run) -> Record {
        let (config, kind) = (&run.workspace.config, &run.request.event.kind);
        let mut record = run.record();
        if !run.host.is_approved(config, run.entry) {
            let vault = files::quoted(&config.root);
            let reason = format!("it awaits approval; run `vaulthook trust --vault {vault}`");
            self.error = Some(reason.clone());
            (record.outcome, record.error) = (Status::Skipped, Some(reason));
            return record;
        }
        let start = Instant::now();
        match run.complete(&mut self.notices) {
            Ok(proposal) => {
                record.replies = proposal.reply.kinds();
                let verb = |order: &Order| if order.tag.is_some() { "run" } else { "start" };
                record
                    .replies
                    .extend(proposal.alert.iter().map(|_| "alert".into()));
                record.replies.extend(
                    proposal
                        .orders
                        .iter()
                        .map(|it| format!("{} {}", verb(it), it.program)),
                );
                (self.orders, self.alerts) =
                    (proposal.orders.into(), Vec::from_iter(proposal.alert));
                let paths = proposal.writes.iter().map(|file| file.path.to_string());
                record.written = paths.collect();
                record.has_titles =
                    run.entry.exports() && run.entry.settings.to_string().contains("{title}");
                self.reply = proposal.reply.signed(&run.entry.name);
                self.writes.extend(proposal.writes);
            }
            Err(error) => {
                let reason = self.error.insert(format!("{error:#}"));
                // A command's error may quote the model's arguments, and the log holds no conversation.
                let reason = match kind {
                    Kind::Command(_) if error.is::<Fault>() => error.to_string(),
                    Kind::Command(_) if error.is::<PluginError>() => {
                        "it gave the caller an error".into()
                    }
                    _ => one_line(reason, 500),
                };
                (record.outcome, record.error) = (Status::Failed, Some(reason));
            }
        }
        record.ms = start.elapsed().as_micros() as f64 / 1000.0;
        (record.log, record.refused) = run.trace.take();
        record
    }

    /// Turns what went wrong in a run into a notice for the user and, for a guard, a denial.
    fn report_trouble(&mut self, run: &Run, record: &Record) {
        let (workspace, name, kind) = (run.workspace, &run.entry.name, &run.request.event.kind);
        let (topic, verb, reason): (fn(_) -> _, _, _) = match (&record.error, &record.refused[..]) {
            (Some(reason), _) if record.outcome == Status::Skipped => {
                (Topic::Skipped, "was skipped", reason)
            }
            (Some(reason), _) => (Topic::Failed, "failed", reason),
            (None, [reason, ..]) => (Topic::Refused, "was refused", reason),
            (None, []) => return,
        };
        let mut text = format!("{name} {verb}: {reason}");
        if record.outcome != Status::Skipped {
            text += &format!(" (see `vaulthook log --plugin {name}`)");
        }
        // A guard that awaits a new approval still denies, but only on the events and in the places
        // that its old approval covers.
        let approval = run.host.registry.approval(&workspace.config.root, name);
        let fails_closed = run.entry.authority.on_error == OnError::Deny
            && approval.is_some_and(|given| {
                given.authority.on_error == OnError::Deny
                    && given.authority.wants(kind)
                    && workspace.is_in_scope(&given.authority)
            });
        if record.error.is_some() && fails_closed && kind.can_be_denied() {
            self.reply.decide(Verdict::Deny(format!(
                "{text}. It is set to stop what it cannot check; only the user should change that."
            )));
        }
        self.notices.push(topic(name.clone()).notice(text));
    }
}
