//! The vault that a command is about: the one named, or the one that the hook would find here.

use crate::config::{Config, FILE_NAME};
use crate::dispatch::{Host, Workspace};
use crate::files;
use crate::routing::{Project, Reason, Route};
use crate::system::paths::with_slashes;
use anyhow::{Context, Result, anyhow, ensure};
use std::path::{Path, PathBuf};

#[derive(Clone, Default, clap::Args)]
pub struct Target {
    /// The vault to use [default: the one that a session opened here gets]
    #[arg(long, global = true, value_name = "DIR", display_order = 100)]
    vault: Option<PathBuf>,
}

impl Target {
    pub fn named(&self) -> Option<PathBuf> {
        self.vault.as_deref().map(files::resolve)
    }

    /// Where a session opened in `folder` would go.
    pub fn route(&self, host: &Host, folder: &Path) -> (Route, Project) {
        let project = Project::at(folder, &host.dirs.home);
        let route = Route::find(&host.registry, &project, self.named().as_deref());
        (route, project)
    }

    /// The vault as a session opened in `folder` would have it.
    pub fn workspace(&self, host: &Host, folder: &Path) -> Result<Workspace> {
        let (route, project) = self.route(host, folder);
        Workspace::open(&route, project)?.ok_or_else(|| self.why_none(host, &route))
    }

    /// The config to manage. Unlike a session, this may be one that is not approved yet.
    pub fn config(&self, host: &Host) -> Result<Config> {
        Config::load(&self.folder(host)?)
    }

    /// The config to change, which must be that of one of the user's vaults.
    pub fn approved_config(&self, host: &Host) -> Result<Config> {
        let config = self.config(host)?;
        ensure_approved(host, &config.root).map(|()| config)
    }

    pub fn folder(&self, host: &Host) -> Result<PathBuf> {
        if let Some(named) = self.named() {
            let (shown, quoted) = (with_slashes(&named), files::quoted(&named));
            let exists =
                named.join(FILE_NAME).exists() || host.registry.vaults.contains_key(&named);
            ensure!(exists, "{shown} is no vault; run `vaulthook init {quoted}`");
            return Ok(named);
        }
        let (route, _) = self.route(host, &here()?);
        (route.undecided.clone().or(route.vault.clone())).ok_or_else(|| self.why_none(host, &route))
    }

    pub fn why_none(&self, host: &Host, route: &Route) -> anyhow::Error {
        match (&route.reason, route.undecided.clone().or(self.named())) {
            (Reason::Off, _) => anyhow!("VAULTHOOK_OFF is set, so nothing runs"),
            (Reason::Ignored(folder), _) => {
                let (shown, quoted) = (host.dirs.show(folder), files::quoted(folder));
                anyhow!(
                    "{shown} is ignored, so nothing runs here; undo that with `vaulthook vault forget {quoted}`"
                )
            }
            (_, Some(folder)) => not_approved(&folder),
            (_, None) if host.registry.vaults.is_empty() => {
                anyhow!("you have no vault yet; run `vaulthook init DIR`")
            }
            (_, None) => anyhow!(
                "this folder has no vault; name one with --vault, or see `vaulthook vault --help`"
            ),
        }
    }
}

pub fn ensure_approved(host: &Host, vault: &Path) -> Result<()> {
    let is_approved = host.registry.vaults.contains_key(vault);
    ensure!(is_approved, not_approved(vault));
    Ok(())
}

fn not_approved(folder: &Path) -> anyhow::Error {
    let has_config = folder.join(FILE_NAME).exists();
    let verb = if has_config { "trust --vault" } else { "init" };
    let (shown, quoted) = (with_slashes(folder), files::quoted(folder));
    anyhow!("{shown} is not one of your vaults; run `vaulthook {verb} {quoted}`")
}

/// The folder named with `--project`, or else the current one.
pub fn project_folder(named: Option<&Path>) -> Result<PathBuf> {
    let folder = named.map_or_else(here, |named| Ok(named.into()))?;
    ensure!(folder.is_dir(), "{} is not a folder", with_slashes(&folder));
    Ok(folder)
}

pub fn here() -> Result<PathBuf> {
    std::env::current_dir().context("cannot tell the current folder")
}
