//! Exported conversations: finding a session's note, and `unlogged_conversations`.

use crate::head::Head;
use crate::layout::Layout;
use crate::note_list::{MAX_PARSED_BYTES, NoteList};
use crate::page::Page;
use crate::paths::folder_glob;
use crate::skipped::Skipped;
use notes::cut::brief;
use notes::links::{self, key, stem};
use notes::time::{self, Date};
use serde::Deserialize;
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use vaulthook_sdk::{Result, Session, vault::File};

const PAGE_CONVERSATIONS: usize = 20;

/// The properties that hold a conversation's id. KennisBank's own importer writes `source_id`.
const ID_KEYS: [&str; 2] = ["session_id", "source_id"];

pub const DATE_KEYS: [&str; 2] = ["date", "created"];

#[derive(Deserialize)]
pub struct Arguments {
    days: Option<u16>,
    #[serde(default)]
    page: Page,
}

pub fn id(head: &Head) -> Option<String> {
    ID_KEYS.iter().find_map(|key| head.keys.value(key))
}

/// Finds a session's note, even if it was renamed. Files with the short id in their path and recent
/// files are read first, so one read is nearly always enough.
pub fn of_session<'a>(conversations: &'a NoteList, session_id: &str) -> Option<&'a File> {
    let short = Some(notes::short_id(session_id)).filter(|it| !it.is_empty())?;
    let mut files: Vec<_> = conversations.files.iter().collect();
    files.sort_by_key(|file| Reverse((file.path.contains(short), file.modified_unix_ms)));
    files.into_iter().find(|file| {
        Head::read(&file.path).is_ok_and(|head| id(&head).as_deref() == Some(session_id))
    })
}

/// Returns a comment with the session's id, which ties a log to its conversation even if a rename
/// breaks the link.
pub fn marker(session_id: &str) -> Option<String> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
    let is_usable = !session_id.is_empty() && session_id.chars().all(is_plain);
    is_usable.then(|| format!("<!-- session_id: {session_id} -->"))
}

/// The ids in a log's markers or frontmatter.
fn ids_in(log: &str) -> impl Iterator<Item = &str> {
    let after_keys = ID_KEYS.into_iter().flat_map(|key| log.split(key).skip(1));
    let ids = after_keys.filter_map(|rest| rest.strip_prefix(':')?.split_whitespace().next());
    ids.map(|id| id.trim_matches(['"', '\'']))
}

pub fn unlogged(arguments: Arguments, layout: &Layout, session: &Session) -> Result<String> {
    let conversations = NoteList::open(&layout.conversations)?;
    let mut skipped = Skipped::default();
    let (mut ids, mut names) = (HashSet::new(), HashSet::new());
    // Logs from before vaulthook name no conversation, so they are matched to one by their date.
    let mut unlinked = BTreeMap::<Date, Vec<String>>::new();
    for file in NoteList::open(&[folder_glob(&layout.log)])?.files {
        if !conversations.contains(&file.path)
            && let Some(log) = skipped.keep(notes::read_lossy(&file.path, MAX_PARSED_BYTES))
        {
            let linked: Vec<_> = (links::find(&log).iter())
                .filter_map(|(target, _)| conversations.follow(target, &file.path))
                .map(|conversation| key(stem(&conversation.path)))
                .collect();
            if linked.is_empty() && ids_in(&log).next().is_none() {
                let day = Head::of(&log).day(&DATE_KEYS, &file);
                unlinked.entry(day).or_default().push(file.path);
            }
            names.extend(linked);
            ids.extend(ids_in(&log).map(str::to_owned));
        }
    }

    let mut heads = Vec::new();
    for file in &conversations.files {
        if let Some(head) = skipped.keep(Head::read(&file.path)) {
            if names.contains(&key(stem(&file.path))) {
                ids.extend(id(&head));
            } else {
                heads.push((head.day(&DATE_KEYS, file), file, head));
            }
        }
    }
    let since = arguments.days.map_or(Ok(Date::MIN), time::days_ago)?;
    heads.sort_by_key(|(day, file, _)| Reverse((*day, file.modified_unix_ms)));
    // Each id is listed once, although an old script and the exporter may both have a note of it.
    heads.retain(|(day, _, head)| *day >= since && id(head).is_none_or(|id| ids.insert(id)));

    let (shown, more) = arguments.page.of(&heads, PAGE_CONVERSATIONS)?;
    let total = heads.len();
    let mut answer = format!("Conversations without a log, newest first: {total}\n");
    for (day, file, head) in shown {
        let mut facts = vec![day.to_string()];
        facts.extend(head.keys.value("project").map(|it| brief(&it, 100)));
        facts.extend(head.title.as_ref().map(|it| brief(it, 100)));
        answer += &format!("- {}: {}\n", file.path, facts.join(", "));
        if id(head).is_some_and(|id| id == session.id) {
            answer += "  This is the current conversation.\n";
        } else if let Some(logs) = unlinked.get(day) {
            let logs = brief(&logs.join(", "), 300);
            answer += &format!("  May already be covered by: {logs}\n");
        }
    }
    Ok(answer + &more + &skipped.report())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_are_read_from_markers_and_old_frontmatter() {
        let log = format!(
            "---\nsource_id: \"old-1\"\n---\nSee {}\n",
            marker("new-2").unwrap()
        );
        assert_eq!(ids_in(&log).collect::<Vec<_>>(), ["new-2", "old-1"]);
    }

    #[test]
    fn an_id_cannot_end_its_comment() {
        assert_eq!(marker("a --> b"), None);
    }
}
