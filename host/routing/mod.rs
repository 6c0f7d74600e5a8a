//! Which vault a session gets, and why.

pub mod git;
mod project;
mod rule;

pub use project::Project;
pub use rule::{Rule, is_pattern};

use crate::files::quoted;
use crate::user::{Dirs, KeptOut, Registry};
use std::path::{Path, PathBuf};

#[derive(Clone)]
pub struct Route {
    /// None if nothing is to run.
    pub vault: Option<PathBuf>,
    pub reason: Reason,
    /// A nearer folder whose config the user has neither trusted nor dismissed. The
    /// conversation may belong there, so `vault` is not to keep any of it.
    pub undecided: Option<PathBuf>,
    /// Why no vault may keep any of the conversation.
    pub kept_out: Option<KeptOut>,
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
        let nowhere = |reason, kept_out| Self {
            vault: None,
            reason,
            undecided: None,
            kept_out: Some(kept_out),
        };
        if is_switched_off() {
            return nowhere(Reason::Off, KeptOut::SwitchedOff);
        }
        let in_main = project.in_main_checkout(&project.opened);
        let rules = Rules::of(registry);
        let place = rules.ruling_place(project, &in_main);
        let mut names = [place]
            .into_iter()
            .chain((project.named != project.opened).then_some(&*project.named));
        if let Some(ignored) = names.find_map(|place| rules.ignoring(place)) {
            return nowhere(Reason::Ignored(ignored.into()), KeptOut::Ignored);
        }
        let kept_out = project.marker().map(|_| KeptOut::Marked);
        if let Some(chosen) = chosen {
            // A forgotten vault's running sessions do not move on to another.
            let vault = registry.vaults.contains_key(chosen).then(|| chosen.into());
            return Self {
                vault,
                reason: Reason::Chosen,
                undecided: None,
                kept_out,
            };
        }
        let enclosing = nearest(place, &rules.vaults);
        let (vault, reason) = match (enclosing, nearest(place, &rules.routes), &registry.default) {
            (Some((_, vault)), ..) => (Some(vault.into()), Reason::Inside),
            (_, Some((_, folder)), _) => (
                registry.routes.get(folder).cloned(),
                Reason::Routed(folder.into()),
            ),
            (.., Some(vault)) => (Some(vault.clone()), Reason::Default),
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
            .find(|folder| !registry.has_decided_on(folder));
        Self {
            vault,
            reason,
            undecided,
            kept_out,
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

struct Rules<'a> {
    vaults: Vec<Rule<'a>>,
    routes: Vec<Rule<'a>>,
    ignored: Vec<Rule<'a>>,
}

impl<'a> Rules<'a> {
    fn of(registry: &'a Registry) -> Self {
        Self {
            vaults: registry.vaults.keys().map(|it| Rule::exact(it)).collect(),
            routes: registry.routes.keys().map(|it| Rule::new(it)).collect(),
            ignored: registry.ignored.iter().map(|it| Rule::new(it)).collect(),
        }
    }

    /// A worktree goes where its main checkout goes, unless the user named the worktree itself or
    /// has no rule for the main checkout. Next comes the folder that it lies in, and last the name
    /// that it had before links were followed.
    fn ruling_place<'p>(&self, project: &'p Project, in_main: &'p Path) -> &'p Path {
        let all = || self.vaults.iter().chain(&self.routes).chain(&self.ignored);
        let within_project = project.opened.strip_prefix(&project.dir);
        let depth = within_project.map_or(0, |below| below.components().count());
        let names_it = |rule: &Rule| {
            rule.steps_above(&project.opened)
                .is_some_and(|steps| steps <= depth)
        };
        let places = [in_main, &project.opened, &project.named];
        let ruled = places
            .into_iter()
            .find(|place| all().any(|rule| rule.covers(place)));
        ruled
            .filter(|_| !all().any(names_it))
            .unwrap_or(&project.opened)
    }

    /// The rule that ignores the place, unless a vault or a route is nearer.
    fn ignoring(&self, place: &Path) -> Option<&'a Path> {
        let (distance, ignored) = nearest(place, &self.ignored)?;
        let mut others = [&self.vaults, &self.routes]
            .into_iter()
            .filter_map(|rules| nearest(place, rules));
        others
            .all(|(other, _)| distance <= other)
            .then_some(ignored)
    }
}

/// The rule that is the fewest steps above the place, and that number.
fn nearest<'a>(place: &Path, rules: &[Rule<'a>]) -> Option<(usize, &'a Path)> {
    let steps = |rule: &Rule<'a>| Some((rule.steps_above(place)?, rule.name));
    rules.iter().filter_map(steps).min()
}
