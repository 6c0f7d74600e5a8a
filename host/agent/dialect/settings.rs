//! The settings of an agent that keeps its hooks in a `hooks` table.

use super::hooks::{self, Flaw, Handler, Table};
use super::{Client, Layers, VersionCheck};
use crate::agent::settings::{Change, Json, Launch, ListedHook, ProjectFolders};
use crate::agent::{HookEvent, Profile};
use crate::files;
use crate::finding::Finding;
use anyhow::Result;
use serde_json::{Map, Value};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// How one agent reads the table.
pub struct Rules {
    /// What follows our path in the hook's command.
    pub hook_arguments: &'static str,
    /// The `name` of our handlers, for an agent that shows one.
    pub handler_name: Option<&'static str>,
    /// Whether it refuses a tool call when the hook's command fails, as it would with our program
    /// gone. The command then ends in `|| true`, or its like on Windows.
    pub blocks_on_failure: bool,
    /// What a handler's `timeout` says for one second.
    pub one_second: u32,
    /// What the agent needs from the user before it runs a new hook.
    pub next_step: Option<&'static str>,
    /// For a client that refuses its settings over an event that it does not know.
    pub version_check: Option<VersionCheck>,
    pub json: Json,
    /// Brings what it accepts under `hooks` into the table's usual shape.
    pub to_table: fn(&mut Map<String, Value>),
    /// Where a project can have hooks of its own.
    pub project_hooks: &'static [&'static str],
    /// The variables that it sets to the folder in which the session was opened.
    pub project_variables: &'static [&'static str],
    /// All events that the agent has, not only those that we use.
    pub events: &'static [&'static str],
    /// The built-in names that a tool event's matcher can select.
    pub tools: &'static [&'static str],
    /// The files that it takes hooks from for a session in a project, the user's own among them.
    pub files: fn(&Settings, ProjectFolders) -> Vec<PathBuf>,
    /// The key, with dots, and the value that switch all hooks off, from any of the files.
    pub off_switch: (&'static str, bool),
    /// Whether this flaw costs all hooks in its file.
    pub flaw_is_fatal: fn(&Flaw) -> bool,
    /// Whether the very same command runs once, however often it is listed.
    pub merges_equal_hooks: bool,
    /// Whether a handler with `args` is started without a shell.
    pub has_exec_form: bool,
    /// For an agent that runs hooks only once the user has trusted them, or their folder.
    pub check_trust: fn(&Layers) -> Vec<Finding>,
}

/// One user's settings for one agent.
pub struct Settings {
    pub profile: &'static Profile,
    pub rules: &'static Rules,
    pub home: PathBuf,
    pub folder: PathBuf,
    /// The file that our entries go in.
    pub hooks_file: PathBuf,
}

impl Settings {
    /// `file` is the path of the hooks file in the agent's `folder`.
    pub fn new(
        profile: &'static Profile,
        rules: &'static Rules,
        home: &Path,
        folder: PathBuf,
        file: &str,
    ) -> Self {
        let (home, hooks_file) = (home.into(), folder.join(file));
        Self {
            profile,
            rules,
            home,
            folder,
            hooks_file,
        }
    }

    pub fn install(&self, launch: &Launch) -> Result<Change> {
        let client = Client::find(self);
        Ok(Change {
            file: self.hooks_file.clone(),
            changed: hooks::install(self, client, launch)?,
            remarks: self.explain_left_out(client)?,
            next_step: self.rules.next_step,
        })
    }

    pub fn uninstall(&self) -> Result<Change> {
        Ok(Change::of(self.hooks_file.clone(), hooks::uninstall(self)?))
    }

    /// The time that our entry asks for on this event, where the agent gives only `usual` seconds
    /// to one that does not ask.
    pub fn seconds_for(&self, event: &HookEvent, usual: u32) -> u32 {
        if event.timeout().is_none() {
            return event.seconds;
        }
        let table = Table::read(&self.hooks_file, self.rules).unwrap_or_default();
        let ours = (table.handlers.iter()).find(|it| it.event == event.name && it.runs_us());
        let asked = ours.and_then(|it| it.json["timeout"].as_f64());
        asked.map_or(usual, |it| {
            (it as u32 / self.rules.one_second).clamp(1, event.seconds)
        })
    }

    /// The well-formed hooks in the files that can be read.
    pub fn hooks(&self, project: Option<ProjectFolders>) -> Vec<ListedHook> {
        let mut listed = Vec::new();
        for table in self
            .files(project)
            .iter()
            .flat_map(|it| Table::read(it, self.rules))
        {
            listed.extend(table.handlers.iter().map(|it| self.list(&table.path, it)));
        }
        listed
    }

    /// Each file once: in the home folder, the project's settings are the user's.
    pub(super) fn files(&self, project: Option<ProjectFolders>) -> Vec<PathBuf> {
        let mut files = match project {
            Some(project) => (self.rules.files)(self, project),
            None => vec![self.hooks_file.clone()],
        };
        let mut seen = HashSet::new();
        files.retain(|file| seen.insert(files::resolve(file)));
        files
    }

    pub(super) fn list(&self, file: &Path, handler: &Handler) -> ListedHook {
        let event = (self.profile.events.iter()).find(|event| event.name == handler.event);
        ListedHook {
            file: file.into(),
            event: handler.event.clone(),
            kind: event.map(|event| event.kind),
            command: handler.command(),
            runs_us: handler.runs_us(),
        }
    }

    /// Names the events that the client may not know, and any that the user's own entries still use.
    fn explain_left_out(&self, client: Client) -> Result<Vec<String>> {
        let left_out = (self.profile.events.iter()).filter(|event| !client.accepts(event));
        let left_out: Vec<_> = left_out.map(|event| event.name).collect();
        let (names, program) = (left_out.join(", "), self.profile.program);
        if left_out.is_empty() {
            return Ok(Vec::new());
        }
        let Client::Known(version) = client else {
            return Ok(vec![format!(
                "left out {names}, which older clients reject, as `{program} --version` gave no answer; once it does, run `vaulthook install`"
            )]);
        };
        let mut remarks = vec![format!(
            "left out {names}, which version {version} does not know; after upgrading it, run `vaulthook install`"
        )];
        let table = Table::read(&self.hooks_file, self.rules)?;
        remarks.extend(left_out.iter().filter(|name| table.has_event(name)).map(|name| {
            format!("! That file still has your own {name} entry; remove it, or this client may ignore the whole file")
        }));
        Ok(remarks)
    }
}
