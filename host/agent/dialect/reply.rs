//! From a reply to what the hook prints.
//!
//! A `null`, an unknown field or a field on the wrong event makes an agent drop the whole
//! reply, so nothing is written that is not needed. `allow` never is: it would skip the
//! user's permission prompt.

use crate::agent::{HookEvent, Profile};
use crate::reply::{Reply, Verdict};
use anyhow::{Context, Result, bail, ensure};
use serde_json::{Map, Value};

pub fn encode(hook_event: &str, reply: &Reply) -> Option<String> {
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
            Verdict::Ask(reason) => ("ask", reason.as_str()),
            Verdict::Deny(reason) => ("deny", reason.as_str()),
        };
        if hook_event == "PreToolUse" {
            specific.insert("permissionDecision".into(), decision.into());
            specific.insert("permissionDecisionReason".into(), reason.into());
        } else {
            output.insert("decision".into(), "block".into());
            output.insert("reason".into(), reason.into());
        }
    }
    if let Some(reason) = &reply.resume {
        output.insert("decision".into(), "block".into());
        output.insert("reason".into(), reason.as_str().into());
    }
    if !specific.is_empty() {
        specific.shift_insert(0, "hookEventName".into(), hook_event.into());
        output.insert("hookSpecificOutput".into(), specific.into());
    }
    // Even `{}` would leave a record in the transcript.
    (!output.is_empty()).then(|| Value::from(output).to_string())
}

/// Fails unless the agent would take what the hook printed as it was meant.
pub fn check_reply(agent: &Profile, hook_event: &HookEvent, output: &str) -> Result<()> {
    let (event, limit) = (hook_event.name, agent.context_limit);
    let reply: Value = serde_json::from_str(output).context("it is not one JSON document")?;
    let mut fields = reply.as_object().context("it is not an object")?.clone();
    if let Some(specific) = fields.remove("hookSpecificOutput") {
        ensure!(specific["hookEventName"] == event, "it names another event");
        let nested = specific.as_object().into_iter().flatten();
        fields.extend(nested.map(|(key, value)| (format!(".{key}"), value.clone())));
    }
    let is_answered = matches!(event, "SessionStart" | "UserPromptSubmit" | "SubagentStart")
        || event.contains("ToolUse");
    for (key, value) in &fields {
        let Some(text) = value.as_str().filter(|text| !text.is_empty()) else {
            bail!("`{key}` holds no text");
        };
        let is_fine = match (key.as_str(), event) {
            ("systemMessage", _) => true,
            (".hookEventName", _) => is_answered,
            (".additionalContext", _) => {
                text.chars().map(limit.units_of).sum::<usize>() <= limit.units
            }
            (".permissionDecision", "PreToolUse") => {
                (text == "deny" || (text == "ask" && hook_event.can_ask))
                    && fields.contains_key(".permissionDecisionReason")
            }
            ("decision", "UserPromptSubmit" | "Stop") => {
                text == "block" && fields.contains_key("reason")
            }
            (".permissionDecisionReason", "PreToolUse")
            | ("reason", "UserPromptSubmit" | "Stop") => true,
            _ => false,
        };
        ensure!(
            is_fine,
            "{} does not take its `{}`",
            agent.title,
            key.trim_start_matches('.')
        );
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::agent::{Agent, claude_code::ClaudeCode, codex::Codex};
    use serde_json::json;

    fn accepts(agent: &dyn Agent, event: &str, mut specific: Value) -> bool {
        specific["hookEventName"] = event.into();
        let output = json!({"hookSpecificOutput": specific}).to_string();
        let mut events = agent.profile().events.iter();
        agent
            .check_reply(events.find(|it| it.name == event).unwrap(), &output)
            .is_ok()
    }

    #[test]
    fn replies_are_held_to_each_agents_rules() {
        let context = |text: String| json!({"additionalContext": text});
        let decision =
            |word| json!({"permissionDecision": word, "permissionDecisionReason": "why"});
        for (event, specific, by_claude_code, by_codex) in [
            ("SessionStart", context("é".repeat(5000)), true, true),
            ("SessionStart", context("é".repeat(5001)), true, false),
            ("SessionStart", context("a".repeat(10_001)), false, false),
            ("Stop", context("go on".into()), false, false),
            ("SubagentStart", context("hello".into()), true, true),
            ("SubagentStop", context("go on".into()), false, false),
            ("PermissionRequest", decision("deny"), false, false),
            ("PreToolUse", decision("deny"), true, true),
            ("PreToolUse", decision("ask"), true, false),
            ("PreToolUse", decision("allow"), false, false),
            ("PostToolUse", decision("deny"), false, false),
            (
                "PreToolUse",
                json!({"permissionDecision": "deny"}),
                false,
                false,
            ),
            (
                "PreToolUse",
                json!({"additionalContext": null}),
                false,
                false,
            ),
            ("PreToolUse", json!({"extra": "field"}), false, false),
        ] {
            let verdicts = [&ClaudeCode as &dyn Agent, &Codex]
                .map(|agent| accepts(agent, event, specific.clone()));
            assert_eq!(verdicts, [by_claude_code, by_codex], "{event} {specific}");
        }
    }
}
