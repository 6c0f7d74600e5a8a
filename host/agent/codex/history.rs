//! Codex's past conversations.

use std::io;
use std::path::Path;

use super::transcript::{self, files::Head};
use crate::transcript::Past;

/// The conversation in a file, if it holds one of Codex's. A subagent's is none of the user's.
pub fn identify(path: &Path) -> io::Result<Option<Past>> {
    let head = Head::read(path)?.filter(|head| head.source["subagent"].is_null());
    let past = |head: Head| Past::in_file(head.id, head.cwd, transcript::at(path.into()), path);
    Ok(head.map(past))
}
