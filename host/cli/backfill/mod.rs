//! Sends past conversations through the plugins that may read them, each in its own vault.

mod ending;
mod report;
mod summary;
mod survey;

use super::target::{Target, not_approved};
use super::terminal;
use crate::agent::{
    self,
    history::{self, Found},
};
use crate::config::Permission;
use crate::dispatch::{Host, Request, RoutedSession, Workspace, dispatch};
use crate::event::Kind;
use crate::files::quoted;
use crate::routing::{self, Reason, explain_undecided};
use crate::user::KeptOut;
use anyhow::{Result, bail, ensure};
use ending::{Ending, judge};
use indicatif::{ProgressBar, ProgressStyle};
use jiff::{Timestamp, civil::Date, tz::TimeZone};
use report::Report;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::thread;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Transcripts, folders of them, or a chat's data export [default: all of your agents' history]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Only conversations that went on since this day (YYYY-MM-DD)
    #[arg(long, value_name = "DATE", value_parser = start_of_day)]
    since: Option<Timestamp>,
    /// Export the named files even if they were kept out, and record them from then on
    #[arg(long, requires = "paths")]
    include_kept_out: bool,
    /// Show what would be written, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

const EXAMPLES: &str = "\
Examples:
  vaulthook backfill --dry-run
  vaulthook backfill --since 2026-03-01
  vaulthook backfill --vault ~/work                  Only the conversations that belong in this vault
  vaulthook backfill --vault ~/work chat-export.zip  Put these conversations in this vault";

fn start_of_day(text: &str) -> Result<Timestamp, &'static str> {
    let day = text
        .parse()
        .and_then(|date: Date| date.to_zoned_datetime(TimeZone::system()));
    day.map(|day| day.timestamp())
        .map_err(|_| "write a date as YYYY-MM-DD")
}

pub fn run(args: &Args, target: &Target) -> Result<()> {
    let host = Host::load()?;
    ensure!(
        !routing::is_switched_off(),
        "VAULTHOOK_OFF is set, so nothing runs"
    );
    ensure!(
        !host.registry.vaults.is_empty(),
        "you have no vault yet; run `vaulthook init DIR`"
    );
    let folder = args.paths.iter().find(|path| path.is_dir());
    if let Some(folder) = folder.filter(|_| args.include_kept_out) {
        let folder = host.dirs.show(folder);
        bail!("{folder} is a folder; with --include-kept-out, name each file");
    }
    let named = target.named();
    if let Some(vault) = &named {
        ensure!(
            host.registry.vaults.contains_key(vault),
            not_approved(vault)
        );
    }
    let backfill = Backfill {
        host: &host,
        args,
        named,
    };
    let files = history::files(&args.paths, &host.dirs.home);
    let mut report = backfill.export_all(&files);
    if args.paths.is_empty() {
        report.gone = backfill.count_gone(&files);
    }
    if args.json {
        terminal::json(&report)?;
    } else {
        summary::print(&report, &host.dirs);
    }
    ensure!(
        report.is_complete(),
        "not everything could be exported; it is safe to run this again"
    );
    Ok(())
}

struct Backfill<'a> {
    host: &'a Host,
    args: &'a Args,
    /// `--vault`
    named: Option<PathBuf>,
}

/// A file, what was found in it, and a sender that is dropped when that has been exported.
type Job<'a> = (&'a Path, Result<Option<Found>>, Sender<()>);

impl Backfill<'_> {
    /// One thread reads the sources, and stays only a little ahead of those that export.
    fn export_all(&self, files: &[history::File]) -> Report {
        let style = ProgressStyle::with_template("Exporting {wide_bar} {pos}/{len}")
            .expect("a valid template");
        let progress = ProgressBar::new(files.len() as u64).with_style(style);
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let (sender, receiver) = mpsc::sync_channel(cores);
        let report = Mutex::new(Report::new(self.args.dry_run));
        let work = |queue: Arc<Mutex<Receiver<Job>>>| {
            let next = || queue.lock().ok()?.recv().ok();
            while let Some((path, found, _done)) = next() {
                let ending = found.and_then(|found| self.export(found));
                let ending = ending.unwrap_or_else(Ending::from);
                report
                    .lock()
                    .expect("counting cannot panic")
                    .add(path, ending);
                progress.inc(1);
            }
        };
        thread::scope(|scope| {
            // Only the workers hold the queue, so that sending cannot wait for ones that are gone.
            for queue in std::iter::repeat_n(Arc::new(Mutex::new(receiver)), cores) {
                scope.spawn(|| work(queue));
            }
            let mut sent = HashMap::new();
            for file in files {
                let mut count = 0;
                file.read(|found| {
                    progress.inc_length(u64::from(count > 0));
                    count += 1;
                    // The files of one conversation are exported in turn, in the order of their names.
                    let (done, is_done) = mpsc::channel();
                    if let Ok(Some(Found { past, .. })) = &found
                        && let Some(earlier) = sent.insert(past.id.clone(), is_done)
                    {
                        let _ = earlier.recv();
                    }
                    let _ = sender.send((file.path.as_path(), found, done));
                });
            }
            drop(sender);
        });
        progress.finish_and_clear();
        report.into_inner().expect("counting cannot panic")
    }

    fn export(&self, found: Option<Found>) -> Result<Ending> {
        let Some(Found { agent, past }) = found else {
            return Ok(Ending::Empty);
        };
        if self.is_too_old(past.changed) {
            return Ok(Ending::Older);
        }
        let (dirs, id) = (&self.host.dirs, past.id.as_str());
        let mut routed = RoutedSession::new(self.host, agent, id, past.opened.as_deref(), None);
        let workspace = match self.workspace(&routed) {
            Ok(workspace) => workspace,
            Err(ending) => return Ok(ending),
        };
        let request = Request {
            transcript: Some(past.transcript.clone()),
            dry_run: self.args.dry_run,
            ..Request::new(
                workspace.session(agent, id),
                Kind::TurnEnd("backfill".into()),
            )
        };
        let overridden = routed.route.kept_out.take().filter(|_| !self.args.dry_run);
        // The host commits no write while the record is there.
        if overridden.is_some() && KeptOut::load(dirs, id).is_some() {
            KeptOut::remove(dirs, id)?;
        }
        let ending = judge(
            dispatch(self.host, &workspace, &request),
            workspace.config.root,
            &past,
        );
        match (overridden, &ending) {
            (None, _) => {}
            // The session's own record can be the reason too, as that of a fork is.
            (Some(_), Ending::Done { .. }) => drop(routed.remember(Vec::new())),
            (Some(reason), _) => reason.save(dirs, id)?,
        }
        Ok(ending)
    }

    /// Why no vault may have the conversation. `--include-kept-out` overrides a record of what
    /// once kept it out, but no rule or marker that still does.
    fn exclusion(&self, routed: &RoutedSession) -> Option<Ending> {
        let (reason, dirs) = (routed.route.kept_out?, &self.host.dirs);
        match (&routed.route.reason, self.args.include_kept_out) {
            (Reason::Ignored(_), false) => Some(Ending::Ignored),
            (_, false) => Some(Ending::KeptOut(reason)),
            (Reason::Ignored(rule), true) => Some(Ending::Held(format!(
                "you ignore {}; first run `vaulthook vault forget {}`",
                dirs.show(rule),
                quoted(rule)
            ))),
            (_, true) => routed.project.marker().map(|marker| {
                Ending::Held(format!(
                    "{} keeps it out; first delete that file",
                    dirs.show(&marker)
                ))
            }),
        }
    }

    /// The conversation's vault with only the plugins that may read it, or why it has none.
    fn workspace(&self, routed: &RoutedSession) -> Result<Workspace, Ending> {
        let Self { host, named, .. } = self;
        if let Some(ending) = self.exclusion(routed) {
            return Err(ending);
        }
        let mut route = routed.route.clone();
        route.kept_out = None;
        // Nobody means to pour all their history into one vault, but what they name is theirs to place.
        if named.is_some() && !self.args.paths.is_empty() {
            route.vault.clone_from(named);
        } else if named.is_some() && route.vault != *named {
            return Err(Ending::Elsewhere);
        } else if let Some(explanation) = routed.lost_vault() {
            return Err(Ending::Held(explanation));
        }
        if let Some(folder) = &route.undecided {
            return Err(Ending::Held(
                explain_undecided(folder, &host.dirs).join("; "),
            ));
        }
        let workspace = Workspace::open(&route, routed.project.clone())
            .map_err(|error| Ending::Held(format!("{error:#}")))?;
        let mut workspace = workspace.ok_or(Ending::NoVault)?;
        workspace
            .config
            .plugins
            .retain(|entry| entry.authority.allow.contains(&Permission::Transcript));
        Ok(workspace)
    }

    fn is_too_old(&self, changed: Option<Timestamp>) -> bool {
        changed
            .zip(self.args.since)
            .is_some_and(|(changed, since)| changed < since)
    }

    /// How many conversations would have been exported if their agent had not deleted them.
    fn count_gone(&self, files: &[history::File]) -> usize {
        let kept: HashSet<_> = files
            .iter()
            .filter_map(|file| file.path.file_stem()?.to_str())
            .collect();
        let listed = agent::ALL.iter().flat_map(|agent| {
            let listed = agent.listed_conversations(&self.host.dirs.home);
            listed.into_iter().map(|it| (agent.id(), it))
        });
        let gone = listed.filter(|(agent, listed)| {
            let (id, opened) = (&listed.id, listed.opened.as_deref());
            let workspace =
                || self.workspace(&RoutedSession::new(self.host, agent, id, opened, None));
            !kept.contains(id.as_str())
                && !self.is_too_old(listed.changed)
                && !matches!(
                    workspace(),
                    Err(Ending::Ignored | Ending::KeptOut(_) | Ending::Elsewhere)
                )
        });
        gone.count()
    }
}
