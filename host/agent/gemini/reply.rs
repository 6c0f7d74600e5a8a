//! From a reply to what the hook prints for Gemini CLI, which ignores Claude Code's way of refusing
//! a tool call.

use crate::agent::{HookEvent, resume};
use crate::reply::{Reply, Verdict};
use anyhow::{Result, ensure};
use serde_json::{Map, Value, json};

pub fn encode(hook_event: &str, reply: &Reply) -> Option<String> {
    let mut output = Map::new();
    if !reply.notices.is_empty() {
        output.insert("systemMessage".into(), reply.notices.join("\n").into());
    }
    if let Some(Verdict::Deny(reason) | Verdict::Ask(reason)) = &reply.verdict {
        output.insert("decision".into(), "deny".into());
        output.insert("reason".into(), reason.as_str().into());
    } else if let Some(reason) = &reply.resume {
        output.insert("decision".into(), "deny".into());
        output.insert("reason".into(), resume::as_prompt(reason).into());
    } else if !reply.context.is_empty() {
        let context =
            json!({"hookEventName": hook_event, "additionalContext": reply.context_text()});
        output.insert("hookSpecificOutput".into(), context);
    }
    (!output.is_empty()).then(|| Value::from(output).to_string())
}

pub fn check(event: &HookEvent, output: &str) -> Result<()> {
    for (key, value) in serde_json::from_str::<Map<_, _>>(output)? {
        let is_taken = match key.as_str() {
            "systemMessage" => value.is_string(),
            "decision" => {
                value == "deny" && matches!(event.kind, "prompt" | "before-tool" | "turn-end")
            }
            "reason" => value.is_string(),
            "hookSpecificOutput" => matches!(event.kind, "prompt" | "after-tool"),
            _ => false,
        };
        ensure!(is_taken, "Gemini CLI does not take its `{key}`");
    }
    Ok(())
}
