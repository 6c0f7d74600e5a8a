//! Claude Code's past conversations: the transcripts that it still has, and the list that outlives them.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::Deserialize;

use super::transcript;
use crate::agent::history::Listed;
use crate::transcript::{Past, json_lines};
use serde_json::Value;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Line {
    session_id: String,
    cwd: PathBuf,
    is_sidechain: Option<bool>,
}

/// The conversation in a file, if it holds one of Claude Code's. A subagent's is part of another.
pub fn identify(path: &Path) -> io::Result<Option<Past>> {
    // An older client can begin the conversation's own file with a subagent's records.
    let is_subagents = |line: &Line| line.is_sidechain == Some(true);
    let first = json_lines(path)?.find(|line| !line.as_ref().is_ok_and(is_subagents));
    let Some(first) = first.transpose()? else {
        return Ok(None);
    };
    // An older client starts a resumed session's file with records under the earlier id.
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let is_id = stem.len() == 36 && stem.chars().all(|it| it.is_ascii_hexdigit() || it == '-');
    let id = if is_id { stem.into() } else { first.session_id };
    let opened = opened(&first.cwd, path).unwrap_or(&first.cwd).into();
    Ok(Some(Past::in_file(
        id,
        opened,
        transcript::at(path.into()),
        path,
    )))
}

/// A fork can begin after a `cd`, but its file is in a folder named after where it was opened.
fn opened<'a>(cwd: &'a Path, transcript: &Path) -> Option<&'a Path> {
    let name = transcript.parent()?.file_name()?.to_str()?;
    let encode = |folder: &Path| {
        (folder.to_string_lossy()).replace(|it: char| !it.is_ascii_alphanumeric(), "-")
    };
    cwd.ancestors()
        .find(|folder| encode(folder).eq_ignore_ascii_case(name))
}

/// The conversations in which the user typed a prompt, each as of its last one.
pub fn listed(config: &Path) -> Vec<Listed> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Prompt {
        session_id: String,
        project: Option<PathBuf>,
        timestamp: Option<i64>,
        #[serde(default)]
        display: String,
    }
    // The list only adds a figure to a report, so what cannot be read is passed over.
    let file = File::open(config.join("history.jsonl")).map(BufReader::new);
    let lines = file
        .into_iter()
        .flat_map(|file| file.split(b'\n').map_while(Result::ok));
    let prompts = lines.filter_map(|mut line| {
        crate::json::mend_surrogates(&mut line);
        serde_json::from_slice::<Prompt>(&line).ok()
    });
    // A session of nothing but `/exit` or `/login` was no conversation.
    let prompts = prompts.filter(|prompt| !prompt.display.starts_with('/'));
    let listed = prompts.map(|prompt| {
        let changed = prompt
            .timestamp
            .and_then(|time| Timestamp::from_millisecond(time).ok());
        let (id, opened) = (prompt.session_id, prompt.project);
        (
            id.clone(),
            Listed {
                id,
                opened,
                changed,
            },
        )
    });
    HashMap::<_, _>::from_iter(listed).into_values().collect()
}

/// The list of prompts is no transcript, and a subagent's transcript or a long tool result is read
/// as part of the conversation that it belongs to.
pub fn is_side_file(relative: &Path) -> bool {
    let name = relative
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_ascii_lowercase();
    let mut folders = relative.iter().rev().skip(1);
    name == "history.jsonl"
        || name.starts_with("agent-")
        || folders.any(|folder| folder == "subagents" || folder == "tool-results")
}

/// Whether every line is blank, a subagent's record or bookkeeping.
pub fn has_only_side_records(path: &Path) -> io::Result<bool> {
    for line in BufReader::new(File::open(path)?).split(b'\n') {
        let line = crate::json::text(line?);
        let line = line.trim();
        if !line.is_empty() && !serde_json::from_str(line).is_ok_and(|it| is_side_record(&it)) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Bookkeeping names its session and has no message, or is of one of two older types.
fn is_side_record(record: &Value) -> bool {
    let is_bookkeeping = match record["type"].as_str() {
        Some("summary" | "file-history-snapshot") => true,
        Some(_) => record["sessionId"].is_string() && record["message"].is_null(),
        None => false,
    };
    is_bookkeeping || record["isSidechain"] == true
}
