//! `vault_get` and `vault_context`: one note, alone or among its neighbours.

use crate::layout::Layout;
use crate::note_list::{MAX_NOTE_BYTES, MAX_NOTE_MIB, MAX_PARSED_BYTES, NoteList};
use crate::page::Page;
use crate::place;
use crate::skipped::Skipped;
use memchr::memmem::Finder;
use notes::cut::{self, brief};
use notes::fold::{fold, fold_into};
use notes::links;
use notes::{frontmatter, prose};
use serde::Deserialize;
use std::collections::HashSet;
use vaulthook_sdk::{Result, reply, vault};

/// Agents cut or refuse a tool's answer from about 10,000 characters.
const PAGE_CHARS: usize = 8000;

const MISSING: &str = "find the note's path with vault_search";

#[derive(Deserialize)]
pub struct GetArguments {
    note: String,
    heading: Option<String>,
    line: Option<usize>,
    #[serde(default)]
    page: Page,
}

#[derive(Deserialize)]
pub struct ContextArguments {
    note: String,
    tokens: Option<u32>,
}

pub fn get(arguments: GetArguments, layout: &Layout) -> Result<String> {
    let all = NoteList::reachable(layout.shared.as_deref())?;
    let file = all.resolve(&arguments.note, MISSING)?;
    let note = notes::read_lossy(&file.path, MAX_NOTE_BYTES)?;
    // A `#` may be a part of the note's name.
    let linked = (links::parse(&arguments.note).1).filter(|_| !file.path.contains('#'));
    let heading = arguments.heading.as_deref().or(linked);
    let text = match (heading.filter(|name| !name.is_empty()), arguments.line) {
        (Some(name), _) if name.starts_with('^') => place::block(&note, name),
        (Some(name), _) => place::section(&note, name),
        (None, Some(line)) => place::from_line(&note, line),
        (None, None) => Ok(note),
    };
    let text = text.map_err(|cause| format!("{} {cause}", file.path))?;
    let pages = pages(&text);
    let (page, more) = arguments.page.of(&pages, 1)?;
    let mut answer = format!("{}\n\n{}\n{more}", file.path, page.concat().trim_end());
    if file.size > MAX_NOTE_BYTES.into() {
        answer += &format!("Only the first {MAX_NOTE_MIB} MiB of this note are read.");
    }
    Ok(answer)
}

fn pages(mut text: &str) -> Vec<&str> {
    let mut pages = Vec::new();
    while !text.is_empty() {
        let (page, rest) = text.split_at(match cut::beginning(text, PAGE_CHARS).len() {
            // A grapheme that is longer than a page has to be split, or the loop would never end.
            0 => text.floor_char_boundary(PAGE_CHARS),
            length => length,
        });
        pages.push(page);
        text = rest;
    }
    pages
}

/// Answers with a note, its links and its backlinks. Each of the two lists takes up to a quarter of
/// the token budget, and the note takes the rest.
pub fn context(arguments: ContextArguments, layout: &Layout) -> Result<String> {
    let all = NoteList::reachable(layout.shared.as_deref())?;
    let path = &all.resolve(&arguments.note, MISSING)?.path;
    let note = notes::read_lossy(path, MAX_PARSED_BYTES)?;
    let budget = arguments.tokens.unwrap_or(2000);

    let mut seen = HashSet::from([path.clone()]);
    let mut targets = Vec::new();
    for (name, _) in links::find(&note) {
        let found = all.follow(&name, path).map(|file| &file.path);
        if seen.insert(found.unwrap_or(&name).clone()) {
            targets.push(found.ok_or(name));
        }
    }
    let outgoing = targets.iter().map(|target| match target {
        Ok(path) => format!("{path}: {}", opening(path)),
        Err(name) if links::is_attachment(name) => format!("{} (attachment)", brief(name, 100)),
        Err(name) => format!("{} (no such note)", brief(name, 100)),
    });
    let mut skipped = Skipped::default();
    let mut incoming = backlinks(&all, path, &mut skipped);
    let conversations = NoteList::open(&layout.conversations)?;
    incoming.sort_by_key(|(from, _)| conversations.contains(from));
    let incoming = (incoming.iter()).map(|(from, line)| format!("{from}: {line}"));
    let lists = list("Links", outgoing, budget / 4)
        + &list("Backlinks", incoming, budget / 4)
        + &skipped.report();

    let mut limit = note.len().min(budget as usize * 4);
    loop {
        let text = cut::shorten(note.trim_end(), limit);
        let cut = match note.trim_end() == text {
            true => "",
            false => "(cut; vault_get has the rest)\n",
        };
        let answer = format!("{path}\n\n{text}\n{cut}{lists}");
        if limit == 0 || reply::tokens(&answer) <= budget {
            return Ok(answer);
        }
        limit = limit * 9 / 10;
    }
}

fn list(title: &str, items: impl ExactSizeIterator<Item = String>, budget: u32) -> String {
    let total = items.len();
    let mut list = format!("\n{title} ({total}):\n");
    for (index, item) in items.enumerate() {
        let longer = format!("{list}- {item}\n");
        if reply::tokens(&longer) > budget {
            return list + &format!("- {} more; raise `tokens` to see them\n", total - index);
        }
        list = longer;
    }
    list
}

/// A note's first line of prose.
fn opening(path: &str) -> String {
    match notes::read_lossy(path, 8 << 10) {
        Ok(note) => {
            let text = prose::without_comments(frontmatter::split(&note).1);
            let is_prose = |line: &&str| !line.trim().is_empty() && !line.starts_with('#');
            brief(text.lines().find(is_prose).unwrap_or("(empty)"), 160)
        }
        Err(error) => format!("({})", error.message()),
    }
}

/// The notes that link to `path`, each with the line that does.
fn backlinks<'a>(all: &'a NoteList, path: &str, skipped: &mut Skipped) -> Vec<(&'a str, String)> {
    // To save time, a note is parsed only if it holds the name, or a Markdown link and the name's
    // longest ASCII word. Such a link percent-encodes all else, so without that word `%` is looked
    // for.
    let name = links::stem(path);
    let words = name.split(|c: char| !c.is_ascii_alphanumeric());
    let longest = words.filter(|it| !it.is_empty()).max_by_key(|it| it.len());
    let (plain, encoded) = (fold(name), fold(longest.unwrap_or("%")));
    let (plain, encoded) = (Finder::new(&plain), Finder::new(&encoded));
    let markdown_link = Finder::new("](");
    let mut folded = Vec::new();
    let mut found = Vec::new();
    for file in all.files.iter().filter(|file| file.path != path) {
        let from = file.path.as_str();
        let read = vault::read_range(from, 0, MAX_PARSED_BYTES);
        let read = Some(read).filter(|read| read.is_ok() || all.reaches(file));
        let Some(bytes) = read.and_then(|read| skipped.keep(read)) else {
            continue;
        };
        fold_into(&bytes, &mut folded);
        let holds = |finder: &Finder| finder.find(&folded).is_some();
        if holds(&plain) || (holds(&markdown_link) && holds(&encoded)) {
            let note = String::from_utf8_lossy(&bytes);
            let leads_here = |to: &str| all.follow(to, from).is_some_and(|it| it.path == path);
            let mut links = links::find(&note).into_iter();
            let link = links.find(|(target, _)| leads_here(target));
            let link = link.filter(|_| all.reaches(file));
            found.extend(link.map(|(_, line)| (from, brief(line, 160))));
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pages_add_up_to_the_note() {
        let note = "regel één\n".repeat(1000) + &"字".repeat(9000);
        let pages = pages(&note);
        assert_eq!(pages.concat(), note);
        assert!(pages.iter().all(|page| page.chars().count() <= PAGE_CHARS));
    }

    #[test]
    fn a_grapheme_longer_than_a_page_is_paged_too() {
        let note = format!("e{}", "\u{301}".repeat(2 * PAGE_CHARS));
        assert_eq!(pages(&note).concat(), note);
    }
}
