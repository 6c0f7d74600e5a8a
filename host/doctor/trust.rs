//! Whether an agent that wants each hook reviewed has the user's trust. We never give it.

use super::activity;
use super::finding::{Finding, list};
use super::layers::{Hook, Layers};
use crate::agent::checkup::Trust;
use jiff::Timestamp;

pub fn check(layers: &Layers) -> Vec<Finding> {
    let (agent, Some(trust)) = (layers.agent, layers.agent.checkup().trust) else {
        return Vec::new();
    };
    // A file that cannot be read may hold it.
    if !layers.unreadable.is_empty() {
        return Vec::new();
    }
    let review = format!(
        "start `{}` and review the hooks with /hooks",
        layers.settings.program
    );
    let trust_in = |hook: &Hook| trust(&layers.tables, hook.file, hook.handler);
    let known = layers
        .hooks()
        .filter(|hook| agent.checkup().events.contains(&&*hook.handler.event));
    let (ours, others): (Vec<_>, Vec<_>) = known.partition(|hook| hook.handler.runs_us());

    let mut findings = Vec::new();
    for (state, why) in [
        (Trust::Missing, "you have not trusted it"),
        (Trust::Disabled, "you have disabled it"),
    ] {
        let events: Vec<_> = (ours.iter().filter(|hook| trust_in(hook) == state))
            .map(|hook| &hook.handler.event)
            .collect();
        if !events.is_empty() {
            let events = if events.len() == ours.len() {
                "every event".into()
            } else {
                list(events)
            };
            findings.push(Finding::problem(
                "hook-untrusted",
                format!("{agent} skips the hook on {events}, as {why}"),
                &review,
            ));
        }
    }
    if findings.is_empty() && !ours.is_empty() {
        findings.push(match has_fired_since_edited(layers, &ours) {
            true => Finding::ok("trust", "you have trusted the hook, and it has fired since its file last changed"),
            false => Finding::note(
                "trust-unconfirmed",
                format!("you have trusted the hook, but it has not fired since its file last changed, and only {agent} can tell whether that trust still holds"),
                &review,
            ),
        });
    }
    let skipped = others
        .iter()
        .filter(|hook| trust_in(hook) == Trust::Missing);
    findings.extend(skipped.map(|hook| {
        let message = format!(
            "{agent} skips {}, as you have not trusted it",
            layers.name(hook)
        );
        Finding::note("other-hook-untrusted", message, &review)
    }));
    findings
}

fn has_fired_since_edited(layers: &Layers, ours: &[Hook]) -> bool {
    let fired = activity::last_fired(layers)
        .filter_map(|(_, time)| time)
        .max();
    let edited =
        |hook: &Hook| Timestamp::try_from(hook.file.metadata().ok()?.modified().ok()?).ok();
    fired > ours.iter().filter_map(edited).max()
}
