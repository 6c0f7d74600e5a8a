//! Plays a case in a temporary folder that holds a home, a vault and a project of its own.

use super::case::Case;
use super::conversation::Conversation;
use super::observed::Observed;
use super::played;
use super::values::{self, expanded};
use crate::cli::plugin::inspect;
use crate::config::{Config, PluginCode, Scope, check_command};
use crate::dispatch::{Host, Request, Workspace, dispatch};
use crate::event::Kind;
use crate::files;
use crate::routing::Project;
use crate::sandbox::{Code, Plugin, path_of};
use crate::system::{disk, paths};
use crate::user::{Approval, Dirs, Registry};
use crate::vault::{PROJECT_MOUNT, Patterns};
use anyhow::{Context, Result, anyhow};
use jiff::{SignedDuration, Timestamp};
use serde_json::Value;
use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tempfile::TempDir;

const NOW: &str = "2026-05-04T09:30:00+02:00";
const SESSION: &str = "0123abcd-0000-4000-8000-000000000000";

pub struct Stage {
    pub host: Host,
    pub code: Code,
    pub plugin: Arc<Plugin>,
    /// The plugin's file, or `bundled:NAME`.
    named: String,
    /// Emptied for each case.
    folder: PathBuf,
    _removed_on_drop: TempDir,
}

impl Stage {
    /// Only compiled code is shared with the user, so that `plugin add` need not compile again.
    pub fn new(named: &str, cache: &Path) -> Result<Self> {
        let temporary =
            TempDir::with_prefix("vaulthook-").context("cannot make a scratch folder")?;
        let folder = files::resolve(temporary.path()).join("case");
        let home = folder.join("home");
        let dirs = Dirs {
            data: home.join("data"),
            state: home.join("state"),
            cache: cache.into(),
            home,
        };
        let host = Host::new(Registry::default(), dirs);
        let (code, plugin) = inspect::open(&host, named)?;
        Ok(Self {
            host,
            code,
            plugin,
            named: named.into(),
            folder,
            _removed_on_drop: temporary,
        })
    }

    pub fn play(&mut self, case: &Case) -> Result<Vec<Observed>> {
        if self.folder.exists() {
            fs::remove_dir_all(&self.folder)?;
        }
        let workspace = self.workspace(case)?;
        let observed = self.play_in(&workspace, case);
        // The cache is the user's own, and no later case has this vault.
        crate::search::remove_indexes(&self.host.dirs, &workspace.config.root)?;
        observed
    }

    fn play_in(&self, workspace: &Workspace, case: &Case) -> Result<Vec<Observed>> {
        let folder = paths::portable(&self.folder);
        let time = |text: &str| values::time(text).map_err(|reason| anyhow!(reason));
        let mut now = time(case.events[0].now.as_deref().unwrap_or(NOW))?;
        self.create_files(case, workspace, now.timestamp())?;

        let mut conversations: HashMap<_, Conversation> = HashMap::new();
        let (mut observed, mut git) = (Vec::new(), None);
        for event in &case.events {
            now = event.now.as_deref().map_or(Ok(now), time)?;
            let id = event.session.as_deref().unwrap_or(SESSION);
            let conversation = conversations.entry(id).or_default();
            for entry in &event.transcript {
                conversation.add(expanded(entry, &folder), &now);
            }
            let usual_agent = match id {
                "" => "",
                _ => crate::agent::default().id(),
            };
            let mut session = workspace.session(event.agent.as_deref().unwrap_or(usual_agent), id);
            session.subagent.clone_from(&event.subagent);
            git = event.git.as_ref().or(git);
            let request = Request {
                played: Some(played::of(git, &event.results, &folder)),
                transcript: conversation.transcript(&now),
                now: Some(now.strftime("%Y-%m-%dT%H:%M:%S%:z").to_string()),
                ..Request::new(session, event.kind(&folder, &workspace.project.dir))
            };
            Self::create_changed(workspace, &request)?;
            let outcome = dispatch(&self.host, workspace, &request);
            for file in &outcome.writes {
                set_modified(&file.root.join(file.path.split().1), now.timestamp())?;
            }
            observed.push(Observed::of(outcome, &self.plugin.manifest.name, &folder));
        }
        Ok(observed)
    }

    /// A vault with this one plugin, granted and approved as its manifest asks.
    fn workspace(&mut self, case: &Case) -> Result<Workspace> {
        let (named, sha256, manifest) = (&self.named, self.code.sha256(), &self.plugin.manifest);
        let vault = self.folder.join("vault");
        let file = path_of(&vault, "plugin.wasm");
        fs::create_dir_all(file.parent().unwrap_or(&vault))?;
        let source = match PluginCode::try_from(named.to_owned()) {
            Ok(bundled @ PluginCode::Bundled(_)) => bundled,
            _ => {
                disk::link_or_copy(&files::resolve(named.as_ref()), &file)?;
                PluginCode::File("plugin.wasm".into())
            }
        };
        let asked = manifest.asks_for()?;
        let own = case.read.iter().chain(&case.write);
        let mounts = asked.grants.mounts().chain(own.flat_map(Patterns::mounts));
        let mounts: BTreeSet<_> = mounts.filter(|name| *name != PROJECT_MOUNT).collect();
        let mounts = (mounts.iter()).map(|name| format!("mounts.{name:?} = '../mounts/{name}'\n"));
        let empty = Config::parse(&vault, mounts.collect())?;
        let mut config = empty.with_plugin(&manifest.name, &source, sha256, manifest, None)?;
        let entry = &mut config.plugins[0];
        let settings = Value::from(case.settings.clone());
        entry.settings = expanded(&settings, &paths::portable(&self.folder));
        entry.authority.programs = case.programs.clone().unwrap_or(manifest.programs.clone());
        for (name, program) in &mut entry.authority.programs {
            check_command(&program.command).map_err(|fault| anyhow!("programs.{name}: {fault}"))?;
            program.folders = vec![self.folder.to_string_lossy().into()];
        }
        let grants = &mut entry.authority.grants;
        grants.read = case.read.clone().unwrap_or(asked.grants.read);
        grants.write = case.write.clone().unwrap_or(asked.grants.write);

        let home = &self.host.dirs.home;
        let approval = Approval::needed_by(&config.plugins[0], &config, home);
        let approvals = [(manifest.name.clone(), approval)].into();
        self.host.registry.approve(&vault, approvals);
        let is_inside = case.inside.unwrap_or(asked.scope == Scope::Inside);
        let project = if is_inside { "vault" } else { "project" };
        let project = self.folder.join(project);
        fs::create_dir_all(&project)?;
        Ok(Workspace::new(config, Project::at(&project, home)))
    }

    /// A program is given only files that exist, as those of a real edit or change do.
    fn create_changed(workspace: &Workspace, request: &Request) -> Result<()> {
        let (project, mut paths) = (&workspace.project.dir, Vec::new());
        if let Kind::AfterTool(outcome) = &request.event.kind {
            let edits = outcome.call.edits.iter().filter(|it| it.action != "delete");
            paths.extend(edits.map(|edit| &edit.path));
        }
        let git = request.played.iter().flat_map(|played| &played.git);
        let changes = git
            .flat_map(|git| &git.changes)
            .filter(|it| it.status != "deleted");
        paths.extend(changes.map(|change| &change.path));
        paths.retain(|_| !workspace.config.plugins[0].authority.programs.is_empty());
        for path in paths
            .into_iter()
            .map(|it| files::normalize(&project.join(paths::native(it))))
        {
            if path.starts_with(project) && path.symlink_metadata().is_err() {
                files::replace_cached(&path, b"")?;
            }
        }
        Ok(())
    }

    /// The files are a minute apart, in the case's order, so that "the newest" is always the same.
    fn create_files(&self, case: &Case, workspace: &Workspace, now: Timestamp) -> Result<()> {
        for ((path, text), minutes) in case.files.iter().rev().zip(1..) {
            let target = match path.strip_prefix('@').and_then(|path| path.split_once('/')) {
                None => workspace.config.root.join(path),
                Some((PROJECT_MOUNT, below)) => workspace.project.dir.join(below),
                Some((mount, below)) => self.folder.join("mounts").join(mount).join(below),
            };
            let text = expanded(text, &paths::portable(&self.folder));
            let write = || {
                fs::create_dir_all(target.parent().unwrap_or(&target))?;
                // Not through the link to the plugin, which is the author's own file.
                let mut file = fs::File::create_new(&target)?;
                std::io::Write::write_all(&mut file, text.as_str().unwrap_or_default().as_bytes())?;
                let modified = now.checked_sub(SignedDuration::from_mins(minutes))?;
                set_modified(&target, modified)
            };
            write().with_context(|| format!("cannot create `{path}`"))?;
        }
        Ok(())
    }
}

fn set_modified(file: &Path, time: Timestamp) -> Result<()> {
    let file = fs::File::options().write(true).open(file)?;
    Ok(file.set_modified(time.try_into()?)?)
}
