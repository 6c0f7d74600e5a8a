//! The linters and test commands that a project's own files point to.

use crate::system::process::executable;
use crate::{files, toml};
use serde::Deserialize;
use std::path::Path;

/// The bundled plugin that runs them, and the name of its entry.
pub const PLUGIN: &str = "checks";
pub const AFTER_EDIT: &str = "after-edit";
pub const BEFORE_STOP: &str = "before-stop";

#[derive(Deserialize)]
pub struct Check {
    pub name: String,
    /// The setting that lists it: [`AFTER_EDIT`] or [`BEFORE_STOP`].
    pub when: String,
    pub files: String,
    pub command: Vec<String>,
}

#[derive(Deserialize)]
struct Tool {
    #[serde(flatten)]
    check: Check,
    signs: Vec<String>,
    unless: Option<String>,
    #[serde(default)]
    local: Vec<String>,
}

/// The checks that the project is set up for. Their programs may not be installed.
pub fn fitting(project: &Path) -> Vec<Check> {
    let list = toml::parse(include_str!("checks.toml")).expect("the shipped list is TOML");
    let tools = Vec::<Tool>::deserialize(&list["tool"]).expect("the shipped list has tools");
    let shows = |sign: &String| has_sign(project, sign);
    let used = tools
        .into_iter()
        .filter(|tool| tool.signs.iter().any(shows) && !tool.unless.iter().any(shows));
    let with_local_program = |Tool {
                                  mut check, local, ..
                              }| {
        let mut local = local
            .iter()
            .map(|folder| format!("{folder}/{}", check.command[0]));
        if let Some(local) = local.find(|it| executable(&project.join(it)).is_some()) {
            check.command[0] = local;
        }
        check
    };
    used.map(with_local_program).collect()
}

fn has_sign(project: &Path, sign: &str) -> bool {
    let (name, text) = sign.split_once(':').unwrap_or((sign, ""));
    let is_named = |path: &Path| {
        let own = path.file_name().unwrap_or_default().to_string_lossy();
        name.strip_suffix('*')
            .map_or(own == name, |start| own.starts_with(start))
    };
    let bare = |text: &str| String::from_iter(text.split_whitespace());
    let holds = |path: &Path| {
        std::fs::read(path)
            .is_ok_and(|it| bare(&String::from_utf8_lossy(&it)).contains(&bare(text)))
    };
    files::list(project)
        .iter()
        .any(|path| is_named(path) && path.is_file() && holds(path))
}
