//! The hook. It never gets in the way: one valid reply or nothing, and always exit 0.

use super::target::Target;
use crate::agent::{self, Agent, HookEvent, Incoming, Payload, stdin};
use crate::config::Config;
use crate::dispatch::{Deadline, Host, Notice, Request, RoutedSession, Topic, Workspace, dispatch};
use crate::event::Session;
use crate::reply::Reply;
use crate::text::one_line;
use crate::user::calls::{self, Call, Caller};
use crate::user::log::{self, Record, Status};
use crate::user::{Dirs, KeptOut, Registry, expiry, mailbox};
use anyhow::{Result, anyhow};
use std::io::{self, IsTerminal, Write};
use std::mem::ManuallyDrop;
use std::panic::{self, AssertUnwindSafe};
use std::time::Duration;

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
    let handled = panic::catch_unwind(AssertUnwindSafe(|| handle(args.agent, target)));
    if let Err(error) =
        handled.unwrap_or_else(|_| Err(anyhow!("it crashed, which is a bug; please report it")))
    {
        give_up(args.agent, &format!("{error:#}"));
    }
}

pub fn report_usage(error: &clap::Error) {
    let message = error.to_string();
    let cause = message
        .lines()
        .next()
        .unwrap_or_default()
        .trim_start_matches("error: ");
    give_up(
        agent::default(),
        &format!("its command line is wrong ({cause}); run `vaulthook install`"),
    );
}

fn handle(agent: &'static dyn Agent, target: &Target) -> Result<()> {
    let payload = stdin::read_payload()?;
    if payload.trim_ascii().is_empty() {
        warn!("there was no event on standard input");
        return Ok(());
    }
    let Some(mut incoming) = agent.decode(&Payload::parse(&Payload::mend(payload))?)? else {
        return Ok(());
    };
    if crate::routing::is_switched_off() {
        return keep_out(agent, &incoming);
    }
    let (mut host, unreadable_list) = Host::load_or_empty()?;
    let (event, id) = (incoming.hook_event, incoming.session_id.clone());
    host.deadline = Some(Deadline::after(Duration::from_secs(event.seconds.into())));
    // Freeing plugins and configs piece by piece takes longer than leaving that to the exit.
    let host = ManuallyDrop::new(host);
    let mut routed = RoutedSession::new(
        &host,
        agent.id(),
        &id,
        Some(&incoming.opened),
        target.named().as_deref(),
    );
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

    // A call to our own server is announced to it, whether or not a plugin wants the event.
    let only_for = incoming
        .own_command(agent.profile())
        .is_none()
        .then(|| incoming.kind.name());
    let config = match (unreadable_list, &routed.route.vault) {
        (Some(error), _) => Err(error),
        (None, Some(vault)) => Config::load_for(only_for, vault, &host.dirs.state.join("configs")),
        (None, None) => Ok(None),
    };
    let (mut reply, notices) = match config {
        Ok(None) => Default::default(),
        Ok(Some(config)) => {
            let workspace = Workspace::routed(&routed.route, config, routed.project.clone());
            serve(&host, &ManuallyDrop::new(workspace), agent, incoming)
        }
        Err(error) => {
            let text = format!("nothing runs: {error:#}");
            (Reply::default(), vec![Topic::Config.notice(text)])
        }
    };
    if event.kind == "session-start" {
        reply.notices.splice(..0, collect_mail(&host, &routed));
    }
    (reply.notices).extend(report(&host.dirs, &routed, event, notices));
    event.fit(&mut reply);
    print(agent, event.name, &reply);
    Ok(())
}

/// With VAULTHOOK_OFF, all that the hook does is to make sure that no backfill undoes it.
fn keep_out(agent: &'static dyn Agent, incoming: &Incoming) -> Result<()> {
    if let Err(error) = KeptOut::SwitchedOff.save(&Dirs::find()?, &incoming.session_id) {
        let notices = vec![format!("vaulthook: {}", Notice::not_kept_out(&error).text)];
        print(
            agent,
            incoming.hook_event.name,
            &Reply {
                notices,
                ..Reply::default()
            },
        );
    }
    Ok(())
}

/// What has waited for the vault's next session. That is also when old state is cleared away.
fn collect_mail(host: &Host, routed: &RoutedSession) -> Vec<String> {
    match &routed.route.vault {
        Some(vault) if routed.route.undecided.is_none() => {
            expiry::sweep(&host.dirs, &host.registry);
            mailbox::collect(&host.dirs, vault)
        }
        _ => Vec::new(),
    }
}

/// A line for each notice that is new to the session. What no one would see now is mailed.
fn report(
    dirs: &Dirs,
    routed: &RoutedSession,
    event: &HookEvent,
    mut notices: Vec<Notice>,
) -> Vec<String> {
    notices.extend(routed.notice());
    let mut lines = Vec::new();
    for notice in routed.remember(notices) {
        // A plugin's failure is in the log already, with its run.
        if matches!(notice.topic, Topic::Config | Topic::Undecided) {
            let about = Record {
                session: one_line(routed.id, 100),
                event: event.kind.into(),
                vault: routed.route.vault.clone(),
                ..Record::default()
            };
            log_failure(dirs, routed.agent, &notice.text, about);
        }
        let line = format!("vaulthook: {}", one_line(&notice.text, 1000));
        match &routed.route.vault {
            Some(vault) if !event.shows_notices => mailbox::post(dirs, vault, &line),
            _ => lines.push(line),
        }
    }
    lines
}

fn serve(
    host: &Host,
    workspace: &Workspace,
    agent: &'static dyn Agent,
    incoming: Incoming,
) -> (Reply, Vec<Notice>) {
    if let Some((command, arguments)) = incoming.own_command(agent.profile()) {
        let caller = Caller {
            agent: agent.id().into(),
            session: incoming.session_id.clone(),
            subagent: incoming.subagent.clone(),
        };
        // Without this the command still runs, only with no session.
        let _ = calls::announce(
            &host.dirs,
            &Call {
                command,
                arguments: &arguments,
                project: &workspace.project.dir,
            },
            &caller,
        );
    }
    let session = Session {
        subagent: incoming.subagent,
        ..workspace.session(agent.id(), &incoming.session_id)
    };
    let request = Request {
        transcript: incoming.transcript,
        context_limit: agent.profile().context_limit,
        ..Request::new(session, incoming.kind)
    };
    let outcome = dispatch(host, workspace, &request);
    (outcome.reply, outcome.notices)
}

/// For a failure before any session is known.
fn give_up(agent: &'static dyn Agent, reason: &str) {
    warn!("{reason}");
    if let Ok(host) = Host::load()
        && !host.registry.vaults.is_empty()
        && !crate::routing::is_switched_off()
    {
        log_failure(&host.dirs, agent.id(), reason, Record::default());
        let notice = format!("vaulthook skipped an event: {}", one_line(reason, 1000));
        print(
            agent,
            "",
            &Reply {
                notices: vec![notice],
                ..Reply::default()
            },
        );
    }
}

fn log_failure(dirs: &Dirs, agent: &str, reason: &str, about: Record) {
    let (time, error) = (jiff::Timestamp::now(), Some(one_line(reason, 1000)));
    let _ = log::append(
        dirs,
        &[Record {
            time,
            agent: agent.into(),
            outcome: Status::Failed,
            error,
            ..about
        }],
    );
}

fn print(agent: &'static dyn Agent, hook_event: &str, reply: &Reply) {
    if let Some(output) = agent.encode(hook_event, reply) {
        let _ = io::stdout().write_all((output + "\n").as_bytes());
    }
}
