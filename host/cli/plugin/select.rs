//! Listing, switching and removing a vault's plugins.

use crate::cli::target::Target;
use crate::cli::{consent, terminal};
use crate::config::{Config, Entry, PluginCode};
use crate::dispatch::Host;
use crate::files;
use crate::sandbox::path_of;
use crate::user::{Registry, unused_code};
use anyhow::Result;
use serde_json::{Value, json};

pub fn list(target: &Target, as_json: bool) -> Result<()> {
    let host = Host::load()?;
    let config = target.config(&host)?;
    if as_json {
        let describe = |entry| describe(&host, &config, entry);
        return terminal::json(&Vec::from_iter(config.plugins.iter().map(describe)));
    }
    let mut rows = vec![["NAME", "STATUS", "SOURCE", "RUNS ON"].map(String::from)];
    for entry in &config.plugins {
        let commands = (!entry.authority.commands.is_empty()).then(|| "commands".into());
        let on: Vec<_> = entry.authority.on.iter().cloned().chain(commands).collect();
        rows.push([
            entry.name.clone(),
            status(&host, &config, entry).into(),
            entry.origin_or_source(),
            on.join(", "),
        ]);
    }
    say!("Vault {}", host.dirs.show(&config.root));
    terminal::table(&rows);
    Ok(())
}

/// An entry for `--json`.
pub fn describe(host: &Host, config: &Config, entry: &Entry) -> Value {
    json!({
        "name": entry.name, "source": entry.source.to_string(), "sha256": entry.sha256,
        "origin": entry.origin, "version": entry.version,
        "enabled": entry.enabled, "approved": host.is_approved(config, entry),
        "grants": entry.authority, "settings": entry.settings,
    })
}

pub fn status(host: &Host, config: &Config, entry: &Entry) -> &'static str {
    match (entry.enabled, host.is_approved(config, entry)) {
        (false, _) => "disabled",
        (true, false) => "awaits `vaulthook trust`",
        (true, true) => "enabled",
    }
}

pub fn switch(target: &Target, name: &str, enabled: bool) -> Result<()> {
    let host = Host::load()?;
    let config = target.config(&host)?.with_enabled(name, enabled)?;
    config.save()?;
    let entry = config.plugin(name)?;
    let vault = host.dirs.show(&config.root);
    say!("{name} in {vault}: {}", status(&host, &config, entry));
    let approved = host.is_approved(&config, entry).then_some(entry);
    consent::prepare(&host, &config, approved.as_slice())
}

pub fn remove(target: &Target, name: &str) -> Result<()> {
    let host = Host::load()?;
    let config = target.config(&host)?;
    let source = config.plugin(name)?.source.clone();
    let config = config.without(name)?;
    config.save()?;
    Registry::update(&host.dirs, |registry| {
        let approvals = registry.vaults.get_mut(&config.root);
        Ok(approvals.and_then(|approvals| approvals.remove(name)))
    })?;
    if let PluginCode::File(file) = &source
        && config.plugins.iter().all(|other| other.source != source)
        && let path = path_of(&config.root, file)
        && path.exists()
    {
        files::remove(&path)?;
    }
    unused_code::remove(&host.dirs);
    let vault = host.dirs.show(&config.root);
    say!("Removed {name} from {vault}. The notes that it wrote are still there.");
    Ok(())
}
