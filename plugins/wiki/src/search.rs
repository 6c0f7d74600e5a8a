//! `vault_search`: one pass over every note. There is no index that could go stale.

use crate::layout::Layout;
use crate::note_list::{self, ALL_NOTES, Head, MAX_NOTE_BYTES, MAX_NOTE_MIB, NoteList, Skipped};
use crate::page::Page;
use crate::rank::{Query, Relevance};
use notes::cut::brief;
use notes::fold::{fold, fold_into};
use serde::Deserialize;
use vaulthook_sdk::{Result, vault};

const PAGE_HITS: usize = 10;

#[derive(Deserialize)]
pub struct Arguments {
    query: String,
    #[serde(default)]
    folder: String,
    #[serde(default)]
    page: Page,
}

struct Hit<'a> {
    file: &'a vault::File,
    relevance: Relevance,
    is_conversation: bool,
    score: f32,
}

pub fn run(arguments: Arguments, layout: &Layout) -> Result<String> {
    let query = Query::parse(&arguments.query)?;
    let files = in_folder(NoteList::open(&[ALL_NOTES])?.files, &arguments.folder)?;
    let conversations = NoteList::open(&layout.conversations)?;
    let mut skipped = Skipped::default();
    let mut hits = Vec::new();
    let (mut path, mut note) = (Vec::new(), Vec::new());
    for file in &files {
        let Some(bytes) = skipped.keep(vault::read_range(&file.path, 0, MAX_NOTE_BYTES)) else {
            continue;
        };
        // Text in UTF-8 has no zero bytes, and text in UTF-16 has one for each ASCII character.
        if bytes[..bytes.len().min(256)].contains(&0) || bytes.starts_with(b"\xff\xfe") {
            skipped.add(format!(
                "{}, which is not UTF-8; save it in that encoding",
                file.path
            ));
        }
        if file.size > MAX_NOTE_BYTES.into() {
            skipped.add(format!("{} after its first {MAX_NOTE_MIB} MiB", file.path));
        }
        fold_into(file.path.as_bytes(), &mut path);
        fold_into(&bytes, &mut note);
        if let Some(relevance) = query.relevance(&path, &note) {
            hits.push(Hit {
                file,
                relevance,
                is_conversation: conversations.contains(&file.path),
                score: 0.0,
            });
        }
    }

    let relevances: Vec<_> = hits.iter().map(|hit| &hit.relevance).collect();
    let rarities = query.rarities(&relevances, files.len());
    let any_complete = hits.iter().any(|hit| hit.relevance.is_complete());
    hits.retain(|hit| hit.relevance.is_complete() == any_complete);
    for hit in &mut hits {
        hit.score = hit.relevance.score(&rarities);
    }
    hits.sort_by(|a, b| {
        (a.is_conversation.cmp(&b.is_conversation))
            .then(b.score.total_cmp(&a.score))
            .then(b.file.modified_unix_ms.cmp(&a.file.modified_unix_ms))
    });

    let (shown, more) = arguments.page.of(&hits, PAGE_HITS)?;
    let (found, total) = (hits.len(), files.len());
    let mut answer = match (found, any_complete) {
        (0, _) => format!("None of {total} notes matches. Try other or shorter words.\n"),
        (_, true) => format!("{found} of {total} notes match.\n\n"),
        (_, false) => format!("No note has every word; {found} of {total} have some.\n\n"),
    };
    answer.extend(shown.iter().map(|hit| describe(hit, &query)));
    Ok(answer + &more + &skipped.report())
}

fn in_folder(mut files: Vec<vault::File>, folder: &str) -> Result<Vec<vault::File>> {
    let name = folder.trim().trim_start_matches("./").trim_matches('/');
    if !matches!(name, "" | ".") {
        let prefix = fold(name) + "/";
        files.retain(|file| fold(&file.path).starts_with(&prefix));
        if files.is_empty() {
            let advice = "give its path from the vault's root, or leave `folder` out";
            return Err(format!("no notes are in {:?}; {advice}", brief(folder, 200)).into());
        }
    }
    Ok(files)
}

fn describe(hit: &Hit, query: &Query) -> String {
    let note = note_list::read(&hit.file.path, MAX_NOTE_BYTES).unwrap_or_default();
    let body = notes::frontmatter::split(&note).1;
    let mut entry = format!("- {}", hit.file.path);
    if let Some(title) = Head::of(&note).title {
        entry += &format!(": {}", brief(&title, 100));
    }
    if hit.is_conversation {
        entry += " (conversation)";
    }
    let best = query.best_line(body).filter(|line| !line.starts_with("# "));
    if let Some(line) = best.or_else(|| note_list::first_prose(body)) {
        entry += &format!("\n  {}", brief(line, 240));
    }
    entry + "\n"
}
