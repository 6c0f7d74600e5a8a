//! Adds a line for each conversation to the day's note: when, in which project, and what was asked.

use serde::Deserialize;
use vaulthook_sdk::state::{self, Lifetime};
use vaulthook_sdk::transcript::{Entry, Reader};
use vaulthook_sdk::{Event, Result, Session, host, optional, settings, vault};

vaulthook_sdk::plugin!(include_str!("../manifest.json"), handle);

const SUBJECT_LENGTH: usize = 100;
/// The kinds that hold most of a transcript's bytes.
const SKIP: [&str; 5] = [
    "assistant",
    "thinking",
    "tool-call",
    "tool-result",
    "subagent",
];

#[derive(Deserialize)]
struct Settings {
    path: Option<String>,
}

fn handle(event: Event) -> Result {
    // With a cursor, a turn costs the same however long the conversation is.
    let cursor = state::get(Lifetime::Session, "cursor");
    let Some(reader) = optional(Reader::open(cursor.as_deref(), &SKIP.map(String::from)))? else {
        return Ok(());
    };
    loop {
        let entries = reader.next()?;
        if entries.is_empty() {
            return Ok(state::set(Lifetime::Session, "cursor", &reader.cursor())?);
        }
        for prompt in entries.iter().filter(|entry| is_prompt(entry)) {
            note_first_of_day(&event.session, prompt)?;
        }
    }
}

fn is_prompt(entry: &Entry) -> bool {
    let details: serde_json::Value = entry.details.parse().unwrap_or_default();
    entry.kind == "user" && details["command"] != true && !entry.text.trim().is_empty()
}

fn note_first_of_day(session: &Session, prompt: &Entry) -> Result {
    // The prompt's own time, so that `vaulthook backfill` fills in the days gone by.
    let time = prompt.time.clone().unwrap_or_else(host::now);
    let (date, clock) = (&time[..10], &time[11..16]);
    if state::get(Lifetime::Session, date).is_some() {
        return Ok(());
    }
    state::set(Lifetime::Session, date, "noted")?;

    let path = settings::<Settings>()?.path;
    let path = path.as_deref().unwrap_or("daily/{date}.md");
    let path = path.replace("{date}", date);
    let note = optional(vault::read(&path))?.unwrap_or_default();
    // State is only a cache. The note itself says which conversations it has.
    let marker = block_id(&session.id);
    if note.contains(&marker) {
        return Ok(());
    }
    let newline = if note.contains("\r\n") { "\r\n" } else { "\n" };
    let is_open = !note.is_empty() && !note.ends_with('\n');
    let start = if is_open { newline } else { "" };
    let parts = [clock, &session.project_name, &prompt.text].map(as_plain_text);
    let parts: Vec<_> = parts.into_iter().filter(|part| !part.is_empty()).collect();
    let line = format!("{start}- {} {marker}{newline}", parts.join(" · "));
    Ok(vault::append(&path, &line)?)
}

/// Obsidian hides it, and can link to it. Codex's ids begin with the time, so take the end.
fn block_id(session: &str) -> String {
    let id = session.replace(|c: char| !c.is_ascii_alphanumeric(), "");
    format!("^chat-{}", &id[id.len().saturating_sub(8)..])
}

/// One short line that cannot become a link, an image, a tag, HTML or a Dataview field.
fn as_plain_text(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    let words = words.filter(|word| !word.is_empty());
    let mut characters = words.flat_map(|word| " ".chars().chain(word.chars()));
    let mut line = String::new();
    for c in characters.by_ref().skip(1).take(SUBJECT_LENGTH) {
        if r"\`*_[]<>#|$%=~^&".contains(c) || (c == ':' && line.ends_with(':')) {
            line.push('\\');
        }
        line.push(c);
    }
    line.extend(characters.next().map(|_| '…'));
    line
}
