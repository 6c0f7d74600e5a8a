//! Which vault a session gets, and why.

mod project;

pub use project::Project;

use crate::files::is_within;
use crate::user::Registry;
use std::path::{Path, PathBuf};

#[derive(Clone)]
pub struct Route {
    /// None if nothing is to run.
    pub vault: Option<PathBuf>,
    pub reason: Reason,
    /// A nearer folder whose config the user has neither trusted nor dismissed. The
    /// conversation may belong there, so `vault` is not to keep any of it.
    pub undecided: Option<PathBuf>,
}

#[derive(Clone, PartialEq)]
pub enum Reason {
    /// The session was opened in the vault.
    Inside,
    /// By the user's route for this folder.
    Routed(PathBuf),
    Default,
    /// By `--vault`, or by the session's first event.
    Chosen,
    /// The user ignores this folder.
    Ignored(PathBuf),
    /// `VAULTHOOK_OFF` is set.
    Off,
    NoVault,
}

impl Route {
    /// `chosen` is a vault that the session already has.
    pub fn find(registry: &Registry, project: &Project, chosen: Option<&Path>) -> Self {
        let nowhere = |reason| Self {
            vault: None,
            reason,
            undecided: None,
        };
        if is_switched_off() {
            return nowhere(Reason::Off);
        }
        let place = project.in_main_checkout(&project.opened);
        // A worktree goes where its main checkout goes, unless the user named the worktree itself.
        let places = [project.opened.as_path(), &place];
        let places = if place == project.opened {
            &places[..1]
        } else {
            &places[..]
        };
        let enclosing = nearest(places, registry.vaults.keys());
        let routed = nearest(places, registry.routes.keys());
        if let Some((distance, ignored)) = nearest(places, &registry.ignored)
            && [enclosing, routed]
                .iter()
                .flatten()
                .all(|(other, _)| distance <= *other)
        {
            return nowhere(Reason::Ignored(ignored.clone()));
        }
        if let Some(chosen) = chosen {
            // A forgotten vault's running sessions do not move on to another.
            let vault = registry.vaults.contains_key(chosen).then(|| chosen.into());
            return Self {
                vault,
                reason: Reason::Chosen,
                undecided: None,
            };
        }
        let (vault, reason) = match (enclosing, routed, &registry.default) {
            (Some((_, vault)), ..) => (Some(vault), Reason::Inside),
            (_, Some((_, folder)), _) => {
                (registry.routes.get(folder), Reason::Routed(folder.clone()))
            }
            (.., Some(vault)) => (Some(vault), Reason::Default),
            _ => (None, Reason::NoVault),
        };
        let limit = enclosing.map_or(usize::MAX, |(distance, _)| distance);
        let candidates = places
            .iter()
            .flat_map(|place| place.ancestors().take(limit));
        let undecided = candidates
            .filter(|folder| folder.is_absolute() && folder.join(crate::config::FILE_NAME).exists())
            .map(|folder| project.in_main_checkout(folder))
            .find(|folder| {
                !registry.dismissed.contains(folder) && !registry.vaults.contains_key(folder)
            });
        Self {
            vault: vault.cloned(),
            reason,
            undecided,
        }
    }
}

pub fn is_switched_off() -> bool {
    std::env::var_os("VAULTHOOK_OFF").is_some_and(|value| !value.is_empty() && value != "0")
}

/// The folder that is the fewest steps above one of the places, and that number.
fn nearest<'a>(
    places: &[&Path],
    folders: impl IntoIterator<Item = &'a PathBuf>,
) -> Option<(usize, &'a PathBuf)> {
    let depth = |path: &Path| path.components().count();
    let measured = folders.into_iter().filter_map(|folder| {
        let below = places.iter().filter(|place| is_within(place, folder));
        Some((
            below.map(|place| depth(place) - depth(folder)).min()?,
            folder,
        ))
    });
    measured.min()
}
