//! `complete_step`: ticks off a next step in this project's logs.

use crate::head::Head;
use crate::layout::Layout;
use crate::note_list::NoteList;
use crate::paths::folder_glob;
use crate::replace;
use notes::{cut::brief, saving, steps};
use serde::Deserialize;
use vaulthook_sdk::{Result, reply, vault};

#[derive(Deserialize)]
pub struct Arguments {
    text: String,
}

pub fn complete(arguments: Arguments, layout: &Layout) -> Result<String> {
    let mut open = Vec::new();
    for file in NoteList::open(&[folder_glob(&layout.log)])?.files {
        if Head::read(&file.path).is_ok_and(|head| head.is_of_this_project())
            && let Ok(log) = vault::read(&file.path)
        {
            let steps = steps::all(&log).into_iter().filter(|step| step.is_open);
            open.extend(steps.map(|step| (file.path.clone(), step)));
        }
    }
    let found = replace::meant(&arguments.text, &open, |(_, step)| &step.text);
    let found = found.map_err(|count| replace::unclear(count, "text", "open step"))?;
    let mut paths = Vec::new();
    for of_one_log in found.chunk_by(|a, b| a.0 == b.0) {
        let path = &*of_one_log[0].0;
        let mut log = saving::read(path)?.unwrap_or_default();
        of_one_log
            .iter()
            .rev()
            .for_each(|(_, step)| step.tick(&mut log));
        vault::write(path, &log)?;
        paths.push(path);
    }
    reply::notify(&format!("ticked off: {}", brief(&found[0].1.text, 300)));
    Ok(format!("Ticked off in {}.", paths.join(", ")))
}
