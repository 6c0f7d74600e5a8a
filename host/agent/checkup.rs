//! What `doctor` must know of an agent: how it reads settings, what it sends, what it accepts.

use super::Agent;
use super::settings::Settings;
use super::settings::hooks::{Flaw, Handler, Table};
use crate::routing::Project;
use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

pub struct Checkup {
    /// All that the agent has, not only those that we use.
    pub events: &'static [&'static str],
    /// The built-in names that a tool event's matcher can select.
    pub tools: &'static [&'static str],
    /// The files that it takes hooks from for a session here.
    pub files: fn(&Settings, &Project) -> Vec<PathBuf>,
    /// The key, with dots, and the value that switch all hooks off, from any of the files.
    pub off_switch: (&'static str, bool),
    /// Whether this flaw costs all hooks in its file.
    pub flaw_is_fatal: fn(&Flaw) -> bool,
    /// Whether the very same command runs once, however often it is listed.
    pub merges_equal_hooks: bool,
    /// Whether a handler with `args` is started without a shell.
    pub has_exec_form: bool,
    /// For an agent that runs only what the user has reviewed.
    pub trust: Option<ReadTrust>,
    /// The name and input of a shell call and of an edit to this file.
    pub sample_calls: fn(&Path) -> [(&'static str, Value); 2],
    /// The records of a prompt and its answer.
    pub sample_records: fn(&Sample) -> Vec<Value>,
}

/// Judges a handler in the file at this path, given all loaded files.
pub type ReadTrust = fn(&[Table], &Path, &Handler) -> Trust;

#[derive(Clone, Copy, PartialEq)]
pub enum Trust {
    /// For this position in the file. Only the agent knows whether the entry has changed since.
    Given,
    Missing,
    Disabled,
}

/// A made-up session of one turn.
pub struct Sample<'a> {
    pub agent: Agent,
    pub project: &'a Path,
    pub transcript: &'a Path,
}

impl Sample<'_> {
    pub const ID: &'static str = "d0c70000-0000-4000-8000-000000000000";
    pub const PROMPT: &'static str = "Does the hook work?";
    pub const ANSWER: &'static str = "This sample turn will show that.";

    pub fn transcript_text(&self) -> String {
        let records = (self.agent.checkup().sample_records)(self);
        records.iter().map(|record| format!("{record}\n")).collect()
    }

    /// What the agent would send for this event.
    pub fn payloads(&self, event: &str) -> Vec<Vec<u8>> {
        let call = |(name, input)| {
            json!({
                "tool_name": name, "tool_input": input, "tool_use_id": "sample",
                "tool_response": "", "error": "",
            })
        };
        let own_fields = match event {
            "SessionStart" => vec![json!({"source": "startup"})],
            "UserPromptSubmit" => vec![json!({"prompt": Self::PROMPT})],
            "Stop" => vec![json!({"last_assistant_message": Self::ANSWER})],
            _ if event.contains("ToolUse") => {
                let calls = (self.agent.checkup().sample_calls)(&self.project.join("sample.txt"));
                calls.map(call).into()
            }
            _ => vec![json!({})],
        };
        let complete = |mut payload: Value| {
            payload["hook_event_name"] = event.into();
            payload["session_id"] = Self::ID.into();
            payload["cwd"] = self.project.to_string_lossy().into();
            payload["transcript_path"] = self.transcript.to_string_lossy().into();
            payload.to_string().into_bytes()
        };
        own_fields.into_iter().map(complete).collect()
    }
}

impl Agent {
    pub fn checkup(self) -> &'static Checkup {
        self.adapter().checkup
    }

    /// The variable in which hooks find the folder that the session was opened in.
    pub fn project_variable(self) -> Option<&'static str> {
        self.adapter().project_variable
    }

    /// Whether the agent would take what the hook printed as it was meant.
    pub fn check_reply(self, event: &str, output: &str) -> Result<()> {
        let reply: Value = serde_json::from_str(output).context("it is not one JSON document")?;
        let mut fields = reply.as_object().context("it is not an object")?.clone();
        if let Some(specific) = fields.remove("hookSpecificOutput") {
            ensure!(specific["hookEventName"] == event, "it names another event");
            let nested = specific.as_object().into_iter().flatten();
            fields.extend(nested.map(|(key, value)| (format!(".{key}"), value.clone())));
        }
        let is_answered =
            matches!(event, "SessionStart" | "UserPromptSubmit") || event.contains("ToolUse");
        for (key, value) in &fields {
            let Some(text) = value.as_str().filter(|text| !text.is_empty()) else {
                bail!("`{key}` holds no text");
            };
            let limit = self.context_limit();
            let is_fine = match (key.as_str(), event) {
                ("systemMessage", _) => true,
                (".hookEventName", _) => is_answered,
                (".additionalContext", _) => {
                    text.chars().map(limit.units_of).sum::<usize>() <= limit.units
                }
                (".permissionDecision", "PreToolUse") => {
                    (text == "deny" || (text == "ask" && self.adapter().can_ask))
                        && fields.contains_key(".permissionDecisionReason")
                }
                ("decision", "UserPromptSubmit") => text == "block",
                (".permissionDecisionReason", "PreToolUse") | ("reason", "UserPromptSubmit") => {
                    true
                }
                _ => false,
            };
            ensure!(
                is_fine,
                "{self} does not take its `{}`",
                key.trim_start_matches('.')
            );
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn accepts(agent: Agent, event: &str, mut specific: Value) -> bool {
        specific["hookEventName"] = event.into();
        let output = json!({"hookSpecificOutput": specific}).to_string();
        agent.check_reply(event, &output).is_ok()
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
            let verdicts = Agent::ALL.map(|agent| accepts(agent, event, specific.clone()));
            assert_eq!(verdicts, [by_claude_code, by_codex], "{event} {specific}");
        }
    }

    #[test]
    fn every_event_that_we_install_is_one_that_the_agent_has() {
        for agent in Agent::ALL {
            for event in agent.adapter().events.iter().map(|event| event.name) {
                assert!(agent.checkup().events.contains(&event), "{agent} {event}");
            }
        }
    }
}
