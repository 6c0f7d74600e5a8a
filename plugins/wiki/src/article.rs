//! `wiki_article`: creates an article, adds to one or corrects one, and cites the log.

use crate::candidates::MISSING_LOG;
use crate::head::Head;
use crate::layout::Layout;
use crate::note_list::NoteList;
use crate::own_notes::OwnNotes;
use crate::paths::{self, folder_glob};
use crate::phrase::Phrase;
use crate::{edit, replace, wording};
use notes::links::{self, stem};
use notes::{escape::Policy::Lenient, saving, title};
use serde::Deserialize;
use std::collections::HashSet;
use vaulthook_sdk::{Result, host, optional, vault};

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
    replaces: String,
    separate: bool,
}

pub fn write(mut arguments: Arguments, layout: &Layout) -> Result<String> {
    if edit::items("-", &arguments.points).is_empty() {
        return Err("`points` is empty; give at least one thing that the log teaches".into());
    }
    let is_correction = !arguments.replaces.trim().is_empty();
    let logs = NoteList::open(&[folder_glob(&layout.log)])?;
    let log = match arguments.log.trim() {
        "" if is_correction => None,
        "" => return Err(format!("{MISSING_LOG}; only a correction can do without it").into()),
        name => Some(links::to(&logs.resolve(name, MISSING_LOG)?.path)),
    };
    let now = host::now();
    let today = notes::time::date(&now);
    let path = match existing(&arguments, layout, today)? {
        Some(path) => path,
        None if is_correction => return Err("no article has that `title`; give its `path`".into()),
        None => new_path(&mut arguments, layout, today)?,
    };
    let before = saving::read(&path)?;
    let new = || blank(&arguments, layout, today);
    let mut note = before.clone().unwrap_or_else(new);
    if is_correction {
        replace::strike_point(&mut note, &arguments.replaces, today)?;
    }
    extend(&mut note, &arguments, layout, log.as_deref());
    if before.as_ref() == Some(&note) {
        return Ok(format!("{path} already says all of this."));
    }
    edit::set_date(&mut note, "updated", today);
    vault::write(&path, &note)?;
    list_for_rebuild(&path, layout)?;
    let verb = if is_correction {
        "Corrected"
    } else {
        before.map_or("Created", |_| "Extended")
    };
    let link = links::to(&path);
    Ok(format!("{verb} {path}; link to it as {link}."))
}

/// Finds the article with that path, title or alias, wherever in the wiki the user has moved it.
fn existing(arguments: &Arguments, layout: &Layout, today: &str) -> Result<Option<String>> {
    let (articles, wanted) = (
        NoteList::open(&[folder_glob(&layout.article)])?,
        &arguments.title,
    );
    if !arguments.path.trim().is_empty() {
        let advice = "`path` is for an existing article; for a new one give only `title`";
        return Ok(Some(
            articles.resolve(&arguments.path, advice)?.path.clone(),
        ));
    }
    if wanted.trim().is_empty() {
        return Err("give `title` for a new article, or `path` for an existing one".into());
    }
    let usual = paths::path(&layout.article, today, &title::file_slug(wanted)?);
    let names = [stem(&usual), wanted].map(title::key);
    let has_name = |path: &str| names.contains(&title::key(stem(path)));
    let is_meant = |path: &&String| {
        Head::read(path).is_ok_and(|head| {
            // A file's name counts only if the user chose it, as two titles can share a slug.
            let own = head
                .title
                .as_deref()
                .and_then(|it| title::file_slug(it).ok());
            let is_slug = own.is_some_and(|own| title::slug(stem(path)).ends_with(&own));
            head.has_title(wanted) || (has_name(path) && !is_slug)
        })
    };
    let mut paths = Vec::from_iter(articles.files.iter().map(|file| &file.path));
    paths.sort_by_cached_key(|path| (**path != usual, !has_name(path)));
    let found = paths.into_iter().find(is_meant);
    if found.is_none() {
        // An article that an editor has just emptied to save it may be the one with this title.
        let mut empty = articles.files.iter().filter(|file| file.size == 0);
        empty.try_for_each(saving::ensure_finished)?;
    }
    Ok(found.cloned())
}

/// A new article on the subject of one of the user's own notes must be asked for, and links to it.
fn new_path(arguments: &mut Arguments, layout: &Layout, today: &str) -> Result<String> {
    let mut slug = title::file_slug(&arguments.title)?;
    if let Some(own) = OwnNotes::find(layout)?.on(&arguments.title) {
        if !arguments.separate {
            return Err(format!(
                "the user already has a note on this subject, {own}, so no article was made. It is theirs to edit: tell them what it may lack, or, if they want an article beside it, call again with separate=true"
            )
            .into());
        }
        arguments.related.push(own.clone());
        // With the same name, the user's links to their note could lead to the article.
        if links::key(stem(own)) == links::key(stem(&paths::path(&layout.article, today, &slug))) {
            slug += "-wiki";
        }
    }
    paths::path_for(&layout.article, today, &slug, |_| false)
}

fn blank(arguments: &Arguments, layout: &Layout, today: &str) -> String {
    let (keys, tags) = (
        layout.text(Phrase::ARTICLE_KEYS),
        edit::tags(&arguments.tags),
    );
    let keys = format!("{keys}\n{tags}created: {today}\nupdated: {today}\n");
    edit::top(&arguments.title, &keys)
}

/// Adds whatever a section lacks. A missing section goes before the next one that exists.
fn extend(note: &mut String, arguments: &Arguments, layout: &Layout, log: Option<&str>) {
    let link = |name: &String| match name.contains("[[") {
        true => name.clone(),
        false => links::to(name.trim()),
    };
    let related = arguments.related.iter().filter(|it| !it.trim().is_empty());
    let related: Vec<_> = related.map(link).collect();
    let provenance = log.map(|log| match edit::item(&arguments.candidate) {
        topic if topic.is_empty() => format!("- {log}"),
        topic => format!("- {topic}: {log}"),
    });
    let block = |text| vec![Lenient.block(text)];
    let parts = [
        (Phrase::DEFINITION, block(&arguments.definition)),
        (Phrase::CONTEXT, block(&arguments.context)),
        (Phrase::POINTS, edit::items("-", &arguments.points)),
        (Phrase::RELATED, edit::items("-", &related)),
        (Phrase::SOURCES, edit::items("-", &arguments.sources)),
        (Phrase::PROVENANCE, Vec::from_iter(provenance)),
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
            extend(&mut note, &arguments, &Layout::default(), Some("[[log]]"));
            assert_eq!(
                note,
                "# Retry\n\n## Definition\n\nA delay.\n\n\
                 ## Key points\n* doubles each time\n- Add `jitter`.\n\n## Mine\nKeep.\n\n\
                 ## Related\n\n- [[queue]]\n\n## Provenance\n\n\
                 - Backoff: [[log]]\n"
            );
        }
    }
}
