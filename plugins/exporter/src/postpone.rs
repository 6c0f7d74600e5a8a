//! Leaves a file alone while an editor may be saving it.

use crate::transcript::Transcript;
use vaulthook_sdk::state::{self, Lifetime};
use vaulthook_sdk::{Result, host};

/// The key in the session's state for a file's fingerprint, and the number of prompts at the time
/// when it was taken.
const SEEN_KEY: &str = "unfinished";

/// The kind of event that started an export.
#[derive(Clone, Copy, PartialEq)]
pub enum Trigger {
    /// The session goes on, so a later event can catch up with what this one leaves out.
    Turn,
    SessionEnd,
    Backfill,
}

/// Whether the same `fingerprint` was seen before the latest prompt. No save takes a whole turn, so
/// such a file is not being saved.
pub fn has_lasted_a_turn(fingerprint: &str, transcript: &impl Transcript) -> Result<bool> {
    let entries = transcript.after("")?;
    let prompts = entries.iter().filter(|entry| entry.kind == "user").count();
    let seen = state::get(Lifetime::Session, SEEN_KEY).unwrap_or_default();
    match seen.split_once(' ') {
        Some((then, same)) if same == fingerprint => Ok(then != prompts.to_string()),
        _ => {
            let seen = format!("{prompts} {fingerprint}");
            state::set(Lifetime::Session, SEEN_KEY, &seen)?;
            Ok(false)
        }
    }
}

/// Forgets what [`has_lasted_a_turn`] saw, now that the note is whole.
pub fn forget() {
    state::remove(Lifetime::Session, SEEN_KEY);
}

/// Leaves the export to the next event. If none will follow, it fails and tells the user to retry.
pub fn export(path: &str, trigger: Trigger) -> Result {
    if trigger != Trigger::Turn {
        return Err(notes::saving::error(path, "run `vaulthook backfill`").into());
    }
    host::log(&format!(
        "left to the next event: {path} seems to be in the middle of a save"
    ));
    Ok(())
}
