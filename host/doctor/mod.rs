//! Finds out why nothing happens. Each file checks one topic and returns findings; only
//! [`Repair::apply`] changes anything, and no hook of another tool is ever run.

mod activity;
mod client;
mod dry_run;
mod finding;
mod installation;
mod layers;
mod overlap;
mod plugins;
mod programs;
pub mod sharing;
mod syntax;
mod trust;
mod vault;

pub use finding::{Finding, Level};
pub use installation::Repair;

use crate::agent::Agent;
use crate::dispatch::{Host, Workspace};
use crate::routing::{Project, Route};
use jiff::Timestamp;
use layers::Layers;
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
    pub fn blame_vault_list(&mut self, error: &anyhow::Error) {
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
pub fn examine(host: &Host, route: &Route, project: &Project, named: &[Agent]) -> Report {
    let (mut findings, workspace) = vault::check(host, route, project);
    if let Some(workspace) = &workspace {
        findings.extend(plugins::check(host, workspace));
        findings.extend(sharing::check(host, &workspace.config));
    }
    findings.extend(activity::failures(host));

    let agents = Agent::named_or_present(named, &host.dirs.home);
    let all: Vec<_> = agents
        .iter()
        .map(|agent| Layers::read(host, *agent, project))
        .collect();
    // To use one of two agents without the hook is a choice.
    let is_optional = named.is_empty() && all.iter().any(Layers::has_our_hook);
    let mut fired = BTreeMap::new();
    for layers in &all {
        let own = check_agent(layers, workspace.as_ref(), is_optional, &findings);
        let agent = Some(layers.agent.id());
        findings.extend(own.into_iter().map(|finding| Finding { agent, ..finding }));
        fired.insert(layers.agent.id(), activity::last_fired(layers).collect());
    }
    findings.extend(vault::own_folders(host));
    findings.sort_by_key(|finding| finding.agent);
    Report {
        vault: route.vault.clone(),
        findings,
        fired,
    }
}

fn check_agent(
    layers: &Layers,
    workspace: Option<&Workspace>,
    is_optional: bool,
    known: &[Finding],
) -> Vec<Finding> {
    let mut findings = layers.check();
    findings.extend(client::check(layers));
    findings.extend(installation::check(layers, workspace, is_optional));
    findings.extend(trust::check(layers));
    findings.extend(syntax::check(layers));
    findings.extend(programs::check(layers));
    findings.extend(overlap::check(layers, workspace));
    if layers.has_our_hook() || !is_optional {
        findings.extend(
            workspace
                .into_iter()
                .flat_map(|workspace| dry_run::check(layers, workspace, known)),
        );
    }
    if layers.has_our_hook() {
        findings.push(activity::check(layers));
    }
    findings
}
