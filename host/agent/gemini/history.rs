//! Gemini CLI's past conversations, in `tmp/PROJECT/chats`.

use super::transcript::{self, PROJECT_FILE, project_of};
use crate::files;
use crate::transcript::Past;
use anyhow::Result;
use std::path::{Path, PathBuf};

/// Old versions did not record the project's folder. Such conversations are read only when they
/// are named, as they may belong to a project that is kept out.
pub fn folders(gemini: &Path) -> Vec<PathBuf> {
    let projects = files::list(&gemini.join("tmp")).into_iter();
    let known = projects.filter(|it| it.join(PROJECT_FILE).is_file());
    known.map(|project| project.join("chats")).collect()
}

/// A subagent's transcript is Gemini CLI's, but no conversation of the user's.
pub fn read(path: &Path, each: &mut dyn FnMut(Result<Past>)) -> Result<bool> {
    let Some(head) = transcript::Head::read(path)? else {
        return Ok(false);
    };
    if head.kind.as_deref() != Some("subagent") {
        let opened = project_of(path).unwrap_or_default();
        each(Ok(Past::in_file(
            head.session_id,
            opened,
            transcript::at(path.into()),
            path,
        )));
    }
    Ok(true)
}
