//! Finds past conversations: the files to read, and the conversations in each.

use super::{ALL, claude_ai};
use crate::files;
use crate::transcript::Past;
use anyhow::{Result, bail, ensure};
use jiff::Timestamp;
use std::collections::HashSet;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// A conversation in an agent's list of past ones. Its transcript may be gone.
pub struct Listed {
    pub id: String,
    pub opened: Option<PathBuf>,
    pub changed: Option<Timestamp>,
}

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

/// The named files, and the files in the named folders that may hold a conversation. If nothing is
/// named, the agents' own folders are searched.
pub fn files(named: &[PathBuf], home: &Path) -> Vec<File> {
    let mut roots = named.to_vec();
    if named.is_empty() {
        roots.extend(
            ALL.iter()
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
                    None if entry.depth() > 0 && !may_hold_conversations(entry.path(), root) => {}
                    None => files.push(File {
                        is_named: entry.depth() == 0,
                        path: entry.into_path(),
                        error: None,
                    }),
                },
                // An error without an I/O cause is a link to a folder above, whose files are listed
                // already.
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

fn may_hold_conversations(file: &Path, root: &Path) -> bool {
    let relative = file.strip_prefix(root).unwrap_or(file);
    let name = file
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_ascii_lowercase();
    let by_name =
        name.ends_with(".jsonl") || name.ends_with(".jsonl.zst") || claude_ai::is_part(&name);
    let by_agent = ALL
        .iter()
        .find_map(|agent| agent.holds_conversations(relative));
    // macOS keeps a file's attributes under its name with `._` before it.
    by_agent.unwrap_or(by_name) && !name.starts_with("._")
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

    /// Hands over each conversation or failure, or `None` for a file that is sound and holds none.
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
        } else if self.read_as_an_agents(each)? {
            return Ok(());
        }
        each(Ok(None));
        Ok(())
    }

    /// Whether the file held a conversation.
    fn read_as_an_agents(&self, each: &mut impl FnMut(Result<Option<Found>>)) -> Result<bool> {
        let titles: Vec<_> = ALL.iter().map(|agent| agent.profile().title).collect();
        let none = format!(
            "it holds no conversation of {} or claude.ai",
            titles.join(", ")
        );
        // The first agent in the list may read a whole file to recognise it, so it is asked last.
        for agent in ALL.iter().rev() {
            let mut has_any = false;
            let mut hand_over = |past: Result<Past>| {
                has_any = true;
                let agent = agent.id();
                each(past.map(|past| Some(Found { agent, past })));
            };
            if agent.read_history(&self.path, &mut hand_over)? {
                ensure!(has_any || !self.is_named, none);
                return Ok(has_any);
            }
        }
        let cause = match BufReader::new(std::fs::File::open(&self.path)?).fill_buf()? {
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [b'{' | b'[', 0, ..] => {
                "it is UTF-16; save it as UTF-8"
            }
            _ => "it is damaged, or in a format that this vaulthook does not know",
        };
        bail!("{none} that can be read: {cause}")
    }
}
