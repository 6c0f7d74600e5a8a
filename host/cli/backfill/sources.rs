//! Finds the files to read, and the conversations in each.

use super::unknown;
use crate::agent::{Agent, claude_ai};
use crate::files;
use crate::transcript::Past;
use anyhow::{Result, bail, ensure};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

/// The agents' lists of their conversations.
const INDEXES: [&str; 2] = ["history.jsonl", "session_index.jsonl"];
/// Folders with parts of a conversation, which are read with it.
const PARTS: [&str; 2] = ["subagents", "tool-results"];

pub struct Found {
    pub agent: &'static str,
    pub past: Past,
}

pub struct File {
    pub path: PathBuf,
    /// The user named this very file, and so expects a conversation in it.
    is_named: bool,
    /// Why it could not even be listed.
    error: Option<String>,
}

/// The named files and what may be a conversation in the named folders, or else in the agents' own.
pub fn files(named: &[PathBuf], home: &Path) -> Vec<File> {
    let mut roots = named.to_vec();
    if named.is_empty() {
        roots.extend(
            Agent::ALL
                .iter()
                .flat_map(|agent| agent.history(home))
                .filter(|folder| folder.exists()),
        );
    }
    let mut files = Vec::new();
    for root in &roots {
        for entry in WalkDir::new(root).follow_links(true).sort_by_file_name() {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {}
                Ok(entry) => match claude_ai::listed_zips(entry.path()) {
                    Some(zips) => files.extend(zips.into_iter().map(File::listed)),
                    None if entry.depth() > 0 && !may_hold_conversations(&entry) => {}
                    None => files.push(File {
                        is_named: entry.depth() == 0,
                        path: entry.into_path(),
                        error: None,
                    }),
                },
                // A link that leads back up has nothing new behind it.
                Err(error) => files.extend(error.io_error().map(|cause| File {
                    path: error.path().unwrap_or(root).into(),
                    is_named: false,
                    error: Some(cause.to_string()),
                })),
            }
        }
    }
    let mut seen = HashSet::new();
    files.retain(|file| seen.insert(files::resolve(&file.path)));
    files
}

/// A subagent's transcript is read as part of the conversation that used it, and macOS keeps a
/// file's attributes under its name with `._` before it.
fn may_hold_conversations(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy().to_ascii_lowercase();
    let is_transcript = name.ends_with(".jsonl") || name.ends_with(".jsonl.zst");
    let mut folders = entry.path().iter().rev().take(entry.depth()).skip(1);
    (is_transcript || claude_ai::is_part(&name))
        && !(name.starts_with("agent-") || name.starts_with("._") || INDEXES.contains(&&*name))
        && !folders.any(|folder| PARTS.iter().any(|part| folder == *part))
}

impl File {
    /// A zip that a manifest lists, or the list of conversations that the user has unpacked from it.
    fn listed(zip: PathBuf) -> Self {
        let list = "conversations.json";
        let places = [
            zip.clone(),
            zip.with_extension("").join(list),
            zip.with_file_name(list),
        ];
        let found = places.into_iter().find(|place| place.exists());
        let missing = "the manifest beside it lists it; download it into that folder";
        Self {
            error: found.is_none().then(|| missing.into()),
            path: found.unwrap_or(zip),
            is_named: false,
        }
    }

    /// Hands over each conversation or failure, or `None` if the file rightly holds none.
    pub fn read(&self, mut each: impl FnMut(Result<Option<Found>>)) {
        if let Err(error) = self.try_read(&mut each) {
            each(Err(error));
        }
    }

    fn try_read(&self, each: &mut impl FnMut(Result<Option<Found>>)) -> Result<()> {
        if let Some(error) = &self.error {
            bail!("{error}");
        }
        ensure!(self.path.is_file(), "it is not a regular file");
        if claude_ai::is_export(&self.path)? {
            let agent = claude_ai::ID;
            let found = |past| Some(Found { agent, past });
            if claude_ai::read(&self.path, |past| each(past.map(found)))? {
                return Ok(());
            }
            ensure!(
                !self.is_named,
                "it holds no conversations.json; name claude.ai's zip of conversations, or its folder"
            );
        } else if let Some(found) = self.identify()? {
            each(Ok(Some(found)));
            return Ok(());
        } else {
            let none = "it holds no conversation of Claude Code, Codex or claude.ai";
            match unknown::check(&self.path) {
                Err(cause) => bail!("{none} that can be read: {cause}"),
                Ok(()) => ensure!(!self.is_named, none),
            }
        }
        each(Ok(None));
        Ok(())
    }

    /// Codex's files are known by their first line, and Claude Code's only after a search.
    fn identify(&self) -> Result<Option<Found>> {
        for agent in [Agent::Codex, Agent::ClaudeCode] {
            if let Some(past) = agent.identify(&self.path)? {
                let agent = agent.id();
                return Ok(Some(Found { agent, past }));
            }
        }
        Ok(None)
    }
}
