//! Showing what plugins may do, asking for it, and making approved plugins ready.

use super::target::Target;
use super::terminal::with_progress;
use crate::config::{Config, Entry, Widening, version};
use crate::dispatch::Host;
use crate::sandbox::Plugin;
use crate::text::one_line;
use crate::user::Approval;
use crate::vault::Glob;
use anyhow::{Result, ensure};
use std::collections::BTreeMap;
use std::collections::HashSet;
use std::io::{self, IsTerminal, Write};
use std::sync::Arc;

/// The approvals that a whole config needs.
pub fn needed(host: &Host, config: &Config) -> BTreeMap<String, Approval> {
    let needed = |entry| Approval::needed_by(entry, config, &host.dirs.home);
    let entries = config.plugins.iter();
    entries.map(|it| (it.name.clone(), needed(it))).collect()
}

/// Prints each request on exactly one line, so that no name in a config or a manifest can pose as a
/// line of ours.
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

/// An entry's name, and where its code is from.
pub fn title(entry: &Entry) -> String {
    format!("{} ({})", entry.name, entry.origin_or_source())
}

/// Lists what each entry needs beyond its approval, and returns whether there is anything to agree to.
pub fn list_unapproved(host: &Host, config: &Config, needed: &BTreeMap<String, Approval>) -> bool {
    let mut any = false;
    for entry in &config.plugins {
        let given = host.registry.approval(&config.root, &entry.name);
        let needed = &needed[&entry.name];
        let asked = needed.beyond(given);
        let title = title(entry) + if entry.enabled { "" } else { ", now disabled," };
        match given.filter(|given| given.code != needed.code || given.origin != needed.origin) {
            Some(given) => {
                say!(
                    "\n{title} replaces what you approved{}.",
                    versions(given, needed)
                );
                warn_of_origin_and_version(given, needed);
                if !asked.is_empty() {
                    say!("It may now also:");
                    bullets(&asked);
                }
                say!("In all, it may:");
                list(host, config, entry, &needed.beyond(None));
            }
            None if asked.is_empty() => continue,
            None => {
                say!("\n{title} may{}:", given.map_or("", |_| " now also"));
                list(host, config, entry, &asked);
            }
        }
        any = true;
    }
    any
}

/// Names the old and the new version, to go at the end of a sentence.
pub fn versions(old: &Approval, new: &Approval) -> String {
    let [old, new] = [old, new].map(|it| it.version.as_deref().map(|it| one_line(it, 41)));
    match (old, new) {
        (None, None) => String::new(),
        (Some(old), Some(new)) if old == new => format!(": both are version {new}"),
        (old, new) => {
            let [old, new] = [old, new].map(|it| it.unwrap_or("no stated version".into()));
            format!(": from {old} to {new}")
        }
    }
}

/// Warns of the signs that a replacement is not simply the next release.
pub fn warn_of_origin_and_version(old: &Approval, new: &Approval) {
    if old.origin != new.origin {
        let [old, new] = [old, new].map(|it| match &it.origin {
            Some(origin) => origin,
            None if it.code.starts_with("bundled:") => "vaulthook itself",
            None => "a file",
        });
        say!("  ! It has another origin. Before: {old}");
        say!("                              Now: {new}");
    }
    if let (Some(old), Some(new)) = (&old.version, &new.version)
        && version::is_lower(new, old) == Some(true)
    {
        say!("  ! Its version is lower than before.");
    }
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
    let entries = Vec::from_iter(entries.iter().copied().filter(|entry| entry.enabled));
    compile_all(host, config, &entries);
    for entry in entries {
        let plugin = host.plugin(config, entry);
        if let (Ok(plugin), Some(stated)) = (&plugin, &entry.version)
            && let real = plugin.manifest.short_version()
            && real != *stated
        {
            let (name, stated) = (&entry.name, one_line(stated, 41));
            warn!(
                "the entry of {name} gives version {stated}, but the file that it pins is {real}"
            );
        }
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

/// Shows how far it is. What fails here fails again for the caller, which reports it.
fn compile_all(host: &Host, config: &Config, entries: &[&Entry]) {
    let mut hashes = HashSet::new();
    let mut due = entries.to_vec();
    due.retain(|entry| !host.is_compiled(entry) && hashes.insert(entry.pinned_hash()));
    let total = due.len();
    if total > 1 && !io::stderr().is_terminal() {
        warn!("compiling {total} plugins, which is done only once");
    }
    for (entry, number) in due.into_iter().zip(1..) {
        let message = format!("Compiling {} ({number} of {total})", entry.name);
        let _ = with_progress(message, || host.plugin(config, entry));
    }
}

/// Loads an entry's plugin behind a spinner.
pub fn compile(host: &Host, config: &Config, entry: &Entry) -> Result<Arc<Plugin>> {
    let message = format!("Compiling {}", entry.name);
    with_progress(message, || host.plugin(config, entry))
}

/// [`prepare`] for one entry, which must be approved. Another process then takes the next.
pub fn prepare_one(name: &str, target: &Target) -> Result<()> {
    let host = Host::load()?;
    let config = target.config(&host)?;
    let entry = config.plugin(name)?;
    let is_approved = host.is_approved(&config, entry);
    ensure!(is_approved, "{name} awaits approval; run `vaulthook trust`");
    prepare(&host, &config, &[entry])?;
    if host.is_compiled(entry) {
        host.compile_ahead(&config);
    }
    Ok(())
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
