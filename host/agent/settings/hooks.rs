//! The `hooks` table, which has one shape for both agents: event, then groups, then handlers.

use super::{Settings, json_file};
use crate::files;
use anyhow::{Context, Result};
use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject};
use jsonc_parser::json;
use serde_json::Value;
use std::path::Path;

/// One command that an agent runs on an event.
pub struct Handler {
    pub event: String,
    /// The program and its arguments, as far as they can be told without a shell.
    pub words: Vec<String>,
}

impl Handler {
    pub fn parse(event: &str, handler: &Value) -> Option<Self> {
        let command = handler["command"].as_str()?;
        let words = match handler["args"].as_array() {
            Some(arguments) => [command]
                .into_iter()
                .chain(arguments.iter().filter_map(Value::as_str))
                .map(Into::into)
                .collect(),
            None => shlex::split(command).unwrap_or_else(|| vec![command.into()]),
        };
        Some(Self {
            event: event.into(),
            words,
        })
    }

    /// Whether it runs our hook and nothing else, wherever the program is or was.
    pub fn is_ours(&self) -> bool {
        let [program, subcommand, rest @ ..] = &self.words[..] else {
            return false;
        };
        let is_us = Path::new(program)
            .file_name()
            .is_some_and(|name| name == "vaulthook")
            || super::own_executable().is_ok_and(|own| own == Path::new(program));
        is_us && subcommand == "hook" && !rest.iter().any(|word| word.contains(['&', '|', ';']))
    }

    /// The bundled plugin that does the same job, going by the names that such scripts have.
    pub fn replaced_by(&self) -> Option<&'static str> {
        let command = self.words.join(" ").to_lowercase();
        let mentions = |names: &[&str]| names.iter().any(|name| command.contains(name));
        match self.event.as_str() {
            _ if self.is_ours() => None,
            "SessionStart" if mentions(&[".wolf/hooks", "openwolf"]) => Some("tracker"),
            "PreToolUse" if mentions(&[".wolf/hooks/pre-write", "do-not-repeat", "cerebrum"]) => {
                Some("do-not-repeat")
            }
            "SessionStart" | "UserPromptSubmit"
                if mentions(&["prime", "kennisbank", "inject", "briefing", "/.memory"]) =>
            {
                Some("context")
            }
            "Stop" | "SessionEnd" | "PreCompact"
                if mentions(&[
                    "export-",
                    "export_",
                    "-export",
                    "_export",
                    "import-cc",
                    "kennisbank",
                ]) =>
            {
                Some("exporter")
            }
            _ => None,
        }
    }
}

/// The well-formed command handlers in a settings file.
pub fn read(path: &Path) -> Result<Vec<Handler>> {
    let settings = json_file::read(path)?;
    let mut handlers = Vec::new();
    for (event, groups) in settings["hooks"].as_object().into_iter().flatten() {
        let listed = groups
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|group| group["hooks"].as_array());
        handlers.extend(
            listed
                .flatten()
                .filter_map(|handler| Handler::parse(event, handler)),
        );
    }
    Ok(handlers)
}

/// Leaves exactly one handler of ours on each event. Whether that changed the file.
///
/// It is a shell command, not `command` and `args`: clients that do not know `args` would
/// start us without `hook`.
pub fn install(settings: &Settings, executable: &Path) -> Result<bool> {
    let command = format!("{} {}", files::quoted(executable), settings.hook_arguments);
    json_file::edit(&settings.hooks_file, |top| {
        let table = top
            .object_value_or_create("hooks")
            .context("its `hooks` is not an object")?;
        for (event, timeout) in settings.events {
            let groups = table
                .array_value_or_create(event)
                .with_context(|| format!("its `hooks.{event}` is not a list"))?;
            let mut wanted = vec![
                ("type".into(), "command".into()),
                ("command".into(), command.as_str().into()),
            ];
            wanted.extend(
                timeout
                    .map(|seconds| ("timeout".into(), CstInputValue::Number(seconds.to_string()))),
            );
            let wanted = CstInputValue::Object(wanted);
            let mut ours = ours_in(event, &groups);
            // An entry is mended where it stands, and a new one goes last: Codex ties the user's
            // trust in every hook to its position.
            match ours
                .iter()
                .position(Found::sees_everything)
                .map(|index| ours.remove(index))
            {
                Some(found) if found.json["command"] == command && found.json["args"].is_null() => {
                }
                Some(found) => drop(found.handler.replace_with(wanted)),
                None => drop(groups.append(json!({ "hooks": [wanted] }))),
            }
            ours.into_iter().for_each(Found::remove);
        }
        Ok(())
    })
}

/// Removes our handlers, and what that leaves empty. Whether that changed the file.
pub fn uninstall(settings: &Settings) -> Result<bool> {
    json_file::edit(&settings.hooks_file, |top| {
        let Some(table) = top.object_value("hooks") else {
            return Ok(());
        };
        let had_events = !table.properties().is_empty();
        for event in table.properties() {
            let (Some(name), Some(groups)) = (event.decoded_name(), event.array_value()) else {
                continue;
            };
            let removed = ours_in(&name, &groups)
                .into_iter()
                .map(Found::remove)
                .count();
            if removed > 0 && groups.elements().is_empty() {
                event.remove();
            }
        }
        if let Some(key) = top
            .get("hooks")
            .filter(|_| had_events && table.properties().is_empty())
        {
            key.remove();
        }
        Ok(())
    })
}

/// A handler of ours in a file that is being edited.
struct Found {
    group: CstObject,
    handler: CstObject,
    json: Value,
}

fn ours_in(event: &str, groups: &CstArray) -> Vec<Found> {
    let objects = |list: &CstArray| {
        list.elements()
            .iter()
            .filter_map(CstNode::as_object)
            .collect::<Vec<_>>()
    };
    let mut found = Vec::new();
    for group in objects(groups) {
        for handler in group.array_value("hooks").iter().flat_map(objects) {
            let json = handler.to_serde_value().unwrap_or_default();
            if Handler::parse(event, &json).is_some_and(|parsed| parsed.is_ours()) {
                found.push(Found {
                    group: group.clone(),
                    handler,
                    json,
                });
            }
        }
    }
    found
}

impl Found {
    fn sees_everything(&self) -> bool {
        let group = self.group.to_serde_value().unwrap_or_default();
        matches!(group["matcher"].as_str(), None | Some("" | "*"))
    }

    fn remove(self) {
        self.handler.remove();
        if self
            .group
            .array_value("hooks")
            .is_some_and(|rest| rest.elements().is_empty())
        {
            self.group.remove();
        }
    }
}
