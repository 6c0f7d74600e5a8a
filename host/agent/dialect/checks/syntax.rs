//! Mistakes that an agent passes over without a word: in entries, event names and matchers.

use super::layers::{Hook, Layers};
use crate::agent::dialect::hooks::{Flaw, Table};
use crate::finding::Finding;
use crate::text::one_line;
use serde_json::Value;

const SHAPE: &str =
    r#"write it as {"hooks": {"EVENT": [{"hooks": [{"type": "command", "command": "..."}]}]}}"#;

pub fn check(layers: &Layers) -> Vec<Finding> {
    let mut findings = Vec::new();
    for table in &layers.tables {
        findings.extend(
            table
                .flaws
                .iter()
                .map(|flaw| malformed(layers, table, flaw)),
        );
        findings.extend(keys(&table.settings).filter_map(|key| misplaced(layers, table, key)));
        findings.extend(keys(&table.events).filter_map(|key| unknown_event(layers, table, key)));
    }
    let first_in_group = layers.hooks().filter(|hook| hook.handler.position.1 == 0);
    findings.extend(first_in_group.filter_map(|hook| matcher(layers, &hook)));
    findings
}

fn keys(object: &Value) -> impl Iterator<Item = &str> {
    let lists_and_tables = object.as_object().into_iter().flatten();
    lists_and_tables
        .filter(|(_, value)| value.is_array() || value.is_object())
        .map(|(key, _)| key.as_str())
}

fn malformed(layers: &Layers, table: &Table, flaw: &Flaw) -> Finding {
    let cost = match (layers.rules.flaw_is_fatal)(flaw) {
        true => "which switches off every hook in that file",
        false => "so it does not run",
    };
    let message = format!(
        "in {}, {}, {cost}",
        layers.show(&table.path),
        one_line(&flaw.text, 200)
    );
    Finding::problem("entry-malformed", message, SHAPE)
}

fn misplaced(layers: &Layers, table: &Table, key: &str) -> Option<Finding> {
    let is_misplaced =
        layers.rules.events.contains(&key) || (key != "hooks" && letters(key) == "hooks");
    let flaw = Flaw {
        event: key.into(),
        text: format!("`{key}` is outside `hooks`"),
        is_unparsable: false,
    };
    is_misplaced.then(|| malformed(layers, table, &flaw))
}

/// A name that is far from all that we know may be a newer client's.
fn unknown_event(layers: &Layers, table: &Table, event: &str) -> Option<Finding> {
    let known = layers.rules.events;
    if known.contains(&event) {
        return None;
    }
    let (event, file) = (one_line(event, 60), layers.show(&table.path));
    let distance = |name: &&str| strsim::damerau_levenshtein(&letters(name), &letters(&event));
    Some(
        match known
            .iter()
            .copied()
            .min_by_key(distance)
            .filter(|name| distance(name) <= 2)
        {
            Some(meant) => Finding::problem(
                "event-misspelled",
                format!("in {file}, `{event}` is no event, so its hooks never run"),
                format!("write `{meant}`"),
            ),
            None => Finding::note(
                "event-unknown",
                format!(
                    "in {file}, `{event}` is no event of {} that vaulthook knows",
                    layers.agent
                ),
                format!(
                    "unless your client is newer, use one of {}",
                    known.join(", ")
                ),
            ),
        },
    )
}

fn matcher(layers: &Layers, hook: &Hook) -> Option<Finding> {
    let matcher = hook.handler.matcher.as_deref()?;
    let tools = layers.rules.tools;
    let names = || matcher.split(['|', ',']).map(str::trim);
    let miscased = |tool: &&&str| {
        names().any(|name| name.eq_ignore_ascii_case(tool)) && !names().any(|name| name == **tool)
    };
    // Regex dialects differ in groups, classes, escapes and counts; only the rest is judged.
    let is_portable = !matcher.contains(['\\', '[', '{']) && !matcher.contains("(?");
    let (what, fix) = match tools.iter().find(miscased) {
        Some(tool) if hook.handler.event.contains("Tool") => (
            format!("never selects {tool}, as case counts"),
            format!("write `{tool}`"),
        ),
        _ if is_portable && regex::Regex::new(matcher).is_err() => (
            "is no valid regex, so it selects nothing".into(),
            "list names such as `Write|Edit`, or write `.*` for any text".into(),
        ),
        _ => return None,
    };
    let message = format!(
        "the matcher `{}` of {} {what}",
        one_line(matcher, 100),
        layers.name(hook)
    );
    Some(Finding::problem("matcher-invalid", message, fix))
}

fn letters(name: &str) -> String {
    name.to_lowercase().replace(['-', '_', ' '], "")
}
