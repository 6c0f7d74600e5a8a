//! Finds out why nothing happens. Each file checks one topic and returns findings, and each agent
//! checks its own settings. Only [`repair`] changes anything.

mod activity;
mod conflicts;
mod dry_run;
mod old_hooks;
mod plugins;
mod programs;
mod repair;
pub mod sharing;
mod unsent_events;
mod vault;

pub use repair::repair;

use crate::agent::settings::ProjectFolders;
use crate::agent::{self, Agent, Diagnosis, Examination};
use crate::dispatch::{Host, Workspace};
use crate::finding::Finding;
use crate::routing::{Project, Route};
use jiff::Timestamp;
use serde::Serialize;
use std::collections::BTreeMap;
use std::path::PathBuf;

/// This is also `vaulthook doctor --json`.
#[derive(Serialize)]
pub struct Report {
    pub vault: Option<PathBuf>,
    pub findings: Vec<Finding>,
    /// By agent and event, when the hook was last really called.
    pub fired: BTreeMap<&'static str, BTreeMap<&'static str, Option<Timestamp>>>,
}

impl Report {
    /// For a report that was made with an empty vault list, as the real one cannot be read.
    pub fn add_unreadable_vault_list(&mut self, error: &anyhow::Error) {
        self.findings
            .retain(|finding| !matches!(finding.id, "no-vault" | "vault-unapproved"));
        let fix = "upgrade vaulthook, or restore or delete that file";
        self.findings.insert(
            0,
            Finding::problem(
                "vault-list-unreadable",
                format!("nothing runs: {error:#}"),
                fix,
            ),
        );
    }
}

/// Examines a session in `project` with these agents, or if there are none, with those in use.
pub fn examine(host: &Host, route: &Route, project: &Project, named: &[&dyn Agent]) -> Report {
    let (mut findings, workspace) = vault::check(host, route, project);
    if let Some(workspace) = &workspace {
        findings.extend(plugins::check(host, workspace));
        findings.extend(programs::check(host, workspace));
        findings.extend(conflicts::check(host, workspace));
        findings.extend(sharing::check(host, &workspace.config));
    }
    findings.extend(activity::failures(host));
    findings.extend(activity::unsupported(host));

    let home = &host.dirs.home;
    let project = ProjectFolders {
        opened: &project.opened,
        root: &project.dir,
    };
    let agents = agent::named_or_present(named, home);
    let has_hook =
        |agent: &&dyn Agent| agent.hooks(home, Some(project)).iter().any(|it| it.runs_us);
    // If one agent has the hook, the user may have left it out of another on purpose.
    let is_optional = named.is_empty() && agents.iter().any(has_hook);
    let needs_mcp = (workspace.as_ref()).is_some_and(|it| !it.commands(host).is_empty());
    let mut fired = BTreeMap::new();
    for agent in agents {
        let times = activity::last_fired(host, agent, agent.profile().events);
        let last_fired = times.iter().filter_map(|(_, time)| *time).max();
        let examination = Examination {
            agent,
            home,
            project,
            is_optional,
            needs_mcp,
            last_fired,
        };
        let own = check_agent(host, &examination, workspace.as_ref(), &findings);
        let id = Some(agent.id());
        findings.extend(own.into_iter().map(|it| Finding { agent: id, ..it }));
        fired.insert(agent.id(), times.into_iter().collect());
    }
    findings.extend(vault::own_folders(host));
    findings.sort_by_key(|finding| finding.agent);
    Report {
        vault: route.vault.clone(),
        findings,
        fired,
    }
}

/// Whether all of the vault's plugins are approved and load, and can save what they write.
pub fn is_in_order(host: &Host, workspace: &Workspace) -> bool {
    let mut findings = plugins::check(host, workspace);
    findings.extend(vault::idle(host, &workspace.config));
    findings.extend(vault::own_folders(host));
    !findings.iter().any(Finding::is_problem)
}

fn check_agent(
    host: &Host,
    examination: &Examination,
    workspace: Option<&Workspace>,
    known: &[Finding],
) -> Vec<Finding> {
    let Examination { agent, home, .. } = *examination;
    let Diagnosis {
        mut findings,
        events,
    } = agent.diagnose(examination);
    let hooks = agent.hooks(home, Some(examination.project));
    let has_hook = hooks.iter().any(|hook| hook.runs_us);
    if let Some(workspace) = workspace.filter(|_| has_hook || !examination.is_optional) {
        let others = hooks.iter().filter(|_| has_hook);
        findings.extend(others.filter_map(|hook| old_hooks::check(hook, workspace, home)));
        findings.extend(unsent_events::check(workspace, agent, &events));
        findings.extend(dry_run::check(host, workspace, agent, &events, known));
    }
    if has_hook {
        findings.push(activity::check(host, agent, &events));
    }
    findings
}
