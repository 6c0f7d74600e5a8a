//! Finds the markers of an unfinished git merge in the notes that reach the model.

use crate::dispatch::{Host, Workspace};
use crate::finding::Finding;
use crate::vault::{Glob, PROJECT_MOUNT, VaultPath};
use pulldown_cmark::{Event, Parser, Tag};
use std::collections::BTreeMap;

const READ_BYTES: u64 = 4 << 20;

pub fn check(host: &Host, workspace: &Workspace) -> Vec<Finding> {
    let plugins = &workspace.config.plugins;
    // A conversation may well quote such markers, and its exporter copes with real ones.
    let exported = Vec::from_iter(workspace.config.conversation_globs());
    let is_conversation = |path: &VaultPath| exported.iter().any(|glob| glob.matches(path));
    let mut lines = BTreeMap::new();
    let steering = plugins
        .iter()
        .filter(|it| it.enabled && it.authority.steers_the_agent());
    for entry in steering.filter(|entry| host.is_approved(&workspace.config, entry)) {
        let mut vault = workspace.files_of(host, entry);
        // The project's other files are read only to see what they hold, and may be a great many.
        let is_whole_project =
            |glob: &&Glob| glob.mount() == Some(PROJECT_MOUNT) && glob.below_mount() == "**";
        let readable = entry.authority.grants.read.included.iter();
        for glob in readable.filter(|it| !is_whole_project(it)) {
            let files = vault.find(&glob.to_string()).unwrap_or_default().files;
            let is_note =
                |path: &VaultPath| path.as_str().ends_with(".md") && !is_conversation(path);
            for path in files.iter().map(|it| &it.path).filter(|it| is_note(it)) {
                let note = vault.read(path.as_str(), 0, READ_BYTES).unwrap_or_default();
                if let Some(line) = first_conflict(&String::from_utf8_lossy(&note)) {
                    lines.extend(vault.locate(path.as_str()).map(|file| (file, line)));
                }
            }
        }
    }
    let finding = |(file, line): (std::path::PathBuf, usize)| {
        let file = host.dirs.show(&file);
        let message = format!("{file} has the markers of a merge conflict, from line {line}");
        let fix = "keep the lines that you want, and delete those that start with <<<<<<<, ======= and >>>>>>>";
        Finding::problem("merge-conflict", message, fix)
    };
    lines.into_iter().map(finding).collect()
}

/// The line of the first conflict that is not shown in a code block.
fn first_conflict(note: &str) -> Option<usize> {
    let last_end = note.rfind("\n>>>>>>> ")?;
    let events = Parser::new(note).into_offset_iter();
    let code = events.filter(|(event, _)| matches!(event, Event::Start(Tag::CodeBlock(_))));
    let code = Vec::from_iter(code.map(|(_, range)| range));
    let is_marker = |at: &usize| {
        let next_code = code.get(code.partition_point(|block| block.end <= *at));
        (*at == 0 || note[..*at].ends_with(['\n', '\u{feff}']))
            && !next_code.is_some_and(|block| block.contains(at))
    };
    let mut starts = note[..last_end].match_indices("<<<<<<< ").map(|(at, _)| at);
    Some(crate::toml::line_at(note, starts.find(is_marker)?))
}
