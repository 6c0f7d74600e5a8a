//! `update_project_context`: changes the note that each of this project's sessions starts with.

use crate::layout::Layout;
use crate::phrase::Phrase;
use crate::{edit, replace, wording};
use notes::{cut::brief, project, time};
use serde::Deserialize;
use vaulthook_sdk::{Result, host, reply, vault};

/// The longest fact. It is kept short because every session pays for it.
const MAX_CHARS: usize = 1000;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Arguments {
    text: String,
    replaces: String,
}

pub fn update(arguments: Arguments, layout: &Layout) -> Result<String> {
    // An embed would bring its note into later sessions, and that note may be another project's.
    let text = edit::item(&arguments.text).replace("![[", "! [[");
    let replaces = arguments.replaces.trim();
    if text.chars().count() > MAX_CHARS || (text.is_empty() && replaces.is_empty()) {
        return Err(
            format!("give `text` of at most {MAX_CHARS} characters, `replaces`, or both").into(),
        );
    }
    let (path, mut note) = project::note_to_write(layout.project_context()?)?;
    let now = host::now();
    let (today, mut changes) = (time::date(&now), Vec::new());
    if !replaces.is_empty() {
        replace::strike_point(&mut note, replaces, today)?;
        changes.push(format!("struck out “{}”", brief(replaces, 200)));
    }
    let words = wording::blocks(&text);
    let says_it = |entry: &cerebrum::Entry| wording::blocks(entry.undated()) == words;
    if !text.is_empty()
        && !cerebrum::all_entries(&cerebrum::visible(&note))
            .iter()
            .any(says_it)
    {
        let (heading, item) = (layout.text(Phrase::UPDATES), format!("- [{today}] {text}"));
        let sections = edit::sections(&note);
        match edit::find(&sections, heading) {
            Some(section) => edit::insert(&mut note, edit::own_end(&sections, section), &item),
            None => edit::append(&mut note, &format!("## {heading}\n\n{item}")),
        }
        changes.push(format!("added “{}”", brief(&text, 200)));
    }
    if changes.is_empty() {
        return Ok(format!("{path} already says this."));
    }
    edit::set_date(&mut note, "updated", today);
    vault::write(&path, &note)?;
    reply::notify(&format!("in {path}: {}", changes.join(", and ")));
    Ok(format!("Updated {path}."))
}
