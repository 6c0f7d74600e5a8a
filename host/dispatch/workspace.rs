//! A vault as seen from one project: which of its plugins apply there, and what they reach.

use super::Host;
use crate::config::{self, Authority, Config, Entry, Scope};
use crate::event::{Kind, Session};
use crate::files;
use crate::routing::{Identity, Project, Route};
use crate::search::{ALL_NOTES, Caller, Corpus, Search};
use crate::system::paths;
use crate::transcript::Redactor;
use crate::vault::{MAIN_MOUNT, PROJECT_MOUNT, Patterns, Roots, Vault, protected_names};
use anyhow::Result;
use std::path::PathBuf;
use std::sync::OnceLock;

pub struct Workspace {
    pub config: Config,
    pub project: Project,
    /// Whether `where = "inside"` applies, or `where = "outside"`.
    pub is_inside: bool,
    /// Why nothing of the conversation may be kept in this vault. It completes "held back, as ...".
    pub withheld: Option<String>,
    /// These are the same for all plugins, and each is worked out when it is first needed.
    protected: OnceLock<Vec<PathBuf>>,
    identity: OnceLock<Identity>,
    redactor: OnceLock<Redactor>,
}

impl Workspace {
    pub fn new(config: Config, project: Project) -> Self {
        Self {
            is_inside: project.is_inside(&config.root),
            config,
            project,
            withheld: None,
            protected: OnceLock::new(),
            identity: OnceLock::new(),
            redactor: OnceLock::new(),
        }
    }

    /// `None` if the route leads nowhere; an error if its vault is broken or unmounted.
    pub fn open(route: &Route, project: Project) -> Result<Option<Self>> {
        let config = route.vault.as_deref().map(Config::load).transpose()?;
        Ok(config.map(|config| Self::routed(route, config, project)))
    }

    /// With the config of the route's vault.
    pub fn routed(route: &Route, config: Config, project: Project) -> Self {
        let undecided = (route.undecided.as_ref())
            .map(|_| "this project's own vaulthook.toml awaits `vaulthook trust`".into());
        let kept_out =
            (route.kept_out).map(|reason| format!("this conversation is not recorded: {reason}"));
        Self {
            withheld: kept_out.or(undecided),
            ..Self::new(config, project)
        }
    }

    /// A session in this project. `agent` and `id` are empty if they are not known.
    pub fn session(&self, agent: &str, id: &str) -> Session {
        Session {
            id: id.into(),
            agent: agent.into(),
            subagent: None,
            project_dir: paths::portable(&self.project.dir),
            project_name: self.project.name(),
        }
    }

    pub(super) fn identity(&self, host: &Host) -> &Identity {
        (self.identity).get_or_init(|| Identity::of(&self.project, &self.config.root, &host.dirs))
    }

    /// The vault's `redact` patterns, compiled once for all of its plugins and their programs.
    pub(super) fn redactor(&self) -> Result<&Redactor> {
        if let Some(redactor) = self.redactor.get() {
            return Ok(redactor);
        }
        let redactor = Redactor::new(&self.config.redact)?;
        Ok(self.redactor.get_or_init(|| redactor))
    }

    /// The entries that apply here, approved or not, in the order in which they run.
    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.config.plugins.iter().filter(|entry| {
            entry.enabled
                && self.is_in_scope(&entry.authority)
                && (self.withheld.is_none() || !entry.authority.only_keeps_notes())
        })
    }

    pub(super) fn is_in_scope(&self, authority: &Authority) -> bool {
        match authority.scope {
            Scope::Everywhere => true,
            Scope::Inside => self.is_inside,
            Scope::Outside => !self.is_inside,
        }
    }

    /// The commands that can be called here, each with the first entry that offers it.
    pub fn commands(&self, host: &Host) -> Vec<(&str, &Entry)> {
        let mut served: Vec<(&str, &Entry)> = Vec::new();
        let offering = (self.entries()).filter(|entry| !entry.authority.commands.is_empty());
        for entry in offering.filter(|entry| host.is_approved(&self.config, entry)) {
            for name in &entry.authority.commands {
                if served.iter().all(|(taken, _)| taken != name) {
                    served.push((name, entry));
                }
            }
        }
        served
    }

    /// The files that an entry may read, as its plugin would see them.
    pub fn files_of(&self, host: &Host, entry: &Entry) -> Vault {
        let grants = entry.authority.grants.clone();
        Vault::new(self.roots(host, [entry]), grants, entry.memory_mb << 20)
    }

    /// A search of the notes that an entry may read; `None` if there can be none.
    pub fn search_of(&self, host: &Host, entry: &Entry, caller: Caller) -> Option<Search> {
        let read = entry.authority.grants.read.clone();
        let corpus = self.corpus(self.roots(host, [entry]), read);
        (!corpus.is_empty()).then(|| Search::new(corpus, &host.dirs, caller))
    }

    /// A search of all notes, for the user.
    pub fn search_of_all(&self, host: &Host) -> Search {
        let corpus = self.corpus(self.roots(host, []), vec![ALL_NOTES.to_owned()].into());
        Search::new(corpus, &host.dirs, Caller::Command(None))
    }

    /// Starts an update of each index that the next prompt here will use.
    pub fn refresh_indexes(&self, host: &Host) {
        let prompt = Kind::Prompt(String::new());
        let entries = self.entries().filter(|it| it.authority.wants(&prompt));
        let approved = entries.filter(|entry| host.is_approved(&self.config, entry));
        let searches = approved.filter_map(|entry| self.search_of(host, entry, Caller::Event));
        searches.for_each(|search| search.refresh());
    }

    fn corpus(&self, roots: Roots, read: Patterns) -> Corpus {
        Corpus::new(roots, read, self.config.conversation_globs())
    }

    /// A worktree's main checkout, unless the user sends that to another vault or to none.
    fn main_checkout(&self, host: &Host) -> Option<Project> {
        let [_, main] = self.project.worktree()?;
        let main = Project::at(&main, &host.dirs.home);
        let route = Route::find(&host.registry, &main, None);
        (route.vault.as_ref() == Some(&self.config.root)).then_some(main)
    }

    /// The folders that these entries' paths start from.
    pub(super) fn roots<'a>(
        &self,
        host: &Host,
        entries: impl IntoIterator<Item = &'a Entry>,
    ) -> Roots {
        let vault = self.config.root.clone();
        let mut other_vaults: Vec<_> = host.registry.vaults.keys().cloned().collect();
        other_vaults.retain(|other| *other != vault);
        let mounts_of = |entry| self.config.mounts_of(entry, &host.dirs.home);
        let mut mounts: Vec<_> = entries.into_iter().flat_map(mounts_of).collect();
        let can_be_mounted = |project: &Project| {
            let folder = &project.dir;
            let is_too_wide = !folder.is_absolute() || files::is_within(&host.dirs.home, folder);
            // Of nested vaults, the project belongs to the innermost that holds it.
            let is_ours_within =
                |other| files::is_within(folder, &vault) && files::is_within(&vault, other);
            let is_foreign = (other_vaults.iter())
                .any(|other| project.is_inside(other) && !is_ours_within(other));
            !is_too_wide && !is_foreign
        };
        if can_be_mounted(&self.project) {
            mounts.push((PROJECT_MOUNT.into(), self.project.dir.clone()));
            let main = self.main_checkout(host).filter(can_be_mounted);
            mounts.extend(main.map(|main| (MAIN_MOUNT.into(), main.dir)));
        }
        let protected = self.protected.get_or_init(|| {
            // An agent's folder in a vault is often a link to a folder with a harmless name.
            let names = protected_names().chain([config::PLUGIN_FOLDER]);
            let paths = names.map(|name| vault.join(name));
            let links = paths.filter(|path| path.is_symlink());
            let targets = links.map(|link| files::resolve(&link));
            host.protected().iter().cloned().chain(targets).collect()
        });
        Roots {
            vault,
            mounts,
            protected: protected.clone(),
            other_vaults,
        }
    }
}
