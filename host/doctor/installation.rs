//! Whether our own entries are as `install` leaves them, and the repair if they are not.

use super::finding::{Finding, list};
use super::layers::{Hook, Layers};
use super::programs;
use crate::agent::Agent;
use crate::agent::settings::launch::{leads_to_us, names_a_version};
use crate::agent::settings::{Client, Launch, hooks, on_path};
use crate::dispatch::Workspace;
use crate::user::Dirs;
use std::collections::HashMap;

#[derive(Clone, Copy, PartialEq)]
pub enum Repair {
    Hook(Agent),
    Mcp(Agent),
}

impl Repair {
    /// What was done.
    pub fn apply(self, dirs: &Dirs) -> Finding {
        let (Self::Hook(agent) | Self::Mcp(agent)) = self;
        let settings = agent.settings(&dirs.home);
        let launch = Launch::find(&dirs.home);
        let (done, what, file) = match self {
            Self::Hook(_) => (
                launch.and_then(|it| {
                    hooks::install(&settings, Client::find(&settings, &dirs.home), &it)
                }),
                "the hook",
                &*settings.hooks_file,
            ),
            Self::Mcp(_) => (
                launch.and_then(|it| settings.mcp_file.install(&it)),
                "the MCP server",
                settings.mcp_file.path(),
            ),
        };
        let finding = match done {
            Ok(_) => Finding {
                fix: settings
                    .after_install
                    .filter(|_| self == Self::Hook(agent))
                    .map(Into::into),
                ..Finding::ok(
                    "repaired",
                    format!("repaired {what} in {}", dirs.show(file)),
                )
            },
            Err(error) => Finding::problem(
                "repair-failed",
                format!("{what} could not be repaired: {error:#}"),
                "mend that, and run `vaulthook doctor --fix` again",
            ),
        };
        Finding {
            agent: Some(agent.id()),
            ..finding
        }
    }

    pub(super) fn of(self, id: &'static str, message: String) -> Finding {
        Finding {
            repair: Some(self),
            ..Finding::problem(id, message, "run `vaulthook doctor --fix`")
        }
    }
}

pub fn check(layers: &Layers, workspace: Option<&Workspace>, is_optional: bool) -> Vec<Finding> {
    let (agent, file) = (layers.agent, &layers.settings.hooks_file);
    if layers.unreadable.iter().any(|(path, _)| path == file) {
        return Vec::new();
    }
    if is_optional && !layers.has_our_hook() {
        let fix = format!(
            "if you want it there too, run `vaulthook install --agent {}`",
            agent.id()
        );
        return vec![Finding::note(
            "hook-missing",
            format!("{agent} does not have the hook"),
            fix,
        )];
    }
    let mut findings = entries(layers);
    if findings.is_empty() {
        let files = layers
            .hooks()
            .filter(|hook| hook.handler.runs_us())
            .map(|hook| layers.show(hook.file));
        let message = format!(
            "the hook is on all {} events, in {}",
            layers.events().count(),
            list(files)
        );
        findings.push(Finding::ok("hook", message));
    }
    let has_commands =
        workspace.is_some_and(|workspace| !workspace.commands(layers.host).is_empty());
    findings.extend(mcp(layers, has_commands));
    findings
}

fn entries(layers: &Layers) -> Vec<Finding> {
    let (repair, file) = (
        Repair::Hook(layers.agent),
        layers.show(&layers.settings.hooks_file),
    );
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
                .or_insert_with(|| other_program(layers, &launch_of(layers, hook)?));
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
        repair.of(id, format!("in {file}, the hook {what}, for {events}"))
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
    if handler.option("--agent").unwrap_or(Agent::default().id()) != layers.agent.id() {
        Some("speaks to another agent".into())
    } else if !handler.json["args"].is_null() && !layers.agent.checkup().has_exec_form {
        Some(format!("has `args`, which {} ignores", layers.agent))
    } else if timeout.is_some() && handler.json["timeout"].is_null() {
        Some("has no `timeout`, so it may be stopped early".into())
    } else {
        None
    }
}

/// The server matters only where a plugin offers commands, but a dead one is always wrong.
fn mcp(layers: &Layers, is_needed: bool) -> Option<Finding> {
    let (repair, mcp_file) = (Repair::Mcp(layers.agent), &layers.settings.mcp_file);
    let file = layers.show(mcp_file.path());
    let is_told = layers
        .unreadable
        .iter()
        .any(|(path, _)| path == mcp_file.path());
    Some(match mcp_file.registered() {
        Err(_) if is_told => return None,
        Err(error) => layers.unreadable_file(mcp_file.path(), &error),
        Ok(None) if !is_needed => return None,
        Ok(None) => repair.of(
            "mcp-missing",
            format!("{file} lacks the MCP server, so the model has no vault tools"),
        ),
        Ok(Some(launch)) => match other_program(layers, &launch) {
            Some(what) => repair.of("mcp-stale", format!("in {file}, the MCP server {what}")),
            None => Finding::ok("mcp", format!("the MCP server is in {file}")),
        },
    })
}

/// What is wrong if this does not start the running executable, or soon will not.
fn other_program(layers: &Layers, launch: &Launch) -> Option<String> {
    let program = &launch.program(&layers.host.dirs.home);
    let shown = layers.show(program);
    let is_name = program.components().count() == 1;
    let found = if is_name {
        on_path(program).next()
    } else {
        Some(program.to_owned())
    };
    match found {
        None => Some(format!("starts {shown}, which is not on PATH")),
        Some(found) if found.is_relative() => {
            Some(format!("starts {shown}, which is not an absolute path"))
        }
        Some(found) if !found.exists() => Some(format!("starts {shown}, which is gone")),
        Some(found) if !leads_to_us(&found) => {
            Some(format!("starts another vaulthook than this one: {shown}"))
        }
        Some(_) if matches!(launch, Launch::Path(path) if names_a_version(path)) => {
            Some(format!("starts {shown}, which the next upgrade takes away"))
        }
        Some(_) => None,
    }
}
