//! Sends past conversations through the plugins that may read them, each in its own vault.

mod fate;
mod report;
mod sources;
mod summary;
mod survey;
mod unknown;

use super::target::{Target, not_approved};
use super::terminal;
use crate::agent::{Agent, claude_code};
use crate::config::Permission;
use crate::dispatch::{Host, Request, Site, Visit, dispatch};
use crate::files::quoted;
use crate::interface::Kind;
use crate::routing::{self, Reason, explain_undecided};
use crate::user::KeptOut;
use anyhow::{Result, bail, ensure};
use fate::{Fate, judge};
use indicatif::{ProgressBar, ProgressStyle};
use jiff::{Timestamp, civil::Date, tz::TimeZone};
use report::Report;
use sources::Found;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::thread;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Transcripts, folders of them, or claude.ai exports [default: all of your agents' history]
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
  vaulthook backfill --vault ~/work claude-data.zip  Put these conversations in this vault";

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
    let files = sources::files(&args.paths, &host.dirs.home);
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
    fn export_all(&self, files: &[sources::File]) -> Report {
        let style = ProgressStyle::with_template("Exporting {wide_bar} {pos}/{len}")
            .expect("a valid template");
        let progress = ProgressBar::new(files.len() as u64).with_style(style);
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let (sender, receiver) = mpsc::sync_channel(cores);
        let report = Mutex::new(Report::new(self.args.dry_run));
        let work = |queue: Arc<Mutex<Receiver<Job>>>| {
            let next = || queue.lock().ok()?.recv().ok();
            while let Some((path, found, _done)) = next() {
                let fate = found.and_then(|found| self.export(found));
                let fate = fate.unwrap_or_else(Fate::from);
                report
                    .lock()
                    .expect("counting cannot panic")
                    .add(path, fate);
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

    fn export(&self, found: Option<Found>) -> Result<Fate> {
        let Some(Found { agent, past }) = found else {
            return Ok(Fate::Empty);
        };
        if self.is_too_old(past.changed) {
            return Ok(Fate::Older);
        }
        let (dirs, id) = (&self.host.dirs, past.id.as_str());
        let mut visit = Visit::new(self.host, agent, id, past.opened.as_deref(), None);
        let site = match self.site(&visit) {
            Ok(site) => site,
            Err(fate) => return Ok(fate),
        };
        let request = Request {
            transcript: Some(past.transcript.clone()),
            dry_run: self.args.dry_run,
            ..Request::new(site.session(agent, id), Kind::TurnEnd("backfill".into()))
        };
        let overridden = visit.route.kept_out.take().filter(|_| !self.args.dry_run);
        // The host commits no write while the record is there.
        if overridden.is_some() && KeptOut::load(dirs, id).is_some() {
            KeptOut::remove(dirs, id)?;
        }
        let fate = judge(
            dispatch(self.host, &site, &request),
            site.config.root,
            &past,
        );
        match (overridden, &fate) {
            (None, _) => {}
            // The session's own record can be the reason too, as that of a fork is.
            (Some(_), Fate::Done { .. }) => drop(visit.remember(Vec::new())),
            (Some(reason), _) => reason.save(dirs, id)?,
        }
        Ok(fate)
    }

    /// Why no vault may have the conversation. `--include-kept-out` overrides a record of what
    /// once kept it out, but no rule or marker that still does.
    fn exclusion(&self, visit: &Visit) -> Option<Fate> {
        let (reason, dirs) = (visit.route.kept_out?, &self.host.dirs);
        match (&visit.route.reason, self.args.include_kept_out) {
            (Reason::Ignored(_), false) => Some(Fate::Ignored),
            (_, false) => Some(Fate::KeptOut(reason)),
            (Reason::Ignored(rule), true) => Some(Fate::Held(format!(
                "you ignore {}; first run `vaulthook vault forget {}`",
                dirs.show(rule),
                quoted(rule)
            ))),
            (_, true) => visit.project.marker().map(|marker| {
                Fate::Held(format!(
                    "{} keeps it out; first delete that file",
                    dirs.show(&marker)
                ))
            }),
        }
    }

    /// The conversation's vault with only the plugins that may read it, or why it has none.
    fn site(&self, visit: &Visit) -> Result<Site, Fate> {
        let Self { host, named, .. } = self;
        if let Some(fate) = self.exclusion(visit) {
            return Err(fate);
        }
        let mut route = visit.route.clone();
        route.kept_out = None;
        // Nobody means to pour all their history into one vault, but what they name is theirs to place.
        if named.is_some() && !self.args.paths.is_empty() {
            route.vault.clone_from(named);
        } else if named.is_some() && route.vault != *named {
            return Err(Fate::Elsewhere);
        } else if let Some(explanation) = visit.lost_vault() {
            return Err(Fate::Held(explanation));
        }
        if let Some(folder) = &route.undecided {
            return Err(Fate::Held(explain_undecided(folder, &host.dirs).join("; ")));
        }
        let site = Site::open(&route, visit.project.clone())
            .map_err(|error| Fate::Held(format!("{error:#}")))?;
        let mut site = site.ok_or(Fate::NoVault)?;
        site.config
            .plugins
            .retain(|entry| entry.authority.allow.contains(&Permission::Transcript));
        Ok(site)
    }

    fn is_too_old(&self, changed: Option<Timestamp>) -> bool {
        changed
            .zip(self.args.since)
            .is_some_and(|(changed, since)| changed < since)
    }

    /// How many conversations would have been exported if Claude Code had not deleted them.
    fn count_gone(&self, files: &[sources::File]) -> usize {
        let kept: HashSet<_> = files
            .iter()
            .filter_map(|file| file.path.file_stem()?.to_str())
            .collect();
        let agent = Agent::ClaudeCode;
        let listed = claude_code::history::listed(&agent.settings(&self.host.dirs.home).folder);
        let gone = listed.iter().filter(|(id, listed)| {
            let opened = listed.opened.as_deref();
            let site = || self.site(&Visit::new(self.host, agent.id(), id, opened, None));
            !kept.contains(id.as_str())
                && !self.is_too_old(listed.changed)
                && !matches!(
                    site(),
                    Err(Fate::Ignored | Fate::KeptOut(_) | Fate::Elsewhere)
                )
        });
        gone.count()
    }
}
