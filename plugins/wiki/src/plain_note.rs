//! `save_note`: keeps a text that is no log, article or lesson.

use crate::head::Head;
use crate::layout::Layout;
use crate::paths;
use crate::{edit, wording};
use notes::{escape::Policy::Lenient, frontmatter, links, project, saving, time, title};
use serde::Deserialize;
use vaulthook_sdk::{Result, Session, host, vault};

#[derive(Deserialize)]
pub struct Arguments {
    title: String,
    text: String,
    #[serde(default)]
    tags: Vec<String>,
}

pub fn save(arguments: Arguments, layout: &Layout, session: &Session) -> Result<String> {
    let (slug, text) = (
        title::file_slug(&arguments.title)?,
        Lenient.block(&arguments.text),
    );
    if text.trim().is_empty() {
        return Err("`text` is empty; give what the note should say".into());
    }
    let now = host::now();
    let today = time::date(&now);
    let is_same = |note: &Head| note.has_title(&arguments.title) && note.is_of_this_project();
    let path = paths::path_for(layout.note()?, today, &slug, is_same)?;
    let before = saving::read(&path)?;
    let mut note = before.clone().unwrap_or_else(|| {
        let (tags, name) = (
            edit::tags(&arguments.tags),
            edit::value(&session.project_name),
        );
        let keys = format!("{tags}created: {today}\nupdated: {today}\nproject: {name}\n");
        edit::top(&arguments.title, &(keys + &project::property()))
    });
    if before.is_some() && wording::holds(frontmatter::split(&note).1, &text) {
        return Ok(format!("{path} already says all of this."));
    }
    edit::append(&mut note, text.trim());
    edit::set_date(&mut note, "updated", today);
    vault::write(&path, &note)?;
    let verb = before.map_or("Saved", |_| "Added to");
    Ok(format!(
        "{verb} {path}; link to it as {}.",
        links::to(&path)
    ))
}
