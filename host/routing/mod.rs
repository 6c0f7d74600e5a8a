//! Which vault a session gets, and why.

mod project;

pub use project::Project;

use crate::files::{is_within, quoted};
use crate::user::{Dirs, Registry};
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
        let in_main = project.in_main_checkout(&project.opened);
        let place = ruling_place(registry, project, &in_main);
        let enclosing = nearest(place, registry.vaults.keys());
        let routed = nearest(place, registry.routes.keys());
        if let Some((distance, ignored)) = nearest(place, &registry.ignored)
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
        let places = [&project.opened]
            .into_iter()
            .chain((in_main != project.opened).then_some(&in_main));
        let has_config =
            |folder: &Path| folder.is_absolute() && folder.join(crate::config::FILE_NAME).exists();
        let undecided = places
            .flat_map(|place| place.ancestors().take(limit))
            .filter(|folder| has_config(folder))
            .map(|folder| match project.in_main_checkout(folder) {
                main if has_config(&main) || registry.vaults.contains_key(&main) => main,
                _ => folder.into(),
            })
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

/// What to tell the user of a [`Route::undecided`] folder: the trouble, and the way out.
pub fn explain_undecided(folder: &Path, dirs: &Dirs) -> [String; 2] {
    let (shown, quoted) = (dirs.show(folder), quoted(folder));
    [
        format!(
            "{shown} has a vaulthook.toml that you have not approved, so conversations there are not exported"
        ),
        format!(
            "run `vaulthook trust --vault {quoted}` to review it, or add `--dismiss` to overlook it"
        ),
    ]
}

pub fn is_switched_off() -> bool {
    std::env::var_os("VAULTHOOK_OFF").is_some_and(|value| !value.is_empty() && value != "0")
}

/// A worktree goes where its main checkout goes, unless the user named the worktree itself or
/// has no rule for the main checkout. The folder that it happens to lie in comes last.
fn ruling_place<'a>(registry: &Registry, project: &'a Project, in_main: &'a Path) -> &'a Path {
    let rules = || (registry.vaults.keys().chain(registry.routes.keys())).chain(&registry.ignored);
    let is_named =
        rules().any(|rule| is_within(&project.opened, rule) && is_within(rule, &project.dir));
    match !is_named && rules().any(|rule| is_within(in_main, rule)) {
        true => in_main,
        false => &project.opened,
    }
}

/// The folder that is the fewest steps above the place, and that number.
fn nearest<'a>(
    place: &Path,
    folders: impl IntoIterator<Item = &'a PathBuf>,
) -> Option<(usize, &'a PathBuf)> {
    let depth = |path: &Path| path.components().count();
    let above = folders
        .into_iter()
        .filter(|folder| is_within(place, folder));
    above
        .map(|folder| (depth(place) - depth(folder), folder))
        .min()
}
