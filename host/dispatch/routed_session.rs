//! What the host knows of a session: which vault it keeps, whether it may be recorded, and what it
//! has been told.

use super::{Host, Notice, Topic};
use crate::agent;
use crate::files::quoted;
use crate::routing::{Project, Reason, Route, explain_undecided};
use crate::user::{KeptOut, SessionRecord};
use std::path::{Path, PathBuf};

pub struct RoutedSession<'a> {
    host: &'a Host,
    pub agent: &'a str,
    pub id: &'a str,
    stored: Option<SessionRecord>,
    /// The record as it should be now.
    record: SessionRecord,
    pub project: Project,
    pub route: Route,
}

impl<'a> RoutedSession<'a> {
    /// `opened` counts only for a session that is not known yet, and is `None` for a conversation
    /// that had no folder. `named` is `--vault`.
    pub fn new(
        host: &'a Host,
        agent: &'a str,
        id: &'a str,
        opened: Option<&Path>,
        named: Option<&Path>,
    ) -> Self {
        let Host { dirs, registry, .. } = host;
        let stored = SessionRecord::load(dirs, agent, id);
        let project = match (&stored, opened) {
            (Some(record), _) => Project::of(record, &dirs.home),
            (None, Some(opened)) => Project::at(opened, &dirs.home),
            (None, None) => Project::default(),
        };
        let mut record = stored.clone().unwrap_or_else(|| SessionRecord {
            opened: project.opened.clone(),
            ..SessionRecord::default()
        });
        let mut route = Route::find(registry, &project, named.or(record.vault.as_deref()));
        // Deleting a config decides nothing about the conversations that it held back.
        let is_undecided = |folder: &PathBuf| named.is_none() && !registry.has_decided_on(folder);
        route.undecided = route
            .undecided
            .or(record.undecided.take().filter(is_undecided));
        // A record of 0.1.0 does not say why it has no vault, and its folder can no longer tell.
        let is_unexplained = stored.as_ref().is_some_and(|record| {
            record.id.is_empty() && record.vault.is_none() && !record.opened.exists()
        });
        route.kept_out = (KeptOut::load(dirs, id).or(route.kept_out))
            .or(is_unexplained.then_some(KeptOut::Unknown));

        record.id = id.into();
        record.worktree = project.worktree();
        record.undecided.clone_from(&route.undecided);
        if record.vault.is_none() && route.undecided.is_none() {
            record.vault.clone_from(&route.vault);
        }
        let mut routed = Self {
            host,
            agent,
            id,
            stored,
            record,
            project,
            route,
        };
        routed.check_for_copy();
        routed
    }

    /// Notes that the session goes on from an earlier one. If its id is new, it may be a fork.
    pub fn continues_in(&mut self, transcript: PathBuf) {
        if self.stored.is_none() {
            self.record.possible_copy = Some(transcript);
            self.check_for_copy();
        }
    }

    /// Whether the hook has given the session a vault before.
    pub fn had_vault(&self) -> bool {
        (self.stored.as_ref()).is_some_and(|record| record.vault.is_some())
    }

    /// Why the session is not recorded, where the user may expect it to be.
    pub fn notice(&self) -> Option<Notice> {
        let Self { host, route, .. } = self;
        Some(match (&route.undecided, route.kept_out, &route.vault) {
            (_, Some(reason), Some(_)) => {
                Topic::KeptOut.notice(format!("this conversation is not recorded, as {reason}"))
            }
            (Some(folder), None, _) => {
                Topic::Undecided.notice(explain_undecided(folder, &host.dirs).join("; "))
            }
            _ => Topic::Config.notice(self.lost_vault()?),
        })
    }

    /// What to tell the user if the session's vault is neither in the list nor on the disk.
    pub fn lost_vault(&self) -> Option<String> {
        let is_forgotten = self.route.reason == Reason::Chosen && self.route.vault.is_none();
        let old = (self.record.vault.as_ref()).filter(|old| is_forgotten && !old.exists())?;
        Some(format!(
            "the vault of this conversation, {}, is gone; if you moved it, run `vaulthook vault move {} NEW`",
            self.host.dirs.show(old),
            quoted(old)
        ))
    }

    /// Stores the session's record, and returns those of the notices that it has not heard yet. If
    /// nothing can be stored, the user hears them each time.
    pub fn remember(&self, mut notices: Vec<Notice>) -> Vec<Notice> {
        let (host, agent, id) = (self.host, self.agent, self.id);
        if let Some(Err(error)) = (self.route.kept_out).map(|reason| reason.save(&host.dirs, id)) {
            notices.push(Notice::not_kept_out(&error));
        }
        let is_new = |key| !self.record.told.contains(&key);
        notices.retain(|notice| notice.topic.key().is_none_or(is_new));
        // A session with no vault is stored too, or it would gain one when the agent changes
        // folder.
        let is_unused = host.registry.vaults.is_empty() && self.stored.is_none();
        if notices.is_empty() && (is_unused || self.stored.as_ref() == Some(&self.record)) {
            return notices;
        }
        // Of parallel hooks with the same notice, only one should tell of it.
        let _lock = (!notices.is_empty()).then(|| host.lock());
        let mut record = self.record.clone();
        if let Some(latest) = SessionRecord::load(&host.dirs, agent, id) {
            record.vault = latest.vault.or(record.vault);
            record.told = latest.told;
        }
        notices.retain(|notice| notice.topic.key().is_none_or(|key| record.told.insert(key)));
        let _ = record.save(&host.dirs, &host.registry, agent, id);
        notices
    }

    /// A fork holds a copy of its origin, so it is kept out if the origin is.
    fn check_for_copy(&mut self) {
        let is_kept_out = |id: &str| KeptOut::load(&self.host.dirs, id).is_some();
        let is_copy = (agent::with_id(self.agent).zip(self.record.possible_copy.as_ref()))
            .and_then(|(agent, transcript)| agent.is_fork_of(transcript, &is_kept_out));
        if let Some(is_copy) = is_copy {
            self.record.possible_copy = None;
            let copied = is_copy.then_some(KeptOut::Copied);
            self.route.kept_out = self.route.kept_out.or(copied);
        }
    }
}
