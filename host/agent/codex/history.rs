//! Codex's past conversations.

use super::transcript::{self, files::Head};
use crate::transcript::Past;
use anyhow::Result;
use std::path::Path;

/// A subagent's transcript is Codex's, but no conversation of the user's.
pub fn read(path: &Path, each: &mut dyn FnMut(Result<Past>)) -> Result<bool> {
    let Some(head) = Head::read(path)? else {
        return Ok(false);
    };
    if head.source["subagent"].is_null() {
        let transcript = transcript::at(path.into());
        each(Ok(Past::in_file(head.id, head.cwd, transcript, path)));
    }
    Ok(true)
}
