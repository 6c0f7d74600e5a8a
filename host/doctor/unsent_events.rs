//! Plugins that are on an event which an agent does not send.

use crate::agent::{Agent, HookEvent};
use crate::config::Entry;
use crate::dispatch::Workspace;
use crate::finding::{Finding, list};

const ID: &str = "event-not-sent";

/// `installed` are the events that the hook should be on, with this client. Neither finding is a
/// problem: a vault serves all of the user's agents, and those differ.
pub fn check(
    workspace: &Workspace,
    agent: &'static dyn Agent,
    installed: &[&HookEvent],
) -> Vec<Finding> {
    let is_sent = |name: &String| installed.iter().any(|it| it.gives(name));
    let affected = (workspace.entries()).filter(|it| !it.authority.on.iter().all(is_sent));
    let (working, idle): (Vec<_>, Vec<_>) =
        affected.partition(|it| it.authority.on.iter().any(is_sent));

    let lack = |entries: &[&Entry]| {
        let events = entries.iter().flat_map(|it| &it.authority.on);
        let unsent = Vec::from_iter(events.filter(|name| !is_sent(name)));
        let comes_later = |name: &&String| agent.profile().events.iter().any(|it| it.gives(name));
        match unsent.iter().any(comes_later) {
            true => format!("this {agent} may be too old to send {}", list(unsent)),
            false => format!("{agent} does not send {}", list(unsent)),
        }
    };
    let names = |entries: &[&Entry]| list(entries.iter().map(|it| &it.name));
    let mut findings = Vec::new();
    if !working.is_empty() {
        let (lack, names) = (lack(&working), names(&working));
        findings.push(Finding::ok(
            ID,
            format!("{lack}; only other events reach {names}"),
        ));
    }
    if !idle.is_empty() {
        findings.push(Finding::note(
            ID,
            format!("{}, so nothing reaches {}", lack(&idle), names(&idle)),
            "use an agent that sends it, or upgrade this one and run `vaulthook install`",
        ));
    }
    findings
}
