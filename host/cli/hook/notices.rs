//! What the hook itself tells the user, and what it logs of that.

use super::print;
use crate::agent::{self, Agent, HookEvent, Payload, caller::Unsupported};
use crate::dispatch::{Host, Notice, RoutedSession, Topic};
use crate::reply::Reply;
use crate::text::one_line;
use crate::user::log::{self, Record, Status};
use crate::user::{Dirs, Pending, expiry, mailbox};

/// What has waited for the vault's next session. That is also when old state is cleared away.
pub fn collect_mail(host: &Host, routed: &RoutedSession) -> Vec<String> {
    match &routed.route.vault {
        Some(vault) if routed.route.undecided.is_none() => {
            expiry::sweep(&host.dirs, &host.registry);
            mailbox::collect(&host.dirs, vault)
        }
        _ => Vec::new(),
    }
}

/// A line for each notice that is new to the session. If the event cannot show notices, they wait for the vault's next session.
pub fn report(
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

/// For a failure before any session is known.
pub fn report_skipped_event(agent: &'static dyn Agent, reason: &str) {
    warn!("{reason}");
    if let Some(host) = host_in_use() {
        log_failure(&host.dirs, agent.id(), reason, Record::default());
        tell(
            agent,
            format!("vaulthook skipped an event: {}", one_line(reason, 1000)),
        );
    }
}

/// Says once in each of its sessions that the caller is not supported.
pub fn report_unsupported(caller: &Unsupported, payload: &Payload) {
    let Some(Host { dirs, .. }) = &host_in_use() else {
        return;
    };
    let (agent, session) = (caller.id, &caller.session_of(payload));
    if (Pending {
        dirs,
        agent,
        session,
    })
    .mark("told")
    {
        let _ = log::mark_fired(dirs, agent, "any");
        let (reason, session) = (caller.explanation(), one_line(session, 100));
        log_failure(
            dirs,
            agent,
            &reason,
            Record {
                session,
                ..Record::default()
            },
        );
        warn!("{reason}");
        // Such a caller expects the replies of the agent whose hooks it has adopted.
        tell(agent::default(), format!("vaulthook: {reason}"));
    }
}

pub fn tell(agent: &dyn Agent, notice: String) {
    let notices = vec![notice];
    print(
        agent,
        "",
        &Reply {
            notices,
            ..Reply::default()
        },
    );
}

/// Someone who has no vault, or has switched us off, wants to hear nothing.
fn host_in_use() -> Option<Host> {
    let host = Host::load().ok()?;
    (!host.registry.vaults.is_empty() && !crate::routing::is_switched_off()).then_some(host)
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
