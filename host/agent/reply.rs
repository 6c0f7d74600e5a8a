//! From a reply to what the hook prints.
//!
//! A `null`, an unknown field or a field on the wrong event makes an agent drop the whole
//! reply, so nothing is written that is not needed. `allow` never is: it would skip the
//! user's permission prompt.

use super::Adapter;
use crate::reply::{Reply, Verdict};
use serde_json::{Map, Value};

pub(super) fn encode(adapter: &Adapter, hook_event: &str, reply: &Reply) -> Option<String> {
    let mut output = Map::new();
    let mut specific = Map::new();
    if !reply.notices.is_empty() {
        // Shown to the user, and never to the model.
        output.insert("systemMessage".into(), reply.notices.join("\n").into());
    }
    if !reply.context.is_empty() {
        specific.insert("additionalContext".into(), reply.context_text().into());
    }
    if let Some(verdict) = &reply.verdict {
        let (decision, reason) = match verdict {
            Verdict::Ask(reason) if adapter.can_ask => ("ask", reason.clone()),
            Verdict::Ask(reason) => (
                "deny",
                format!("{reason} (This needs the user's consent: ask them.)"),
            ),
            Verdict::Deny(reason) => ("deny", reason.clone()),
        };
        if hook_event == "PreToolUse" {
            specific.insert("permissionDecision".into(), decision.into());
            specific.insert("permissionDecisionReason".into(), reason.into());
        } else {
            output.insert("decision".into(), "block".into());
            output.insert("reason".into(), reason.into());
        }
    }
    if !specific.is_empty() {
        specific.shift_insert(0, "hookEventName".into(), hook_event.into());
        output.insert("hookSpecificOutput".into(), specific.into());
    }
    // Even `{}` would leave a record in the transcript.
    (!output.is_empty()).then(|| Value::from(output).to_string())
}
