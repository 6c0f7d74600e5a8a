//! What `vaulthook detached` does: one run that the hook has handed over, and its line in the log.

use super::programs::{end_of, failure_notice, job, run_in_time, summary};
use super::run::Run;
use super::{Host, Request, Workspace};
use crate::config::Config;
use crate::event::{Ending, Kind};
use crate::programs::{detached::Handover, folder_for};
use crate::routing::Project;
use crate::text::one_line;
use crate::user::log::{self, Record, Status};
use crate::user::mailbox;
use anyhow::{Result, ensure};
use std::path::Path;

/// The log gets so many of the last lines of a program that failed.
const LOGGED_LINES: usize = 5;

pub fn run_detached(host: &Host, vault: &Path) {
    let failure = run(host, vault)
        .unwrap_or_else(|error| Some(format!("a run in the background failed: {error:#}")));
    // No one reads what this process prints, so the next session is told.
    if let Some(text) = failure {
        let line = format!("vaulthook: {}", one_line(&text, 1000));
        mailbox::post(&host.dirs, vault, &line);
    }
}

/// Returns what to tell the user, if the program failed.
fn run(host: &Host, vault: &Path) -> Result<Option<String>> {
    let handover = Handover::receive()?;
    let (plugin, order) = (&handover.plugin, &handover.order);
    let project = Project::at(&order.folder, &host.dirs.home);
    let workspace = Workspace::new(Config::load(vault)?, project);
    let entry = workspace.config.plugin(plugin)?;
    let is_approved = host.is_approved(&workspace.config, entry);
    ensure!(is_approved, "{plugin} awaits approval");
    // The request only names the session. Its event is never sent.
    let session = workspace.session(&handover.agent, &handover.session);
    let request = Request::new(session, Kind::SessionEnd);
    let mut run = Run::new(host, &workspace, entry, &request);

    let job = job(&run, order)?;
    // The sandbox has checked this too, but the entry may have changed since.
    let is_covered = folder_for(job.program, &workspace.project, job.home).is_some();
    ensure!(is_covered, "its `in` does not cover this project");
    let (ran, problem) = run_in_time(&run, &job)?;
    let (name, ending) = (&order.program, ran.ending);
    let failed = || format!("ran `{name}` in the background, which {ending}");
    let error = (ending != Ending::Exited(0)).then(|| problem.unwrap_or_else(failed));
    let notice = error
        .as_ref()
        .map(|error| failure_notice(&run, order, error).text);
    let lines = Vec::from_iter(ran.output.lines().filter(|_| error.is_some()));
    let last = &lines[lines.len().saturating_sub(LOGGED_LINES)..];
    let log = last.iter().map(|line| one_line(line, 500)).collect();
    let program = Some(summary(&ran));
    run.ended = Some(end_of(order.clone(), ran));
    let record = Record {
        time: jiff::Timestamp::now(),
        outcome: error.as_ref().map_or(Status::Ok, |_| Status::Failed),
        error,
        program,
        log,
        ..run.record()
    };
    log::append(&host.dirs, &[record])?;
    Ok(notice)
}
