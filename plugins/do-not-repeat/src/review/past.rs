//! The commands and the edited files in this project's exported conversations.

use cerebrum::pieces;
use notes::frontmatter::{Frontmatter, HEAD_BYTES};
use notes::project::REPO;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use vaulthook_sdk::{project, vault};

/// These bounds keep a review to a second or two in a vault of any size. The latest are read first.
const MOST_LOOKED_AT: usize = 5000;
const MOST_CONVERSATIONS: usize = 200;
const MOST_COMMANDS: usize = 5000;
const MOST_FILES: usize = 200;
const NOTE_BYTES: u32 = 1 << 20;

/// Each agent's tool for commands has one of these in its name.
const SHELL_TOOLS: [&str; 4] = ["bash", "shell", "exec", "monitor"];

#[derive(Default)]
pub struct Past {
    /// Each command line, and whether it ever went through.
    pub commands: BTreeMap<String, bool>,
    pub files: BTreeSet<String>,
}

impl Past {
    pub fn read(globs: &[String]) -> Self {
        let mut notes = Vec::from_iter(
            globs
                .iter()
                .flat_map(|glob| vault::find(glob).unwrap_or_default()),
        );
        notes.sort_by_key(|note| Reverse(note.modified_unix_ms));
        let read = |path: &str, bytes| notes::read_lossy(path, bytes).unwrap_or_default();
        let is_own = |note: &&vault::File| {
            let keys = Frontmatter::only(&read(&note.path, HEAD_BYTES), &[REPO, "project_dir"]);
            let by_folder = || {
                keys.value("project_dir")
                    .is_some_and(|it| project::matches(&it))
            };
            notes::project::is_stated_in(&keys).unwrap_or_else(by_folder)
        };
        let mut past = Self::default();
        for note in notes
            .iter()
            .take(MOST_LOOKED_AT)
            .filter(is_own)
            .take(MOST_CONVERSATIONS)
        {
            past.add(&read(&note.path, NOTE_BYTES));
        }
        past
    }

    /// Reads the exporter's lines: "- `path`" under "Files changed", and "- **Bash** `ls` · **failed**".
    fn add(&mut self, note: &str) {
        let mut heading = "";
        for line in note.lines() {
            heading = line.strip_prefix("## ").unwrap_or(heading);
            let item = line
                .trim_start_matches(['>', ' '])
                .strip_prefix(['-', '*', '+']);
            let mut parts = pieces(item.unwrap_or_default());
            let Some(first) = parts.next().filter(|piece| piece.code.is_some()) else {
                continue;
            };
            let tool = first.prose.trim().to_ascii_lowercase();
            let is_shell =
                tool.starts_with(['*', '_']) && SHELL_TOOLS.iter().any(|it| tool.contains(it));
            if is_shell && self.commands.len() < MOST_COMMANDS {
                let is_marked = parts.next().is_some_and(|rest| rest.prose.contains('·'));
                *self.commands.entry(first.span().into()).or_default() |= !is_marked;
            } else if tool.is_empty()
                && heading.trim() == "Files changed"
                && self.files.len() < MOST_FILES
            {
                self.files.insert(first.span().into());
            }
        }
    }
}
