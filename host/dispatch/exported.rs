//! Finds the conversation notes in a vault, for `erase` and `vault ignore`.
//!
//! The host does not know how a plugin lays out its notes. It goes by one convention: a plugin
//! that reads the transcript names the conversation in its note's frontmatter.

use super::{Host, Workspace};
use crate::config::Config;
use crate::frontmatter::Frontmatter;
use crate::routing::Project;
use crate::system::paths;
use crate::vault::{Grants, Vault};
use anyhow::{Result, bail};
use std::collections::BTreeMap;
use std::path::PathBuf;

/// How much of a note is read for its frontmatter.
const HEAD_BYTES: u64 = 16 << 10;

pub struct Note {
    pub path: PathBuf,
    pub session_id: String,
    pub agent: String,
    pub title: String,
    /// The path is empty if the conversation had no folder.
    pub project_dir: PathBuf,
}

/// The notes with a `session_id` where an exporting plugin writes, and those that
/// carry a `vaulthook` property anywhere else in the vault, as the user may have moved them.
pub fn notes(host: &Host, config: Config) -> Result<Vec<Note>> {
    let workspace = Workspace::new(config, Project::default());
    let writers = workspace.config.plugins.iter().filter(|it| it.exports());
    let writable = Vec::from_iter(workspace.config.conversation_globs());
    let mut globs = vec!["**/*.md".to_owned()];
    let mounted = writable.iter().filter(|glob| glob.mount().is_some());
    globs.extend(mounted.map(ToString::to_string));
    let grants = Grants {
        read: globs.clone().into(),
        ..Grants::default()
    };
    let roots = workspace.roots(host, writers);
    let mut vault = Vault::new(roots, grants, usize::MAX);

    let mut notes = BTreeMap::new();
    for glob in globs {
        let listing = vault.find(&glob)?;
        if let Some(reason) = listing.unreadable.first() {
            bail!("{reason}");
        }
        for file in listing.files {
            let is_writable = writable.iter().any(|glob| glob.matches(&file.path));
            let head = match vault.read(file.path.as_str(), 0, HEAD_BYTES) {
                Err(error) if is_writable => return Err(error.into()),
                head => head.unwrap_or_default(),
            };
            let head = String::from_utf8_lossy(&head);
            let keys = Frontmatter::first_in(&head);
            let text = |key| keys.value(key).unwrap_or_default();
            if let Some(session_id) = keys.value("session_id")
                && (is_writable || keys.value("vaulthook").is_some())
                && let Ok(path) = vault.locate(file.path.as_str())
            {
                let note = Note {
                    path: path.clone(),
                    session_id,
                    agent: text("agent"),
                    title: text("title"),
                    project_dir: paths::native(&text("project_dir")),
                };
                notes.insert(path, note);
            }
        }
    }
    Ok(notes.into_values().collect())
}
