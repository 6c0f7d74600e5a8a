//! `session_log`: one note for each day and subject, linked to its conversation.

use crate::head::Head;
use crate::layout::Layout;
use crate::note_list::NoteList;
use crate::paths;
use crate::phrase::Phrase;
use crate::{candidates, conversations, edit, wording};
use notes::project::{ENDED, REPO, SCRIPTED};
use notes::{escape::Policy::Lenient, frontmatter, links, saving, time, title};
use serde::Deserialize;
use vaulthook_sdk::{Result, Session, host, project, vault};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Arguments {
    title: String,
    summary: String,
    goal: String,
    output: Vec<String>,
    knowledge: String,
    candidates: Vec<String>,
    next_steps: Vec<String>,
    ai_use: String,
    conversation: String,
}

/// The conversation that a log is about.
#[derive(Default)]
struct Origin {
    day: String,
    /// When its work ended, if that is known to the second.
    ended: Option<String>,
    project: String,
    repo: Option<String>,
    is_scripted: bool,
    note: Option<String>,
    id: String,
}

pub fn write(arguments: Arguments, layout: &Layout, session: &Session) -> Result<String> {
    let slug = title::file_slug(&arguments.title)?;
    if arguments.summary.trim().is_empty() {
        return Err("`summary` is empty; say in a few sentences what was done".into());
    }
    let now = host::now();
    let (today, time) = (time::date(&now), time::clock(&now));
    let origin = origin(&arguments.conversation, layout, session, &now)?;
    let is_same = |log: &Head| {
        (log.title.is_none() || log.has_title(&arguments.title)) && origin.shares_project_with(log)
    };
    let path = paths::path_for(&layout.log, &origin.day, &slug, is_same)?;
    let mut answer = match saving::read(&path)? {
        None => {
            vault::write(&path, &new_log(&arguments, layout, &origin, today))?;
            format!("Wrote {path}.\n")
        }
        Some(mut log) if !holds(&log, &arguments, layout, &origin) => {
            let heading = layout.text(Phrase::CONTINUED);
            let body = body(&arguments, layout, &origin, "###");
            edit::append(&mut log, &format!("## {heading} {time}\n\n{body}"));
            edit::set_date(&mut log, "updated", today);
            origin
                .ended
                .iter()
                .for_each(|it| edit::set_date(&mut log, ENDED, it));
            vault::write(&path, &log)?;
            format!("Added to {path}.\n")
        }
        Some(_) => format!("{path} already says all of this.\n"),
    };
    answer += &match &origin.note {
        Some(note) => format!("It links to the conversation {}.\n", links::to(note)),
        None => "It links to no conversation: none is exported for this session.\n".into(),
    };
    // The topics come only from this call's text, because the caller may not be allowed to read the
    // rest of the log.
    let topics = candidates::topics(&body(&arguments, layout, &origin, "##"));
    Ok(answer + &candidates::of_new_log(&path, &topics, layout)?)
}

fn origin(name: &str, layout: &Layout, session: &Session, now: &str) -> Result<Origin> {
    let exported = NoteList::open(&layout.conversations)?;
    let is_scripted = |head: &Head| head.keys.value(SCRIPTED).is_some_and(|it| it == "true");
    if name.trim().is_empty() {
        let note = conversations::of_session(&exported, &session.id).map(|file| file.path.clone());
        return Ok(Origin {
            day: time::date(now).into(),
            ended: Some(now.into()),
            project: session.project_name.clone(),
            repo: project::id(),
            is_scripted: (note.iter())
                .any(|path| Head::read(path).is_ok_and(|it| is_scripted(&it))),
            note,
            id: session.id.clone(),
        });
    }
    let advice =
        "give a path from unlogged_conversations, or leave `conversation` out to log this one";
    let file = exported.resolve(name, advice)?;
    let head = Head::read(&file.path)?;
    let given = |key| head.keys.value(key).filter(|value| !value.is_empty());
    Ok(Origin {
        day: head.day(&conversations::DATE_KEYS, file).to_string(),
        ended: given("updated").filter(|it| time::unix(it).is_some() && !it.contains('[')),
        project: given("project").unwrap_or_default(),
        repo: given(REPO).or(given("project_dir")),
        is_scripted: is_scripted(&head),
        note: Some(file.path.clone()),
        id: conversations::id(&head).unwrap_or_default(),
    })
}

impl Origin {
    fn shares_project_with(&self, log: &Head) -> bool {
        match &self.repo {
            Some(repo) if project::matches(repo) => log.is_of_this_project(),
            repo => {
                let name = log.keys.value("project").unwrap_or_default();
                log.keys.value(REPO) == *repo && (repo.is_some() || name == self.project)
            }
        }
    }
}

fn new_log(arguments: &Arguments, layout: &Layout, origin: &Origin, today: &str) -> String {
    let (keys, day) = (layout.text(Phrase::LOG_KEYS), &origin.day);
    let mut keys = format!("{keys}\ncreated: {day}\nupdated: {today}\n");
    for (key, value) in [
        (ENDED, origin.ended.clone()),
        (
            "project",
            (!origin.project.is_empty()).then(|| edit::value(&origin.project)),
        ),
        (REPO, origin.repo.as_deref().map(frontmatter::quote)),
        (SCRIPTED, origin.is_scripted.then(|| "true".into())),
    ] {
        keys.extend(value.map(|value| format!("{key}: {value}\n")));
    }
    let body = body(arguments, layout, origin, "##");
    format!("{}\n{body}\n", edit::top(&arguments.title, &keys))
}

/// The link to the conversation, and each section that has something to say.
fn body(arguments: &Arguments, layout: &Layout, origin: &Origin, level: &str) -> String {
    let label = layout.text(Phrase::CONVERSATION);
    let link = |note| format!("{label}: {}", links::to(note));
    let mut top = Vec::from_iter(origin.note.as_deref().map(link));
    top.extend(conversations::marker(&origin.id));
    let list = |bullet, texts| edit::items(bullet, texts).join("\n");
    let marker = format!("- {}", layout.text(Phrase::CANDIDATE));
    let candidates = list(&marker, &arguments.candidates);
    let knowledge = format!("{}\n\n{candidates}", Lenient.block(&arguments.knowledge));
    let sections = [
        (Phrase::GOAL, Lenient.block(&arguments.goal)),
        (Phrase::SUMMARY, Lenient.block(&arguments.summary)),
        (Phrase::OUTPUT, list("-", &arguments.output)),
        (Phrase::KNOWLEDGE, knowledge),
        (Phrase::NEXT_STEPS, list("- [ ]", &arguments.next_steps)),
        (Phrase::AI_USE, Lenient.block(&arguments.ai_use)),
    ];
    let mut body = top.join(" ");
    for (heading, text) in sections.iter().filter(|(_, text)| !text.trim().is_empty()) {
        body += &format!("\n\n{level} {}\n\n{}", layout.text(*heading), text.trim());
    }
    body.trim_start().to_owned()
}

/// Whether this very call was made before, as happens when a client retries.
fn holds(log: &str, arguments: &Arguments, layout: &Layout, origin: &Origin) -> bool {
    wording::holds(
        frontmatter::split(log).1,
        &body(arguments, layout, origin, "##"),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::{from_value, json};

    #[test]
    fn a_dutch_log_has_kennisbanks_keys_and_headings() {
        let arguments = json!({
            "title": "Cache: \"koud\"", "summary": "Gemeten.\n## Doel", "candidates": ["Cache"],
            "next_steps": ["- Meet opnieuw"],
        });
        let layout = json!({"language": "nl", "headings": {"next-steps": "Te doen"}});
        let origin = Origin {
            day: "2026-05-03".into(),
            ended: Some("2026-05-03T17:30:00+02:00".into()),
            project: "app".into(),
            repo: Some("git.example/acme/app".into()),
            is_scripted: false,
            note: Some("raw/raw-cc-1.md".into()),
            id: "abc".into(),
        };
        let (arguments, layout) = (from_value(arguments).unwrap(), from_value(layout).unwrap());
        let log = new_log(&arguments, &layout, &origin, "2026-05-04");
        assert_eq!(
            log,
            r#"---
title: "Cache: \"koud\""
type: raw
tags: [claude-sessie]
status: afgerond
source: claude-sessie
created: 2026-05-03
updated: 2026-05-04
ended: 2026-05-03T17:30:00+02:00
project: "app"
repo: "git.example/acme/app"
---

# Cache: "koud"

Gesprek: [[raw-cc-1]] <!-- session_id: abc -->

## Samenvatting

Gemeten.
#### Doel

## Nieuwe kennis

- wiki-kandidaat: Cache

## Te doen

- [ ] Meet opnieuw
"#
        );
        assert!(holds(&log, &arguments, &layout, &origin));
    }
}
