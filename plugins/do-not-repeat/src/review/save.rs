//! Writes a review: at the end of the user's own entry, or for a project's entry into the vault.

use crate::rules::{Lesson, reviews};
use crate::settings::Settings;
use cerebrum::notation::{self, ADVICE};
use cerebrum::{Topic, pieces};
use notes::{project, saving};
use vaulthook_sdk::{Result, vault};

/// Returns the note's path, and the entry's id from now on.
pub fn save(lesson: &Lesson, review: &str, settings: &Settings) -> Result<(String, String)> {
    let (path, note, id) = if lesson.file.in_project {
        let template = (settings.reviewed.as_ref())
            .ok_or("the setting `reviewed` names no note for a project's reviews")?;
        let (path, mut note) = project::note_to_write(template)?;
        reviews::append(&mut note, lesson.entry.text, review);
        (path, note, reviews::id(lesson.entry.text))
    } else {
        let path = lesson.file.name.clone();
        let mut note = saving::read(&path)?.unwrap_or_default();
        let id = add_to_entry(&mut note, lesson, review)?;
        (path, note, id)
    };
    vault::write(&path, &note)?;
    Ok((path, id))
}

/// The note keeps its own line ends and comments, so the entry is found again in it as it is stored.
fn add_to_entry(note: &mut String, lesson: &Lesson, review: &str) -> Result<String> {
    let on_its_line = |note: &str| {
        let start = notes::after_bom(note);
        let visible = cerebrum::visible(&note[start..]);
        let entries = cerebrum::entries(&visible, Topic::DoNotRepeat).unwrap_or_default();
        let entry = entries.iter().find(|it| it.line == lesson.entry.line)?;
        Some((start + entry.at, entry.text.to_owned()))
    };
    let (start, text) = (on_its_line(note)
        .filter(|it| reviews::id(&it.1) == reviews::id(lesson.entry.text)))
    .ok_or("the note has changed meanwhile; try again")?;
    let mut at = end_of_prose(&text);
    if text[..at].ends_with(ADVICE) {
        note.replace_range(start + at - ADVICE.len()..start + at, "");
        at -= ADVICE.len();
    }
    let before = text[..at].trim_end();
    let is_ended = review == ADVICE || before.ends_with(['.', '!', '?', '。', ':']);
    let place = start + before.len()..start + at;
    note.replace_range(
        place,
        &format!("{} {review}", if is_ended { "" } else { "." }),
    );
    let reads_back = |text: &String| match review {
        ADVICE => notation::is_advice(text),
        _ => text.contains(review) && notation::is_in(text),
    };
    let changed = on_its_line(note).map(|it| it.1).filter(reads_back);
    Ok(reviews::id(&changed.ok_or(
        "that entry has no place for a review; ask the user to add it",
    )?))
}

/// Where an entry's last words end: before a code block, a comment, a block id or a table's edge.
fn end_of_prose(entry: &str) -> usize {
    let parts = Vec::from_iter(pieces(entry));
    let is_hidden = |piece: &&cerebrum::Piece| piece.code.is_none() && piece.at < entry.len();
    let hidden = parts.iter().rev().take_while(is_hidden);
    let mut end = entry.len();
    for piece in hidden {
        end = piece.at;
        if !piece.prose.trim().is_empty() {
            break;
        }
    }
    let text = entry[..end].trim_end().trim_end_matches('|').trim_end();
    let is_block_id = |id: &str| id.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
    let block = text.rsplit_once(" ^").filter(|(_, id)| is_block_id(id));
    block.map_or(text, |(before, _)| before).len()
}
