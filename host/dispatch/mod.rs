//! Event in, reply out. The hook, `backfill`, `preview`, `run`, `mcp`, `doctor` and
//! `plugin test` all come through [`dispatch`].

mod budget;
pub mod commands;
mod deadline;
pub mod exported;
mod host;
mod notice;
mod routed_session;
mod run;
mod side_by_side;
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
use std::sync::Arc;
use std::time::Instant;

pub struct Request {
    pub event: Arc<Event>,
    pub transcript: Option<Transcript>,
    /// The agent's own limit on context, beside the vault's.
    pub context_limit: ContextLimit,
    /// Whether the agent says for certain that no hook has sent it back in this turn.
    pub is_first_ending: bool,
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
    /// A record for each plugin that the event was for.
    pub records: Vec<Record>,
    /// The files that were written, or in a dry run would have been.
    pub writes: Vec<Staged>,
    /// The host's notices. Those of the plugins are in `reply`.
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
            event: Arc::new(Event { session, kind }),
            transcript: None,
            context_limit,
            is_first_ending: false,
            dry_run: false,
            now: None,
        }
    }
}

pub fn dispatch(host: &Host, workspace: &Workspace, request: &Request) -> Outcome {
    let kind = &request.event.kind;
    let config = &workspace.config;
    let mut entries = Vec::from_iter(workspace.entries().filter(|it| it.authority.wants(kind)));
    if matches!(kind, Kind::Command(_)) {
        // One entry serves a command: the first that is approved, or else the first, to say why not.
        let approved = entries.iter().find(|entry| host.is_approved(config, entry));
        entries = Vec::from_iter(approved.or(entries.first()).copied());
    }
    if !request.dry_run && !entries.is_empty() && kind.tool_call().is_none() {
        vault::remove_abandoned(&host.dirs.commits());
    }
    let is_at_work = matches!(kind, Kind::SessionStart(_) | Kind::Command(_));
    if is_at_work && !request.dry_run && workspace.withheld.is_none() {
        workspace.identity(host).record();
    }
    let run = |entry: &Entry, time| {
        let run = Run {
            host,
            workspace,
            entry,
            request,
            trace: Trace::default(),
        };
        let mut own = Outcome::default();
        let record = Record {
            time,
            ..own.run(&run)
        };
        own.report_trouble(&run, &record);
        own.records.push(record);
        own
    };
    let mut outcome = Outcome::default();
    for group in side_by_side::groups(&entries, kind) {
        // One time for all keeps them in the config's order in the log.
        let time = jiff::Timestamp::now();
        for own in side_by_side::run(group, |entry| run(entry, time)) {
            outcome.add(own);
        }
    }
    let context = &mut outcome.reply.context;
    outcome.cut = budget::fit(context, config.context_tokens, request.context_limit);
    if let Some(reason) = host.cache_failure() {
        outcome.notices.push(Topic::Cache.notice(reason));
    }
    if !request.dry_run
        && let Err(error) = log::append(&host.dirs, &outcome.records)
    {
        let folder = host.dirs.show(&host.dirs.state);
        let text = format!("cannot write the log in {folder}: {error:#}");
        outcome.notices.push(Topic::Log.notice(text));
    }
    outcome
}

impl Outcome {
    fn add(&mut self, later: Self) {
        self.reply.add(later.reply);
        self.records.extend(later.records);
        self.writes.extend(later.writes);
        self.notices.extend(later.notices);
        self.error = later.error.or(self.error.take());
    }

    /// The plugins' notices, and then the host's.
    pub fn all_notices(&self) -> Vec<String> {
        let own = self.notices.iter().map(|notice| &notice.text);
        self.reply.notices.iter().chain(own).cloned().collect()
    }

    /// Runs one plugin, if it is approved, and takes in its reply.
    fn run(&mut self, run: &Run) -> Record {
        let Event { session, kind } = &*run.request.event;
        let config = &run.workspace.config;
        let subject = match kind {
            Kind::Command(call) => Some(&call.name),
            _ => kind.tool_call().map(|call| &call.name),
        };
        let mut record = Record {
            vault: Some(config.root.clone()),
            agent: session.agent.clone(),
            session: one_line(&session.id, 100),
            event: kind.name().into(),
            subject: subject.map(|name| one_line(name, 100)),
            plugin: Some(run.entry.name.clone()),
            ..Record::default()
        };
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
