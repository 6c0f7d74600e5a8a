//! Prints what the checks find, and repairs our own entries if asked.

use super::target::{Target, project_folder};
use super::{install, terminal};
use crate::agent;
use crate::dispatch::Host;
use crate::doctor;
use crate::finding::{Finding, Level};
use crate::text::one_line;
use crate::user::Registry;
use anyhow::{Result, bail};
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  vaulthook doctor --project ~/code/shop
  vaulthook doctor --fix     After vaulthook has moved")]
pub struct Args {
    /// Where the session would be opened [default: the current folder]
    #[arg(long, value_name = "DIR")]
    project: Option<PathBuf>,
    #[command(flatten)]
    agents: install::Args,
    /// Repair vaulthook's own entries in your user settings; nothing else is changed
    #[arg(long)]
    fix: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, target: &Target) -> Result<()> {
    let folder = project_folder(args.project.as_deref())?;
    let (host, list_error) = Host::load_or_empty(Registry::load)?;
    let (route, project) = target.route(&host, &folder);
    let examine = || {
        terminal::with_progress("Checking".into(), || {
            doctor::examine(&host, &route, &project, &args.agents.agents)
        })
    };
    let mut report = examine();
    let repair_of = |finding: &Finding| finding.agent.zip(finding.repair);
    let mut repairs: Vec<_> = report.findings.iter().filter_map(repair_of).collect();
    repairs.dedup();
    if args.fix && !repairs.is_empty() {
        let repair = |(id, part)| Some(doctor::repair(agent::with_id(id)?, part, &host.dirs));
        let done: Vec<_> = repairs.into_iter().filter_map(repair).collect();
        report = examine();
        report.findings.splice(..0, done);
    }
    if let Some(error) = list_error {
        report.add_unreadable_vault_list(&error);
    }

    match args.json {
        true => terminal::json(&report)?,
        false => print(&report.findings),
    }
    match report.findings.iter().filter(|it| it.is_problem()).count() {
        0 if !args.json => say!("Nothing is wrong."),
        0 => {}
        1 => bail!("found 1 problem"),
        problems => bail!("found {problems} problems"),
    }
    Ok(())
}

fn print(findings: &[Finding]) {
    print_group("Vault", None, findings);
    for agent in agent::ALL {
        print_group(&agent.to_string(), Some(agent.id()), findings);
    }
}

fn print_group(title: &str, agent: Option<&str>, findings: &[Finding]) {
    let own: Vec<_> = findings.iter().filter(|it| it.agent == agent).collect();
    if !own.is_empty() {
        say!("{title}");
        own.into_iter().for_each(print_finding);
        say!();
    }
}

fn print_finding(finding: &Finding) {
    let message = one_line(&finding.message, 2000);
    match finding.level {
        Level::Ok => say!("  ok       {message}"),
        Level::Note => say!("  note     {message} [{}]", finding.id),
        Level::Problem => say!("  PROBLEM  {message} [{}]", finding.id),
    }
    if let Some(fix) = &finding.fix {
        say!("           → {}", one_line(fix, 2000));
    }
}
