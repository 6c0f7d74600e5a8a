//! Sends past conversations through the plugins that may read them, each in its own vault.

mod report;
mod result;
mod summary;

use super::target::{Target, ensure_approved};
use super::terminal;
use crate::agent;
use crate::agent::history::{self, Found};
use crate::config::Permission;
use crate::dispatch::{Host, Request, RoutedSession, Workspace, dispatch};
use crate::event::Kind;
use crate::files::quoted;
use crate::routing::{self, Reason, explain_undecided};
use crate::user::KeptOut;
use anyhow::{Result, bail, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use jiff::{Timestamp, civil::Date, tz::TimeZone};
use report::Report;
use result::ExportResult;
use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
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
    let zone = TimeZone::system();
    let day = text.parse().and_then(|it: Date| it.to_zoned_datetime(zone));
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
        ensure_approved(&host, vault)?;
    }
    let backfill = Backfill {
        host: &host,
        args,
        named,
    };
    let files = history::files(&args.paths, &host.dirs.home);
    let mut report = backfill.export_all(&files);
    report.dry_run = args.dry_run;
    if args.paths.is_empty() {
        report.gone = backfill.count_gone(&files);
    }
    match args.json {
        true => terminal::json(&report)?,
        false => summary::print(&report, &host.dirs),
    }
    ensure!(
        report.problems.is_empty(),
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
        let report = Mutex::new(Report::default());
        let work = |queue: Arc<Mutex<Receiver<Job>>>| {
            let next = || queue.lock().ok()?.recv().ok();
            while let Some((path, found, _done)) = next() {
                let result = found.and_then(|found| self.export(found));
                let result =
                    result.unwrap_or_else(|error| ExportResult::Failed(format!("{error:#}")));
                let mut report = report.lock().expect("counting cannot panic");
                report.add(path, result);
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

    fn export(&self, found: Option<Found>) -> Result<ExportResult> {
        let Some(Found { agent, past }) = found else {
            return Ok(ExportResult::Empty);
        };
        if self.is_too_old(past.changed) {
            return Ok(ExportResult::Older);
        }
        let (dirs, id) = (&self.host.dirs, past.id.as_str());
        let mut routed = RoutedSession::new(self.host, agent, id, past.opened.as_deref(), None);
        let workspace = match self.workspace(&routed) {
            Ok(workspace) => workspace,
            Err(result) => return Ok(result),
        };
        let session = workspace.session(agent, id);
        let request = Request {
            transcript: Some(past.transcript.clone()),
            dry_run: self.args.dry_run,
            ..Request::new(session, Kind::TurnEnd("backfill".into()))
        };
        let overridden = routed.route.kept_out.take().filter(|_| !self.args.dry_run);
        // The host commits no write while the conversation is recorded as kept out.
        if overridden.is_some() && KeptOut::load(dirs, id).is_some() {
            KeptOut::remove(dirs, id)?;
        }
        let outcome = dispatch(self.host, &workspace, &request);
        let result = ExportResult::of(outcome, workspace.config.root, &past);
        match (overridden, &result) {
            (None, _) => {}
            // The session's record is saved too, as it would otherwise keep a fork out again.
            (Some(_), Ok(ExportResult::Done { .. })) => drop(routed.remember(Vec::new())),
            (Some(reason), _) => reason.save(dirs, id)?,
        }
        result
    }

    /// Why no vault may have the conversation. `--include-kept-out` overrides a record of what
    /// once kept it out, but no rule or marker that still does.
    fn exclusion(&self, routed: &RoutedSession) -> Option<ExportResult> {
        let (reason, dirs) = (routed.route.kept_out?, &self.host.dirs);
        let obstacle = match (&routed.route.reason, self.args.include_kept_out) {
            (Reason::Ignored(_), false) => return Some(ExportResult::Ignored),
            (_, false) => return Some(ExportResult::KeptOut(reason)),
            (Reason::Ignored(rule), true) => {
                let (shown, quoted) = (dirs.show(rule), quoted(rule));
                format!("you ignore {shown}; first run `vaulthook vault forget {quoted}`")
            }
            (_, true) => {
                let marker = dirs.show(&routed.project.marker()?);
                format!("{marker} keeps it out; first delete that file")
            }
        };
        Some(ExportResult::Held(obstacle))
    }

    /// The conversation's vault with only the plugins that may read it, or why it has none.
    fn workspace(&self, routed: &RoutedSession) -> Result<Workspace, ExportResult> {
        let Self { host, named, .. } = self;
        if let Some(result) = self.exclusion(routed) {
            return Err(result);
        }
        let mut route = routed.route.clone();
        route.kept_out = None;
        // With paths, `--vault` says where those conversations go. Without, it only selects those
        // that belong there, so that not all history lands in one vault.
        if named.is_some() && !self.args.paths.is_empty() {
            route.vault.clone_from(named);
        } else if named.is_some() && route.vault != *named {
            return Err(ExportResult::Elsewhere);
        } else if let Some(explanation) = routed.lost_vault() {
            return Err(ExportResult::Held(explanation));
        }
        if let Some(folder) = &route.undecided {
            let explanation = explain_undecided(folder, &host.dirs).join("; ");
            return Err(ExportResult::Held(explanation));
        }
        let workspace = Workspace::open(&route, routed.project.clone())
            .map_err(|error| ExportResult::Held(format!("{error:#}")))?;
        let mut workspace = workspace.ok_or(ExportResult::NoVault)?;
        let plugins = &mut workspace.config.plugins;
        plugins.retain(|entry| entry.authority.allows(Permission::Transcript));
        Ok(workspace)
    }

    fn is_too_old(&self, changed: Option<Timestamp>) -> bool {
        matches!((changed, self.args.since), (Some(changed), Some(since)) if changed < since)
    }

    /// How many conversations would have been exported if their agent had not deleted them.
    fn count_gone(&self, files: &[history::File]) -> usize {
        let stems = files.iter().filter_map(|file| file.path.file_stem());
        let kept: HashSet<_> = stems.collect();
        let mut gone = 0;
        for agent in agent::ALL {
            for listed in agent.listed_conversations(&self.host.dirs.home) {
                let (id, opened) = (&listed.id, listed.opened.as_deref());
                if kept.contains(OsStr::new(id)) || self.is_too_old(listed.changed) {
                    continue;
                }
                match self.workspace(&RoutedSession::new(self.host, agent.id(), id, opened, None)) {
                    Err(
                        ExportResult::Ignored | ExportResult::KeptOut(_) | ExportResult::Elsewhere,
                    ) => {}
                    _ => gone += 1,
                }
            }
        }
        gone
    }
}
