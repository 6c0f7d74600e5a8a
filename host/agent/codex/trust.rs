//! Whether the user has trusted the hooks, as Codex wants each one reviewed. We never do it for them.

use crate::agent::dialect::hooks::{Handler, Table};
use crate::agent::dialect::{Hook, Layers};
use crate::files;
use crate::finding::{Finding, list};
use jiff::Timestamp;
use std::path::Path;

const REVIEW: &str = "start `codex` and review the hooks with /hooks";

#[derive(Clone, Copy, PartialEq)]
enum Trust {
    /// The user has trusted the hook at this position in the file. Only Codex knows whether the entry has changed since.
    Given,
    Missing,
    Disabled,
}

pub fn check(layers: &Layers) -> Vec<Finding> {
    // The trust may be recorded in a file that cannot be read.
    if !layers.unreadable.is_empty() {
        return Vec::new();
    }
    let trust_in = |hook: &Hook| trust(&layers.tables, hook.file, hook.handler);
    let is_known = |hook: &Hook| layers.rules.events.contains(&&*hook.handler.event);
    let known = layers.hooks().filter(is_known);
    let (ours, others): (Vec<_>, Vec<_>) = known.partition(|hook| hook.handler.runs_us());

    let mut findings = Vec::new();
    for (state, why) in [
        (Trust::Missing, "you have not trusted it"),
        (Trust::Disabled, "you have disabled it"),
    ] {
        let skipped = ours.iter().filter(|hook| trust_in(hook) == state);
        let events = match skipped.clone().count() {
            0 => continue,
            all if all == ours.len() => "every event".into(),
            _ => list(skipped.map(|hook| &hook.handler.event)),
        };
        let message = format!("Codex skips the hook on {events}, as {why}");
        findings.push(Finding::problem("hook-untrusted", message, REVIEW));
    }
    if findings.is_empty() && !ours.is_empty() {
        findings.push(match has_fired_since_edited(layers, &ours) {
            true => Finding::ok("trust", "you have trusted the hook, and it has fired since its file last changed"),
            false => Finding::note(
                "trust-unconfirmed",
                "you have trusted the hook, but it has not fired since its file last changed, and only Codex can tell whether that trust still holds",
                REVIEW,
            ),
        });
    }
    for hook in others.iter().filter(|it| trust_in(it) == Trust::Missing) {
        let name = layers.name(hook);
        let message = format!("Codex skips {name}, as you have not trusted it");
        findings.push(Finding::note("other-hook-untrusted", message, REVIEW));
    }
    findings
}

fn has_fired_since_edited(layers: &Layers, ours: &[Hook]) -> bool {
    let edited =
        |hook: &Hook| Timestamp::try_from(hook.file.metadata().ok()?.modified().ok()?).ok();
    layers.exam.last_fired > ours.iter().filter_map(edited).max()
}

/// Trust is kept under `FILE:event_name:GROUP:HANDLER`.
fn trust(tables: &[Table], file: &Path, handler: &Handler) -> Trust {
    let mut place = String::new();
    for letter in handler.event.chars() {
        if letter.is_uppercase() {
            place.push(if place.is_empty() { ':' } else { '_' });
        }
        place.push(letter.to_ascii_lowercase());
    }
    place += &format!(":{}:{}", handler.position.0, handler.position.1);
    let is_for_it = |key: &str| {
        let named = key.strip_suffix(&place);
        named.is_some_and(|named| files::resolve(Path::new(named)) == files::resolve(file))
    };
    let mut entries = (tables.iter())
        .filter_map(|table| table.settings["hooks"]["state"].as_object())
        .flatten();
    match entries.find(|(key, _)| is_for_it(key)) {
        Some((_, entry)) if entry["enabled"] == false => Trust::Disabled,
        Some((_, entry)) if entry["trusted_hash"].is_string() => Trust::Given,
        _ => Trust::Missing,
    }
}
