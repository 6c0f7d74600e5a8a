//! The hook. It never gets in the way: one valid reply or nothing, and always exit 0.

mod compaction;
mod late_context;
mod late_start;
mod notices;
mod second_event;
mod welcome;

use super::target::Target;
use crate::agent::{
    self, Agent, Incoming, Payload,
    caller::{self, Caller},
    stdin,
};
use crate::config::Config;
use crate::dispatch::{
    Deadline, Host, Notice, Outcome, Request, RoutedSession, Topic, Workspace, dispatch,
};
use crate::event::{Kind, Session};
use crate::reply::Reply;
use crate::user::calls::{self, Call};
use crate::user::{Dirs, KeptOut, Pending, Registry, log};
use anyhow::{Result, anyhow};
use notices::report_skipped_event;
use std::io::{self, IsTerminal, Write};
use std::mem::ManuallyDrop;
use std::panic::{self, AssertUnwindSafe};
use std::time::Duration;

/// Marks a session whose end has been handled, for an agent that announces it more than once.
const ENDED: &str = "ended";

#[derive(clap::Args)]
pub struct Args {
    /// The agent whose protocol to speak
    #[arg(long, value_parser = agent::parser(), default_value = agent::default().id())]
    agent: &'static dyn Agent,
}

impl Args {
    /// The command lines that `install` writes. Setting up the whole parser for them would
    /// add to every event.
    pub fn as_installed() -> Option<Self> {
        let words: Vec<_> = std::env::args_os().skip(1).collect();
        let agent = match &words[..] {
            [hook] if hook == "hook" => agent::default(),
            [hook, flag, id] if hook == "hook" && flag == "--agent" => {
                agent::with_id(id.to_str()?)?
            }
            _ => return None,
        };
        Some(Self { agent })
    }
}

pub fn run(args: &Args, target: &Target) {
    if io::stdin().is_terminal() {
        return warn!(
            "`hook` reads an agent's event from standard input; to try it, run `vaulthook preview` or `doctor`"
        );
    }
    let handled = panic::catch_unwind(AssertUnwindSafe(|| receive(args.agent, target)));
    if let Err(error) =
        handled.unwrap_or_else(|_| Err(anyhow!("it crashed, which is a bug; please report it")))
    {
        report_skipped_event(args.agent, &format!("{error:#}"));
    }
}

pub fn report_usage(error: &clap::Error) {
    let message = error.to_string();
    let cause = message
        .lines()
        .next()
        .unwrap_or_default()
        .trim_start_matches("error: ");
    report_skipped_event(
        agent::default(),
        &format!("its command line is wrong ({cause}); run `vaulthook install`"),
    );
}

/// Reads the payload, and hands its event on in the name of the agent that really sent it.
fn receive(named: &'static dyn Agent, target: &Target) -> Result<()> {
    let text = crate::json::text(stdin::read_payload()?);
    if text.trim_ascii().is_empty() {
        warn!("there was no event on standard input");
        return Ok(());
    }
    let payload = Payload::parse(&text)?;
    let home = std::env::home_dir().unwrap_or_default();
    let agent = match caller::recognise(&payload, named, &home) {
        // The caller runs its own entry for this event too.
        Caller::Agent(agent) if agent.id() != named.id() && agent.has_hook(&home) => return Ok(()),
        Caller::Agent(agent) => agent,
        Caller::Unsupported(caller) => {
            notices::report_unsupported(caller, &payload);
            return Ok(());
        }
    };
    let incoming = agent.decode(&payload)?;
    // The payload of an edit can take megabytes, which the plugins need next.
    drop(payload);
    drop(text);
    match incoming {
        Some(incoming) if crate::routing::is_switched_off() => keep_out(agent, &incoming),
        Some(incoming) => handle(agent, incoming, target),
        None => Ok(()),
    }
}

fn handle(agent: &'static dyn Agent, mut incoming: Incoming, target: &Target) -> Result<()> {
    let (mut host, unreadable_list) = Host::load_or_empty(Registry::load_quickly)?;
    let (event, id) = (incoming.hook_event, incoming.session_id.clone());
    let seconds = agent.seconds_for(event, &host.dirs.home);
    host.deadline = Some(Deadline::after(Duration::from_secs(seconds.into())));
    // Freeing plugins and configs piece by piece takes longer than leaving that to the exit.
    let host = ManuallyDrop::new(host);
    let (opened, named) = (Some(&*incoming.opened), target.named());
    let mut routed = RoutedSession::new(&host, agent.id(), &id, opened, named.as_deref());
    if let Some(transcript) = incoming.continued_in.take() {
        routed.continues_in(transcript);
    }
    // The rule that would have kept this conversation out may be lost with the list.
    if unreadable_list.is_some() && !routed.had_vault() && !Registry::has_backup(&host.dirs) {
        routed.route.kept_out.get_or_insert(KeptOut::Unknown);
    }
    if !host.registry.vaults.is_empty() {
        let _ = log::mark_fired(&host.dirs, agent.id(), event.name);
    }

    let pending = Pending {
        dirs: &host.dirs,
        agent: agent.id(),
        session: &id,
    };
    let (has_vault, is_start) = (routed.route.vault.is_some(), event.kind == "session-start");
    if is_start {
        pending.take(ENDED);
    } else if event.is_repeated && has_vault && !pending.mark(ENDED) {
        return Ok(());
    }
    let slot = late_context::slot(agent.profile(), &incoming.kind);
    let starts_again = has_vault
        && (compaction::needs_start(&pending, agent.profile(), &incoming)
            || late_start::is_due(&pending, &incoming.kind));

    let mut lines = match has_vault {
        true => follow_own_call(&host.dirs, &routed, &incoming),
        false => Vec::new(),
    };
    let implied = incoming.implied();
    let only_for = (!starts_again && implied.is_none()).then(|| incoming.kind.name());
    let config = match (unreadable_list, &routed.route.vault) {
        (Some(error), _) => Err(error),
        (None, Some(vault)) => Config::load_for(only_for, vault, &host.dirs.state.join("configs")),
        (None, None) => Ok(None),
    };
    let mut outcome = Outcome::default();
    match config {
        Ok(None) => {}
        Ok(Some(config)) => {
            let workspace = Workspace::routed(&routed.route, config, routed.project.clone());
            let workspace = ManuallyDrop::new(workspace);
            if late_start::put_off(&host, &workspace, &pending, &incoming.kind) {
                lines.push(late_start::NOTICE.into());
            } else {
                let request = request(&workspace, agent, incoming);
                outcome = dispatch(&host, &workspace, &request);
                // A refused prompt brings no context, so a start waits for the next.
                let brings_start = starts_again && outcome.reply.verdict.is_none();
                let take_start = || {
                    late_start::take_start(&pending).or_else(|| compaction::take_start(&pending))
                };
                if let Some(kind) = implied {
                    second_event::dispatch_too(&host, &workspace, request, kind, &mut outcome);
                } else if let Some(reason) = brings_start.then(take_start).flatten() {
                    second_event::start_too(&host, &workspace, request, reason, &mut outcome);
                }
                if is_start && routed.route.undecided.is_none() {
                    lines.extend(welcome::lines(&host, &workspace, &outcome));
                }
            }
            if is_start || !outcome.writes.is_empty() {
                workspace.refresh_indexes(&host);
            }
        }
        Err(error) => {
            (outcome.notices).push(Topic::Config.notice(format!("nothing runs: {error:#}")))
        }
    }

    let Outcome {
        mut reply, notices, ..
    } = outcome;
    if is_start {
        lines.extend(notices::collect_mail(&host, &routed));
    }
    reply.notices.splice(..0, lines);
    (reply.notices).extend(notices::report(&host.dirs, &routed, event, notices));
    event.fit(&mut reply);
    if let Some(slot) = slot {
        late_context::deliver(&pending, &slot, event, &mut reply);
    }
    print(agent, event.name, &reply);
    Ok(())
}

/// With VAULTHOOK_OFF, all that the hook does is to make sure that no backfill undoes it.
fn keep_out(agent: &dyn Agent, incoming: &Incoming) -> Result<()> {
    if let Err(error) = KeptOut::SwitchedOff.save(&Dirs::find()?, &incoming.session_id) {
        notices::tell(
            agent,
            format!("vaulthook: {}", Notice::not_kept_out(&error).text),
        );
    }
    Ok(())
}

/// Tells our MCP server of a call that is on its way there, or returns the lines that it has for the
/// user once it has answered.
fn follow_own_call(dirs: &Dirs, routed: &RoutedSession, incoming: &Incoming) -> Vec<String> {
    let Some((command, arguments)) = incoming.own_command() else {
        return Vec::new();
    };
    let call = Call {
        command,
        arguments: &arguments,
        project: &routed.project.dir,
    };
    if matches!(incoming.kind, Kind::AfterTool(_)) {
        return calls::take_notices(dirs, &call);
    }
    let caller = calls::Caller {
        agent: routed.agent.into(),
        session: incoming.session_id.clone(),
        subagent: incoming.subagent.clone(),
    };
    // Without this the command still runs, only with no session.
    let _ = calls::announce(dirs, &call, &caller);
    Vec::new()
}

fn request(workspace: &Workspace, agent: &'static dyn Agent, incoming: Incoming) -> Request {
    let session = Session {
        subagent: incoming.subagent,
        ..workspace.session(agent.id(), &incoming.session_id)
    };
    Request {
        transcript: incoming.transcript,
        is_first_ending: incoming.is_first_ending,
        context_limit: agent.profile().context_limit,
        ..Request::new(session, incoming.kind)
    }
}

fn print(agent: &dyn Agent, hook_event: &str, reply: &Reply) {
    if let Some(output) = agent.encode(hook_event, reply) {
        let _ = io::stdout().write_all((output + "\n").as_bytes());
    }
}
