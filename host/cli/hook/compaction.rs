//! Gives the start context again after a compaction, for an agent that starts no session then.

use super::second_event::dispatch_too;
use crate::agent::{CompactionWatch, Incoming, Profile};
use crate::dispatch::{Host, Outcome, Request, Workspace};
use crate::event::Kind;
use crate::reply::{ContextLimit, Fragment};
use crate::user::Pending;
use std::fs::File;
use std::io::{BufRead, BufReader, Seek, SeekFrom};

/// Marks a session whose model has lost its start context.
const LOST: &str = "context lost";
/// How many bytes of the transcript have been searched for a compaction.
const SEARCHED: &str = "searched";

/// Takes note of an event, and returns whether its reply should bring the start context back.
pub fn follow(pending: &Pending, agent: &Profile, incoming: &Incoming) -> bool {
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

/// Runs the session start that other agents send after a compaction. Its context goes before the
/// event's own, in the room that this leaves.
pub fn start_again(
    host: &Host,
    workspace: &Workspace,
    pending: &Pending,
    mut request: Request,
    outcome: &mut Outcome,
) {
    // A refused prompt brings no context, and of parallel hooks only one should.
    if outcome.reply.verdict.is_some() || pending.take(LOST).is_none() {
        return;
    }
    let ContextLimit { units, units_of } = &mut request.context_limit;
    let used = outcome.reply.context_text() + Fragment::SEPARATOR;
    *units = units.saturating_sub(used.chars().map(*units_of).sum());
    let start = Kind::SessionStart("compact".into());
    dispatch_too(host, workspace, request, start, outcome);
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
