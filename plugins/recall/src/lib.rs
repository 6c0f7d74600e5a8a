//! Quotes a passage from the vault, or a lesson, when it clearly bears on a prompt.
//! Otherwise it says nothing.

mod advice;
mod evidence;
mod pieces;
mod quotation;
mod terms;
mod vocabulary;

use evidence::Evidence;
use notes::cut::brief;
use serde::Deserialize;
use vaulthook_sdk::search::{self, Filter, Hit};
use vaulthook_sdk::state::{self, Lifetime};
use vaulthook_sdk::{Event, Kind, Result, host, reply, settings, vault};

vaulthook_sdk::plugin!(include_str!("../manifest.json"), handle);

const PRIORITY: u8 = 100;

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
    if let Some(lessons) = &settings.lessons {
        return advice::give(prompt, lessons);
    }
    let mut filters = vec![Filter::NotOfSession(event.session.id.clone())];
    filters.extend(settings.shared.map(Filter::ThisProjectOr));
    let mut candidates = Vec::new();
    for piece in pieces::of(prompt) {
        host::explain(&format!("looking for “{}”", brief(piece.text, 100)));
        if let Some((hit, notes)) = best_note(piece.text, &filters)? {
            let evidence = Evidence::of(&hit.words, &piece, notes);
            host::explain(&format!("the best note is {}: {evidence}", hit.path));
            candidates.extend(evidence.is_clear().then_some((evidence.strength, hit)));
        }
    }
    match candidates.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((_, hit)) => quote_once(&hit),
        None => Ok(()),
    }
}

/// The best note, and how many it is the best of.
fn best_note(text: &str, filters: &[Filter]) -> Result<Option<(Hit, u32)>> {
    if !vocabulary::has_a_subject(text) {
        host::explain("it has only everyday words");
        return Ok(None);
    }
    let found = search::related(text, filters, 1)?;
    for sentence in found.unsearched.iter().take(3) {
        host::explain(&format!("not searched: {sentence}"));
    }
    let best = found.hits.into_iter().next();
    if best.is_none() {
        host::explain("no note that this session may search has one of its rarer words");
    }
    Ok(best.map(|hit| (hit, found.total)))
}

/// If the best note has been quoted, the second best would only be a weaker memory.
fn quote_once(hit: &Hit) -> Result {
    // A log may repeat a conversation's words, and a note may have been renamed.
    let keys = [&hit.path, &hit.excerpt].map(|text| format!("{:x}", notes::hash(text)));
    if (keys.iter()).any(|key| state::get(Lifetime::Session, key).is_some()) {
        return Ok(());
    }
    let Some(text) = quotation::of(hit) else {
        return Ok(());
    };
    (keys.iter()).try_for_each(|key| state::set(Lifetime::Session, key, ""))?;
    reply::context(&text, &vault::locate(&hit.path)?, PRIORITY)?;
    let title = hit
        .title
        .as_ref()
        .map(|it| format!("“{}”, ", brief(it, 60)));
    let (title, path) = (title.unwrap_or_default(), &hit.path);
    reply::notify(&format!("quoted {title}{} ({path})", hit.date));
    Ok(())
}
