//! One plugin on one event: it proposes, and the host commits.

use super::{Host, Request, Site};
use crate::config::{Entry, schema};
use crate::interface::Kind;
use crate::sandbox::{Access, Limits, Plugin, Proposal, Trace};
use crate::user::{Lock, State};
use crate::vault;
use anyhow::{Context, Result, bail};
use std::sync::Arc;
use std::time::Duration;

/// The second runs under the lock, where only an editor can still get in between.
const ATTEMPTS: usize = 4;

pub struct Run<'a> {
    pub host: &'a Host,
    pub site: &'a Site,
    pub entry: &'a Entry,
    pub request: &'a Request,
    pub trace: Trace,
}

impl Run<'_> {
    /// The proposal that took effect, or in a dry run would have.
    pub fn complete(&self) -> Result<Proposal> {
        let sandbox = self.host.sandbox()?;
        let plugin = sandbox.load(self.entry, &self.site.config.root)?;
        self.check(&plugin)?;
        let limits = Limits {
            time: Duration::from_millis(self.entry.timeout_ms),
            bytes: self.entry.memory_mb << 20,
        };
        let mut turn = None;
        for _ in 0..ATTEMPTS {
            self.trace.take();
            let mut proposal = sandbox.handle(
                &plugin,
                self.request.event.clone(),
                self.access(),
                limits,
                &self.trace,
            )?;
            if self.site.withheld {
                if !std::mem::take(&mut proposal.writes).is_empty() {
                    self.trace
                        .log("its writes are dropped while a nearer vault awaits approval");
                }
                // What it stored for the whole vault, it could write down in a later session.
                proposal.states[1] = State::default();
            }
            if self.request.dry_run || self.commit(&proposal, &mut turn)? {
                return Ok(proposal);
            }
        }
        bail!("another program kept changing a file that it writes; nothing was overwritten")
    }

    fn check(&self, plugin: &Plugin) -> Result<()> {
        self.site
            .config
            .check_against(self.entry, &plugin.manifest)?;
        if let Kind::Command(call) = &self.request.event.kind {
            let command = plugin.manifest.command(&call.name)?;
            schema::check(&serde_json::from_str(&call.arguments)?, &command.arguments)
                .context("bad arguments")?;
        }
        Ok(())
    }

    fn access(&self) -> Access {
        let Self {
            host,
            site,
            entry,
            request,
            ..
        } = self;
        let session = &request.event.session;
        let (vault, source) = (site.config.root.to_string_lossy(), entry.source.to_string());
        let in_session = [
            &vault,
            entry.name.as_str(),
            &source,
            &session.agent,
            &session.id,
        ];
        Access {
            settings: entry.settings.to_string(),
            commands: site
                .commands(host)
                .into_iter()
                .map(|(name, _)| name.into())
                .collect(),
            now: request.now.clone(),
            allow: entry.authority.allow.clone(),
            roots: Arc::new(site.roots(host, entry)),
            grants: entry.authority.grants.clone(),
            transcript: request.transcript.clone().filter(|_| !site.withheld),
            redact: site.config.redact.clone(),
            session_state: if session.id.is_empty() {
                State::default()
            } else {
                State::of(&host.dirs, &in_session)
            },
            vault_state: State::of(&host.dirs, &in_session[..3]),
        }
    }

    /// False if the proposal rests on something that has changed. The lock is then kept.
    fn commit(&self, proposal: &Proposal, turn: &mut Option<Lock>) -> Result<bool> {
        if proposal.writes.is_empty() && !proposal.states.iter().any(State::has_changes) {
            return Ok(true);
        }
        let committed = vault::commit(&proposal.writes, || {
            if turn.is_none() {
                *turn = Some(Lock::take(&self.host.dirs)?);
            }
            Ok(proposal.states.iter().all(State::is_current))
        })?;
        if committed {
            proposal.states.iter().try_for_each(State::save)?;
        }
        Ok(committed)
    }
}
