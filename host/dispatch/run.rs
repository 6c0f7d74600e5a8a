//! One plugin on one event: it proposes, and the host commits.

use super::{Host, Notice, Request, Topic, Workspace};
use crate::config::{Entry, Manifest, schema};
use crate::event::{CommandCall, Event, Kind, ProgramEnd};
use crate::sandbox::{Plugin, Proposal, Trace};
use crate::text::one_line;
use crate::transcript::Redactor;
use crate::user::{KeptOut, Lock, State, log::Record};
use crate::vault;
use anyhow::{Context, Result, anyhow, bail};
use serde_json::Value;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// How often a plugin is run when what it read keeps changing before its commit. From the second
/// attempt on the lock keeps other hooks out, so only an editor can cause a further one.
const ATTEMPTS: usize = 4;
/// If compiling holds up an event for this long, the user is told why.
const NOTICEABLE: Duration = Duration::from_secs(3);

pub struct Run<'a> {
    pub host: &'a Host,
    pub workspace: &'a Workspace,
    pub entry: &'a Entry,
    pub request: &'a Request,
    /// If set, the plugin gets this in the place of the request's event.
    pub ended: Option<ProgramEnd>,
    /// How many programs it has asked for on its earlier calls for that event.
    pub earlier_orders: usize,
    /// How many turn ends in a row have sent the agent back.
    pub resumes_so_far: u32,
    pub trace: Trace,
}

impl<'a> Run<'a> {
    pub fn new(
        host: &'a Host,
        workspace: &'a Workspace,
        entry: &'a Entry,
        request: &'a Request,
    ) -> Self {
        Self {
            host,
            workspace,
            entry,
            request,
            ended: None,
            earlier_orders: 0,
            resumes_so_far: 0,
            trace: Trace::default(),
        }
    }

    /// The run's record for the log, with the fields that are known before it begins.
    pub fn record(&self) -> Record {
        let Event { session, kind } = &*self.request.event;
        let (event, subject) = match (&self.ended, kind) {
            (Some(end), _) => (Kind::PROGRAM_END, Some(&end.program)),
            (None, Kind::Command(call)) => (kind.name(), Some(&call.name)),
            (None, _) => (kind.name(), kind.tool_call().map(|call| &call.name)),
        };
        Record {
            vault: Some(self.workspace.config.root.clone()),
            agent: session.agent.clone(),
            session: one_line(&session.id, 100),
            event: event.into(),
            subject: subject.map(|name| one_line(name, 100)),
            plugin: Some(self.entry.name.clone()),
            ..Record::default()
        }
    }

    /// Runs the plugin and commits. Returns the proposal that took effect, or in a dry run would
    /// have.
    pub fn complete(&self, notices: &mut Vec<Notice>) -> Result<Proposal> {
        let (workspace, plugin) = (self.workspace, self.load(notices)?);
        let manifest = &plugin.manifest;
        workspace.config.check_against(self.entry, manifest)?;
        let redactor = workspace.redactor()?;
        let event = self.event(manifest, redactor, notices)?;
        let mut lock = None;
        for _ in 0..ATTEMPTS {
            self.trace.take();
            let mut proposal = self.attempt(&plugin, &event, redactor)?;
            if let Some(reason) = &workspace.withheld {
                if !std::mem::take(&mut proposal.writes).is_empty() {
                    let line = format!("its writes are dropped, as {reason}");
                    self.trace.log(&line);
                }
                let count = proposal.orders.len();
                proposal.orders.retain(|order| order.input.is_none());
                if proposal.orders.len() < count {
                    self.trace
                        .log(&format!("no program gets its input, as {reason}"));
                }
                // The plugin's state for the vault is dropped too, or it could write that into a
                // note in a later session.
                proposal.states[1] = State::default();
            }
            let saved = match self.commit(&proposal, &mut lock) {
                Ok(true) => self.save_state(&proposal),
                Ok(false) => continue,
                Err(error) if proposal.writes.is_empty() => Err(error),
                Err(error) => return Err(error),
            };
            // State is a cache, so neither a reply nor the run's success depends on saving it.
            notices.extend(saved.err().map(|error| {
                Topic::State.notice(format!("plugins' state was not saved: {error:#}"))
            }));
            return Ok(proposal);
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

    /// The event as this plugin gets it. A command's arguments are converted to the types of their
    /// schema, and checked. For a plugin that can write, those arguments and the project's name are
    /// redacted, as they could end up in the vault.
    fn event(
        &self,
        manifest: &Manifest,
        redactor: &Redactor,
        notices: &mut Vec<Notice>,
    ) -> Result<Arc<Event>> {
        let (config, entry) = (&self.workspace.config, self.entry);
        let mut event = self.request.event.clone();
        let can_write = entry.authority.grants.can_write();
        if self.hides_project() && !config.redact.is_empty() {
            let session = &mut Arc::make_mut(&mut event).session;
            redactor.remove_own(&mut session.project_dir);
            redactor.remove_own(&mut session.project_name);
        }
        if let Some(end) = &self.ended {
            let session = event.session.clone();
            return Ok(Arc::new(Event {
                session,
                kind: Kind::ProgramEnd(end.clone()),
            }));
        }
        if let Kind::Command(call) = &self.request.event.kind {
            let command = manifest.command(&call.name)?;
            let mut arguments = serde_json::from_str(&call.arguments)?;
            schema::coerce(&mut arguments, &command.arguments);
            schema::check(&arguments, &command.arguments).context("bad arguments")?;
            if can_write && !command.read_only {
                let as_sent = arguments.clone();
                redact(&mut arguments, redactor);
                notices.extend((arguments != as_sent).then(|| {
                    Topic::Redacted
                        .notice("secrets or private text were removed from the arguments")
                }));
            }
            let (name, arguments) = (call.name.clone(), arguments.to_string());
            Arc::make_mut(&mut event).kind = Kind::Command(CommandCall { name, arguments });
        }
        Ok(event)
    }

    /// One call of the plugin, within its own time and the agent's.
    fn attempt(
        &self,
        plugin: &Plugin,
        event: &Arc<Event>,
        redactor: &Redactor,
    ) -> Result<Proposal> {
        let own_time = Duration::from_millis(self.entry.timeout_ms);
        let deadline = self.host.deadline;
        let time = deadline.map_or(own_time, |deadline| own_time.min(deadline.remaining()));
        let sandbox = self.host.sandbox()?;
        let proposal = sandbox.handle(
            plugin,
            event.clone(),
            self.access(&plugin.manifest, time, redactor),
        );
        proposal.map_err(|error| match deadline {
            Some(deadline) if deadline.remaining().is_zero() => anyhow!(
                "it was stopped, as the agent allows this event only {} s",
                deadline.limit.as_secs()
            ),
            _ => error,
        })
    }

    /// Returns false if a file or a value that the plugin saw has changed since. The lock is then
    /// kept, so that the next attempt cannot collide with another hook.
    fn commit(&self, proposal: &Proposal, lock: &mut Option<Lock>) -> Result<bool> {
        let changes_state = proposal.states.iter().any(State::has_changes);
        if self.request.dry_run || (proposal.writes.is_empty() && !changes_state) {
            return Ok(true);
        }
        let (dirs, session) = (&self.host.dirs, &self.request.event.session);
        vault::commit(&proposal.writes, &dirs.commits(), || {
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
        })
    }

    /// Saves the plugin's state. Call this after the commit, while its lock is still held.
    fn save_state(&self, proposal: &Proposal) -> Result<()> {
        match self.request.dry_run {
            true => Ok(()),
            false => proposal.states.iter().try_for_each(State::save),
        }
    }
}

fn redact(value: &mut Value, redactor: &Redactor) {
    match value {
        Value::String(text) => redactor.redact(text),
        Value::Array(items) => items.iter_mut().for_each(|item| redact(item, redactor)),
        Value::Object(fields) => fields.values_mut().for_each(|it| redact(it, redactor)),
        _ => {}
    }
}
