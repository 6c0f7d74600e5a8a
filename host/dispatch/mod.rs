//! Event in, reply out. The hook, `backfill`, `preview`, `run`, `mcp`, `doctor` and
//! `plugin test` all come through [`dispatch`].

mod budget;
pub mod commands;
mod deadline;
pub mod exported;
mod host;
mod notice;
mod plugin_input;
mod routed_session;
mod run;
mod workspace;

pub use deadline::Deadline;
pub use host::Host;
pub use notice::{Notice, Topic};
pub use routed_session::RoutedSession;
pub use workspace::Workspace;

use crate::config::{Entry, OnError, schema::Fault};
use crate::event::{Event, Kind, Session};
use crate::files;
use crate::reply::{ContextLimit, Reply, Verdict};
use crate::sandbox::{PluginError, Trace};
use crate::text::one_line;
use crate::transcript::Transcript;
use crate::user::log::{self, Record, Status};
use crate::vault::{self, Staged};
use run::Run;
use std::time::Instant;

pub struct Request {
    pub event: Event,
    pub transcript: Option<Transcript>,
    /// The agent's own limit on context, beside the vault's.
    pub context_limit: ContextLimit,
    /// Run the plugins, but commit and log nothing.
    pub dry_run: bool,
    /// A fixed time for the plugins, in RFC 3339.
    pub now: Option<String>,
}

#[derive(Default)]
pub struct Outcome {
    /// All plugins' replies together, within the budget.
    pub reply: Reply,
    /// The sources of the context that did not fit.
    pub cut: Vec<String>,
    /// One for each plugin that the event was for.
    pub records: Vec<Record>,
    /// The files that were written, or in a dry run would have been.
    pub writes: Vec<Staged>,
    /// From the host; the plugins' own are in `reply`.
    pub notices: Vec<Notice>,
    /// Why a command failed, in full.
    pub error: Option<String>,
}

impl Request {
    pub fn new(session: Session, kind: Kind) -> Self {
        let context_limit = ContextLimit {
            units: usize::MAX,
            units_of: char::len_utf8,
        };
        Self {
            event: Event { session, kind },
            transcript: None,
            context_limit,
            dry_run: false,
            now: None,
        }
    }
}

pub fn dispatch(host: &Host, workspace: &Workspace, request: &Request) -> Outcome {
    let kind = &request.event.kind;
    let mut entries: Vec<_> = workspace
        .entries()
        .filter(|entry| entry.authority.wants(kind))
        .collect();
    if matches!(kind, Kind::Command(_)) {
        let server = entries
            .iter()
            .position(|entry| host.is_approved(&workspace.config, entry));
        entries = entries
            .into_iter()
            .skip(server.unwrap_or(0))
            .take(1)
            .collect();
    }
    if !request.dry_run && !entries.is_empty() && kind.tool_call().is_none() {
        vault::remove_abandoned(&host.dirs.commits());
    }
    let mut outcome = Outcome::default();
    for entry in entries {
        let record = outcome.run(&Run {
            host,
            workspace,
            entry,
            request,
            trace: Trace::default(),
        });
        outcome.judge(host, workspace, entry, kind, &record);
        outcome.records.push(record);
    }
    outcome.cut = budget::fit(
        &mut outcome.reply.context,
        workspace.config.context_tokens,
        request.context_limit,
    );
    if let Some(reason) = host.cache_failure() {
        outcome.notices.push(Topic::Cache.notice(reason));
    }
    if !request.dry_run
        && let Err(error) = log::append(&host.dirs, &outcome.records)
    {
        let text = format!(
            "cannot write the log in {}: {error:#}",
            host.dirs.show(&host.dirs.state)
        );
        outcome.notices.push(Topic::Log.notice(text));
    }
    outcome
}

impl Outcome {
    /// Runs one plugin, if it is approved, and takes in its reply.
    fn run(&mut self, run: &Run) -> Record {
        let Event { session, kind } = &run.request.event;
        let subject = match kind {
            Kind::Command(call) => Some(&call.name),
            _ => kind.tool_call().map(|call| &call.name),
        };
        let mut record = Record {
            time: jiff::Timestamp::now(),
            vault: Some(run.workspace.config.root.clone()),
            agent: session.agent.clone(),
            session: one_line(&session.id, 100),
            event: kind.name().into(),
            subject: subject.map(|name| one_line(name, 100)),
            plugin: Some(run.entry.name.clone()),
            ..Record::default()
        };
        if !run.host.is_approved(&run.workspace.config, run.entry) {
            let reason = format!(
                "it awaits approval; run `vaulthook trust --vault {}`",
                files::quoted(&run.workspace.config.root)
            );
            self.error = Some(reason.clone());
            return Record {
                outcome: Status::Skipped,
                error: Some(reason),
                ..record
            };
        }
        let start = Instant::now();
        match run.complete(&mut self.notices) {
            Ok(proposal) => {
                record.replies = proposal.reply.kinds();
                record.written = proposal
                    .writes
                    .iter()
                    .map(|file| file.path.to_string())
                    .collect();
                self.reply.include(&run.entry.name, proposal.reply);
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
    fn judge(
        &mut self,
        host: &Host,
        workspace: &Workspace,
        entry: &Entry,
        kind: &Kind,
        record: &Record,
    ) {
        let name = &entry.name;
        let see_log = format!("see `vaulthook log --plugin {name}`");
        let (topic, text): (fn(_) -> _, _) =
            match (record.outcome, &record.error, record.refused.first()) {
                (Status::Skipped, Some(reason), _) => {
                    (Topic::Skipped, format!("{name} was skipped: {reason}"))
                }
                (_, Some(reason), _) => (
                    Topic::Failed,
                    format!("{name} failed: {reason} ({see_log})"),
                ),
                (_, None, Some(reason)) => (
                    Topic::Refused,
                    format!("{name} was refused: {reason} ({see_log})"),
                ),
                (_, None, None) => return,
            };
        // A guard that awaits a new approval still fails closed, but only as far as its old one goes.
        let approval = host.registry.approval(&workspace.config.root, name);
        let fails_closed = entry.authority.on_error == OnError::Deny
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
