//! The settings, and which programs they choose for some edited files.

use cerebrum::glob;
use serde::Deserialize;
use vaulthook_sdk::{Edit, Result, project};

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Settings {
    pub after_edit: Vec<Rule>,
    pub before_stop: Vec<Rule>,
}

#[derive(Deserialize)]
pub struct Rule {
    files: String,
    run: String,
}

#[derive(Debug, PartialEq)]
pub struct File<'a> {
    pub absolute: &'a str,
    /// From the top of the project.
    pub relative: String,
}

impl Settings {
    pub fn load() -> Result<Self> {
        let settings: Self = vaulthook_sdk::settings()?;
        for Rule { files, .. } in settings.after_edit.iter().chain(&settings.before_stop) {
            glob::check(files).map_err(|fault| format!("its settings have `{files}`: {fault}"))?;
        }
        Ok(settings)
    }
}

/// The project's files among these edits. If a link leads to one, it goes by its real name.
pub fn edited(edits: &[Edit]) -> Vec<File<'_>> {
    let files = edits.iter().filter_map(|edit| {
        let relative = project::paths_of(&edit.path).pop()?;
        Some(File {
            absolute: &edit.path,
            relative,
        })
    });
    files.collect()
}

/// Each program once, in the order of the rules, with each of its files once.
pub fn select<'a>(rules: &'a [Rule], edited: &'a [File]) -> Vec<(&'a str, Vec<&'a File<'a>>)> {
    let mut chosen: Vec<(&str, Vec<&File>)> = Vec::new();
    for rule in rules {
        for file in edited
            .iter()
            .filter(|file| glob::matches(&rule.files, &file.relative, ""))
        {
            match chosen.iter_mut().find(|(program, _)| *program == rule.run) {
                Some((_, files)) if files.contains(&file) => {}
                Some((_, files)) => files.push(file),
                None => chosen.push((&rule.run, vec![file])),
            }
        }
    }
    chosen
}
