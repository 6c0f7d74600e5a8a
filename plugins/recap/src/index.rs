//! The latest notes of each project among those that a glob matches.
//!
//! Reading the top of every note would take too long for a session's start. So the index is kept in
//! the state, and only the notes that have changed since are read. It holds none of their text.

use crate::record::{Owner, Record};
use notes::listed;
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use vaulthook_sdk::state::{self, Lifetime};
use vaulthook_sdk::vault::{self, File};
use vaulthook_sdk::{Result, optional};

/// How many real notes are kept of each project, and how many scripted ones.
const KEPT: usize = 5;
/// The projects that were last worked on. The limit keeps the index within the state's 1 MiB.
const MAX_PROJECTS: usize = 300;
/// How many notes one start reads, the newest first. It bounds the time for the first one.
const MAX_READ: usize = 20_000;
/// How many notes are looked at again although they are not among a project's latest.
const MAX_WATCHED: usize = 10;
const DAY_SECONDS: u64 = 24 * 60 * 60;

/// Each project's records, the latest first.
pub type Index = BTreeMap<Owner, Vec<Record>>;

/// Brings the index of a glob up to date.
pub fn of(glob: &str, project_name: &str) -> Result<Index> {
    let key = |part| format!("{part} {glob}");
    let stored = |part| state::get(Lifetime::Vault, &key(part));
    let known = stored("notes").and_then(|json| serde_json::from_str::<Vec<_>>(&json).ok());
    let mut cursor = stored("cursor").filter(|_| known.is_some());
    let mut index = Index::from_iter(known.unwrap_or_default());

    // In a large vault the host may miss that a known note has changed, so the notes that matter
    // here are looked at one by one.
    let own = index
        .iter()
        .filter(|(owner, _)| owner.may_be_this_project(project_name));
    let own = own.flat_map(|(_, records)| records);
    let watched = stored("watched").unwrap_or_default();
    let mut changed = Vec::from_iter(watched.lines().filter_map(listed));
    for record in own {
        match cursor.as_ref().and_then(|_| listed(&record.path)) {
            Some(file) if file.modified_unix_ms == record.modified_unix_ms => {}
            Some(file) => changed.push(file),
            // The index does not know which note should take the place of one that is gone.
            None => cursor = None,
        }
    }
    let found = optional(vault::find_changed(glob, cursor.as_deref()))?;
    let (new, next_cursor) = found.unwrap_or_default();
    if cursor.is_none() {
        index.clear();
    }
    changed.extend(new);
    if !changed.is_empty() || cursor.is_none() {
        // A new note that names no project may be one that someone has yet to fill in.
        let is_recent =
            |file: &File| notes::time::now() < file.modified_unix_ms / 1000 + DAY_SECONDS;
        let unowned = update(&mut index, changed)
            .into_iter()
            .take(MAX_WATCHED / 2);
        add_watched(glob, unowned.filter(is_recent))?;
        let json = serde_json::to_string(&Vec::from_iter(&index))?;
        // An index that is too large to keep is only made again at the next start.
        if state::set(Lifetime::Vault, &key("notes"), &json).is_err() {
            return Ok(index);
        }
    }
    if cursor.as_ref() != Some(&next_cursor) {
        let _ = state::set(Lifetime::Vault, &key("cursor"), &next_cursor);
    }
    Ok(index)
}

/// Has later starts look at a resumed conversation's note, which may be far from the latest.
pub fn watch(glob: &str, session_id: &str) -> Result {
    let (key, id) = (format!("watched {glob}"), notes::short_id(session_id));
    let is_plain = !id.is_empty() && id.bytes().all(|byte| byte.is_ascii_alphanumeric());
    let watched = state::get(Lifetime::Vault, &key).unwrap_or_default();
    if let Some(above) = glob
        .strip_suffix("/*.md")
        .filter(|_| is_plain && !watched.contains(id))
    {
        let found = optional(vault::find(&format!("{above}/*{id}*.md")))?.unwrap_or_default();
        add_watched(glob, found.into_iter())?;
    }
    Ok(())
}

fn add_watched(glob: &str, files: impl Iterator<Item = File>) -> Result {
    let key = format!("watched {glob}");
    let watched = state::get(Lifetime::Vault, &key).unwrap_or_default();
    let new = files
        .map(|file| file.path)
        .filter(|path| watched.lines().all(|it| it != path));
    let paths = Vec::from_iter(
        new.chain(watched.lines().map(String::from))
            .take(MAX_WATCHED),
    );
    Ok(state::set(Lifetime::Vault, &key, &paths.join("\n"))?)
}

/// Returns the changed files that name no project, the newest first.
fn update(index: &mut Index, mut changed: Vec<File>) -> Vec<File> {
    changed.sort_by(|a, b| (b.modified_unix_ms, &b.path).cmp(&(a.modified_unix_ms, &a.path)));
    changed.dedup();
    changed.truncate(MAX_READ);
    let paths = HashSet::<&str>::from_iter(changed.iter().map(|file| &*file.path));
    for records in index.values_mut() {
        records.retain(|record| !paths.contains(&*record.path));
    }
    let mut unowned = Vec::new();
    for file in changed {
        match Record::read(file.clone()) {
            Some((owner, record)) => index.entry(owner).or_default().push(record),
            None => unowned.push(file),
        }
    }
    for records in index.values_mut() {
        records.sort_by(|a, b| b.order().cmp(&a.order()));
        let mut counts = [0; 2];
        records.retain(|record| {
            counts[usize::from(record.is_scripted)] += 1;
            counts[usize::from(record.is_scripted)] <= KEPT
        });
    }
    // A project with only scripted runs is dropped before any that a person has worked in.
    let rank = |records: &[Record]| records.iter().map(|it| (!it.is_scripted, it.time)).max();
    let mut ranked = Vec::from_iter(
        std::mem::take(index)
            .into_iter()
            .filter(|it| !it.1.is_empty()),
    );
    ranked.sort_by_key(|(_, records)| Reverse(rank(records)));
    index.extend(ranked.into_iter().take(MAX_PROJECTS));
    unowned
}
