//! Which vault a folder gets and why, and whether the folders that we write can be written.

use crate::config::{self, Config};
use crate::dispatch::{Host, Workspace};
use crate::files::quoted;
use crate::finding::Finding;
use crate::routing::{Project, Reason, Route, explain_undecided};
use rustix::fs::Access;
use std::path::Path;

/// The workspace is there if the vault can be used.
pub fn check(host: &Host, route: &Route, project: &Project) -> (Vec<Finding>, Option<Workspace>) {
    let mut findings = vec![routing(host, route, project)];
    findings.extend(route.undecided.iter().map(|folder| {
        let [trouble, fix] = explain_undecided(folder, &host.dirs);
        Finding::problem("vault-unapproved", trouble, fix)
    }));
    findings.extend(project.marker().map(|marker| {
        let message = format!(
            "conversations here are not recorded, because of {}",
            host.dirs.show(&marker)
        );
        Finding::note(
            "project-private",
            message,
            "to record new ones, remove that file",
        )
    }));
    let workspace = Workspace::open(route, project.clone()).unwrap_or_else(|error| {
        findings.extend(
            route
                .vault
                .iter()
                .map(|vault| unusable(host, vault, &error)),
        );
        None
    });
    if workspace
        .as_ref()
        .is_some_and(|workspace| workspace.config.text().trim().is_empty())
    {
        findings.push(Finding::problem(
            "vault-broken",
            format!("{} is empty, so nothing runs", config::FILE_NAME),
            "run `vaulthook init` in the vault to write it",
        ));
    }
    if let Some(Workspace { config, .. }) = &workspace
        && (config.plugins.iter()).any(|entry| entry.enabled && entry.authority.grants.can_write())
        && !can_write(&config.root)
    {
        findings.push(Finding::problem(
            "vault-read-only",
            format!(
                "{} cannot be written, so no note is saved",
                host.dirs.show(&config.root)
            ),
            "give yourself write access to it, or mount it for writing",
        ));
    }
    for other in host.registry.vaults.keys() {
        if route.vault.as_ref() != Some(other)
            && let Err(error) = Config::load(other)
        {
            findings.push(unusable(host, other, &error).only_a_note_if(true));
        }
    }
    (findings, workspace)
}

/// Call this last: trouble with the cache shows when plugins are loaded.
pub fn own_folders(host: &Host) -> Vec<Finding> {
    let mut findings = Vec::new();
    findings.extend(host.cache_failure().map(|reason| {
        let fix = format!(
            "make {} a folder that only you can write, or set XDG_CACHE_HOME",
            host.dirs.show(&host.dirs.cache)
        );
        Finding::problem("cache-unusable", reason, fix)
    }));
    if !can_write(&host.dirs.state) {
        findings.push(Finding::problem(
            "state-unusable",
            format!(
                "{} cannot be written, so no note is saved and nothing is logged",
                host.dirs.show(&host.dirs.state)
            ),
            "make it a folder that you can write, or set XDG_STATE_HOME",
        ));
    }
    findings
}

fn routing(host: &Host, route: &Route, project: &Project) -> Finding {
    let show = |path: &Path| host.dirs.show(path);
    let here = show(&project.opened);
    let Some(vault) = &route.vault else {
        return no_vault(host, route, project);
    };
    let why = match &route.reason {
        Reason::Inside => "which it is in".into(),
        Reason::Routed(folder) => format!("by your route for {}", show(folder)),
        Reason::Default => "your default vault".into(),
        _ => "as you named it".into(),
    };
    Finding::ok("vault", format!("{here} gets {}, {why}", show(vault)))
}

fn no_vault(host: &Host, route: &Route, project: &Project) -> Finding {
    match &route.reason {
        Reason::Off => Finding::problem(
            "switched-off",
            "VAULTHOOK_OFF is set, so nothing runs for an agent that is started from here",
            "unset VAULTHOOK_OFF",
        ),
        Reason::Ignored(folder) => Finding::note(
            "folder-ignored",
            format!(
                "you ignore {}, so nothing runs here",
                host.dirs.show(folder)
            ),
            format!(
                "to undo that, run `vaulthook vault forget {}`",
                quoted(folder)
            ),
        ),
        Reason::Chosen => Finding::problem(
            "no-vault",
            "the folder named with --vault is not one of your vaults",
            "see `vaulthook vault list`; `vaulthook init DIR` or `vaulthook trust --vault DIR` adds one",
        ),
        _ if host.registry.vaults.is_empty() => Finding::problem(
            "no-vault",
            "you have no vault yet, so the hook does nothing",
            "run `vaulthook init DIR`",
        ),
        _ => Finding::note(
            "no-vault",
            format!(
                "{} is in no vault, has no route, and there is no default: nothing runs here",
                host.dirs.show(&project.opened)
            ),
            format!(
                "to change that, run `vaulthook vault route {} VAULT`",
                quoted(&project.opened)
            ),
        ),
    }
}

fn unusable(host: &Host, vault: &Path, error: &anyhow::Error) -> Finding {
    let shown = host.dirs.show(vault);
    if vault.join(config::FILE_NAME).exists() {
        let message = format!("nothing in {shown} runs: {error:#}");
        return Finding::problem(
            "vault-broken",
            message,
            "mend that line; no new approval is needed unless a plugin may then do more",
        );
    }
    Finding::problem(
        "vault-missing",
        format!(
            "{shown} has no {}, so its sessions get nothing",
            config::FILE_NAME
        ),
        format!(
            "mount or restore it; if you moved it, run `vaulthook vault move {0} NEW`; to drop it, `vaulthook vault forget {0}`",
            quoted(vault)
        ),
    )
}

/// Whether files can be made in this folder, once it is made itself.
fn can_write(folder: &Path) -> bool {
    let nearest = folder.ancestors().find(|above| above.exists());
    nearest.is_some_and(|it| it.is_dir() && rustix::fs::access(it, Access::WRITE_OK).is_ok())
}
