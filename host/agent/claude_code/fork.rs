//! A fork's transcript names no origin. It begins with copies of the origin's records, which keep
//! their ids, and lies in the same folder.

use super::transcript::files;
use crate::transcript::json_lines;
use serde::Deserialize;
use std::path::Path;

#[derive(Deserialize)]
struct Record {
    uuid: String,
}

pub fn is_fork_of(transcript: &Path, is_origin: &dyn Fn(&str) -> bool) -> Option<bool> {
    let transcript = &files::find(transcript);
    let ids = |path: &Path| {
        let records = json_lines::<Record>(path).into_iter().flatten();
        records.map_while(Result::ok).map(|record| record.uuid)
    };
    let first = ids(transcript).next()?;
    let others = transcript.parent()?.read_dir().ok()?.flatten();
    let mut others = others.map(|file| file.path()).filter(|path| {
        let name = path.file_name().and_then(|name| name.to_str());
        path != transcript
            && (name.and_then(|name| name.strip_suffix(".jsonl"))).is_some_and(is_origin)
    });
    Some(others.any(|other| ids(&other).any(|id| id == first)))
}
