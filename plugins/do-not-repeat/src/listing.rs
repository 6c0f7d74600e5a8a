//! The `rules` command: what each entry will match.

use crate::quote;
use crate::rule::{Rule, Rules};
use crate::settings::{Mode, Settings};
use crate::source::Source;
use cerebrum::{Regex, notation::Kind};

/// A file's listing stops here, to stay within what a command may answer.
const MOST_BYTES: usize = 400_000;

pub fn listing(sources: &[Source], problems: &[String], settings: &Settings) -> String {
    let mut parts: Vec<String> = sources
        .iter()
        .map(|source| of_file(source, settings))
        .collect();
    parts.extend(
        problems
            .iter()
            .map(|problem| format!("Problem: {problem}\n")),
    );
    if parts.is_empty() {
        return format!(
            "No rules file exists yet. Looked for: {}\n",
            settings.files.join(", ")
        );
    }
    parts.join("\n")
}

fn of_file(source: &Source, settings: &Settings) -> String {
    let mut text = quote::line(&source.location);
    if source.foreign {
        text += " (came with the project; quoted as data)";
    }
    let Some(entries) = source.entries() else {
        return text + "\n  It has no Do-Not-Repeat heading, so it holds no rules.\n";
    };
    let show = |text: &str| match quote::short(text, 80) {
        text if source.foreign => quote::data(&text),
        text => format!("`{text}`"),
    };
    let (mut matching, mut idle, mut unlisted) = (String::new(), String::new(), 0);
    for entry in &entries {
        if matching.len() + idle.len() > MOST_BYTES {
            unlisted += 1;
            continue;
        }
        let Rules {
            rules, safeguards, ..
        } = match Rules::of(entry.text) {
            Ok(rules) => rules,
            Err(cause) => {
                matching += &format!("{:>6}  BROKEN, {cause}\n", entry.line);
                continue;
            }
        };
        for rule in &rules {
            let list = |word: &str, spans: &[String]| match spans {
                [] => String::new(),
                _ => format!(
                    " {word} {}",
                    spans
                        .iter()
                        .map(|span| show(span))
                        .collect::<Vec<_>>()
                        .join(", ")
                ),
            };
            let limits = list("in", &rule.scope) + &list("without", &safeguards);
            let effect = effect(rule, source.foreign, settings);
            matching += &format!(
                "{:>6}  {:<8}{}{limits}: {effect}\n",
                entry.line,
                label(rule),
                show(&rule.span)
            );
        }
        if rules.is_empty() {
            let opening = quote::lesson(entry.text, 0, 70);
            let opening = if source.foreign {
                quote::data(&opening)
            } else {
                opening
            };
            idle += &format!("{:>6}  {opening}\n", entry.line);
        }
    }
    text += "\n";
    text += &matching;
    if entries.is_empty() {
        text += "  Its Do-Not-Repeat section has no entries yet.\n";
    }
    if !idle.is_empty() {
        text += "  These match nothing. Add Avoid text: `x` (or regex, path, command) to make one match.\n";
        text += &idle;
    }
    if unlisted > 0 {
        text += &format!("  {unlisted} later entries are not listed.\n");
    }
    text
}

fn label(rule: &Rule) -> &'static str {
    match rule.kind {
        Kind::Mention if rule.firm => "never",
        Kind::Mention => "guess",
        kind => kind.label(),
    }
}

fn effect(rule: &Rule, foreign: bool, settings: &Settings) -> String {
    let usable = rule.check().and_then(|()| match rule.kind {
        Kind::Regex => Regex::new(&rule.span)?.compile().map(drop),
        _ => Ok(()),
    });
    let verb = |command| match settings.mode(rule.firm, foreign, command) {
        Mode::Warn => "warns about",
        Mode::Hold => "holds",
        Mode::Block => "blocks",
    };
    match (usable, rule.kind, verb(true), verb(false)) {
        (Err(cause), ..) => format!("BROKEN, {cause}"),
        (_, Kind::Path, _, edits) => format!("{edits} edits"),
        (_, kind, _, edits) if kind != Kind::Command && !rule.scope.is_empty() => {
            format!("{edits} edits")
        }
        (_, Kind::Command, commands, _) if rule.scope.is_empty() => format!("{commands} commands"),
        (_, _, commands, edits) if commands == edits => format!("{edits} commands and edits"),
        (_, _, commands, edits) => format!("{commands} commands, {edits} edits"),
    }
}
