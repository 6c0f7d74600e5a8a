//! `wiki_article`: creates an article or adds to one, citing the log for each point.

use crate::candidates::MISSING_LOG;
use crate::layout::{self, Layout, Phrase, folder_glob};
use crate::note_list::{Head, NoteList};
use crate::words::{self, slug};
use crate::{edit, links, wording};
use notes::{cut::brief, escape::Policy::Lenient, saving};
use serde::Deserialize;
use std::collections::HashSet;
use vaulthook_sdk::{Result, host, optional, vault};

/// How much of a point its provenance repeats.
const LABEL_CHARS: usize = 80;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Arguments {
    log: String,
    title: String,
    path: String,
    candidate: String,
    definition: String,
    context: String,
    points: Vec<String>,
    related: Vec<String>,
    sources: Vec<String>,
    tags: Vec<String>,
}

pub fn write(arguments: Arguments, layout: &Layout) -> Result<String> {
    if edit::items("-", &arguments.points).is_empty() {
        return Err("`points` is empty; give at least one thing that the log teaches".into());
    }
    let logs = NoteList::open(&[folder_glob(&layout.log)])?;
    let log = links::to(&logs.resolve(&arguments.log, MISSING_LOG)?.path);
    let now = host::now();
    let today = notes::time::date(&now);
    let path = choose_path(&arguments, layout, today)?;
    let before = saving::read(&path)?;
    let new = || blank(&arguments, layout, today);
    let mut note = before.clone().unwrap_or_else(new);
    extend(&mut note, &arguments, layout, &log);
    if before.as_ref() == Some(&note) {
        return Ok(format!("{path} already says all of this."));
    }
    edit::set_updated(&mut note, today);
    vault::write(&path, &note)?;
    list_for_rebuild(&path, layout)?;
    let verb = before.map_or("Created", |_| "Extended");
    let link = links::to(&path);
    Ok(format!("{verb} {path}; link to it as {link}."))
}

/// Returns the path of the article to write. An existing article with that title or alias is
/// preferred, wherever the user has moved it.
fn choose_path(arguments: &Arguments, layout: &Layout, today: &str) -> Result<String> {
    let articles = NoteList::open(&[folder_glob(&layout.article)])?;
    if !arguments.path.trim().is_empty() {
        let advice = "`path` is for an existing article; for a new one give only `title`";
        return Ok(articles.resolve(&arguments.path, advice)?.path.clone());
    }
    if arguments.title.trim().is_empty() {
        return Err("give `title` for a new article, or `path` for an existing one".into());
    }
    let new = layout::path(&layout.article, today, &words::file_slug(&arguments.title)?);
    let names = [slug(links::stem(&new)), slug(&arguments.title)];
    let paths = || articles.files.iter().map(|file| &file.path);
    let is_called = |head: Head| head.is_called(&arguments.title);
    let existing = (paths().find(|path| **path == new))
        .or_else(|| paths().find(|path| names.contains(&slug(links::stem(path)))))
        .or_else(|| paths().find(|path| Head::read(path).is_ok_and(is_called)));
    if existing.is_none() {
        // An article that an editor has just emptied to save it may be the one with this title.
        let mut empty = articles.files.iter().filter(|file| file.size == 0);
        empty.try_for_each(saving::ensure_finished)?;
    }
    Ok(existing.unwrap_or(&new).clone())
}

fn blank(arguments: &Arguments, layout: &Layout, today: &str) -> String {
    let tag = |tag: &String| tag.split('/').map(slug).collect::<Vec<_>>().join("/");
    let tags = arguments.tags.iter().map(tag).filter(|tag| !tag.is_empty());
    let tags: Vec<_> = tags.map(|tag| edit::value(&tag)).collect();
    let (keys, tags) = (layout.text(Phrase::ARTICLE_KEYS), tags.join(", "));
    let keys = format!("{keys}\ntags: [{tags}]\ncreated: {today}\nupdated: {today}\n");
    edit::top(&arguments.title, &keys)
}

/// Adds whatever a section lacks. A missing section goes before the next one that exists.
fn extend(note: &mut String, arguments: &Arguments, layout: &Layout, log: &str) {
    let link = |name: &String| match name.contains("[[") {
        true => name.clone(),
        false => links::to(name.trim()),
    };
    let related = arguments.related.iter().filter(|it| !it.trim().is_empty());
    let related: Vec<_> = related.map(link).collect();
    let mut labels = vec![arguments.candidate.clone()];
    labels.extend(arguments.points.iter().map(|point| label(point)));
    let labels = edit::items("-", &labels);
    let provenance = labels.iter().map(|label| format!("{label}: {log}"));
    let block = |text| vec![Lenient.block(text)];
    let parts = [
        (Phrase::DEFINITION, block(&arguments.definition)),
        (Phrase::CONTEXT, block(&arguments.context)),
        (Phrase::POINTS, edit::items("-", &arguments.points)),
        (Phrase::RELATED, edit::items("-", &related)),
        (Phrase::SOURCES, edit::items("-", &arguments.sources)),
        (Phrase::PROVENANCE, provenance.collect()),
    ];
    for (index, (heading, texts)) in parts.iter().enumerate() {
        let sections = edit::sections(note);
        let find = |heading: &Phrase| edit::find(&sections, layout.text(*heading));
        let section = find(heading);
        let content = section.map_or("", |section| &note[section.content.clone()]);
        // Each line is also read alone, because adjacent lines parse as one block but may each be a
        // point.
        let parts_of_content = content.lines().chain([content]);
        let mut known: HashSet<_> = parts_of_content.flat_map(wording::blocks).collect();
        let is_new = |text: &&str| {
            let blocks = wording::blocks(text).into_iter();
            blocks.fold(false, |new, block| new | known.insert(block))
        };
        let added: Vec<_> = texts.iter().map(String::as_str).filter(is_new).collect();
        let added = added.join("\n");
        if added.is_empty() {
            continue;
        }
        if let Some(section) = section {
            edit::insert(note, edit::own_end(&sections, section), &added);
        } else {
            let next = parts[index + 1..].iter().find_map(|part| find(&part.0));
            let text = format!("## {}\n\n{added}", layout.text(*heading));
            edit::insert(note, next.map_or(note.len(), |next| next.start), &text);
        }
    }
}

/// The start of a point, without the marks that a cut could leave open.
fn label(point: &str) -> String {
    let marks = ["[[", "]]", "**", "`"].iter();
    let plain = marks.fold(point.to_owned(), |text, mark| text.replace(mark, ""));
    brief(&plain, LABEL_CHARS).trim_end_matches('.').to_owned()
}

/// Adds the article to the list from which graphify updates its graph, if the vault has a graph.
fn list_for_rebuild(path: &str, layout: &Layout) -> Result {
    if vault::find(&layout.graph).is_ok_and(|reports| !reports.is_empty()) {
        let listed = optional(vault::read(&layout.needs_rebuild))?.unwrap_or_default();
        if !notes::clean(&listed).lines().any(|it| it.trim() == path) {
            let line = notes::on_new_line(&listed, &format!("{path}\n"));
            vault::append(&layout.needs_rebuild, &line)?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::{from_value, json};

    #[test]
    fn an_article_gains_only_what_it_lacks_in_the_right_places() {
        let arguments = from_value(json!({
            "candidate": "Backoff", "definition": "A delay.", "related": ["wiki/queue.md"],
            "points": ["Doubles each time.", "Add `jitter`."],
        }));
        let arguments = arguments.unwrap();
        let mut note = "# Retry\n\n## Key points\n* doubles each time\n\n## Mine\nKeep.".to_owned();
        for _ in 0..2 {
            extend(&mut note, &arguments, &Layout::default(), "[[log]]");
            assert_eq!(
                note,
                "# Retry\n\n## Definition\n\nA delay.\n\n\
                 ## Key points\n* doubles each time\n- Add `jitter`.\n\n## Mine\nKeep.\n\n\
                 ## Related\n\n- [[queue]]\n\n## Provenance\n\n\
                 - Backoff: [[log]]\n- Doubles each time: [[log]]\n- Add jitter: [[log]]\n"
            );
        }
    }
}
