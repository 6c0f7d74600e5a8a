//! Event in, reply out. The hook, `backfill`, `preview`, `run`, `mcp`, `doctor` and
//! `plugin test` all come through [`dispatch`].

mod access;
mod alerts;
mod budget;
mod call;
pub mod commands;
mod deadline;
mod detached;
pub mod exported;
mod host;
mod notice;
mod outcome;
mod programs;
mod resumes;
mod routed_session;
mod run;
mod side_by_side;
mod workspace;

pub use deadline::Deadline;
pub use detached::run_detached;
pub use host::Host;
pub use notice::{Notice, Topic};
pub use outcome::{Asked, Outcome};
pub use routed_session::RoutedSession;
pub use workspace::Workspace;

use crate::event::{Ending, Event, Kind, Session};
use crate::programs::git;
use crate::reply::ContextLimit;
use crate::transcript::Transcript;
use crate::user::{Pending, log};
use crate::vault;
use run::Run;
use std::sync::Arc;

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
    /// For `plugin test`. If it is set, no program is started and no desktop notice is shown.
    pub played: Option<Played>,
}

/// What a test case gives in the place of git and of the programs.
#[derive(Default)]
pub struct Played {
    pub git: Option<git::Played>,
    /// How each awaited program ends, in order, and its output. Further ones succeed and print nothing.
    pub results: Vec<(Ending, String)>,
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
            played: None,
        }
    }

    /// What the session's earlier events have left for its later ones.
    fn pending<'a>(&'a self, host: &'a Host) -> Pending<'a> {
        let Session { agent, id, .. } = &self.event.session;
        Pending {
            dirs: &host.dirs,
            agent,
            session: id,
        }
    }

    /// Whether programs are really started, and notices really shown.
    fn is_live(&self) -> bool {
        !self.dry_run && self.played.is_none() && !self.event.kind.is_past()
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
    let uses_project = matches!(kind, Kind::SessionStart(_) | Kind::Command(_));
    if uses_project && !request.dry_run && workspace.withheld.is_none() {
        workspace.identity(host).record();
    }
    let rounds = resumes::Rounds::before(host, request);
    let run = |entry| Run {
        resumes_so_far: rounds.so_far,
        ..Run::new(host, workspace, entry, request)
    };
    let mut outcomes = Vec::new();
    for group in side_by_side::groups(&entries, kind) {
        // All plugins of a group get the same time, which keeps them in the config's order in the
        // log.
        let time = jiff::Timestamp::now();
        outcomes.extend(side_by_side::run(group, |entry| {
            Outcome::of(&run(entry), time)
        }));
    }
    // Programs come after all plugins, so that a slow one leaves no guard or export short of time.
    let mut outcome = Outcome::default();
    for (entry, own) in entries.iter().zip(&mut outcomes) {
        programs::run_all(&run(entry), own);
        rounds.limit(entry, own);
    }
    let is_resumed = outcomes.iter().any(|own| own.reply.resume.is_some());
    for (entry, mut own) in entries.iter().zip(outcomes) {
        // If one plugin sends the agent back, another's alert that the turn has ended would call
        // the user too early.
        own.alerts
            .retain(|_| !is_resumed || own.reply.resume.is_some());
        alerts::show(&run(entry), &mut own);
        outcome.add(own);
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
