//! Sends a sample of every event along the hook's own path, without its last step.

use crate::agent::{Agent, Delivery, HookEvent, Payload, Sample};
use crate::dispatch::{Host, Outcome, Request, Workspace, dispatch};
use crate::event::Session;
use crate::finding::{Finding, list};
use crate::reply::Reply;
use crate::system::paths::TEMP_VARIABLE;
use crate::text::{count, tokens};
use crate::user::log::Record;
use anyhow::{Context, Result};

/// `known` are the findings so far. A plugin that one of them is about gets no second one.
pub fn check(
    host: &Host,
    workspace: &Workspace,
    agent: &'static dyn Agent,
    events: &[&HookEvent],
    known: &[Finding],
) -> Vec<Finding> {
    let outcomes = match run_samples(host, workspace, agent, events) {
        Ok(outcomes) => outcomes,
        Err(error) => {
            let fix = format!(
                "check that {TEMP_VARIABLE} can be written; otherwise this is a bug, so please report it"
            );
            return vec![Finding::problem(
                "dry-run-failed",
                format!("the dry run failed: {error:#}"),
                fix,
            )];
        }
    };
    let mut findings: Vec<Finding> = Vec::new();
    for record in outcomes.iter().flat_map(|outcome| &outcome.records) {
        let mut told = known.iter().chain(&findings);
        if told.all(|told| told.plugin != record.plugin) {
            findings.extend(problem_in(record));
        }
    }
    // A plugin can also report trouble, such as a setting that it cannot use, as a plain notice.
    for notice in outcomes.iter().flat_map(|outcome| &outcome.reply.notices) {
        let message = format!("a session would show you: {notice}");
        let mut told = known.iter().chain(&findings);
        if told.all(|told| told.message != message) {
            findings.push(Finding::ok("notice", message));
        }
    }
    let cut = outcomes.iter().flat_map(|outcome| &outcome.cut);
    let cut = list(cut.map(|source| host.dirs.show(source.as_ref())));
    if !cut.is_empty() {
        findings.push(Finding::note(
            "context-cut",
            format!("not all context fits; cut or left out: {cut}"),
            format!(
                "shorten those notes; `vaulthook preview --agent {}` shows what arrives",
                agent.id()
            ),
        ));
    }
    if !findings.iter().any(Finding::is_problem) {
        findings.insert(0, Finding::ok("dry-run", summary(&outcomes)));
    }
    findings
}

fn run_samples(
    host: &Host,
    workspace: &Workspace,
    agent: &'static dyn Agent,
    events: &[&HookEvent],
) -> Result<Vec<Outcome>> {
    let folder = tempfile::tempdir()?;
    let sample = Sample {
        project: &workspace.project.opened,
        folder: folder.path(),
    };
    let mut outcomes = Vec::new();
    for payload in agent.samples(&sample)? {
        let incoming = (agent.decode(&Payload::parse(&payload.to_string())?)?)
            .with_context(|| format!("{} was not understood", payload["hook_event_name"]))?;
        let event = incoming.hook_event;
        if events.iter().all(|installed| installed.name != event.name) {
            continue;
        }
        let implied = incoming.implied();
        for kind in [incoming.kind].into_iter().chain(implied) {
            let session = Session {
                subagent: incoming.subagent.clone(),
                ..workspace.session(agent.id(), &incoming.session_id)
            };
            let request = Request {
                transcript: incoming.transcript.clone(),
                context_limit: agent.profile().context_limit,
                dry_run: true,
                ..Request::new(session, kind)
            };
            let mut outcome = dispatch(host, workspace, &request);
            event.fit(&mut outcome.reply);
            check_reply(agent, event, outcome.reply.clone())?;
            // The summary is of what the main conversation is told.
            (outcome.reply.context).retain(|_| incoming.subagent.is_none());
            outcomes.push(outcome);
        }
    }
    Ok(outcomes)
}

fn check_reply(agent: &dyn Agent, event: &HookEvent, mut reply: Reply) -> Result<()> {
    // Context that waits goes out in the reply to another event.
    reply.context.retain(|_| event.delivery == Delivery::AtOnce);
    let Some(output) = agent.encode(event.name, &reply) else {
        return Ok(());
    };
    (agent.check_reply(event, &output))
        .with_context(|| format!("the reply to {} is invalid", event.name))
}

fn problem_in(record: &Record) -> Option<Finding> {
    let (name, event) = (record.plugin.as_deref()?, &record.event);
    let finding = match (record.refused.first(), &record.error) {
        (Some(reason), _) => Finding::problem(
            "access-refused",
            format!("{name} is refused on a sample {event}: {reason}"),
            format!(
                "change the settings of [plugins.{name}], or widen its grants and run `vaulthook trust`"
            ),
        ),
        (None, reason) => Finding::problem(
            "plugin-failed",
            format!("{name} fails on a sample {event}: {}", reason.as_ref()?),
            format!("mend that, or run `vaulthook plugin disable {name}`"),
        ),
    };
    Some(finding.about(name))
}

fn summary(outcomes: &[Outcome]) -> String {
    let contexts = outcomes.iter().map(|outcome| outcome.reply.context_text());
    let told = match contexts.map(|text| tokens(&text)).sum() {
        0 => "nothing".into(),
        tokens => count(tokens, "token"),
    };
    let writes = outcomes.iter().flat_map(|outcome| &outcome.writes);
    let paths = list(writes.map(|file| file.path.as_str()));
    let written = if paths.is_empty() { "nothing" } else { &paths };
    format!("a dry run gets valid replies; it would tell the model {told} and write {written}")
}
