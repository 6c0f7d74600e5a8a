//! Context that its own event cannot carry, and that waits for one that can.

use crate::agent::{Delivery, HookEvent, Profile};
use crate::event::{Kind, ToolOutcome};
use crate::reply::{Fragment, Reply};
use crate::user::Pending;

const FOR_PROMPT: &str = "context for the prompt";

/// The name under which an event leaves context, or under which it finds what was left for it.
pub fn slot(agent: &Profile, kind: &Kind) -> Option<String> {
    let uses = |delivery| agent.events.iter().any(|event| event.delivery == delivery);
    match kind {
        Kind::SessionStart(_) | Kind::Prompt(_) if uses(Delivery::WithPrompt) => {
            Some(FOR_PROMPT.into())
        }
        Kind::BeforeTool(call) | Kind::AfterTool(ToolOutcome { call, .. })
            if uses(Delivery::WithResult) =>
        {
            Some(
                call.id
                    .clone()
                    .unwrap_or_else(|| format!("{} {}", call.name, call.input)),
            )
        }
        _ => None,
    }
}

/// Moves the reply's context to the slot, or what waits in the slot to the reply.
pub fn deliver(pending: &Pending, slot: &str, event: &HookEvent, reply: &mut Reply) {
    if reply.verdict.is_some() {
        // A refused call has no result, and a refused prompt is followed by another.
    } else if event.delivery == Delivery::AtOnce {
        let waiting = pending.take(slot).map(|text| Fragment {
            text,
            ..Fragment::default()
        });
        reply.context.splice(..0, waiting);
    } else if reply.context.is_empty() {
        pending.take(slot);
    } else {
        pending.put(slot, &reply.context_text());
        reply.context.clear();
    }
}
