//! Whether the settings name an event that the installed client is too old for.

use super::layers::Layers;
use crate::agent::HookEvent;
use crate::agent::dialect::{Client, hooks::Table};
use crate::finding::{Finding, Part};

pub fn check(layers: &Layers) -> Vec<Finding> {
    let too_new =
        (layers.settings.profile.events.iter()).filter(|event| !layers.client.accepts(event));
    let named = too_new.flat_map(|event| {
        let tables = layers.tables.iter();
        let tables = tables.filter(|table| table.has_event(event.name));
        tables.filter_map(|table| finding(layers, table, event))
    });
    named.collect()
}

fn finding(layers: &Layers, table: &Table, event: &HookEvent) -> Option<Finding> {
    let (agent, name, since) = (layers.agent, event.name, event.since);
    let yours = match layers.client {
        Client::Known(version) => format!("yours is {version}"),
        _ => format!("`{} --version` gave no answer", agent.profile().program),
    };
    let message = format!(
        "{} names the event {name}, which needs {agent} {since}, and {yours}. \
         An older client warns at each start, or ignores that whole file, your deny rules included",
        layers.show(&table.path)
    );
    let is_ours = layers
        .hooks()
        .any(|hook| hook.file == table.path && hook.handler.event == name && layers.manages(&hook));
    if is_ours {
        return Some(Finding::repairable("event-too-new", message, Part::Hook));
    }
    // The user's own entry is most likely written for the client that they have.
    let fix = format!("upgrade {agent}, or remove `{name}` from that file");
    matches!(layers.client, Client::Known(_))
        .then(|| Finding::problem("event-too-new", message, fix))
}
