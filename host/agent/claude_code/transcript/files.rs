//! Finds the files in which Claude Code keeps a conversation and its subagents'.

use std::fs;
use std::path::{Path, PathBuf};

use super::FORMAT;
use crate::transcript::{Location, Subagent};

pub fn locate(path: &Path) -> Location {
    Location {
        files: vec![find(path)],
        format: &FORMAT,
        title: None,
    }
}

/// The file that an event means by `path`.
pub fn find(path: &Path) -> PathBuf {
    moved(path).unwrap_or_else(|| path.into())
}

/// In a worktree, an event can name another project's folder than the one that holds the file.
fn moved(path: &Path) -> Option<PathBuf> {
    let (name, projects) = (path.file_name()?, path.parent()?.parent()?);
    if path.exists() || !projects.ends_with("projects") {
        return None;
    }
    let places = (fs::read_dir(projects).ok()?.flatten()).map(|it| it.path().join(name));
    let found = places.filter_map(|path| Some((path.metadata().ok()?.modified().ok()?, path)));
    found.max().map(|(_, path)| path)
}

pub fn subagent(main: &Path, subagent: &Subagent) -> Option<(String, PathBuf)> {
    let folder = main.with_extension("").join("subagents");
    let id = match subagent {
        Subagent::Id(id) => id.clone(),
        Subagent::Call(call) => started_by(&folder, call)?,
    };
    // The id can come from text that a model wrote, and is about to become part of a path.
    if !(id.chars()).all(|letter| letter.is_ascii_alphanumeric() || "-_".contains(letter)) {
        return None;
    }
    let name = format!("agent-{id}.jsonl");
    // Older clients keep the file beside the main transcript.
    let places = [folder.join(&name), main.with_file_name(&name)];
    // A file that cannot be read must not hold up the rest of the conversation.
    let is_readable = |path: &PathBuf| path.is_file() && fs::File::open(path).is_ok();
    Some((id, places.into_iter().find(is_readable)?))
}

fn started_by(folder: &Path, call: &str) -> Option<String> {
    fs::read_dir(folder).ok()?.flatten().find_map(|file| {
        let name = file.file_name().into_string().ok()?;
        let id = name.strip_prefix("agent-")?.strip_suffix(".meta.json")?;
        let meta: serde_json::Value = serde_json::from_slice(&fs::read(file.path()).ok()?).ok()?;
        (meta["toolUseId"] == call).then(|| id.to_owned())
    })
}
