//! Adds our handlers to the user's hooks, or removes them.

use super::handler::{ALWAYS_SUCCEED, Handler, LIMITING_KEYS};
use super::table::fault_of;
use crate::agent::dialect::{Client, Rules, Settings};
use crate::agent::settings::json_file;
use crate::agent::settings::launch::{Launch, word_for_hook};
use anyhow::{Context, Result};
use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject, CstObjectProp};
use jsonc_parser::json;
use std::path::Path;

/// Leaves exactly one handler that runs us on each event that the client accepts, and none on the
/// others. Returns whether the file changed.
///
/// It is a shell command, not `command` and `args`: clients that do not know `args` would
/// start us without `hook`.
pub fn install(settings: &Settings, client: Client, launch: &Launch) -> Result<bool> {
    let rules = settings.rules;
    let plain = format!("{} {}", launch.in_shell(), rules.hook_arguments);
    rules.json.edit(&settings.hooks_file, |top| {
        let table = top
            .object_value_or_create("hooks")
            .context("its `hooks` is not an object")?;
        for event in settings.profile.events {
            if !client.accepts(event) {
                table
                    .get(event.name)
                    .into_iter()
                    .for_each(|event| remove_ours(event, rules));
                continue;
            }
            let timeout = event.timeout().map(|seconds| seconds * rules.one_second);
            let event = event.name;
            let groups = table
                .array_value_or_create(event)
                .with_context(|| format!("its `hooks.{event}` is not a list"))?;
            let (mut ours, wrapped): (Vec<_>, Vec<_>) = running_us(event, &groups, rules)
                .into_iter()
                .partition(|found| found.parsed.is_ours());
            // A command that the user wrapped around ours is left alone, and no second one is added.
            if wrapped.is_empty() {
                let vault = ours.iter().find_map(Found::vault).unwrap_or_default();
                let command = match rules.blocks_on_failure {
                    true => format!("{plain}{vault} {ALWAYS_SUCCEED}"),
                    false => format!("{plain}{vault}"),
                };
                // An entry is mended where it stands, and a new one goes last: Codex ties the
                // user's trust in every hook to its position.
                let kept = (ours.iter().position(|found| found.parsed.matcher.is_none()))
                    .or_else(|| ours.iter().position(Found::is_alone));
                match kept {
                    Some(index) => ours.remove(index).mend(&command, timeout, rules),
                    None => drop(
                        groups.append(json!({ "hooks": [(handler(&command, timeout, rules))] })),
                    ),
                }
            }
            ours.into_iter().for_each(Found::remove);
        }
        Ok(())
    })
}

/// Removes our handlers, and what that leaves empty. Returns whether the file changed.
pub fn uninstall(settings: &Settings) -> Result<bool> {
    let rules = settings.rules;
    rules.json.edit(&settings.hooks_file, |top| {
        let Some(table) = top.object_value("hooks") else {
            return Ok(());
        };
        let had_events = !table.properties().is_empty();
        table
            .properties()
            .into_iter()
            .for_each(|event| remove_ours(event, rules));
        if let Some(key) = top
            .get("hooks")
            .filter(|_| had_events && table.properties().is_empty())
        {
            key.remove();
        }
        Ok(())
    })
}

/// The event's key goes too if that leaves it empty: an old client objects to the key itself.
fn remove_ours(event: CstObjectProp, rules: &Rules) {
    let (Some(name), Some(groups)) = (event.decoded_name(), event.array_value()) else {
        return;
    };
    let ours = running_us(&name, &groups, rules).into_iter();
    let ours = ours.filter(|found| found.parsed.is_ours());
    if ours.map(Found::remove).count() > 0 && groups.elements().is_empty() {
        event.remove();
    }
}

fn handler(command: &str, timeout: Option<u32>, rules: &Rules) -> CstInputValue {
    let keys = [
        ("name", rules.handler_name.map(Into::into)),
        ("type", Some("command".into())),
        ("command", Some(command.into())),
        ("timeout", timeout.map(Into::into)),
    ];
    let present = |(key, value): (&str, Option<_>)| Some((key.into(), value?));
    CstInputValue::Object(keys.into_iter().filter_map(present).collect())
}

/// A handler in a file that is being edited.
struct Found {
    group: CstObject,
    handler: CstObject,
    parsed: Handler,
}

fn running_us(event: &str, groups: &CstArray, rules: &Rules) -> Vec<Found> {
    let objects = |list: &CstArray| -> Vec<_> {
        list.elements()
            .iter()
            .filter_map(CstNode::as_object)
            .collect()
    };
    let mut found = Vec::new();
    for group in objects(groups) {
        let matcher = group
            .get("matcher")
            .and_then(|key| key.value()?.to_serde_value());
        let matcher = matcher.unwrap_or_default();
        for handler in group.array_value("hooks").iter().flat_map(objects) {
            let json = handler.to_serde_value().unwrap_or_default();
            found.push(Found {
                parsed: Handler::new(event, Default::default(), &matcher, json, rules),
                group: group.clone(),
                handler,
            });
        }
    }
    found.retain(|found| found.parsed.runs_us());
    found
}

impl Found {
    fn is_alone(&self) -> bool {
        let handlers = self.group.array_value("hooks");
        handlers.is_some_and(|handlers| handlers.elements().len() == 1)
    }

    /// The user's `--vault` argument. Without it, conversations would go to another vault.
    fn vault(&self) -> Option<String> {
        let named = self.parsed.option("--vault")?;
        Some(
            match ["~/", "$HOME/", "${HOME}/"]
                .iter()
                .find_map(|home| named.strip_prefix(home))
            {
                Some(below) => format!(" --vault ~/{}", word_for_hook(Path::new(below))),
                None => format!(" --vault {}", word_for_hook(Path::new(named))),
            },
        )
    }

    /// Keys that the user added stay, unless they keep events from us.
    fn mend(self, command: &str, timeout: Option<u32>, rules: &Rules) {
        let json = &self.parsed.json;
        if self.parsed.matcher.is_some() {
            self.group
                .get("matcher")
                .into_iter()
                .for_each(|key| key.remove());
        }
        if fault_of(json).is_some() {
            return drop(self.handler.replace_with(handler(command, timeout, rules)));
        }
        let unwanted = LIMITING_KEYS
            .into_iter()
            .chain(["args"])
            .filter(|key| json[key] != false);
        unwanted
            .filter_map(|key| self.handler.get(key))
            .for_each(|key| key.remove());
        if json["command"] != command {
            json_file::set(&self.handler, "command", command.into());
        }
        if let Some(timeout) = timeout.filter(|_| json["timeout"].is_null()) {
            json_file::set(&self.handler, "timeout", timeout.into());
        }
    }

    fn remove(self) {
        match self.is_alone() {
            true => self.group.remove(),
            false => self.handler.remove(),
        }
    }
}
