//! One call of one plugin as an [`Outcome`]: its reply, its record for the log, and what the user is
//! told if it went wrong.

use super::run::Run;
use super::{Outcome, Topic};
use crate::config::{OnError, schema::Fault};
use crate::event::Kind;
use crate::files;
use crate::reply::Verdict;
use crate::sandbox::PluginError;
use crate::text::one_line;
use crate::user::log::{Record, Status};
use std::time::Instant;

impl Outcome {
    /// Calls one plugin once.
    pub(super) fn of(run: &Run, time: jiff::Timestamp) -> Self {
        let mut own = Self::default();
        let record = Record {
            time,
            ..own.run(run)
        };
        own.report_problem(run, &record);
        own.records.push(record);
        own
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
                self.alerts.extend(proposal.alert);
                (record.replies).extend(self.alerts.iter().map(|_| "alert".into()));
                for order in &proposal.orders {
                    let verb = if order.tag.is_some() { "run" } else { "start" };
                    record.replies.push(format!("{verb} {}", order.program));
                }
                self.orders = proposal.orders.into();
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
    fn report_problem(&mut self, run: &Run, record: &Record) {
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
