//! Puts a plugin in a vault: shows what it would hold, asks, pins it and approves it.

use super::manifest::suggest_programs;
use super::offer::Offer;
use super::review::Review;
use crate::cli::{consent, fetch};
use crate::config::{self, Config, Entry, PluginCode};
use crate::dispatch::Host;
use crate::files;
use crate::sandbox::{Code, path_of};
use crate::system::paths::with_slashes;
use crate::user::{Approval, Registry, unused_code};
use anyhow::{Result, anyhow, ensure};
use std::path::Path;

/// Without a name, the entry gets the plugin's own.
pub fn run(
    host: &Host,
    before: &Config,
    offer: Offer,
    name: Option<&str>,
    yes: bool,
) -> Result<()> {
    let result = install(host, before, offer, name, yes);
    // Either the build that was replaced or the one that was declined is now unused.
    unused_code::remove(&host.dirs);
    result
}

fn install(
    host: &Host,
    before: &Config,
    mut offer: Offer,
    name: Option<&str>,
    yes: bool,
) -> Result<()> {
    let plugin = offer.compile(host)?;
    let manifest = &plugin.manifest;
    let name = name.unwrap_or(&manifest.name);
    let source = source_for(before, name, &offer)?;
    let old = before.plugin(name).ok();
    // The user may bring the pinned build by hand to a machine that cannot download it. The entry
    // then keeps its origin.
    if let Some(old) = old.filter(|old| old.sha256.as_deref() == Some(offer.code.sha256()))
        && offer.origin.is_none()
    {
        (offer.origin, offer.permalink) = (old.origin.clone(), old.permalink.clone());
    }
    let old_plugin = old.and_then(|old| host.plugin(before, old).ok());
    let old_manifest = old_plugin.as_ref().map(|old| &old.manifest);
    let config = before.with_plugin(name, &source, offer.pin(), manifest, old_manifest)?;
    let entry = config.plugin(name)?;

    let review = Review {
        host,
        config: &config,
        entry,
        manifest,
        old,
        old_manifest,
    };
    let hands_over_grants = review.show(&offer)?;
    ensure!(
        !(yes && hands_over_grants),
        "--yes does not hand your own grants to what may be another plugin, so nothing was changed; \
         run this without it, or first `vaulthook plugin remove {name}`"
    );
    consent::confirm(old.map_or("Add it?", |_| "Replace it?"), yes)?;

    save(host, before, &config, entry, &offer.code)?;
    approve(host, before, &config, entry)?;
    let file = host.dirs.show(&config.root.join(config::FILE_NAME));
    let verb = old.map_or("Added", |_| "Replaced");
    say!("\n{verb} {name}. Its entry is in {file}.");
    suggest_programs(host, manifest, Some(entry));
    // The plugin has been added, so a setting that it still needs is only a warning.
    if let Err(error) = consent::prepare(host, &config, &[entry]) {
        warn!("{error:#}");
    }
    Ok(())
}

/// The `source` of the entry with this name, if the name is free for this plugin.
fn source_for(config: &Config, name: &str, offer: &Offer) -> Result<PluginCode> {
    config::formats::check("plugin-name", name)
        .map_err(|reason| anyhow!("{reason}; choose another name with --name"))?;
    let old = config.plugin(name).ok().map(|old| &old.source);
    let source = match (&offer.bundled, old) {
        (Some(source), _) | (None, Some(source @ PluginCode::File(_))) => source.clone(),
        (None, _) => PluginCode::File(format!("{name}.wasm")),
    };
    let is_taken = match old {
        Some(old) => *old != source,
        None => offer.bundled.is_none() && config.plugins.iter().any(|it| it.source == source),
    };
    ensure!(
        !is_taken,
        "the vault has another plugin named {name}; choose a different name with --name"
    );
    Ok(source)
}

/// Writes the config and the plugin's file, or neither.
fn save(host: &Host, before: &Config, config: &Config, entry: &Entry, code: &Code) -> Result<()> {
    before.ensure_unchanged("added")?;
    config.save()?;
    let PluginCode::File(file) = &entry.source else {
        return Ok(());
    };
    let in_vault = path_of(&config.root, file);
    let stored = match entry.origin {
        Some(_) => fetch::keep(host, code),
        None => store(code, &in_vault),
    };
    if stored.is_err() {
        // The old config pins the file that is still there, so putting it back keeps that working.
        before.save()?;
    } else if entry.origin.is_some() && before.plugin(&entry.name).is_ok() {
        // The download replaces the file in the vault. If that cannot be removed, it only takes
        // room.
        let _ = files::remove(&in_vault);
    }
    stored
}

fn store(code: &Code, path: &Path) -> Result<()> {
    if Code::read(path).is_ok_and(|stored| stored.sha256() == code.sha256()) {
        return Ok(());
    }
    // A cloned vault could hold a link to any of the user's files, which this would overwrite.
    ensure!(
        !path.is_symlink(),
        "{} is a link; remove it and try again",
        with_slashes(path)
    );
    files::replace(path, code.bytes())
}

fn approve(host: &Host, before: &Config, config: &Config, entry: &Entry) -> Result<()> {
    let needed = Approval::needed_by(entry, config, &host.dirs.home);
    Registry::update(&host.dirs, |registry| {
        let approvals = registry.vaults.entry(config.root.clone()).or_default();
        // Other entries of the same file move to the new build with the grants that they have.
        for other in before.plugins.iter().filter(|it| it.source == entry.source) {
            let given = approvals.get_mut(&other.name);
            if let Some(given) = given.filter(|given| given.code == other.code()) {
                *given = given.for_code_of(&needed);
            }
        }
        approvals.insert(entry.name.clone(), needed);
        Ok(())
    })
}
