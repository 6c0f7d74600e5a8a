//! Whether the programs that plugins need here can start: their entries', git, and the notifier.

use crate::config::{Entry, Permission, Program};
use crate::dispatch::{Host, Workspace};
use crate::files;
use crate::finding::{Finding, list};
use crate::programs::{Job, Order, desktop, folder_for, git};
use std::path::Path;

pub fn check(host: &Host, workspace: &Workspace) -> Vec<Finding> {
    let mut findings = Vec::new();
    for entry in workspace
        .entries()
        .filter(|it| host.is_approved(&workspace.config, it))
    {
        let name = &entry.name;
        let programs = entry.authority.programs.iter();
        findings
            .extend(programs.filter_map(|program| check_program(host, workspace, entry, program)));
        findings.extend(check_reach(host, workspace, entry));
        findings.extend(check_names(host, workspace, entry));
        if entry.authority.allows(Permission::Git)
            && let Err(error) = git::executable()
        {
            let message = format!("{name} cannot see which files have changed: {error}");
            findings.push(Finding::note("git-missing", message, "install git"));
        }
        if entry.authority.allows(Permission::Alert)
            && let Err(error) = desktop::notifier()
        {
            let message = format!("{name} cannot show desktop notices: {error}");
            let fix = "put it on the PATH; on Debian and Ubuntu it is in the package libnotify-bin";
            findings.push(Finding::problem("notifier-missing", message, fix));
        }
    }
    findings
}

/// Compares the entry's programs with those that the manifest names, if it names any.
fn check_names(host: &Host, workspace: &Workspace, entry: &Entry) -> Option<Finding> {
    let (name, given) = (&entry.name, &entry.authority.programs);
    let plugin = host.plugin(&workspace.config, entry).ok()?;
    let asked = &plugin.manifest.programs;
    let lacking = list(asked.keys().filter(|it| !given.contains_key(*it)));
    let unasked = list(
        given
            .keys()
            .filter(|it| !asked.is_empty() && !asked.contains_key(*it)),
    );
    if !lacking.is_empty() {
        let message = format!("{name} asks for programs that its entry lacks: {lacking}");
        let fix = format!("`vaulthook plugin inspect {name}` shows the lines to add");
        return Some(Finding::note("program-lacking", message, fix).about(name));
    }
    let message = format!("{name} is given programs that it does not ask for: {unasked}");
    let fix = format!("take them out of [plugins.{name}], unless one of its settings names them");
    (!unasked.is_empty()).then(|| Finding::note("program-unasked", message, fix))
}

fn check_program(
    host: &Host,
    workspace: &Workspace,
    entry: &Entry,
    (name, program): (&String, &Program),
) -> Option<Finding> {
    let (plugin, home) = (&entry.name, &host.dirs.home);
    let key = format!("`programs.{name}` under [plugins.{plugin}]");
    let Some(folder) = folder_for(program, &workspace.project, home) else {
        let exists = |folder: &String| files::from_home(Path::new(folder), home).is_dir();
        let message = format!(
            "{plugin} never runs `{name}` on this machine, which has no {}",
            program.folders.join(" or ")
        );
        let fix = format!("if it should, mend the `in` of {key} and run `vaulthook trust`");
        return (!program.folders.iter().any(exists))
            .then(|| Finding::note("program-nowhere", message, fix));
    };
    let (order, command) = (
        &Order {
            folder,
            ..Order::default()
        },
        program.command_line(),
    );
    let job = Job {
        program,
        order,
        home,
    };
    Some(match job.command(&host.registry) {
        Ok(_) => Finding::ok("program", format!("{plugin} can run `{command}` here")),
        Err(error) => Finding::problem(
            "program-unusable",
            format!("{plugin} cannot run `{command}`: {error:#}"),
            format!("mend that, or change {key} and run `vaulthook trust`"),
        ),
    })
}

/// Says so if all of an entry's programs are for other projects.
fn check_reach(host: &Host, workspace: &Workspace, entry: &Entry) -> Option<Finding> {
    let programs = || entry.authority.programs.values();
    let runs_here =
        programs().any(|it| folder_for(it, &workspace.project, &host.dirs.home).is_some());
    let folders = list(programs().flat_map(|program| &program.folders));
    let message = format!(
        "{} runs no program here; its `in` has only {folders}",
        entry.name
    );
    (!runs_here && !folders.is_empty()).then(|| Finding::ok("program", message))
}
