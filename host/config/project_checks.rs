//! Adds a project's checks to the entry of the plugin that runs them, and takes them out again.

use super::{Config, Program};
use crate::presets::checks::{AFTER_EDIT, BEFORE_STOP, Check, PLUGIN};
use crate::toml;
use anyhow::{Context, Result};
use serde_json::Value as Json;
use toml_edit::{Array, DocumentMut, InlineTable, Item, TableLike, Value};

/// Tests take longer than a program's usual limit.
const TEST_TIMEOUT_MS: i64 = 300_000;

impl Config {
    /// Each check in the plugin's settings, with the program that it runs.
    pub fn checks(&self) -> Vec<(Check, &Program)> {
        let Ok(entry) = self.plugin(PLUGIN) else {
            return Vec::new();
        };
        let listed = [AFTER_EDIT, BEFORE_STOP].into_iter().flat_map(|when| {
            let rules = entry.settings[when].as_array().into_iter().flatten();
            rules.filter_map(move |rule| {
                let (name, program) = entry
                    .authority
                    .programs
                    .get_key_value(rule["run"].as_str()?)?;
                let check = Check {
                    name: name.clone(),
                    when: when.into(),
                    files: rule["files"].as_str().unwrap_or("*").into(),
                    command: program.command.clone(),
                };
                Some((check, program))
            })
        });
        listed.collect()
    }

    /// Adds a check for the project in `folder`, which is stored as it is spelled. If another
    /// project has the same check, the two share it.
    pub fn with_check(&self, new: &Check, folder: &str) -> Result<Self> {
        let is_same = |old: &Check| {
            (&old.when, &old.files, &old.command) == (&new.when, &new.files, &new.command)
        };
        if let Some((old, program)) = self.checks().into_iter().find(|(old, _)| is_same(old)) {
            let mut folders = program.folders.clone();
            folders.extend((!folders.iter().any(|it| it == folder)).then(|| folder.into()));
            return self.edited(|document| set_folders(document, &old.name, &folders));
        }
        let taken = &self.plugin(PLUGIN)?.authority.programs;
        let mut names = [new.name.clone()]
            .into_iter()
            .chain((2..).map(|number| format!("{}-{number}", new.name)));
        let name = names
            .find(|name| !taken.contains_key(name))
            .unwrap_or_default();
        let mut program = InlineTable::from_iter([
            ("command", Value::from_iter(&new.command)),
            ("in", Value::from_iter([folder])),
        ]);
        if new.when == BEFORE_STOP {
            program.insert("timeout-ms", TEST_TIMEOUT_MS.into());
        }
        let rule = InlineTable::from_iter([("files", &new.files), ("run", &name)]);
        self.edited(|document| {
            toml::set(part(document, "programs")?, &name, Some(program.into()));
            match part(document, "settings")?
                .entry(&new.when)
                .or_insert(Array::new().into())
            {
                Item::ArrayOfTables(rules) => rules.push(rule.into_table()),
                rules => toml::push_on_own_line(
                    rules.as_array_mut().context("the setting is no list")?,
                    rule.into(),
                ),
            }
            Ok(())
        })
    }

    /// Takes these folders out of each program's `in`. A program that then has no folder is
    /// removed, and so are the rules that name it.
    pub fn without_checks_in(&self, is_removed: impl Fn(&str) -> bool) -> Result<Self> {
        let programs = &self.plugin(PLUGIN)?.authority.programs;
        self.edited(|document| {
            for (name, program) in programs {
                let mut folders = program.folders.clone();
                folders.retain(|folder| !is_removed(folder));
                if !folders.is_empty() {
                    set_folders(document, name, &folders)?;
                    continue;
                }
                part(document, "programs")?.remove(name);
                let stays = |rule: Json| rule["run"] != **name;
                for (_, rules) in part(document, "settings")?.iter_mut() {
                    match rules {
                        Item::ArrayOfTables(rules) => {
                            rules.retain(|it| stays(toml::to_json(&it.clone().into())))
                        }
                        Item::Value(Value::Array(rules)) => {
                            rules.retain(|it| stays(toml::value_to_json(it)))
                        }
                        _ => {}
                    }
                }
            }
            Ok(())
        })
    }
}

fn set_folders(document: &mut DocumentMut, name: &str, folders: &[String]) -> Result<()> {
    let program = toml::inner_table(part(document, "programs")?, name)?;
    toml::set(program, "in", Some(Value::from_iter(folders)));
    Ok(())
}

/// The entry's `programs` or `settings`.
fn part<'a>(document: &'a mut DocumentMut, key: &str) -> Result<&'a mut dyn TableLike> {
    toml::inner_table(
        toml::inner_table(toml::table(document, "plugins")?, PLUGIN)?,
        key,
    )
}
