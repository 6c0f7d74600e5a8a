//! A live session's dealings with the host: which vault it keeps, and what it has been told.

use super::{Host, Problem};
use crate::routing::{Project, Route, explain_undecided};
use crate::user::{Lock, SessionRecord};
use std::path::Path;

pub struct Visit<'a> {
    host: &'a Host,
    agent: &'a str,
    id: &'a str,
    /// As stored, if it was.
    record: Option<SessionRecord>,
    pub project: Project,
    pub route: Route,
}

impl<'a> Visit<'a> {
    /// `opened` counts only for a session that is not known yet. `named` is `--vault`.
    pub fn new(
        host: &'a Host,
        agent: &'a str,
        id: &'a str,
        opened: &Path,
        named: Option<&Path>,
    ) -> Self {
        let record = SessionRecord::load(&host.dirs, agent, id);
        let project = Project::at(
            record.as_ref().map_or(opened, |record| &record.opened),
            &host.dirs.home,
        );
        let kept = record.as_ref().and_then(|record| record.vault.as_deref());
        let route = Route::find(&host.registry, &project, named.or(kept));
        Self {
            host,
            agent,
            id,
            record,
            project,
            route,
        }
    }

    /// The problem of a config that awaits a decision, if there is one.
    pub fn undecided(&self) -> Option<Problem> {
        let folder = self.route.undecided.as_ref()?;
        Some(Problem {
            key: "undecided".into(),
            text: explain_undecided(folder, &self.host.dirs).join("; "),
        })
    }

    /// Stores the session's vault, and returns those of the problems that it has not heard yet.
    /// If nothing can be stored, the user hears them each time.
    pub fn remember(&self, mut problems: Vec<Problem>) -> Vec<Problem> {
        let Self {
            host, agent, id, ..
        } = self;
        let vault = self
            .route
            .vault
            .clone()
            .filter(|_| self.route.undecided.is_none());
        let is_new =
            |record: &SessionRecord, problem: &Problem| !record.told.contains(&problem.key);
        let is_settled = |record: &SessionRecord| {
            (record.vault.is_some() || vault.is_none())
                && !problems.iter().any(|problem| is_new(record, problem))
        };
        // Even a session with no vault keeps its place, or it would gain one by moving.
        let is_unused = host.registry.vaults.is_empty() && problems.is_empty();
        if self.record.as_ref().map_or(is_unused, is_settled) {
            return Vec::new();
        }
        let _turn = Lock::take(&host.dirs);
        let new = || SessionRecord {
            opened: self.project.opened.clone(),
            ..SessionRecord::default()
        };
        let mut record = SessionRecord::load(&host.dirs, agent, id).unwrap_or_else(new);
        record.vault = record.vault.or(vault);
        problems.retain(|problem| record.told.insert(problem.key.clone()));
        let _ = record.save(&host.dirs, agent, id);
        problems
    }
}
