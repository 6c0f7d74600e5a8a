//! One plugin on one event: it proposes, and the host commits.

use super::{Host, Notice, Request, Topic, Workspace, plugin_input};
use crate::config::Entry;
use crate::event::Event;
use crate::sandbox::{Access, Limits, Plugin, Proposal, Trace};
use crate::user::{Busy, KeptOut, Lock, State};
use crate::vault;
use anyhow::{Result, anyhow, bail};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// All attempts but the first run under the lock, where only an editor can still get in between.
const ATTEMPTS: usize = 4;
/// The user notices a wait of this length, and should hear what it was for.
const NOTICEABLE: Duration = Duration::from_secs(3);

pub struct Run<'a> {
    pub host: &'a Host,
    pub workspace: &'a Workspace,
    pub entry: &'a Entry,
    pub request: &'a Request,
    pub trace: Trace,
}

impl Run<'_> {
    /// The proposal that took effect, or in a dry run would have.
    pub fn complete(&self, notices: &mut Vec<Notice>) -> Result<Proposal> {
        let Self {
            workspace,
            entry,
            request,
            ..
        } = self;
        let plugin = self.load(notices)?;
        let (config, manifest) = (&workspace.config, &plugin.manifest);
        config.check_against(entry, manifest)?;
        let event = plugin_input::for_plugin(&request.event, config, entry, manifest, notices)?;
        let mut lock = None;
        for _ in 0..ATTEMPTS {
            self.trace.take();
            let mut proposal = self.attempt(&plugin, &event)?;
            if let Some(reason) = &workspace.withheld {
                if !std::mem::take(&mut proposal.writes).is_empty() {
                    self.trace
                        .log(&format!("its writes are dropped, as {reason}"));
                }
                // What it stored for the whole vault, it could write down in a later session.
                proposal.states[1] = State::default();
            }
            match if request.dry_run {
                Ok(true)
            } else {
                self.commit(&proposal, &mut lock)
            } {
                Ok(true) => return Ok(proposal),
                Ok(false) => {}
                // State is a cache, so a reply does not depend on saving it.
                Err(error) if error.is::<Busy>() && proposal.writes.is_empty() => {
                    let text = format!("plugins' state was not saved: {error}");
                    notices.push(Topic::Lock.notice(text));
                    return Ok(proposal);
                }
                Err(error) => return Err(error),
            }
        }
        bail!("another program kept changing a file that it writes; nothing was overwritten")
    }

    fn load(&self, notices: &mut Vec<Notice>) -> Result<Arc<Plugin>> {
        let start = Instant::now();
        let plugin = self.host.plugin(&self.workspace.config, self.entry)?;
        if self.host.deadline.is_some() && start.elapsed() >= NOTICEABLE {
            let (seconds, name) = (start.elapsed().as_secs(), &self.entry.name);
            notices.push(Topic::Compiled.notice(format!("this event waited {seconds} s while {name} was compiled, as happens once after an upgrade")));
        }
        Ok(plugin)
    }

    /// One call of the plugin, within its own time and the agent's.
    fn attempt(&self, plugin: &Plugin, event: &Event) -> Result<Proposal> {
        let (own_time, deadline) = (
            Duration::from_millis(self.entry.timeout_ms),
            self.host.deadline,
        );
        let limits = Limits {
            time: deadline.map_or(own_time, |deadline| own_time.min(deadline.remaining())),
            bytes: self.entry.memory_mb << 20,
        };
        let sandbox = self.host.sandbox()?;
        let proposal = sandbox.handle(plugin, event.clone(), self.access(), limits, &self.trace);
        proposal.map_err(|error| match deadline {
            Some(deadline) if deadline.remaining().is_zero() => anyhow!(
                "it was stopped, as the agent allows this event only {} s",
                deadline.limit.as_secs()
            ),
            _ => error,
        })
    }

    fn access(&self) -> Access {
        let Self {
            host,
            workspace,
            entry,
            request,
            ..
        } = self;
        let session = &request.event.session;
        let (vault, source) = (
            workspace.config.root.to_string_lossy(),
            entry.source.to_string(),
        );
        let in_session = [
            &vault,
            entry.name.as_str(),
            &source,
            &session.agent,
            &session.id,
        ];
        Access {
            settings: entry.settings.to_string(),
            commands: workspace
                .commands(host)
                .into_iter()
                .map(|(name, _)| name.into())
                .collect(),
            now: request.now.clone(),
            allow: entry.authority.allow.clone(),
            roots: Arc::new(workspace.roots(host, [*entry])),
            grants: entry.authority.grants.clone(),
            transcript: request
                .transcript
                .clone()
                .filter(|_| workspace.withheld.is_none()),
            redact: workspace.config.redact.clone(),
            session_state: if session.id.is_empty() {
                State::default()
            } else {
                State::of(&host.dirs, &in_session)
            },
            vault_state: State::of(&host.dirs, &in_session[..3]),
        }
    }

    /// False if the proposal rests on something that has changed. The lock is then kept.
    fn commit(&self, proposal: &Proposal, lock: &mut Option<Lock>) -> Result<bool> {
        if proposal.writes.is_empty() && !proposal.states.iter().any(State::has_changes) {
            return Ok(true);
        }
        let (dirs, session) = (&self.host.dirs, &self.request.event.session);
        let committed = vault::commit(&proposal.writes, &dirs.commits(), || {
            if lock.is_none() {
                *lock = Some(self.host.lock()?);
            }
            // `erase` may have run since this event began.
            if !proposal.writes.is_empty()
                && let Some(reason) = KeptOut::load(dirs, &session.id)
            {
                bail!("this conversation is no longer recorded, as {reason}");
            }
            Ok(proposal.states.iter().all(State::is_current))
        })?;
        if committed {
            proposal.states.iter().try_for_each(State::save)?;
        }
        Ok(committed)
    }
}
