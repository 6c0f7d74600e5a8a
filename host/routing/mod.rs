//! Which vault a session gets, and why.

mod checkouts;
pub mod git;
mod identity;
mod project;
mod rule;

pub use checkouts::Checkouts;
pub use identity::Identity;
pub use project::Project;
pub use rule::{Rule, is_pattern};

use crate::files::quoted;
use crate::user::{Dirs, KeptOut, Registry};
use std::path::{Path, PathBuf};

#[derive(Clone)]
pub struct Route {
    /// The session's vault, or `None` if nothing is to run.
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
    /// The user has a route for this folder.
    Routed(PathBuf),
    Default,
    /// `--vault` named it, or the session got it on its first event.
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
        let by_link =
            || (project.named != project.opened).then(|| rules.ignoring(&project.named))?;
        if let Some(ignored) = rules.ignoring(place).or_else(by_link) {
            return nowhere(Reason::Ignored(ignored.into()), KeptOut::Ignored);
        }
        let kept_out = project.marker().map(|_| KeptOut::Marked);
        let route = |vault, reason, undecided| Self {
            vault,
            reason,
            undecided,
            kept_out,
        };
        if let Some(chosen) = chosen {
            // A forgotten vault's running sessions do not move on to another.
            let vault = registry.vaults.contains_key(chosen).then(|| chosen.into());
            return route(vault, Reason::Chosen, None);
        }
        let enclosing = nearest(place, &rules.vaults);
        let (vault, reason) = match (enclosing, nearest(place, &rules.routes), &registry.default) {
            (Some((_, vault)), ..) => (Some(vault.into()), Reason::Inside),
            (_, Some((_, from)), _) => (
                registry.routes.get(from).cloned(),
                Reason::Routed(from.into()),
            ),
            (.., Some(vault)) => (Some(vault.clone()), Reason::Default),
            _ => (None, Reason::NoVault),
        };
        let limit = enclosing.map_or(usize::MAX, |(distance, _)| distance);
        let mut places = vec![&project.opened, &in_main];
        places.dedup();
        let has_config =
            |folder: &Path| folder.is_absolute() && folder.join(crate::config::FILE_NAME).exists();
        let undecided = (places.iter())
            .flat_map(|place| place.ancestors().take(limit))
            .filter(|folder| has_config(folder))
            .map(|folder| match project.in_main_checkout(folder) {
                main if has_config(&main) || registry.vaults.contains_key(&main) => main,
                _ => folder.into(),
            })
            .find(|folder| !registry.has_decided_on(folder));
        route(vault, reason, undecided)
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

    /// The folder whose rules decide for the project. That is the opened folder if a rule names a
    /// place within the project. Otherwise it is the first that any rule covers of: the same place in
    /// the main checkout, the opened folder, and its name before links were followed.
    fn ruling_place<'p>(&self, project: &'p Project, in_main: &'p Path) -> &'p Path {
        let all = || self.vaults.iter().chain(&self.routes).chain(&self.ignored);
        let within_project = project.opened.strip_prefix(&project.dir);
        let depth = within_project.map_or(0, |below| below.components().count());
        let mut distances = all().filter_map(|rule| rule.steps_above(&project.opened));
        if distances.any(|steps| steps <= depth) {
            return &project.opened;
        }
        let mut places = [in_main, &project.opened, &project.named].into_iter();
        let ruled = places.find(|place| all().any(|rule| rule.covers(place)));
        ruled.unwrap_or(&project.opened)
    }

    /// The rule that ignores the place, unless a vault or a route is nearer.
    fn ignoring(&self, place: &Path) -> Option<&'a Path> {
        let (distance, ignored) = nearest(place, &self.ignored)?;
        let is_nearer = |rules| nearest(place, rules).is_some_and(|(other, _)| other < distance);
        (!is_nearer(&self.vaults) && !is_nearer(&self.routes)).then_some(ignored)
    }
}

/// The rule that is the fewest steps above the place, and that number.
fn nearest<'a>(place: &Path, rules: &[Rule<'a>]) -> Option<(usize, &'a Path)> {
    let steps = |rule: &Rule<'a>| Some((rule.steps_above(place)?, rule.name));
    rules.iter().filter_map(steps).min()
}
