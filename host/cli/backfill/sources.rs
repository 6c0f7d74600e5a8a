//! Finds the files to read, and the conversations in each.

use crate::agent::{Agent, claude_ai};
use crate::files;
use crate::transcript::Past;
use anyhow::{Result, bail, ensure};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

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
                Ok(entry)
                    if entry.depth() > 0
                        && !may_hold_conversations(&entry.file_name().to_string_lossy()) => {}
                Ok(entry) => files.push(File {
                    is_named: entry.depth() == 0,
                    path: entry.into_path(),
                    error: None,
                }),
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

/// A subagent's transcript is read as part of the conversation that used it.
fn may_hold_conversations(name: &str) -> bool {
    name == claude_ai::FILE_NAME || (name.ends_with(".jsonl") && !name.starts_with("agent-"))
}

impl File {
    /// Hands over each conversation or failure, or `None` if the file is a transcript of nothing.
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
            return claude_ai::read(&self.path, |past| {
                each(past.map(|past| {
                    Some(Found {
                        agent: claude_ai::ID,
                        past,
                    })
                }))
            });
        }
        // Codex's files are known by their first line, and Claude Code's only after a search.
        for agent in [Agent::Codex, Agent::ClaudeCode] {
            if let Some(past) = agent.identify(&self.path)? {
                each(Ok(Some(Found {
                    agent: agent.id(),
                    past,
                })));
                return Ok(());
            }
        }
        ensure!(
            !self.is_named,
            "it holds no conversation of Claude Code, Codex or claude.ai"
        );
        each(Ok(None));
        Ok(())
    }
}
