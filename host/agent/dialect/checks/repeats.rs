//! Hooks that are listed twice, and so run twice.

use super::layers::{Hook, Layers};
use super::programs;
use crate::agent::dialect::hooks::Handler;
use crate::finding::{Finding, list};
use std::collections::{BTreeMap, HashMap};

pub fn check(layers: &Layers) -> Vec<Finding> {
    let mut earlier: HashMap<_, Vec<Hook>> = HashMap::new();
    let mut findings = Vec::new();
    let mut our_events: BTreeMap<_, Vec<&str>> = BTreeMap::new();
    for hook in layers.hooks().filter(|hook| !hook.handler.words.is_empty()) {
        let is_ours = hook.handler.runs_us();
        let job = (!is_ours).then(|| programs::meaning(layers, &hook));
        let alike = earlier.entry((&hook.handler.event, job)).or_default();
        match alike
            .iter()
            .find(|first| both_run(layers, first.handler, hook.handler))
        {
            // `installation` tells of these, as `--fix` mends them.
            Some(first)
                if first.file == hook.file && (layers.manages(first) || layers.manages(&hook)) => {}
            Some(first) if is_ours => our_events
                .entry((first.file, hook.file))
                .or_default()
                .push(&hook.handler.event),
            Some(first) => findings.push(Finding::problem(
                "runs-twice",
                format!(
                    "{} does the same as {}, and both run",
                    layers.name(&hook),
                    layers.name(first)
                ),
                "remove one of the two",
            )),
            None => alike.push(hook),
        }
    }
    findings.extend(our_events.into_iter().map(|((first, second), events)| {
        let (first, second) = (layers.show(first), layers.show(second));
        let message = format!(
            "vaulthook runs twice on {}: from {first} and from {second}",
            list(events)
        );
        Finding::problem("runs-twice", message, format!("remove it from {second}"))
    }));
    findings
}

fn both_run(layers: &Layers, a: &Handler, b: &Handler) -> bool {
    let is_equal = |key| a.json[key] == b.json[key];
    let are_merged = layers.rules.merges_equal_hooks && is_equal("command") && is_equal("args");
    let share_a_name = match (&a.matcher, &b.matcher) {
        (Some(a), Some(b)) => a
            .split(['|', ','])
            .any(|name| b.split(['|', ',']).any(|other| name == other)),
        _ => true,
    };
    !are_merged && share_a_name && is_equal("if")
}
