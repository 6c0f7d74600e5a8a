//! Which vault gets which project's sessions.

use super::target::{Target, not_approved};
use super::terminal;
use crate::config::Config;
use crate::dispatch::Host;
use crate::files::resolve;
use crate::user::{Dirs, Registry};
use anyhow::{Result, ensure};
use serde_json::json;
use std::path::{Path, PathBuf};

#[derive(clap::Subcommand)]
#[command(after_help = "\
Examples:
  vaulthook vault route ~/work ~/work-notes
  vaulthook vault ignore ~/clients/confidential")]
pub enum Command {
    /// Show your vaults, routes and ignored folders
    List {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Choose the vault for projects that have no other
    Default {
        /// The vault [default: this folder's]
        #[arg(value_name = "VAULT")]
        to: Option<PathBuf>,
        /// Have no default, so that only routed projects get a vault
        #[arg(long, conflicts_with = "to")]
        none: bool,
    },
    /// Send the sessions in a folder, and below it, to a vault
    Route {
        dir: PathBuf,
        /// The vault [default: this folder's]
        #[arg(value_name = "VAULT")]
        to: Option<PathBuf>,
    },
    /// Run nothing for the sessions in a folder, and below it
    Ignore { dir: PathBuf },
    /// Drop a route, an ignored or dismissed folder, or else a vault; no note is touched
    Forget { dir: PathBuf },
}

pub fn run(command: Command, target: &Target) -> Result<()> {
    let host = Host::load()?;
    let dirs = &host.dirs;
    let approved = |named: Option<PathBuf>| {
        let vault = named.map_or_else(|| target.folder(&host), |vault| Ok(resolve(&vault)))?;
        if host.registry.vaults.contains_key(&vault) {
            Ok(vault)
        } else {
            Err(not_approved(&vault))
        }
    };
    let update = |change: &dyn Fn(&mut Registry) -> Result<String>| {
        say!("{}", Registry::update(dirs, change)?);
        Ok(())
    };
    match command {
        Command::List { json } => list(&host, json),
        Command::Default { none: true, .. } => {
            update(&|registry| {
                registry.default = None;
                Ok("There is no default vault: only sessions in a vault or a routed folder get one.".into())
            })
        }
        Command::Default { to, .. } => update(&|registry| {
            let vault = registry.default.insert(approved(to.clone())?);
            Ok(format!(
                "New sessions in every project without a vault of its own go to {}.",
                dirs.show(vault)
            ))
        }),
        Command::Route { dir, to } => update(&|registry| {
            let (dir, vault) = (folder(&dir), approved(to.clone())?);
            if let Some(around) = registry
                .vaults
                .keys()
                .rfind(|around| dir.starts_with(around))
            {
                ensure!(
                    *around == vault,
                    "{} is inside the vault {}, which always gets it",
                    dirs.show(&dir),
                    dirs.show(around)
                );
            }
            let done = format!(
                "New sessions in {} go to {}.",
                dirs.show(&dir),
                dirs.show(&vault)
            );
            registry.ignored.remove(&dir);
            registry.routes.insert(dir, vault);
            Ok(done)
        }),
        Command::Ignore { dir } => update(&|registry| {
            let dir = folder(&dir);
            let done = format!("Nothing runs for sessions in {}.", dirs.show(&dir));
            registry.routes.remove(&dir);
            registry.ignored.insert(dir);
            Ok(done)
        }),
        Command::Forget { dir } => update(&|registry| forget(registry, dirs, &resolve(&dir))),
    }
}

/// A rule for a mistyped folder would let the real one through unnoticed.
fn folder(named: &Path) -> PathBuf {
    if !named.is_dir() {
        warn!(
            "{} is not a folder at present; check the spelling",
            named.display()
        );
    }
    resolve(named)
}

fn forget(registry: &mut Registry, dirs: &Dirs, dir: &Path) -> Result<String> {
    let shown = dirs.show(dir);
    if registry.routes.remove(dir).is_some()
        | registry.ignored.remove(dir)
        | registry.dismissed.remove(dir)
    {
        return Ok(format!("{shown} has no rule of its own any more."));
    }
    ensure!(
        registry.vaults.remove(dir).is_some(),
        "nothing is known of {shown}; see `vaulthook vault list`"
    );
    let mut done = format!("Forgot the vault {shown} and its approvals. Its files are untouched.");
    if registry.default.take_if(|default| default == dir).is_some() {
        done += "\nThere is no default vault now.";
    }
    for (project, _) in registry.routes.extract_if(.., |_, vault| vault == dir) {
        done += &format!(
            "\n{} is now ignored, so that its sessions do not fall to another vault.",
            dirs.show(&project)
        );
        registry.ignored.insert(project);
    }
    Ok(done)
}

fn list(host: &Host, as_json: bool) -> Result<()> {
    let Host { registry, dirs, .. } = host;
    let is_default = |vault| registry.default.as_ref() == Some(vault);
    let projects = |vault: &PathBuf| {
        registry
            .routes
            .iter()
            .filter(|(_, to)| *to == vault)
            .map(|(dir, _)| dir)
            .collect::<Vec<_>>()
    };
    let problem = |vault: &PathBuf| Config::load(vault).err().map(|error| format!("{error:#}"));
    if as_json {
        let describe = |vault| json!({"path": vault, "default": is_default(vault), "routes": projects(vault), "problem": problem(vault)});
        let vaults: Vec<_> = registry.vaults.keys().map(describe).collect();
        return terminal::json(
            &json!({"vaults": vaults, "ignored": registry.ignored, "dismissed": registry.dismissed}),
        );
    }
    if registry.vaults.is_empty() {
        say!("You have no vault yet; run `vaulthook init DIR`.");
    }
    for vault in registry.vaults.keys() {
        say!(
            "{}{}",
            dirs.show(vault),
            if is_default(vault) { " (default)" } else { "" }
        );
        projects(vault)
            .iter()
            .for_each(|dir| say!("  gets {}", dirs.show(dir)));
        problem(vault)
            .iter()
            .for_each(|problem| say!("  runs nothing: {problem}"));
    }
    registry
        .ignored
        .iter()
        .for_each(|dir| say!("ignored: {}", dirs.show(dir)));
    registry
        .dismissed
        .iter()
        .for_each(|dir| say!("config dismissed: {}", dirs.show(dir)));
    Ok(())
}
