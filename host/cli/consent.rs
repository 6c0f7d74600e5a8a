//! Showing what plugins may do, asking for it, and making approved plugins ready.

use super::target::Target;
use super::terminal::with_progress;
use crate::config::{Config, Entry, Widening};
use crate::dispatch::Host;
use crate::sandbox::Plugin;
use crate::text::one_line;
use crate::user::Approval;
use crate::vault::Glob;
use anyhow::{Result, ensure};
use std::collections::BTreeMap;
use std::io::{self, IsTerminal, Write};
use std::sync::Arc;

/// The approvals that a whole config needs.
pub fn needed(host: &Host, config: &Config) -> BTreeMap<String, Approval> {
    let needed = |entry| Approval::needed_by(entry, config, &host.dirs.home);
    let entries = config.plugins.iter();
    entries.map(|it| (it.name.clone(), needed(it))).collect()
}

/// Prints one line for each, so that no name in a config or a manifest can pose as a line of ours.
pub fn bullets(asked: &[Widening]) {
    for widening in asked {
        say!("  - {}", one_line(&widening.to_string(), usize::MAX));
    }
}

/// Lists what an entry may do, and whose input it could change by that.
pub fn list(host: &Host, config: &Config, entry: &Entry, asked: &[Widening]) {
    bullets(asked);
    // Mounts may overlap the vault, and inside the vault the project is the vault.
    let on_disk = |entry: &Entry, glob: &Glob| {
        let folder = config.folder_of(entry, glob, &host.dirs.home);
        glob.below(&folder).unwrap_or_else(|| glob.clone())
    };
    let writes = entry.authority.grants.write.included.iter();
    let writes: Vec<_> = writes.map(|glob| on_disk(entry, glob)).collect();
    let others = config.plugins.iter().filter(|it| it.name != entry.name);
    for other in others.filter(|other| other.authority.steers_the_agent()) {
        let is_writable = |read: &&Glob| {
            let read = on_disk(other, read);
            writes.iter().any(|write| write.overlaps(&read))
        };
        let reads = other.authority.grants.read.included.iter();
        let shared: Vec<_> = reads.filter(is_writable).map(Glob::to_string).collect();
        if !shared.is_empty() {
            let (shared, name) = (shared.join(", "), &other.name);
            say!(
                "  ! It can write {shared}, and so change what {name} tells the model or enforces."
            );
        }
    }
}

/// Lists what each entry needs beyond its approval, and returns whether any needs more.
pub fn list_unapproved(host: &Host, config: &Config, needed: &BTreeMap<String, Approval>) -> bool {
    let mut any = false;
    for entry in &config.plugins {
        let given = host.registry.approval(&config.root, &entry.name);
        let asked = needed[&entry.name].beyond(given);
        if !asked.is_empty() {
            let off = if entry.enabled { "" } else { ", now disabled" };
            let also = if given.is_some() { " now also" } else { "" };
            say!("\n{} ({}{off}) may{also}:", entry.name, entry.source);
            list(host, config, entry, &asked);
            any = true;
        }
    }
    any
}

pub fn confirm(question: &str, yes: bool) -> Result<()> {
    if yes {
        return Ok(());
    }
    ensure!(
        io::stdin().is_terminal(),
        "there is no terminal to ask on, so nothing was changed; add --yes to agree"
    );
    write!(io::stderr(), "\n{question} [y/N] ")?;
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    let agrees = matches!(answer.trim().to_lowercase().as_str(), "y" | "yes");
    ensure!(agrees, "nothing was changed");
    Ok(())
}

/// Compiles the enabled plugins now, so that no event has to, and checks their settings.
pub fn prepare(host: &Host, config: &Config, entries: &[&Entry]) -> Result<()> {
    let mut broken = Vec::new();
    for entry in entries.iter().filter(|entry| entry.enabled) {
        let plugin = compile(host, config, entry);
        if let Err(error) = plugin.and_then(|it| config.check_against(entry, &it.manifest)) {
            broken.push(format!("{} cannot run yet: {error:#}", entry.name));
        }
    }
    if let Some(reason) = host.cache_failure() {
        warn!("{reason}");
    }
    ensure!(broken.is_empty(), "{}", broken.join("\n"));
    Ok(())
}

/// Loads an entry's plugin behind a spinner.
pub fn compile(host: &Host, config: &Config, entry: &Entry) -> Result<Arc<Plugin>> {
    let message = format!("Compiling {}", entry.name);
    with_progress(message, || host.plugin(config, entry))
}

/// [`prepare`] for one entry, which must be approved.
pub fn prepare_one(name: &str, target: &Target) -> Result<()> {
    let host = Host::load()?;
    let config = target.config(&host)?;
    let entry = config.plugin(name)?;
    let is_approved = host.is_approved(&config, entry);
    ensure!(is_approved, "{name} awaits approval; run `vaulthook trust`");
    prepare(&host, &config, &[entry])
}

/// Tells the user what it means that this vault is the default.
pub fn explain_default(host: &Host, config: &Config) {
    let vault = crate::files::quoted(&config.root);
    say!(
        "{} is your default vault: conversations from EVERY project go there. To narrow that:",
        host.dirs.show(&config.root)
    );
    say!("  vaulthook vault ignore DIR      leaves a project out");
    say!(
        "  vaulthook vault default --none  keeps only the vault itself, and the projects that you add with"
    );
    say!("  vaulthook vault route DIR {vault}");
}
