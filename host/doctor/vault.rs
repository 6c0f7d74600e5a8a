//! Which vault a folder gets and why, and whether the folders that we write can be written.

use crate::config::{Config, FILE_NAME};
use crate::dispatch::{Host, Workspace};
use crate::files::quoted;
use crate::finding::Finding;
use crate::routing::{Project, Reason, Route, explain_undecided};
use crate::system::disk;
use std::path::Path;

/// The workspace is there if the vault can be used.
pub fn check(host: &Host, route: &Route, project: &Project) -> (Vec<Finding>, Option<Workspace>) {
    let mut findings = vec![routing(host, route, project)];
    findings.extend(route.undecided.iter().map(|folder| {
        let [trouble, fix] = explain_undecided(folder, &host.dirs);
        Finding::problem("vault-unapproved", trouble, fix)
    }));
    if let Some(marker) = project.marker() {
        let marker = host.dirs.show(&marker);
        let message = format!("conversations here are not recorded, because of {marker}");
        let fix = "to record new ones, remove that file";
        findings.push(Finding::note("project-private", message, fix));
    }
    let workspace = Workspace::open(route, project.clone()).unwrap_or_else(|error| {
        findings.extend(route.vault.iter().map(|it| unusable(host, it, &error)));
        None
    });
    findings.extend(workspace.as_ref().and_then(|it| idle(host, &it.config)));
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
    let [cache, state] = [&host.dirs.cache, &host.dirs.state].map(|it| host.dirs.show(it));
    let mut findings = Vec::new();
    if let Some(reason) = host.cache_failure() {
        let fix = format!("make {cache} a folder that only you can write, or set XDG_CACHE_HOME");
        findings.push(Finding::problem("cache-unusable", reason, fix));
    }
    if !can_write(&host.dirs.state) {
        findings.push(Finding::problem(
            "state-unusable",
            format!("{state} cannot be written, so no note is saved and nothing is logged"),
            "make it a folder that you can write, or set XDG_STATE_HOME",
        ));
    }
    findings
}

/// Why a vault whose config loads still saves nothing.
pub fn idle(host: &Host, config: &Config) -> Option<Finding> {
    if config.text().trim().is_empty() {
        let message = format!("{FILE_NAME} is empty, so nothing runs");
        let fix = "run `vaulthook init` in the vault to write it";
        return Some(Finding::problem("vault-broken", message, fix));
    }
    let writes = (config.plugins.iter()).any(|it| it.enabled && it.authority.grants.can_write());
    let shown = host.dirs.show(&config.root);
    let message = format!("{shown} cannot be written, so no note is saved");
    let fix = "give yourself write access to it, or mount it for writing";
    (writes && !can_write(&config.root)).then(|| Finding::problem("vault-read-only", message, fix))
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
    let (here, typed) = (host.dirs.show(&project.opened), quoted(&project.opened));
    match &route.reason {
        Reason::Off => Finding::problem(
            "switched-off",
            "VAULTHOOK_OFF is set, so nothing runs for an agent that is started from here",
            "unset VAULTHOOK_OFF",
        ),
        Reason::Ignored(folder) => {
            let (shown, typed) = (host.dirs.show(folder), quoted(folder));
            let message = format!("you ignore {shown}, so nothing runs here");
            let fix = format!("to undo that, run `vaulthook vault forget {typed}`");
            Finding::note("folder-ignored", message, fix)
        }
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
                "{here} is in no vault, has no route, and there is no default: nothing runs here"
            ),
            format!("to change that, run `vaulthook vault route {typed} VAULT`"),
        ),
    }
}

fn unusable(host: &Host, vault: &Path, error: &anyhow::Error) -> Finding {
    let (shown, typed) = (host.dirs.show(vault), quoted(vault));
    if vault.join(FILE_NAME).exists() {
        let message = format!("nothing in {shown} runs: {error:#}");
        let fix = "mend that line; no new approval is needed unless a plugin may then do more";
        return Finding::problem("vault-broken", message, fix);
    }
    let message = format!("{shown} has no {FILE_NAME}, so its sessions get nothing");
    let fix = format!(
        "mount or restore it; if you moved it, run `vaulthook vault move {typed} NEW`; to drop it, `vaulthook vault forget {typed}`"
    );
    Finding::problem("vault-missing", message, fix)
}

/// Whether files can be made in this folder, once it is made itself.
fn can_write(folder: &Path) -> bool {
    let nearest = folder.ancestors().find(|above| above.exists());
    nearest.is_some_and(|it| it.is_dir() && disk::can_write_in(it))
}
