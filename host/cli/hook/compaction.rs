//! Gives the start context again after a compaction, for an agent that starts no session then.

use crate::agent::{CompactionWatch, Incoming, Profile};
use crate::event::Kind;
use crate::user::Pending;
use std::fs::File;
use std::io::{BufRead, BufReader, Seek, SeekFrom};

/// Marks a session whose model has lost its start context.
const LOST: &str = "context lost";
/// How many bytes of the transcript have been searched for a compaction.
const SEARCHED: &str = "searched";

/// Takes note of an event, and returns whether its reply should bring the start context back.
pub fn needs_start(pending: &Pending, agent: &Profile, incoming: &Incoming) -> bool {
    let watch = incoming.compaction.as_ref();
    match &incoming.kind {
        _ if incoming.subagent.is_some() => false,
        Kind::SessionStart(reason) if reason != "resume" => {
            pending.take(LOST);
            pending.take(SEARCHED);
            false
        }
        Kind::Prompt(_) | Kind::AfterTool(_) => {
            if watch.and_then(|watch| search(watch, pending)) == Some(true) {
                pending.mark(LOST);
            }
            let can_be_lost = watch.is_some() || agent.events.iter().any(|it| it.loses_context);
            can_be_lost && pending.get(LOST).is_some()
        }
        _ => {
            if incoming.hook_event.loses_context {
                pending.mark(LOST);
            }
            false
        }
    }
}

/// The reason for the start that other agents send after a compaction. Of parallel hooks, one gets it.
pub fn take_start(pending: &Pending) -> Option<String> {
    pending.take(LOST).map(|_| "compact".into())
}

/// Whether the lines that the transcript has gained show a compaction. The first search of a
/// session only finds the end.
fn search(watch: &CompactionWatch, pending: &Pending) -> Option<bool> {
    let mut file = BufReader::new(File::open(&watch.file).ok()?);
    let length = file.get_ref().metadata().ok()?.len();
    let searched = pending.get(SEARCHED).and_then(|it| it.parse().ok());
    let mut offset = file
        .seek(SeekFrom::Start(length.min(searched.unwrap_or(length))))
        .ok()?;
    let (mut line, mut is_found) = (Vec::new(), false);
    while file.read_until(b'\n', &mut line).ok()? > 0 && line.ends_with(b"\n") {
        is_found |= (watch.is_sign)(&line);
        offset += line.len() as u64;
        line.clear();
    }
    pending.put(SEARCHED, &offset.to_string());
    Some(is_found)
}
