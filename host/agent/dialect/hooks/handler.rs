//! One thing that an agent runs on an event, and whose it is.

use crate::agent::dialect::Rules;
use crate::agent::settings::Launch;
use crate::agent::settings::own_program::{has_our_name, own_path};
use crate::system::IS_WINDOWS;
use serde_json::Value;
use std::path::Path;

/// Keys with which a handler misses some events, or is not waited for.
pub(super) const LIMITING_KEYS: [&str; 4] = ["if", "async", "asyncRewake", "once"];

/// The endings with which a command succeeds even if its program is gone. Windows PowerShell knows
/// only the second.
const SUCCEEDING: [&str; 2] = ["|| true", "; exit 0"];
/// The one that `install` writes.
pub const ALWAYS_SUCCEED: &str = SUCCEEDING[IS_WINDOWS as usize];

pub struct Handler {
    pub event: String,
    /// The positions of its group in the event, and of itself in that group.
    pub position: (usize, usize),
    /// The group's matcher, or `None` if that selects everything.
    pub matcher: Option<String>,
    pub json: Value,
    /// The program and its arguments, as far as they can be told without a shell.
    /// Empty if it is not a command.
    pub words: Vec<String>,
    /// Whether it ends in [`ALWAYS_SUCCEED`], as its agent needs. Such an ending is left out of `words`.
    pub ignores_failure: bool,
}

impl Handler {
    pub(super) fn new(
        event: &str,
        position: (usize, usize),
        matcher: &Value,
        json: Value,
        rules: &Rules,
    ) -> Self {
        let mut words = match (json["command"].as_str(), json["args"].as_array()) {
            (None, _) => Vec::new(),
            (Some(command), None) => shlex::split(command).unwrap_or_else(|| vec![command.into()]),
            (Some(command), Some(arguments)) => [command]
                .into_iter()
                .chain(arguments.iter().filter_map(Value::as_str))
                .map(Into::into)
                .collect(),
        };
        let ends_in = |ending: &&str| {
            rules.blocks_on_failure
                && words.ends_with(&Vec::from_iter(ending.split(' ').map(Into::into)))
        };
        let ending = SUCCEEDING.into_iter().find(ends_in);
        words.truncate(words.len() - ending.map_or(0, |it| it.split(' ').count()));
        let has_nothing_to_match = matches!(event, "Stop" | "UserPromptSubmit");
        let matcher = matcher
            .as_str()
            .filter(|matcher| !has_nothing_to_match && !matches!(*matcher, "" | "*" | ".*"));
        Self {
            event: event.into(),
            position,
            matcher: matcher.map(Into::into),
            json,
            words,
            ignores_failure: ending == Some(ALWAYS_SUCCEED),
        }
    }

    /// Its command as the user wrote it.
    pub fn command(&self) -> String {
        match self.json["command"].as_str() {
            Some(command) if self.json["args"].is_null() => command.into(),
            _ => self.words.join(" "),
        }
    }

    /// Whether it runs our hook and nothing else, wherever the program is or was.
    pub fn is_ours(&self) -> bool {
        let (Some(place), Some((_, arguments))) = (self.our_place(), Launch::parse(&self.words))
        else {
            return false;
        };
        place + 1 + arguments.len() == self.words.len()
            && !arguments.iter().any(|word| word.contains(['&', '|', ';']))
    }

    /// Whether it runs our hook, perhaps in a command of the user's own making.
    pub fn runs_us(&self) -> bool {
        self.our_place().is_some()
    }

    /// The value of an option on its command line.
    pub fn option(&self, name: &str) -> Option<&str> {
        let mut words = self.words.iter();
        let rest = words.find_map(|word| word.strip_prefix(name))?;
        rest.strip_prefix('=')
            .or_else(|| words.next().map(String::as_str))
    }

    /// The key that keeps some of its event from it, if any.
    pub fn limit(&self) -> Option<&'static str> {
        let is_set = |key: &&str| !matches!(self.json[key], Value::Null | Value::Bool(false));
        let matcher = self.matcher.as_ref().map(|_| "matcher");
        matcher.or_else(|| LIMITING_KEYS.into_iter().find(is_set))
    }

    /// Where among its words `vaulthook hook` stands.
    fn our_place(&self) -> Option<usize> {
        let is_us = |program: &Path| {
            has_our_name(program)
                || own_path().is_ok_and(|own| own.file_name() == program.file_name())
        };
        self.words
            .windows(2)
            .position(|pair| pair[1].trim_end_matches(';') == "hook" && is_us(Path::new(&pair[0])))
    }
}
