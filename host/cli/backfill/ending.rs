//! What became of one conversation.

use super::survey::Survey;
use crate::dispatch::Outcome;
use crate::transcript::Past;
use crate::user::KeptOut;
use crate::user::log::Status;
use std::path::PathBuf;

pub enum Ending {
    /// The plugins ran, and may have written nothing.
    Done {
        vault: PathBuf,
        written: Vec<String>,
        notices: Vec<String>,
        survey: Survey,
        opened: Option<PathBuf>,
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

impl From<anyhow::Error> for Ending {
    fn from(error: anyhow::Error) -> Self {
        Self::Failed(format!("{error:#}"))
    }
}

/// From what the plugins did with it in this vault.
pub fn judge(outcome: Outcome, vault: PathBuf, past: &Past) -> Ending {
    let Outcome {
        records,
        notices: problems,
        reply,
        ..
    } = outcome;
    let problems = problems.into_iter().map(|problem| problem.text);
    if records.is_empty() {
        Ending::NoExporter
    } else if records
        .iter()
        .any(|record| record.outcome == Status::Failed || !record.refused.is_empty())
    {
        Ending::Failed(problems.collect::<Vec<_>>().join("; "))
    } else if records
        .iter()
        .any(|record| record.outcome == Status::Skipped)
    {
        Ending::Held(problems.collect::<Vec<_>>().join("; "))
    } else {
        let written = records.into_iter().flat_map(|record| record.written);
        let written: Vec<_> = written.collect();
        let notices: Vec<_> = problems.chain(reply.notices).collect();
        // A conversation of which the plugins have nothing to say is not read a second time.
        let survey = match written.is_empty() && notices.is_empty() {
            true => Ok(Survey::default()),
            false => Survey::of(past),
        };
        survey.map_or_else(Ending::from, |survey| Ending::Done {
            vault,
            written,
            notices,
            survey,
            opened: past.opened.clone(),
        })
    }
}
