//! Copilot CLI's past conversations, each in a folder that is named after its id.

use super::transcript;
use crate::transcript::{Past, json_lines};
use serde_json::Value;
use std::io;
use std::path::Path;

/// The conversation in a file, if it holds one of Copilot CLI's.
pub fn identify(path: &Path) -> io::Result<Option<Past>> {
    let first: Value = json_lines(path)?.next().transpose()?.unwrap_or_default();
    let id = first["data"]["sessionId"]
        .as_str()
        .filter(|_| first["type"] == "session.start");
    let opened = first["data"]["context"]["cwd"].as_str().unwrap_or_default();
    Ok(id.map(|id| Past::in_file(id.into(), opened.into(), transcript::at(path.into()), path)))
}

/// The model keeps files of its own making in folders beside the transcript.
pub fn is_sessions_own_file(relative: &Path) -> bool {
    let folders: Vec<_> = relative.iter().collect();
    folders.windows(3).any(|it| {
        it[0].len() == 36
            && ["files", "research", "rewind-file-snapshots"]
                .iter()
                .any(|name| it[1] == *name)
    })
}

/// A fork's transcript has a notice that names its origin's id in parentheses.
pub fn is_fork_of(transcript: &Path, is_origin: &dyn Fn(&str) -> bool) -> Option<bool> {
    let mut lines = json_lines::<Value>(transcript).ok()?.map_while(Result::ok);
    Some(lines.any(|line| {
        let message = line["data"]["message"].as_str().unwrap_or_default();
        line["data"]["infoType"] == "fork"
            && message.starts_with("Forked from")
            && message.split(['(', ')']).any(is_origin)
    }))
}
