//! Counts what became of each conversation. This is what `--json` prints.

use super::result::ExportResult;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// Paths, under their vault or under what happened to them.
pub type Paths = BTreeMap<String, BTreeSet<String>>;

#[derive(Default, Serialize)]
#[serde(rename_all = "kebab-case")]
pub struct Report {
    pub dry_run: bool,
    pub exported: usize,
    pub unchanged: usize,
    pub older: usize,
    pub ignored: usize,
    pub kept_out: usize,
    pub elsewhere: usize,
    pub no_vault: usize,
    pub no_exporter: usize,
    pub empty: usize,
    pub held: usize,
    pub failed: usize,
    pub gone: usize,
    /// Of the exported and the unchanged, those whose transcript has lines that cannot be read.
    pub damaged: usize,
    /// Of the exported, how many scripted runs each folder had.
    pub scripted: BTreeMap<String, usize>,
    /// The notes that were written, by vault.
    pub notes: Paths,
    /// Why conversations are kept out, and in which files they are.
    pub kept_out_files: Paths,
    /// Why conversations were held, failed or have gaps, and in which files they are.
    pub problems: Paths,
    pub notices: BTreeSet<String>,
}

impl Report {
    pub fn add(&mut self, file: &Path, result: ExportResult) {
        let counter = match &result {
            ExportResult::Done { written, .. } if written.is_empty() => &mut self.unchanged,
            ExportResult::Done { .. } => &mut self.exported,
            ExportResult::Older => &mut self.older,
            ExportResult::Ignored => &mut self.ignored,
            ExportResult::KeptOut(_) => &mut self.kept_out,
            ExportResult::Elsewhere => &mut self.elsewhere,
            ExportResult::NoVault => &mut self.no_vault,
            ExportResult::NoExporter => &mut self.no_exporter,
            ExportResult::Empty => &mut self.empty,
            ExportResult::Held(_) => &mut self.held,
            ExportResult::Failed(_) => &mut self.failed,
        };
        *counter += 1;
        let list_file = |paths: &mut Paths, reason| {
            let files = paths.entry(reason).or_default();
            files.insert(file.display().to_string());
        };
        match result {
            ExportResult::Done {
                vault,
                written,
                notices,
                is_damaged,
                scripted_in,
            } => {
                if is_damaged {
                    self.damaged += 1;
                    let reason = "some lines cannot be read, and are missing from the note";
                    list_file(&mut self.problems, reason.into());
                }
                if !written.is_empty() {
                    if let Some(folder) = scripted_in {
                        let folder = folder.display().to_string();
                        *self.scripted.entry(folder).or_default() += 1;
                    }
                    let notes = self.notes.entry(vault.display().to_string());
                    notes.or_default().extend(written);
                }
                self.notices.extend(notices);
            }
            ExportResult::KeptOut(reason) => {
                list_file(&mut self.kept_out_files, reason.to_string())
            }
            ExportResult::Held(reason) | ExportResult::Failed(reason) => {
                list_file(&mut self.problems, reason)
            }
            _ => {}
        }
    }
}
