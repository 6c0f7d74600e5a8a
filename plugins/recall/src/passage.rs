//! Quotes one passage from the vault when it clearly bears on the prompt.

use crate::evidence::Evidence;
use crate::{pieces, quotation, vocabulary};
use notes::cut::brief;
use vaulthook_sdk::search::{self, Filter, Hit};
use vaulthook_sdk::state::{self, Lifetime};
use vaulthook_sdk::{Result, host, reply, vault};

const PRIORITY: u8 = 100;

/// With `shared`, only those notes and the project's own are searched.
pub fn give(prompt: &str, session_id: &str, shared: Option<Vec<String>>) -> Result {
    let mut filters = vec![Filter::NotOfSession(session_id.into())];
    filters.extend(shared.map(Filter::ThisProjectOr));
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

/// Says nothing if this session has had the hit already. The second best note does not stand in.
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
