//! Removes conversations' notes, and keeps those conversations out of every vault from then on.

use super::consent;
use super::recorded::{self, Recorded};
use super::target::Target;
use crate::dispatch::Host;
use crate::routing::{Project, Rule};
use crate::system::paths::with_slashes;
use crate::text::{bare_id, count, folded, one_line};
use crate::user::{KeptOut, SessionRecord};
use crate::{files, search};
use anyhow::{Context, Result, bail, ensure};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// The start of an id must be this long, as a shorter one is most likely a typing error.
const SHORTEST_ID: usize = 4;

#[derive(clap::Args)]
#[command(after_help = "\
Without --vault, all of your vaults are searched.

Examples:
  vaulthook erase 3f2a9c1e
  vaulthook erase ~/notes/sessions/2026-05-04-fix-the-cart-3f2a9c1e.md
  vaulthook erase --project ~/clients/acme")]
pub struct Args {
    /// The conversation's note, or its id or the start of that
    #[arg(required_unless_present = "project", conflicts_with = "project")]
    conversation: Option<String>,
    /// All conversations in this folder and below it, or in a quoted pattern of folders
    #[arg(long, value_name = "DIR")]
    project: Option<PathBuf>,
    /// Erase without asking
    #[arg(long, short)]
    yes: bool,
}

pub fn run(args: &Args, target: &Target) -> Result<()> {
    let host = Host::load()?;
    let named = target.named();
    let mut recorded = Recorded::find(&host, named.clone());
    // A session that is running may have no note yet.
    let mut sessions = Vec::from_iter(SessionRecord::all(&host.dirs).map(|(_, record)| record));
    sessions.retain(|it| !it.id.is_empty() && (named.is_none() || it.vault == named));
    let ids = match &args.project {
        Some(typed) => {
            let folders = recorded::folders_or_patterns(typed, &host.dirs.home)?;
            of_project(&host, &folders, &mut recorded, sessions)?
        }
        None => {
            let typed = args.conversation.as_deref().unwrap_or_default();
            let running = sessions.into_iter().map(|record| record.id).collect();
            [of_conversation(typed, &mut recorded, running)?].into()
        }
    };

    let conversations = count(ids.len(), "conversation");
    let notes = count(recorded.notes.len(), "note");
    match recorded.notes.len() {
        0 => say!("There is no note to delete. This stops the recording of {conversations}."),
        _ => say!("This deletes {notes}, and stops the recording of {conversations}:"),
    }
    recorded::list(&host, &recorded.notes);
    consent::confirm("Erase for good?", args.yes)?;
    // The lock keeps an export that is under way from putting a note back.
    let _lock = host.lock()?;
    (ids.iter()).try_for_each(|id| KeptOut::Erased.save(&host.dirs, id))?;
    for note in &recorded.notes {
        std::fs::remove_file(&note.path)
            .with_context(|| format!("cannot delete {}", with_slashes(&note.path)))?;
    }
    // An index holds the words of a deleted note for a while. The next search builds a new one.
    let holds_one = |vault: &&PathBuf| recorded.notes.iter().any(|it| it.path.starts_with(vault));
    for vault in host.registry.vaults.keys().chain(&named).filter(holds_one) {
        search::remove_indexes(&host.dirs, vault)?;
    }
    say!(
        "\nErased. Not touched: other notes that were written from it, \
         the agent's own transcript, and copies in git history or backups."
    );
    if let Some(typed) = &args.project {
        let typed = files::quoted(typed);
        say!("To leave out its other and future conversations too: vaulthook vault ignore {typed}");
    }
    ensure!(
        recorded.is_complete,
        "not every vault could be searched; mend that, and run this again"
    );
    Ok(())
}

/// The ids of the project's conversations. `recorded` keeps only their notes.
fn of_project(
    host: &Host,
    folders: &[PathBuf],
    recorded: &mut Recorded,
    sessions: Vec<SessionRecord>,
) -> Result<BTreeSet<String>> {
    let dirs = &host.dirs;
    let rules: Vec<_> = folders.iter().map(|folder| Rule::new(folder)).collect();
    let sessions = sessions.into_iter().filter(|record| {
        Project::of(record, &dirs.home).is_under(&rules)
            && KeptOut::load(dirs, &record.id).is_none()
    });
    let mut ids: BTreeSet<_> = sessions.map(|record| record.id).collect();
    let shown = Vec::from_iter(folders.iter().map(|it| dirs.show(it))).join(" or ");
    recorded.keep_from(host, &rules);
    ids.extend(recorded.notes.iter().map(|note| note.session_id.clone()));
    ensure!(!ids.is_empty(), "nothing is recorded from {shown}");
    Ok(ids)
}

/// The id of the one conversation that was meant. `recorded` keeps only its notes.
fn of_conversation(typed: &str, recorded: &mut Recorded, running: Vec<String>) -> Result<String> {
    let (path, shown) = (Path::new(typed), one_line(typed, 200));
    ensure!(
        !path.is_dir(),
        "{shown} is a folder; for a project's conversations, use --project"
    );
    let (file, start) = (files::resolve(path), folded(typed));
    let is_start = |id: &str| {
        start.len() >= SHORTEST_ID
            && [id, bare_id(id)]
                .iter()
                .any(|it| folded(it).starts_with(&start))
    };
    let is_named = |note: &Path| *note == file || (!path.exists() && note.ends_with(path));
    let notes = recorded.notes.iter();
    let notes = notes.filter(|note| is_named(&note.path) || is_start(&note.session_id));
    let mut ids: BTreeSet<_> = notes.map(|note| note.session_id.clone()).collect();
    ids.extend(running.into_iter().filter(|id| is_start(id)));
    if ids.len() > 1 && !ids.contains(typed) {
        let ids = Vec::from_iter(ids.iter().map(|id| one_line(id, 100))).join(", ");
        bail!("{shown} could mean any of {ids}; give more of the id");
    }
    let id = (ids.take(typed).or(ids.pop_first())).with_context(|| {
        format!("{shown} is no conversation's note or id; `vaulthook log` shows recent ids")
    })?;
    recorded.notes.retain(|note| note.session_id == id);
    Ok(id)
}
