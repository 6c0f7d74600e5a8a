//! Quotes a passage from the vault when it clearly bears on a prompt, and otherwise says nothing.

mod evidence;
mod pieces;
mod quotation;
mod vocabulary;

use evidence::Evidence;
use notes::cut::brief;
use serde::Deserialize;
use vaulthook_sdk::search::{self, Filter, Hit};
use vaulthook_sdk::state::{self, Lifetime};
use vaulthook_sdk::{Event, Kind, Result, host, reply, settings, vault};

vaulthook_sdk::plugin!(include_str!("../manifest.json"), handle);

/// The running conversation and its log often come first, so a third note is asked for.
const HITS: u32 = 3;
/// A conversation's note, and a log of it, have the session's id within this much.
const TOP_BYTES: u32 = 16 << 10;
const PRIORITY: u8 = 100;

#[derive(Deserialize)]
struct Settings {
    shared: Option<Vec<String>>,
}

fn handle(event: Event) -> Result {
    let Kind::Prompt(prompt) = &event.kind else {
        return Ok(());
    };
    let filters = Vec::from_iter(settings::<Settings>()?.shared.map(Filter::ThisProjectOr));
    let mut candidates = Vec::new();
    for piece in pieces::of(prompt) {
        host::explain(&format!("looking for “{}”", brief(piece.text, 100)));
        if let Some(hit) = best_note(piece.text, &filters, &event.session.id)? {
            let evidence = Evidence::of(&hit.words, &piece);
            host::explain(&format!("the best note is {}: {evidence}", hit.path));
            candidates.extend(evidence.is_clear().then_some((evidence.strength, hit)));
        }
    }
    match candidates.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((_, hit)) => quote_once(&hit),
        None => Ok(()),
    }
}

/// The best note that is not of the running conversation.
fn best_note(text: &str, filters: &[Filter], session_id: &str) -> Result<Option<Hit>> {
    if !vocabulary::has_a_subject(text) {
        host::explain("it has only everyday words");
        return Ok(None);
    }
    let found = search::related(text, filters, HITS)?;
    for sentence in found.unsearched.iter().take(3) {
        host::explain(&format!("not searched: {sentence}"));
    }
    let is_running = |hit: &Hit| {
        let top = vault::read_range(&hit.path, 0, TOP_BYTES).unwrap_or_default();
        let top = String::from_utf8_lossy(&top);
        let mut ids = top.lines().filter(|line| line.contains("session_id"));
        !session_id.is_empty() && ids.any(|line| has_id(line, session_id))
    };
    let best = found.hits.into_iter().find(|hit| !is_running(hit));
    if best.is_none() {
        host::explain("no note that this session may search has one of its rarer words");
    }
    Ok(best)
}

fn has_id(line: &str, id: &str) -> bool {
    line.split([' ', '"', '\'']).any(|word| word == id)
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
