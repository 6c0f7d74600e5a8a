//! Adds a plugin to a vault: shows what it asks for, asks, pins it and approves it.

use super::inspect;
use crate::cli::consent;
use crate::cli::target::{Target, ensure_approved};
use crate::config::{self, Config, PluginCode};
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
    ensure_approved(&host, root)?;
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
    let is_file = matches!(source, PluginCode::File(_));
    let sharing = || before.plugins.iter().filter(|other| other.source == source);
    let is_taken = old.map_or(is_file && sharing().count() > 0, |old| old.source != source);
    ensure!(
        !is_taken,
        "the vault has another plugin named {name}; choose a different name with --name"
    );

    let old_plugin = old.and_then(|old| host.plugin(&before, old).ok());
    let old_manifest = old_plugin.as_ref().map(|old| &old.manifest);
    let config =
        before.with_plugin(name, &source, code.sha256(), &plugin.manifest, old_manifest)?;
    let entry = config.plugin(name)?;
    let needed = Approval::needed_by(entry, &config, &host.dirs.home);
    let with_new_code = |given: &Approval| Approval {
        code: needed.code.clone(),
        ..given.clone()
    };
    let given = (old.and(host.registry.approval(root, name))).map(with_new_code);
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
    for other in sharing().filter(|other| other.name != *name) {
        let other = &other.name;
        let given = host.registry.approval(root, other);
        if let Some(given) = given.filter(|given| given.code != needed.code) {
            say!("\n{other} uses the same file, so the new build may also:");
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
        // The old config pins the file that is still there, so putting it back keeps that working.
        before.save()?;
        return Err(error);
    }
    Registry::update(&host.dirs, |registry| {
        let approvals = registry.vaults.entry(root.clone()).or_default();
        // Other entries of the same file move to the new build with the grants that they have.
        for other in sharing() {
            let given = approvals.get_mut(&other.name);
            if let Some(given) = given.filter(|given| given.code == other.code()) {
                *given = with_new_code(given);
            }
        }
        approvals.insert(name.clone(), needed.clone());
        Ok(())
    })?;
    let file = host.dirs.show(&root.join(config::FILE_NAME));
    say!("\nAdded {name}. Its entry is in {file}.");
    // The plugin has been added, so a setting that it still needs is only a warning.
    if let Err(error) = consent::prepare(&host, &config, &[entry]) {
        warn!("{error:#}");
    }
    Ok(())
}

fn store(code: &Code, path: &Path) -> Result<()> {
    if Code::read(path).is_ok_and(|stored| stored.sha256() == code.sha256()) {
        return Ok(());
    }
    // A cloned vault could hold a link to any of the user's files, which this would overwrite.
    ensure!(
        !path.is_symlink(),
        "{} is a link; remove it and try again",
        path.display()
    );
    files::replace(path, code.bytes())
}
