//! How Gemini CLI reads hooks, and whether it trusts the folder that they would run in.

use super::{Gemini, PROFILE};
use crate::agent::dialect::{Layers, PROJECT_VARIABLE, Rules, Settings};
use crate::agent::settings::Json;
use crate::agent::{Agent, folder_from};
use crate::files;
use crate::finding::Finding;
use serde_json::Value;
use std::path::{Path, PathBuf};

/// Without a name, the whole command is shown beside each message of the hook's.
const NAME: &str = "vaulthook";

pub fn at(home: &Path) -> Settings {
    Settings::new(&PROFILE, &RULES, home, Gemini.folder(home), "settings.json")
}

static RULES: Rules = Rules {
    hook_arguments: "hook --agent gemini",
    handler_name: Some(NAME),
    blocks_on_failure: true,
    one_second: 1000,
    next_step: Some(
        "Gemini CLI runs hooks only in folders that you trust: say yes when `gemini` asks.",
    ),
    version_check: None,
    json: Json::WithComments,
    // Older versions keep their switches among the events.
    to_table: |events| {
        events.retain(|key, _| !matches!(&**key, "enabled" | "disabled" | "notifications"))
    },
    project_hooks: &[".gemini/settings.json"],
    project_variables: &["GEMINI_PROJECT_DIR", PROJECT_VARIABLE],
    events: &[
        "AfterAgent",
        "AfterModel",
        "AfterTool",
        "BeforeAgent",
        "BeforeModel",
        "BeforeTool",
        "BeforeToolSelection",
        "Notification",
        "PreCompress",
        "SessionEnd",
        "SessionStart",
    ],
    tools: &["read_file", "replace", "run_shell_command", "write_file"],
    files: |settings, project| {
        vec![
            settings.hooks_file.clone(),
            project.opened.join(".gemini/settings.json"),
        ]
    },
    off_switch: ("hooksConfig.enabled", false),
    flaw_is_fatal: |_| false,
    merges_equal_hooks: true,
    has_exec_form: false,
    check_trust: |layers| {
        disabled(layers)
            .into_iter()
            .chain(untrusted(layers))
            .collect()
    },
};

pub fn trusted_folders(home: &Path) -> PathBuf {
    folder_from("GEMINI_CLI_TRUSTED_FOLDERS_PATH")
        .unwrap_or_else(|| Gemini.folder(home).join("trustedFolders.json"))
}

fn disabled(layers: &Layers) -> Option<Finding> {
    let names_us = |list: &Value| list.as_array().is_some_and(|it| it.contains(&NAME.into()));
    let file = layers.show(layers.file_with("hooksConfig.disabled", names_us)?);
    Some(Finding::problem(
        "hook-untrusted",
        format!("Gemini CLI skips the hook, as you have disabled it in {file}"),
        format!("start `gemini` and run `/hooks enable {NAME}`"),
    ))
}

/// The rule for the innermost folder counts. Without one, the client asks at its start.
fn untrusted(layers: &Layers) -> Option<Finding> {
    let is_unchecked = layers.file_with("security.folderTrust.enabled", |it| *it == false);
    if is_unchecked.is_some() || !layers.has_our_hook() {
        return None;
    }
    let (path, opened) = (
        trusted_folders(layers.exam.home),
        layers.exam.project.opened,
    );
    let rules = match Json::WithComments.read(&path) {
        Ok(rules) => rules,
        Err(error) => return Some(layers.exam.unreadable(&path, &error)),
    };
    let covers = |(folder, level): &(&String, &Value)| {
        let up = usize::from(*level == "TRUST_PARENT");
        (Path::new(folder).ancestors().nth(up))
            .is_some_and(|it| opened.starts_with(files::resolve(it)))
    };
    let rules = rules.as_object().into_iter().flatten().filter(covers);
    let folder = layers.show(opened);
    match rules.max_by_key(|(folder, _)| folder.len()) {
        Some((_, level)) if level == "DO_NOT_TRUST" => Some(Finding::problem(
            "folder-untrusted",
            format!(
                "Gemini CLI runs no hook in {folder}, as you have told it not to trust that folder"
            ),
            "start `gemini` there and run `/permissions trust`",
        )),
        Some(_) => None,
        None => Some(Finding::note(
            "folder-untrusted",
            format!("Gemini CLI runs no hook in {folder} until you trust that folder"),
            "start `gemini` there and say yes when it asks",
        )),
    }
}
