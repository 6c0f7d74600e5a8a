//! Runs the programs that a plugin has asked for, and calls it again with each result. No lock is
//! held meanwhile, and nothing here is ever tried twice.

use super::run::Run;
use super::{Asked, Notice, Outcome, Topic};
use crate::event::{Ending, ProgramEnd};
use crate::programs::detached::Handover;
use crate::programs::{Job, Order, Ran};
use crate::text::one_line;
use crate::user::log;
use anyhow::{Context, Result};
use jiff::Timestamp;
use std::time::Duration;

/// `own` is the outcome of the plugin's first call, and gains that of the later ones.
pub(super) fn run_all(first: &Run, own: &mut Outcome) {
    while let Some(order) = own.orders.pop_front() {
        if let Err(error) = run_order(first, &order, own) {
            let reason = format!("cannot run `{}`: {error:#}", order.program);
            own.notices.push(failure_notice(first, &order, &reason));
            let record = own.records.last_mut();
            record
                .into_iter()
                .for_each(|record| record.refused.push(one_line(&reason, 500)));
        }
    }
}

fn run_order(first: &Run, order: &Order, own: &mut Outcome) -> Result<()> {
    let Run {
        host,
        workspace,
        entry,
        request,
        ..
    } = *first;
    let job = job(first, order)?;
    let awaited = own
        .programs
        .iter()
        .filter(|it| it.order.tag.is_some())
        .count();
    let (command_line, order) = (job.command_line(), order.clone());
    own.reply
        .explanation
        .push(format!("{}: it asks to run {command_line}", entry.name));
    own.programs.push(Asked {
        command_line,
        order: order.clone(),
    });
    let ran = match (&order.tag, &request.played) {
        (Some(_), Some(played)) => {
            let (ending, output) = (played.results.get(awaited).cloned())
                .unwrap_or((Ending::Exited(0), String::new()));
            Ran {
                ending,
                output,
                time: Duration::ZERO,
            }
        }
        _ if !request.is_live() => return Ok(()),
        (None, _) => {
            // The command is checked here too, so that the user hears at once why it cannot start.
            job.command(&host.registry)?;
            let session = &request.event.session;
            let handover = Handover {
                plugin: entry.name.clone(),
                agent: session.agent.clone(),
                session: session.id.clone(),
                order,
            };
            return handover.start(&workspace.config.root, &host.dirs);
        }
        (Some(_), None) => {
            let (ran, problem) = run_in_time(first, &job)?;
            own.notices
                .extend(problem.map(|problem| failure_notice(first, &order, &problem)));
            ran
        }
    };
    let summary = summary(&ran);
    let next = Run {
        ended: Some(end_of(order, ran)),
        earlier_orders: own.programs.len() + own.orders.len(),
        resumes_so_far: first.resumes_so_far,
        ..Run::new(host, workspace, entry, request)
    };
    let mut later = Outcome::of(&next, Timestamp::now());
    later.records[0].program = Some(summary);
    own.add(later);
    Ok(())
}

/// Runs a program within its own time limit and the agent's. The text that is returned says what
/// the user must mend, if anything.
pub(super) fn run_in_time(run: &Run, job: &Job) -> Result<(Ran, Option<String>)> {
    let own_time = Duration::from_millis(job.program.timeout_ms);
    let deadline = run.host.deadline.filter(|it| it.for_program() < own_time);
    let time = deadline.map_or(own_time, |it| it.for_program());
    let ran = job.run(time, &run.host.registry, run.workspace.redactor()?);
    let name = &job.order.program;
    let problem = match (ran.ending, deadline) {
        (Ending::Exited(_), _) => None,
        (Ending::NotStarted, _) => Some(format!("cannot run `{name}`: {}", ran.output)),
        (Ending::Killed, _) => Some(format!(
            "had `{name}` end by a signal, or for printing more than 64 MiB"
        )),
        (Ending::TimedOut, None) => Some(format!(
            "had `{name}` stopped at its `timeout-ms` of {}; raise that, or use a quicker command",
            job.program.timeout_ms
        )),
        (Ending::TimedOut, Some(deadline)) => Some(format!(
            "had `{name}` stopped, as the agent allows this event only {} s; use a quicker command",
            deadline.limit.as_secs()
        )),
    };
    Ok((ran, problem))
}

pub(super) fn job<'a>(run: &Run<'a>, order: &'a Order) -> Result<Job<'a>> {
    let home = &run.host.dirs.home;
    let program = run.entry.authority.programs.get(&order.program);
    let program = program.context("the entry has no such program")?;
    Ok(Job {
        program,
        order,
        home,
    })
}

pub(super) fn end_of(order: Order, ran: Ran) -> ProgramEnd {
    ProgramEnd {
        program: order.program,
        tag: order.tag.unwrap_or_default(),
        ending: ran.ending,
        output: ran.output,
    }
}

pub(super) fn summary(ran: &Ran) -> log::Program {
    log::Program {
        ending: ran.ending,
        ms: ran.time.as_millis() as u64,
    }
}

pub(super) fn failure_notice(run: &Run, order: &Order, reason: &str) -> Notice {
    let name = &run.entry.name;
    let text = format!("{name} {reason} (see `vaulthook log --plugin {name}`)");
    Topic::Program(format!("{name} {}", order.program)).notice(text)
}
