//! From a reply to what the hook prints for Copilot CLI: a line of JSON for each message to the
//! user, and then one for the rest. Copilot CLI does not show a `systemMessage`.

use crate::agent::{HookEvent, resume};
use crate::reply::{Reply, Verdict};
use anyhow::{Result, ensure};
use serde_json::{Map, Value, json};

pub fn encode(hook_event: &str, reply: &Reply) -> Option<String> {
    let mut output = Map::new();
    let mut set = |key: &str, text: &str| output.insert(key.into(), text.into());
    if !reply.context.is_empty() {
        set("additionalContext", &reply.context_text());
    }
    match &reply.verdict {
        Some(verdict @ (Verdict::Ask(reason) | Verdict::Deny(reason)))
            if hook_event == "PreToolUse" =>
        {
            let is_ask = matches!(verdict, Verdict::Ask(_));
            set("permissionDecision", if is_ask { "ask" } else { "deny" });
            set("permissionDecisionReason", reason);
        }
        Some(Verdict::Ask(reason) | Verdict::Deny(reason)) => {
            set("decision", "block");
            set("reason", reason);
        }
        None => {}
    }
    if let Some(reason) = &reply.resume {
        set("decision", "block");
        set("reason", &resume::as_prompt(reason));
    }
    let notices = reply
        .notices
        .iter()
        .map(|it| json!({"type": "progress", "message": it}));
    let lines = notices.chain((!output.is_empty()).then(|| output.into()));
    let lines: Vec<_> = lines.map(|line| line.to_string()).collect();
    (!lines.is_empty()).then(|| lines.join("\n"))
}

pub fn check(event: &HookEvent, output: &str) -> Result<()> {
    for line in output.lines() {
        for (key, value) in serde_json::from_str::<Map<_, Value>>(line)? {
            let is_taken = match (key.as_str(), event.kind) {
                ("type" | "message", _) => true,
                ("additionalContext", kind) => matches!(
                    kind,
                    "session-start" | "prompt" | "before-tool" | "after-tool" | "subagent-start"
                ),
                ("permissionDecision", "before-tool") => value == "deny" || value == "ask",
                ("permissionDecisionReason", "before-tool")
                | ("decision" | "reason", "prompt" | "turn-end") => true,
                _ => false,
            };
            ensure!(
                is_taken && value.is_string(),
                "Copilot CLI does not take its `{key}`"
            );
        }
    }
    Ok(())
}
