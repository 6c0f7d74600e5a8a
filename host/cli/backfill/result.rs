//! What became of one conversation.

use crate::dispatch::Outcome;
use crate::transcript::{KIND_NAMES, Past};
use crate::user::KeptOut;
use crate::user::log::Status;
use anyhow::Result;
use serde_json::Value;
use std::path::PathBuf;

pub enum ExportResult {
    /// The plugins ran, and may have written nothing.
    Done {
        vault: PathBuf,
        written: Vec<String>,
        notices: Vec<String>,
        /// Whether some of its lines cannot be read.
        is_damaged: bool,
        /// For a scripted run, the folder that it ran in.
        scripted_in: Option<PathBuf>,
    },
    Older,
    /// An ignore rule covers its folder now.
    Ignored,
    /// Something other than such a rule keeps it out of every vault.
    KeptOut(KeptOut),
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

impl ExportResult {
    /// Reads the result from what the plugins of this vault did with the conversation.
    pub fn of(outcome: Outcome, vault: PathBuf, past: &Past) -> Result<Self> {
        let runs = || outcome.records.iter();
        let problems: Vec<_> = outcome.notices.iter().map(|it| it.text.as_str()).collect();
        if outcome.records.is_empty() {
            return Ok(Self::NoExporter);
        } else if runs().any(|run| run.outcome == Status::Failed || !run.refused.is_empty()) {
            return Ok(Self::Failed(problems.join("; ")));
        } else if runs().any(|run| run.outcome == Status::Skipped) {
            return Ok(Self::Held(problems.join("; ")));
        }
        let written: Vec<_> = runs().flat_map(|run| run.written.clone()).collect();
        let notices = outcome.all_notices();
        // A conversation of which the plugins have nothing to say is not read a second time.
        let info = match written.is_empty() && notices.is_empty() {
            true => Value::Null,
            false => read_info(past)?,
        };
        let is_scripted = info["interactive"] == false;
        Ok(Self::Done {
            vault,
            written,
            notices,
            is_damaged: info["unreadable"].as_u64() > Some(0),
            scripted_in: is_scripted.then(|| past.opened.clone().unwrap_or_default()),
        })
    }
}

/// Reads the conversation with all of its text skipped, so that none is unescaped or redacted.
fn read_info(past: &Past) -> Result<Value> {
    let skipped = KIND_NAMES.map(String::from);
    let mut reader = past.transcript.open(None, &skipped, &[])?;
    while !reader.next()?.is_empty() {}
    Ok(serde_json::from_str(&reader.info())?)
}
