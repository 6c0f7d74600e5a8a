//! Sends past conversations through the plugins that may read them, each in its own vault.

mod report;
mod sources;

use super::target::{Target, not_approved};
use super::terminal;
use crate::agent::{Agent, claude_code};
use crate::config::Permission;
use crate::dispatch::{Host, Outcome, Request, Site, Visit, dispatch};
use crate::interface::Kind;
use crate::routing::{self, explain_undecided};
use crate::user::log::Status;
use anyhow::{Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use jiff::{Timestamp, civil::Date, tz::TimeZone};
use report::{Fate, Report};
use sources::Found;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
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
        report.print(&host.dirs);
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

impl Backfill<'_> {
    /// One thread reads the sources, and stays only a little ahead of those that export.
    fn export_all(&self, files: &[sources::File]) -> Report {
        let style = ProgressStyle::with_template("Exporting {wide_bar} {pos}/{len}")
            .expect("a valid template");
        let progress = ProgressBar::new(files.len() as u64).with_style(style);
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let (sender, receiver) = mpsc::sync_channel(cores);
        let report = Mutex::new(Report::new(self.args.dry_run));
        let work = |queue: Arc<Mutex<Receiver<(&Path, Result<_>)>>>| {
            let next = || queue.lock().ok()?.recv().ok();
            while let Some((path, found)) = next() {
                let fate = found.map_or_else(Fate::from, |found| self.export(found));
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
            for file in files {
                let mut count = 0;
                file.read(|found| {
                    progress.inc_length(u64::from(count > 0));
                    count += 1;
                    let _ = sender.send((file.path.as_path(), found));
                });
            }
            drop(sender);
        });
        progress.finish_and_clear();
        report.into_inner().expect("counting cannot panic")
    }

    fn export(&self, found: Option<Found>) -> Fate {
        let Some(Found { agent, past }) = found else {
            return Fate::Empty;
        };
        if self.is_too_old(past.changed) {
            return Fate::Older;
        }
        let site = match self.site(agent, &past.id, past.opened.as_deref()) {
            Ok(site) => site,
            Err(fate) => return fate,
        };
        let request = Request {
            transcript: Some(past.transcript),
            dry_run: self.args.dry_run,
            ..Request::new(
                site.session(agent, &past.id),
                Kind::TurnEnd("backfill".into()),
            )
        };
        judge(dispatch(self.host, &site, &request), site.config.root)
    }

    /// The conversation's vault with only the plugins that may read it, or why it has none.
    fn site(&self, agent: &str, id: &str, opened: Option<&Path>) -> Result<Site, Fate> {
        let Self { host, named, .. } = self;
        let Visit {
            mut route, project, ..
        } = Visit::new(host, agent, id, opened, None);
        if route.kept_out.is_some() {
            return Err(Fate::Ignored);
        }
        // Nobody means to pour all their history into one vault, but what they name is theirs to place.
        if named.is_some() && !self.args.paths.is_empty() {
            route.vault.clone_from(named);
        } else if named.is_some() && route.vault != *named {
            return Err(Fate::Elsewhere);
        }
        if let Some(folder) = &route.undecided {
            return Err(Fate::Held(explain_undecided(folder, &host.dirs).join("; ")));
        }
        let site = Site::open(&route, project).map_err(|error| Fate::Held(format!("{error:#}")))?;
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
            let site = || self.site(agent.id(), id, listed.opened.as_deref());
            !kept.contains(id.as_str())
                && !self.is_too_old(listed.changed)
                && !matches!(site(), Err(Fate::Ignored | Fate::Elsewhere))
        });
        gone.count()
    }
}

fn judge(outcome: Outcome, vault: PathBuf) -> Fate {
    let Outcome {
        records,
        problems,
        reply,
        ..
    } = outcome;
    let problems = problems.into_iter().map(|problem| problem.text);
    if records.is_empty() {
        Fate::NoExporter
    } else if records
        .iter()
        .any(|record| record.outcome == Status::Failed || !record.refused.is_empty())
    {
        Fate::Failed(problems.collect::<Vec<_>>().join("; "))
    } else if records
        .iter()
        .any(|record| record.outcome == Status::Skipped)
    {
        Fate::Held(problems.collect::<Vec<_>>().join("; "))
    } else {
        let written = records
            .into_iter()
            .flat_map(|record| record.written)
            .collect();
        Fate::Done {
            vault,
            written,
            notices: problems.chain(reply.notices).collect(),
        }
    }
}
