//! A fork's transcript names its origin in the first line.

use super::transcript::files;
use crate::transcript::json_lines;
use serde_json::Value;
use std::path::Path;

pub fn is_fork_of(transcript: &Path, is_origin: &dyn Fn(&str) -> bool) -> Option<bool> {
    let first: Value = json_lines(&files::find(transcript)).ok()?.next()?.ok()?;
    Some((first["payload"]["forked_from_id"].as_str()).is_some_and(is_origin))
}
