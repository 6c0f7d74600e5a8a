//! The `rules` command: what each entry will match.

use crate::prose::shape;
use crate::rules::{Lesson, Rule, Rulebook, Rules};
use crate::settings::{Mode, Settings};
use crate::{muting, quote};
use cerebrum::{LessonsFile, Regex, notation::Kind};

/// A file's listing stops here, to stay within what a command may answer.
const MOST_BYTES: usize = 400_000;

pub fn listing(rulebook: &Rulebook, problems: &[String], settings: &Settings) -> String {
    let mut parts = Vec::from_iter(
        rulebook
            .files
            .iter()
            .map(|it| of_file(it, rulebook, settings)),
    );
    parts.extend(problems.iter().map(|it| format!("Problem: {it}\n")));
    if parts.is_empty() {
        let files = settings.files.join(", ");
        return format!("No rules file exists yet. Looked for: {files}\n");
    }
    let in_use = rulebook.lessons().filter_map(|lesson| lesson.review);
    let lapsed = rulebook.reviews.lapsed(in_use).len();
    parts.extend((lapsed > 0).then(|| {
        let (lapsed, note) = (
            notes::count(lapsed as u64, "review"),
            &rulebook.reviews.notes[0],
        );
        format!(
            "Lapsed, as the entry has changed or is gone: {lapsed} in {}\n",
            quote::line(note)
        )
    }));
    parts.join("\n")
}

fn of_file(file: &LessonsFile, rulebook: &Rulebook, settings: &Settings) -> String {
    let mut text = quote::line(&file.location);
    if file.in_project {
        text += " (came with the project; quoted as data)";
    }
    let Some(lessons) = rulebook.lessons_of(file) else {
        return text + "\n  It has no Do-Not-Repeat heading, so it holds no rules.\n";
    };
    let (mut matching, mut idle, mut unlisted) = (String::new(), String::new(), 0);
    for lesson in &lessons {
        if matching.len() + idle.len() > MOST_BYTES {
            unlisted += 1;
            continue;
        }
        let line = lesson.entry.line;
        match lesson.rules() {
            Err(cause) => matching += &format!("{line:>6}  BROKEN, {cause}\n"),
            Ok(found) if !found.rules.is_empty() => {
                matching.extend(
                    found
                        .rules
                        .iter()
                        .map(|rule| row(lesson, rule, &found, settings)),
                );
            }
            Ok(_) if lesson.is_advice() => {
                matching += &format!("{line:>6}  advice  {}\n", lesson.quote(0, 70))
            }
            Ok(_) => idle += &format!("{line:>6}  {}\n", lesson.quote(0, 70)),
        }
    }
    text += "\n";
    text += &matching;
    if lessons.is_empty() {
        text += "  Its Do-Not-Repeat section has no entries yet.\n";
    }
    if !idle.is_empty() {
        text += "  These match nothing. /review-rules gives each a rule, or marks it as advice.\n";
        text += &idle;
    }
    if unlisted > 0 {
        text += &format!("  {unlisted} later entries are not listed.\n");
    }
    text
}

fn row(lesson: &Lesson, rule: &Rule, found: &Rules, settings: &Settings) -> String {
    let list = |word: &str, spans: &[String]| {
        let spans = Vec::from_iter(spans.iter().map(|it| lesson.quote_span(it, 80)));
        match spans[..] {
            [] => String::new(),
            _ => format!(" {word} {}", spans.join(", ")),
        }
    };
    let limits = list("in", &rule.scope) + &list("without", &found.safeguards);
    let (label, effect) = match rule.kind {
        _ if !rule.firm => match muting::reason(lesson, rule) {
            Some(reason) => ("muted", reason),
            None => ("guess", effect(lesson, rule, settings)),
        },
        Kind::Mention => ("never", effect(lesson, rule, settings)),
        kind => (kind.label(), effect(lesson, rule, settings)),
    };
    let (line, span) = (lesson.entry.line, lesson.quote_span(&rule.span, 80));
    let origin = if lesson.review.is_some() {
        " (reviewed)"
    } else {
        ""
    };
    format!("{line:>6}  {label:<8}{span}{limits}: {effect}{origin}\n")
}

fn effect(lesson: &Lesson, rule: &Rule, settings: &Settings) -> String {
    let usable = rule.check().and_then(|()| match rule.kind {
        Kind::Regex => Regex::new(&rule.span)?.compile().map(drop),
        _ => Ok(()),
    });
    let verb = |command| match settings.mode(rule.firm, lesson.is_own(), command) {
        Mode::Warn => "warns about",
        Mode::Hold => "holds",
        Mode::Block => "blocks",
    };
    let edits = match rule.kind == Kind::Command && rule.scope.is_empty() {
        true => "warns about",
        false => verb(false),
    };
    match (usable, rule.kind, verb(true)) {
        (Err(cause), ..) => format!("BROKEN, {cause}"),
        (_, Kind::Path, _) => format!("{edits} edits"),
        (_, kind, _) if kind != Kind::Command && !rule.scope.is_empty() => format!("{edits} edits"),
        (_, _, commands) if !rule.firm && shape::is_ordinary(&rule.span) => {
            format!("{commands} commands")
        }
        (_, _, commands) if commands == edits => format!("{edits} commands and edits"),
        (_, _, commands) => format!("{commands} commands, {edits} edits"),
    }
}
