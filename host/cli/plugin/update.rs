//! `plugin update`: downloads each plugin's origin again, and offers what has changed.

use super::install;
use super::offer::{Offer, parse_hash};
use crate::cli::target::Target;
use crate::cli::{consent, fetch};
use crate::config::{Config, PluginCode};
use crate::dispatch::Host;
use crate::files;
use anyhow::{Result, bail, ensure};
use std::path::Path;

#[derive(clap::Args)]
pub struct Args {
    /// A name from `plugin list` [default: all that have an origin]
    name: Option<String>,
    /// Refuse the new build unless it has this hash
    #[arg(long, value_name = "HASH", value_parser = parse_hash, requires = "name")]
    sha256: Option<String>,
    /// Grant what the new builds ask for without asking
    #[arg(long, short)]
    yes: bool,
}

pub fn run(args: &Args, target: &Target) -> Result<()> {
    let host = Host::load()?;
    let config = target.approved_config(&host)?;
    if let Some(name) = &args.name {
        return update(&host, &config.root, name, args);
    }
    let entries = Vec::from_iter(config.plugins.iter().filter(|it| it.origin.is_some()));
    if entries.is_empty() {
        let vault = host.dirs.show(&config.root);
        say!("No plugin in {vault} was added from a URL, so there is nothing to update.");
    }
    let mut failed = Vec::new();
    for entry in entries {
        if let Err(error) = update(&host.reloaded()?, &config.root, &entry.name, args) {
            warn!("{}: {error:#}", entry.name);
            failed.push(entry.name.as_str());
        }
    }
    ensure!(failed.is_empty(), "not updated: {}", failed.join(", "));
    Ok(())
}

fn update(host: &Host, vault: &Path, name: &str, args: &Args) -> Result<()> {
    let config = Config::load(vault)?;
    let entry = config.plugin(name)?;
    let origin = match (&entry.origin, &entry.source) {
        (Some(origin), _) => origin,
        (None, PluginCode::Bundled(_)) => {
            bail!("{name} is bundled, and updated with vaulthook itself")
        }
        (None, PluginCode::File(_)) => bail!(
            "{name} was added from a file; run `vaulthook plugin add` with the new file, or with its URL"
        ),
    };
    // Whoever can write to the vault must not choose where we connect to.
    let given = host.registry.approval(vault, name);
    ensure!(
        given.is_some_and(|given| given.origin == entry.origin),
        "you have not approved its origin, {origin}; run `vaulthook trust --vault {}`",
        files::quoted(vault)
    );
    let offer = Offer::get(origin, args.sha256.as_deref())?;
    if entry.sha256.as_deref() != Some(offer.code.sha256()) || !host.is_approved(&config, entry) {
        return install::run(host, &config, offer, Some(name), args.yes);
    }
    fetch::keep(host, &offer.code)?;
    say!("{name} is up to date.");
    consent::prepare(host, &config, &[entry])
}
