//! Adds a plugin to a vault: shows what it asks for, asks, pins it and approves it.

use super::inspect;
use crate::cli::consent;
use crate::cli::target::{Target, not_approved};
use crate::config::{self, Config, Entry, PluginCode};
use crate::dispatch::Host;
use crate::files;
use crate::sandbox::{Code, path_of};
use crate::user::{Approval, Registry};
use anyhow::{Result, anyhow, ensure};
use std::path::Path;

#[derive(clap::Args)]
pub struct Args {
    /// A .wasm file, or bundled:NAME
    file: String,
    /// The name of its entry [default: the plugin's own]
    #[arg(long)]
    name: Option<String>,
    /// Grant what it asks for without asking
    #[arg(long, short)]
    yes: bool,
}

pub fn run(args: &Args, target: &Target) -> Result<()> {
    let host = Host::load()?;
    let before = target.config(&host)?;
    let root = &before.root;
    if !host.registry.vaults.contains_key(root) {
        return Err(not_approved(root));
    }
    let (code, plugin) = inspect::open(&host, &args.file)?;
    let name = args.name.as_ref().unwrap_or(&plugin.manifest.name);
    config::formats::check("plugin-name", name)
        .map_err(|reason| anyhow!("{reason}; choose another name with --name"))?;
    let old = before.plugin(name).ok();
    let source = match old.map(|old| &old.source) {
        _ if args.file.starts_with("bundled:") => args.file.clone(),
        Some(PluginCode::File(file)) => file.clone(),
        _ => format!("{name}.wasm"),
    };
    let source = PluginCode::try_from(source).map_err(|reason| anyhow!(reason))?;
    let is_taken = match old {
        Some(old) => old.source != source,
        None => {
            matches!(source, PluginCode::File(_))
                && before.plugins.iter().any(|other| other.source == source)
        }
    };
    ensure!(
        !is_taken,
        "the vault has another plugin named {name}; choose a different name with --name"
    );

    let old_plugin = old.and_then(|old| host.sandbox().ok()?.load(old, root).ok());
    let old_manifest = old_plugin.as_ref().map(|old| &old.manifest);
    let config =
        before.with_plugin(name, &source, code.sha256(), &plugin.manifest, old_manifest)?;
    let entry = config.plugin(name)?;
    let needed = Approval::needed_by(entry, &config, &host.dirs.home);
    let with_new_code = |given: &Approval| Approval {
        code: needed.code.clone(),
        ..given.clone()
    };
    let given = host
        .registry
        .approval(root, name)
        .filter(|_| old.is_some())
        .map(with_new_code);
    let mut asked = needed.beyond(given.as_ref());
    let mut limits = plugin.manifest.unusual_limits();
    limits.retain(|limit| old_manifest.is_none_or(|old| !old.unusual_limits().contains(limit)));
    asked.extend(limits);

    inspect::introduce(&plugin.manifest);
    let vault = host.dirs.show(root);
    match (&given, asked.is_empty()) {
        (None, _) => say!("\nIn {vault} it asks to:"),
        (Some(_), false) => {
            say!("\nIt replaces {name} in {vault}. Beyond what that may do, it asks to:")
        }
        (Some(_), true) => say!("\nIt replaces {name} in {vault}, and asks for nothing more."),
    }
    consent::list(&host, &config, entry, &asked);
    let is_twin = |other: &&Entry| other.source == source && other.name != *name;
    for twin in before.plugins.iter().filter(is_twin) {
        if let Some(given) = host
            .registry
            .approval(root, &twin.name)
            .filter(|given| given.code != needed.code)
        {
            say!(
                "\n{} uses the same file, so the new build may also:",
                twin.name
            );
            consent::bullets(&given.beyond(None));
        }
    }
    inspect::warn_of_unenforced(&plugin.manifest);
    consent::confirm("Add it?", args.yes)?;

    let is_unchanged = Config::load(root)?.text() == before.text();
    ensure!(
        is_unchanged,
        "vaulthook.toml changed meanwhile, so nothing was added; try again"
    );
    config.save()?;
    if let PluginCode::File(file) = &source
        && let Err(error) = store(&code, &path_of(root, file))
    {
        // The old pin, with the old file, still works.
        before.save()?;
        return Err(error);
    }
    Registry::update(&host.dirs, |registry| {
        let approvals = registry.vaults.entry(root.clone()).or_default();
        // Other entries of the same file move to the new build with the grants that they have.
        for twin in before.plugins.iter().filter(|twin| twin.source == source) {
            if let Some(given) = approvals
                .get_mut(&twin.name)
                .filter(|given| given.code == twin.code())
            {
                *given = with_new_code(given);
            }
        }
        approvals.insert(name.clone(), needed.clone());
        Ok(())
    })?;
    say!(
        "\nAdded {name}. Its entry is in {}.",
        host.dirs.show(&root.join(config::FILE_NAME))
    );
    // The plugin is in; a setting that it still needs is the user's next step, not our failure.
    if let Err(error) = consent::prepare(&host, &config, [entry]) {
        warn!("{error:#}");
    }
    Ok(())
}

fn store(code: &Code, path: &Path) -> Result<()> {
    if Code::read(path).is_ok_and(|stored| stored.sha256() == code.sha256()) {
        return Ok(());
    }
    // A cloned vault could point one at any of the user's files.
    ensure!(
        !path.is_symlink(),
        "{} is a link; remove it and try again",
        path.display()
    );
    files::replace(path, code.bytes())
}
