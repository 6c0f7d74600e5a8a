//! Session bookkeeping in OpenWolf's format: a header in memory.md, and hints about cerebrum.md.

mod header;
mod hint;
mod settings;

use settings::Settings;
use vaulthook_sdk::state::{self, Lifetime};
use vaulthook_sdk::{Event, Kind, Result, Session, host, optional, reply, vault};

vaulthook_sdk::plugin!(include_str!("../manifest.json"), handle);

/// This much of memory.md's end is searched for the session's header. It has room for the headers
/// of other sessions that start at the same time.
const TAIL: u32 = 16 << 10;

/// A longer cerebrum.md is neither thin nor a starter note, and need not be read.
const THIN_BYTES: u32 = 16 << 10;

fn handle(event: Event) -> Result {
    let Kind::SessionStart(reason) = event.kind else {
        return Ok(());
    };
    if matches!(reason.as_str(), "resume" | "compact") {
        return Ok(());
    }
    let settings: Settings = vaulthook_sdk::settings()?;
    let now = host::now();
    if let Some(memory) = &settings.memory {
        record(memory, &event.session, &now)?;
    }
    // An error about cerebrum.md becomes the hint, because failing would discard the new header in
    // memory.md.
    let hint = freshness(&settings).unwrap_or_else(|error| Some(error.to_string()));
    let today = notes::time::date(&now);
    if let Some(hint) = hint
        && state::get(Lifetime::Vault, "hinted").as_deref() != Some(today)
    {
        state::set(Lifetime::Vault, "hinted", today)?;
        reply::notify(&hint);
    }
    Ok(())
}

fn record(memory: &str, session: &Session, now: &str) -> Result {
    let tail = match optional(vault::stat(memory))? {
        Some(file) => vault::read_range(memory, file.size.saturating_sub(TAIL.into()), TAIL)?,
        None => Vec::new(),
    };
    if let Some(header) = header::after(&String::from_utf8_lossy(&tail), session, now) {
        vault::append(memory, &header)?;
    }
    Ok(())
}

/// Lessons that went to the project's own note count too. They are looked at only if a hint is due.
fn freshness(settings: &Settings) -> Result<Option<String>> {
    let Some((mut entries, mut age_ms)) = size_and_age(&settings.lessons)? else {
        return Ok(None);
    };
    let is_due = hint::about(settings, entries, age_ms).is_some();
    if let Some(template) = settings.project_lessons.as_ref().filter(|_| is_due) {
        for path in notes::project::notes_at(template).unwrap_or_default() {
            if let Some((more, own_age_ms)) = size_and_age(&path)? {
                (entries, age_ms) = (entries.saturating_add(more), age_ms.min(own_age_ms));
            }
        }
    }
    Ok(hint::about(settings, entries, age_ms))
}

/// How many entries a note has, and how long ago it changed. `None` if it is missing or unedited.
fn size_and_age(path: &str) -> Result<Option<(usize, u64)>> {
    let unreadable = |error: vaulthook_sdk::Error| error.message().to_owned();
    let Some(file) = optional(vault::stat(path)).map_err(unreadable)? else {
        return Ok(None);
    };
    let entries = if file.size > THIN_BYTES.into() {
        Some(usize::MAX)
    } else {
        hint::entries(&vault::read(path).map_err(unreadable)?)
    };
    let age_ms = (notes::time::now() * 1000).saturating_sub(file.modified_unix_ms);
    Ok(entries.map(|entries| (entries, age_ms)))
}
