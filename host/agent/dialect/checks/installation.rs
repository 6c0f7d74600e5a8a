//! Whether our own entries are as `install` leaves them.

use super::layers::{Hook, Layers};
use super::programs;
use crate::agent::dialect::hooks::ALWAYS_SUCCEED;
use crate::agent::{self, settings::Launch};
use crate::finding::{Finding, Part, list};
use std::collections::HashMap;
use std::path::Path;

pub fn check(layers: &Layers) -> Vec<Finding> {
    let exam = layers.exam;
    let is_unreadable = |file: &Path| layers.unreadable.iter().any(|(path, _)| path == file);
    if is_unreadable(&layers.settings.hooks_file) {
        return Vec::new();
    }
    if exam.is_optional && !layers.has_our_hook() {
        return vec![exam.not_installed()];
    }
    let mut findings = entries(layers);
    if findings.is_empty() {
        let ours = layers.hooks().filter(|hook| hook.handler.runs_us());
        let files = list(ours.map(|hook| layers.show(hook.file)));
        let events = layers.events().count();
        let message = format!("the hook is on all {events} events, in {files}");
        findings.push(Finding::ok("hook", message));
    }
    if !is_unreadable(layers.agent.mcp_servers(exam.home).path()) {
        findings.extend(exam.check_mcp());
    }
    findings
}

fn entries(layers: &Layers) -> Vec<Finding> {
    let file = layers.show(&layers.settings.hooks_file);
    let on = |event: &'static str| {
        layers
            .hooks()
            .filter(move |hook| hook.handler.event == event && hook.handler.runs_us())
    };
    // Each fault is told once, with all the events that have it.
    let mut faults: Vec<(&'static str, String, Vec<&str>)> = Vec::new();
    let mut add = |id, what: String, event| match faults.iter_mut().find(|fault| fault.1 == what) {
        Some((.., events)) => events.push(event),
        None => faults.push((id, what, vec![event])),
    };
    // Following a shim starts a process, and all events usually share one command.
    let mut programs = HashMap::new();
    for (event, timeout) in layers.events().map(|event| (event.name, event.timeout())) {
        let managed: Vec<_> = on(event).filter(|hook| layers.manages(hook)).collect();
        if on(event).next().is_none() {
            add("hook-missing", "is missing".into(), event);
        }
        if !managed.is_empty()
            && on(event)
                .filter(|hook| hook.file == managed[0].file)
                .count()
                > 1
        {
            add("hook-doubled", "is listed more than once".into(), event);
        }
        for hook in &managed {
            if let Some(key) = hook.handler.limit() {
                add("hook-narrowed", format!("is held back by `{key}`"), event);
            }
            let program = programs
                .entry(hook.handler.command())
                .or_insert_with(|| layers.exam.other_program(&launch_of(layers, hook)?));
            if let Some(what) = program.clone().or_else(|| staleness(layers, hook, timeout)) {
                add("hook-stale", what, event);
            }
        }
    }
    let describe = |(id, what, events): (_, String, Vec<&str>)| {
        let is_all = layers.events().all(|event| events.contains(&event.name));
        let events = if is_all {
            "every event".into()
        } else {
            list(events)
        };
        let message = format!("in {file}, the hook {what}, for {events}");
        Finding::repairable(id, message, Part::Hook)
    };
    faults.into_iter().map(describe).collect()
}

fn launch_of(layers: &Layers, hook: &Hook) -> Option<Launch> {
    Some(match Launch::parse(&hook.handler.words)?.0 {
        Launch::Path(written) => {
            Launch::Path(programs::program_of(layers, hook).unwrap_or(written))
        }
        search => search,
    })
}

fn staleness(layers: &Layers, hook: &Hook, timeout: Option<u32>) -> Option<String> {
    let handler = hook.handler;
    if handler.option("--agent").unwrap_or(agent::default().id()) != layers.agent.id() {
        Some("speaks to another agent".into())
    } else if !handler.json["args"].is_null() && !layers.rules.has_exec_form {
        Some(format!("has `args`, which {} ignores", layers.agent))
    } else if layers.rules.blocks_on_failure && !handler.ignores_failure {
        Some(format!(
            "lacks `{ALWAYS_SUCCEED}`, so every tool call would be refused if vaulthook were gone"
        ))
    } else if timeout.is_some() && handler.json["timeout"].is_null() {
        Some("has no `timeout`, so it may be stopped early".into())
    } else {
        None
    }
}
