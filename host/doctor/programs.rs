//! Whether the programs that plugins need here can start: their entries', git, and the notifier.

use crate::config::{Entry, Permission, Program};
use crate::dispatch::{Host, Workspace};
use crate::files;
use crate::finding::Finding;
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
            let fix = "install it; on Debian and Ubuntu it is in the package libnotify-bin";
            findings.push(Finding::problem("notifier-missing", message, fix));
        }
    }
    findings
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
    let (order, command) = (&Order::default(), program.command_line());
    Some(
        match (Job {
            program,
            order,
            folder,
            home,
        })
        .command(&host.registry)
        {
            Ok(_) => Finding::ok("program", format!("{plugin} can run `{command}` here")),
            Err(error) => Finding::problem(
                "program-unusable",
                format!("{plugin} cannot run `{command}`: {error:#}"),
                format!("mend that, or change {key} and run `vaulthook trust`"),
            ),
        },
    )
}
