//! Reads a file's hooks, and notes what an agent would not understand in them.

use super::Handler;
use crate::agent::dialect::Rules;
use crate::agent::settings::toml_file;
use anyhow::Result;
use serde_json::Value;
use std::path::{Path, PathBuf};

const TYPES: [&str; 5] = ["command", "http", "prompt", "agent", "mcp_tool"];

#[derive(Default)]
pub struct Table {
    pub path: PathBuf,
    /// All of the file, as JSON.
    pub settings: Value,
    /// Its `hooks`, in the usual shape.
    pub events: Value,
    pub handlers: Vec<Handler>,
    pub flaws: Vec<Flaw>,
}

pub struct Flaw {
    /// Empty if the whole table is wrong.
    pub event: String,
    /// Such as "hooks.Stop[0] has no `hooks` list".
    pub text: String,
    /// False if a strict parser would see nothing there, rather than something of the wrong type.
    pub is_unparsable: bool,
}

impl Table {
    /// A file that is not there has no hooks.
    pub fn read(path: &Path, rules: &Rules) -> Result<Self> {
        let settings = match path.extension().is_some_and(|kind| kind == "toml") {
            true => toml_file::read(path)?,
            false => rules.json.read_unambiguous(path)?,
        };
        let (path, mut events) = (path.into(), settings["hooks"].clone());
        let mut table = Self {
            path,
            settings,
            ..Self::default()
        };
        match &mut events {
            Value::Null => {}
            Value::Object(events) => {
                (rules.to_table)(events);
                (events.iter()).for_each(|(event, groups)| table.add_event(event, groups, rules));
            }
            _ => table.add_flaw("", "`hooks` is not an object".into()),
        }
        Ok(Self { events, ..table })
    }

    /// Whether the event is named at all, even with no handlers.
    pub fn has_event(&self, event: &str) -> bool {
        self.events.get(event).is_some()
    }

    fn add_event(&mut self, event: &str, groups: &Value, rules: &Rules) {
        let Some(groups) = groups.as_array() else {
            return self.add_flaw(event, format!("hooks.{event} is not a list"));
        };
        for (outer, group) in groups.iter().enumerate() {
            let place = format!("hooks.{event}[{outer}]");
            if group.get("matcher").is_some_and(|it| !it.is_string()) {
                self.add_flaw(event, format!("{place} has a `matcher` that is not text"));
            }
            let Some(handlers) = group["hooks"].as_array() else {
                self.flaws.push(Flaw {
                    event: event.into(),
                    text: format!("{place} has no `hooks` list"),
                    is_unparsable: !group.is_object() || group.get("hooks").is_some(),
                });
                continue;
            };
            for (inner, json) in handlers.iter().enumerate() {
                match fault_of(json) {
                    Some(fault) => self.add_flaw(event, format!("{place}.hooks[{inner}] {fault}")),
                    None => {
                        let (position, matcher) = ((outer, inner), &group["matcher"]);
                        self.handlers.push(Handler::new(
                            event,
                            position,
                            matcher,
                            json.clone(),
                            rules,
                        ));
                    }
                }
            }
        }
    }

    fn add_flaw(&mut self, event: &str, text: String) {
        let event = event.into();
        self.flaws.push(Flaw {
            event,
            text,
            is_unparsable: true,
        });
    }
}

pub(super) fn fault_of(handler: &Value) -> Option<&'static str> {
    let is_wrong = |key, fits: fn(&Value) -> bool| handler.get(key).is_some_and(|it| !fits(it));
    if !handler["type"].is_string() {
        Some("has no `type`")
    } else if !TYPES.iter().any(|known| handler["type"] == *known) {
        Some("has an unknown `type`")
    } else if handler["type"] == "command" && !handler["command"].is_string() {
        Some("has no `command` text")
    } else if is_wrong("timeout", Value::is_number) {
        Some("has a `timeout` that is not a number")
    } else if is_wrong("args", Value::is_array) {
        Some("has `args` that are not a list")
    } else {
        None
    }
}
