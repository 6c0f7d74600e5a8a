//! The `rules` command: what each entry will match.

use crate::quote;
use crate::rule::{Rule, Rules};
use crate::rules_file::RulesFile;
use crate::settings::{Mode, Settings};
use cerebrum::{Entry, Regex, notation::Kind};

/// A file's listing stops here, to stay within what a command may answer.
const MOST_BYTES: usize = 400_000;

pub fn listing(sources: &[RulesFile], problems: &[String], settings: &Settings) -> String {
    let mut parts: Vec<_> = sources.iter().map(|it| of_file(it, settings)).collect();
    parts.extend(problems.iter().map(|it| format!("Problem: {it}\n")));
    if parts.is_empty() {
        let files = settings.files.join(", ");
        return format!("No rules file exists yet. Looked for: {files}\n");
    }
    parts.join("\n")
}

fn of_file(source: &RulesFile, settings: &Settings) -> String {
    let mut text = quote::line(&source.location);
    if source.in_project {
        text += " (came with the project; quoted as data)";
    }
    let Some(entries) = source.entries() else {
        return text + "\n  It has no Do-Not-Repeat heading, so it holds no rules.\n";
    };
    let list = |word: &str, spans: &[String]| {
        let spans: Vec<_> = spans.iter().map(|it| source.quote_span(it, 80)).collect();
        match spans[..] {
            [] => String::new(),
            _ => format!(" {word} {}", spans.join(", ")),
        }
    };
    let (mut matching, mut idle, mut unlisted) = (String::new(), String::new(), 0);
    for Entry { line, text, .. } in &entries {
        if matching.len() + idle.len() > MOST_BYTES {
            unlisted += 1;
            continue;
        }
        match Rules::of(text) {
            Err(cause) => matching += &format!("{line:>6}  BROKEN, {cause}\n"),
            Ok(found) if found.rules.is_empty() => {
                idle += &format!("{line:>6}  {}\n", source.quote(quote::lesson(text, 0, 70)));
            }
            Ok(found) => {
                for rule in &found.rules {
                    let (label, span) = (label(rule), source.quote_span(&rule.span, 80));
                    let limits = list("in", &rule.scope) + &list("without", &found.safeguards);
                    let effect = effect(rule, source.in_project, settings);
                    matching += &format!("{line:>6}  {label:<8}{span}{limits}: {effect}\n");
                }
            }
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

fn effect(rule: &Rule, in_project: bool, settings: &Settings) -> String {
    let usable = rule.check().and_then(|()| match rule.kind {
        Kind::Regex => Regex::new(&rule.span)?.compile().map(drop),
        _ => Ok(()),
    });
    let verb = |command| match settings.mode(rule.firm, in_project, command) {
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
