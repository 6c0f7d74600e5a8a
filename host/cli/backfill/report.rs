//! Counts what became of each conversation, and says so.

use crate::text::one_line;
use crate::user::Dirs;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// How many items of one list are printed. `--json` has all.
const SHOWN: usize = 10;

/// What became of one conversation.
pub enum Fate {
    /// The plugins ran, and may have written nothing.
    Done {
        vault: PathBuf,
        written: Vec<String>,
        notices: Vec<String>,
    },
    Older,
    Ignored,
    /// It belongs in another vault than the one that was named.
    Elsewhere,
    NoVault,
    NoExporter,
    /// A file that holds no conversation.
    Empty,
    /// It waits for the user to approve, repair or mount its vault.
    Held(String),
    Failed(String),
}

impl From<anyhow::Error> for Fate {
    fn from(error: anyhow::Error) -> Self {
        Self::Failed(format!("{error:#}"))
    }
}

#[derive(Default, Serialize)]
#[serde(rename_all = "kebab-case")]
pub struct Report {
    dry_run: bool,
    exported: usize,
    unchanged: usize,
    older: usize,
    ignored: usize,
    elsewhere: usize,
    no_vault: usize,
    no_exporter: usize,
    empty: usize,
    held: usize,
    failed: usize,
    pub gone: usize,
    /// The notes that were written, by vault.
    notes: BTreeMap<String, BTreeSet<String>>,
    /// Why conversations were held or failed, and in which files they are.
    problems: BTreeMap<String, BTreeSet<String>>,
    notices: BTreeSet<String>,
}

impl Report {
    pub fn new(dry_run: bool) -> Self {
        Self {
            dry_run,
            ..Self::default()
        }
    }

    pub fn add(&mut self, file: &Path, fate: Fate) {
        let count = match &fate {
            Fate::Done { written, .. } if written.is_empty() => &mut self.unchanged,
            Fate::Done { .. } => &mut self.exported,
            Fate::Older => &mut self.older,
            Fate::Ignored => &mut self.ignored,
            Fate::Elsewhere => &mut self.elsewhere,
            Fate::NoVault => &mut self.no_vault,
            Fate::NoExporter => &mut self.no_exporter,
            Fate::Empty => &mut self.empty,
            Fate::Held(_) => &mut self.held,
            Fate::Failed(_) => &mut self.failed,
        };
        *count += 1;
        match fate {
            Fate::Done {
                vault,
                written,
                notices,
            } => {
                if !written.is_empty() {
                    self.notes
                        .entry(vault.display().to_string())
                        .or_default()
                        .extend(written);
                }
                self.notices.extend(notices);
            }
            Fate::Held(reason) | Fate::Failed(reason) => {
                self.problems
                    .entry(reason)
                    .or_default()
                    .insert(file.display().to_string());
            }
            _ => {}
        }
    }

    pub fn is_complete(&self) -> bool {
        self.problems.is_empty()
    }

    pub fn print(&self, dirs: &Dirs) {
        let show = |path: &String| dirs.show(Path::new(path));
        let verb = if self.dry_run { "Would write" } else { "Wrote" };
        for (vault, notes) in &self.notes {
            say!("{verb} in {}:", show(vault));
            list(notes.iter().map(|note| one_line(note, 1000)));
        }
        if !self.notices.is_empty() {
            say!("Notices:");
            list(self.notices.iter().map(|notice| one_line(notice, 1000)));
        }
        if !self.problems.is_empty() {
            say!("Not exported:");
            list(self.problems.iter().map(|(reason, files)| {
                let (first, reason) = (
                    files.first().map(show).unwrap_or_default(),
                    one_line(reason, 1000),
                );
                match files.len() - 1 {
                    0 => format!("{first}: {reason}"),
                    more => format!("{first} and {more} more: {reason}"),
                }
            }));
        }
        let counts = [
            (
                self.exported,
                if self.dry_run {
                    "would be exported"
                } else {
                    "exported"
                },
            ),
            (self.unchanged, "with nothing new to export"),
            (self.older, "older than --since"),
            (self.ignored, "in ignored projects"),
            (self.elsewhere, "for other vaults"),
            (self.no_vault, "with no vault; see `vaulthook vault --help`"),
            (
                self.no_exporter,
                "for which the vault runs no exporter; see `vaulthook plugin list`",
            ),
            (self.empty, "passed over as no conversation"),
            (self.held, "held back"),
            (self.failed, "failed"),
            (
                self.gone,
                "listed in Claude Code's history.jsonl, but with the transcript already deleted",
            ),
        ];
        let counts: Vec<_> = counts.iter().filter(|(count, _)| *count > 0).collect();
        if counts.is_empty() {
            say!(
                "Found no past conversations. To read them from elsewhere, name their files or folders."
            );
        } else if !(self.notes.is_empty() && self.notices.is_empty() && self.problems.is_empty()) {
            say!();
        }
        for (count, what) in counts {
            say!("{count:>6} {what}");
        }
    }
}

fn list(items: impl ExactSizeIterator<Item = String>) {
    let hidden = items.len().saturating_sub(SHOWN);
    for item in items.take(SHOWN) {
        say!("  {item}");
    }
    if hidden > 0 {
        say!("  … and {hidden} more; --json lists all");
    }
}
