//! `record_lesson` and `retire_lesson`. A lesson is for every project, or for this one alone.

mod contradiction;
mod entry;

use crate::layout::Layout;
use crate::replace;
use cerebrum::proposal::Avoid;
use cerebrum::{READ_LIMIT, TEAM_FILE, Topic};
use contradiction::Claims;
use entry::Lesson;
use notes::cut::brief;
use notes::{project, saving, time};
use serde::Deserialize;
use vaulthook_sdk::{Result, host, reply, vault};

/// How many lessons that may contradict a new one are named.
const MOST_NAMED: usize = 3;

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Scope {
    Project,
    General,
}

#[derive(Deserialize)]
pub struct RecordArguments {
    kind: Topic,
    text: String,
    scope: Option<Scope>,
    #[serde(default)]
    replaces: String,
    #[serde(flatten)]
    avoid: Avoid,
}

#[derive(Deserialize)]
pub struct RetireArguments {
    text: String,
    scope: Option<Scope>,
}

pub fn record(arguments: RecordArguments, layout: &Layout) -> Result<String> {
    let lesson = Lesson::new(arguments.kind, &arguments.text, &arguments.avoid)?;
    let (scope, heading) = (
        arguments.scope.unwrap_or(Scope::General),
        arguments.kind.heading(),
    );
    let mut answer = String::new();
    if !arguments.replaces.trim().is_empty() {
        // A lesson of the same scope is the likeliest to be meant.
        let retire = |scope| strike(&arguments.replaces, "replaces", scope, layout);
        answer = retire(Some(scope)).or_else(|_| retire(None))?;
    }
    let (path, mut note) = match scope {
        Scope::Project => project::note_to_write(layout.project_lessons()?)?,
        Scope::General => (
            layout.lessons.clone(),
            saving::read(&layout.lessons)?.unwrap_or_default(),
        ),
    };
    let Some(entry) = lesson.add_to(&mut note, &host::now()) else {
        return Ok(answer + &format!("{path} already has this under {heading}."));
    };
    let others = contradicting(&entry, layout)?;
    vault::write(&path, &note)?;
    let whom = match scope {
        Scope::Project => "this project",
        Scope::General => "every project",
    };
    reply::notify(&format!(
        "recorded for {whom}, in {path}: {}",
        brief(&lesson.text, 300)
    ));
    answer += &format!("Recorded under {heading} in {path}:\n{entry}\n");
    for other in &others {
        reply::notify(&format!("it may contradict {other}"));
    }
    if !others.is_empty() {
        answer += &format!(
            "It may contradict:\n- {}\nIf so, ask the user which holds, and call retire_lesson for the other.",
            others.join("\n- ")
        );
    }
    Ok(answer)
}

pub fn retire(arguments: RetireArguments, layout: &Layout) -> Result<String> {
    strike(&arguments.text, "text", arguments.scope, layout)
}

/// The notes whose lessons apply here, each with its visible text.
fn notes_in(scope: Option<Scope>, layout: &Layout) -> Result<Vec<(String, String)>> {
    let mut paths = Vec::new();
    if scope != Some(Scope::General) {
        if let Ok(template) = layout.project_lessons() {
            paths.extend(project::notes_at(template)?);
        }
        paths.extend((vault::find(TEAM_FILE).into_iter().flatten()).map(|file| file.path));
    }
    paths.extend((scope != Some(Scope::Project)).then(|| layout.lessons.clone()));
    // A note that cannot be read is reported when it is to be written, or at a session's start.
    let read = |path: String| {
        let bytes = vault::read_range(&path, 0, READ_LIMIT).ok()?;
        let note = notes::decode(&bytes, true).ok()?;
        Some((path, cerebrum::visible(note).into()))
    };
    Ok(paths.into_iter().filter_map(read).collect())
}

/// Strikes out the lesson that the `argument` quotes, and returns the answer's line about that.
fn strike(quoted: &str, argument: &str, scope: Option<Scope>, layout: &Layout) -> Result<String> {
    let notes = notes_in(scope, layout)?;
    let lessons = notes.iter().flat_map(|(path, note)| {
        (cerebrum::lessons(note).into_iter()).map(move |lesson| (path, lesson.entry))
    });
    let lessons = Vec::from_iter(lessons);
    let found = replace::meant(quoted, &lessons, |(_, entry)| entry.undated());
    let found = found.map_err(|count| replace::unclear(count, argument, "lesson"))?;
    let (of_team, own): (Vec<_>, Vec<_>) = found.into_iter().partition(|it| it.0 == TEAM_FILE);
    let mut answer = String::from_iter(of_team.first().map(|(path, entry)| {
        let (line, name) = (entry.line, notes::file_name(path));
        format!("That lesson is on line {line} of the repository's {name}. To retire it there, edit that file and put it between ~~ marks.\n")
    }));
    if own.is_empty() {
        return Err(answer.trim_end().into());
    }
    for of_one_note in own.chunk_by(|a, b| a.0 == b.0) {
        let (path, first) = of_one_note[0];
        let mut note = saving::read(path)?.unwrap_or_default();
        let entries = Vec::from_iter(of_one_note.iter().map(|it| it.1));
        replace::strike(&mut note, &entries, time::date(&host::now()));
        vault::write(path, &note)?;
        let text = brief(first.undated(), 300);
        reply::notify(&format!("retired in {path}: {text}"));
        answer += &format!("Struck out in {path}: {text}\n");
    }
    Ok(answer)
}

/// The place and text of the lessons that seem to say the opposite of a new entry.
fn contradicting(new: &str, layout: &Layout) -> Result<Vec<String>> {
    let new = Claims::of(new.split_once("] ").map_or(new, |(_, text)| text));
    let mut found = Vec::new();
    for (path, note) in notes_in(None, layout)? {
        let lessons = cerebrum::lessons(&note)
            .into_iter()
            .rev()
            .map(|lesson| lesson.entry);
        let opposed = lessons.filter(|entry| new.contradict(&Claims::of(entry.undated())));
        found.extend(
            opposed
                .take(MOST_NAMED)
                .map(|it| format!("{path}:{}: {}", it.line, brief(it.undated(), 200))),
        );
    }
    found.truncate(MOST_NAMED);
    Ok(found)
}
