//! A hook's payload, and the fields that all agents name alike.

use super::{HookEvent, Incoming, OWN_TOOLS};
use crate::event::{Kind, ToolCall};
use crate::system::paths::{native, portable};
use anyhow::{Context, Result, anyhow};
use serde::Deserialize;
use serde_json::Value;
use serde_json::error::Category;
use serde_json::value::RawValue;
use std::collections::BTreeMap;
use std::path::PathBuf;

/// A JSON object whose values are parsed only when they are asked for.
pub struct Payload<'a>(BTreeMap<String, &'a RawValue>);

impl<'a> Payload<'a> {
    pub fn parse(text: &'a str) -> Result<Self> {
        let fields = BTreeMap::deserialize(&mut serde_json::Deserializer::from_str(text));
        fields.map(Self).map_err(|error| match error.classify() {
            Category::Eof => anyhow!("the payload is cut off after {} bytes", text.len()),
            Category::Syntax => anyhow!("the payload is not JSON: {error}"),
            // The parser's own message would quote the payload, and end up in the log.
            _ => anyhow!("the payload has an unexpected type: it is no object"),
        })
    }

    /// A field's JSON, unless it is missing or null.
    pub fn json(&self, name: &str) -> Option<&'a str> {
        Some(self.0.get(name)?.get()).filter(|json| *json != "null")
    }

    pub fn get<T: Deserialize<'a>>(&self, name: &str) -> Result<Option<T>> {
        let value = self.json(name).map(serde_json::from_str).transpose();
        value.map_err(|_| anyhow!("the payload's `{name}` has an unexpected type"))
    }

    /// A string's text, other JSON as it stands, and nothing for a missing field.
    pub fn text(&self, name: &str) -> String {
        let text = |json: &str| serde_json::from_str(json).unwrap_or_else(|_| json.into());
        self.json(name).map(text).unwrap_or_default()
    }

    /// Which of these events it is, if any.
    pub fn event(&self, events: &'static [HookEvent]) -> Result<Option<&'static HookEvent>> {
        let name: String =
            (self.get("hook_event_name")?).context("the payload has no `hook_event_name`")?;
        Ok(events.iter().find(|event| event.name == name))
    }

    /// The call that a tool event is about, and its parsed input. The agent goes on to fill in
    /// `shell_command` and `edits`. `own_tools` is how it begins the names of our MCP tools.
    pub fn tool_call(&self, own_tools: &str) -> Result<(ToolCall, Value)> {
        let input = self.json("tool_input").unwrap_or("{}");
        let name: String = self.get("tool_name")?.unwrap_or_default();
        let own = (name.strip_prefix(own_tools)).map(|command| format!("{OWN_TOOLS}{command}"));
        let call = ToolCall {
            id: self.get("tool_use_id")?,
            name: own.unwrap_or(name),
            cwd: portable(&self.cwd()?),
            input: input.into(),
            ..ToolCall::default()
        };
        Ok((call, serde_json::from_str(input).unwrap_or_default()))
    }

    /// The event in its session, as yet without a transcript.
    pub fn incoming(&self, hook_event: &'static HookEvent, kind: Kind) -> Result<Incoming> {
        Ok(Incoming {
            hook_event,
            // Copilot CLI has the second spelling in some of its events.
            session_id: (self.get("session_id")?.or(self.get("sessionId")?))
                .filter(|id: &String| !id.is_empty())
                .context("the payload has no `session_id`")?,
            subagent: self.get("agent_id")?,
            opened: self.cwd()?,
            kind,
            is_first_ending: self.json("stop_hook_active") == Some("false"),
            transcript: None,
            continued_in: None,
            compaction: None,
        })
    }

    fn cwd(&self) -> Result<PathBuf> {
        let named = self.get::<String>("cwd")?.as_deref().map(native);
        (named.map_or_else(std::env::current_dir, Ok)).context("the payload has no `cwd`")
    }
}
