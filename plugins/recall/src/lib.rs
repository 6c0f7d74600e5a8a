//! Quotes a passage from the vault, or a lesson, when it clearly bears on a prompt.
//! Otherwise it says nothing.

mod advice;
mod evidence;
mod passage;
mod pieces;
mod quotation;
mod terms;
mod vocabulary;

use serde::Deserialize;
use vaulthook_sdk::{Event, Kind, Result, settings};

vaulthook_sdk::plugin!(include_str!("../manifest.json"), handle);

#[derive(Deserialize)]
struct Settings {
    shared: Option<Vec<String>>,
    lessons: Option<Vec<String>>,
}

fn handle(event: Event) -> Result {
    let Kind::Prompt(prompt) = &event.kind else {
        return Ok(());
    };
    let settings: Settings = settings()?;
    match settings.lessons {
        Some(lessons) => advice::give(prompt, &lessons),
        None => passage::give(prompt, &event.session.id, settings.shared),
    }
}
