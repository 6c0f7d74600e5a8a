//! The settings files that an agent reads for a session, and what they add up to.

use crate::agent::dialect::hooks::{Handler, Table};
use crate::agent::dialect::{Client, Rules, Settings};
use crate::agent::{Agent, Examination, HookEvent};
use crate::finding::{Finding, list};
use crate::text::count;
use serde_json::Value;
use std::path::{Path, PathBuf};

pub struct Layers<'a> {
    pub exam: &'a Examination<'a>,
    pub agent: &'static dyn Agent,
    pub settings: &'a Settings,
    pub rules: &'static Rules,
    pub client: Client,
    pub tables: Vec<Table>,
    pub unreadable: Vec<(PathBuf, anyhow::Error)>,
}

/// A handler, and the file that it is in.
#[derive(Clone, Copy)]
pub struct Hook<'a> {
    pub file: &'a Path,
    pub handler: &'a Handler,
}

impl<'a> Layers<'a> {
    pub fn read(settings: &'a Settings, exam: &'a Examination) -> Self {
        let (mut tables, mut unreadable) = (Vec::new(), Vec::new());
        for path in settings.files(Some(exam.project)) {
            match Table::read(&path, settings.rules) {
                Ok(table) => tables.push(table),
                Err(error) => unreadable.push((path, error)),
            }
        }
        Self {
            exam,
            agent: exam.agent,
            settings,
            rules: settings.rules,
            client: Client::find(settings),
            tables,
            unreadable,
        }
    }

    pub fn hooks(&self) -> impl Iterator<Item = Hook<'_>> {
        self.tables.iter().flat_map(|table| {
            let file = &table.path;
            table.handlers.iter().map(|handler| Hook { file, handler })
        })
    }

    pub fn has_our_hook(&self) -> bool {
        self.hooks().any(|hook| hook.handler.runs_us())
    }

    /// The events that the hook should be on, with this client.
    pub fn events(&self) -> impl Iterator<Item = &'static HookEvent> + use<> {
        let client = self.client;
        (self.settings.profile.events.iter()).filter(move |event| client.accepts(event))
    }

    /// Whether it is an entry such as `install` writes and mends.
    pub fn manages(&self, hook: &Hook) -> bool {
        let is_installed = |event: &HookEvent| event.name == hook.handler.event;
        hook.file == self.settings.hooks_file
            && hook.handler.is_ours()
            && self.settings.profile.events.iter().any(is_installed)
    }

    pub fn show(&self, path: &Path) -> String {
        self.exam.show(path)
    }

    /// How a message names a hook.
    pub fn name(&self, hook: &Hook) -> String {
        self.settings
            .list(hook.file, hook.handler)
            .name(self.exam.home)
    }

    /// A file in which a key, written with dots, has such a value.
    pub fn file_with(&self, key: &str, fits: impl Fn(&Value) -> bool) -> Option<&Path> {
        let pointer = format!("/{}", key.replace('.', "/"));
        let has_it = |table: &&Table| table.settings.pointer(&pointer).is_some_and(&fits);
        Some(&self.tables.iter().find(has_it)?.path)
    }

    pub fn check(&self) -> Vec<Finding> {
        let unreadable =
            (self.unreadable.iter()).map(|(path, error)| self.exam.unreadable(path, error));
        (unreadable
            .chain(self.switches())
            .chain(self.passed_over())
            .chain(self.others()))
        .collect()
    }

    fn switches(&self) -> Vec<Finding> {
        let (key, off) = self.rules.off_switch;
        let all = self.file_with(key, |value| *value == off).map(|file| {
            let message = format!(
                "`{key}` is {off} in {}, so no hook from any of your files runs",
                self.show(file)
            );
            Finding::problem("hooks-disabled", message, "remove that key")
        });
        let is_set = |value: &Value| !matches!(value.as_str(), Some("" | "0")) && *value != 0;
        let ours = self.file_with("env.VAULTHOOK_OFF", is_set).map(|file| {
            let message = format!(
                "`env` in {} sets VAULTHOOK_OFF, so nothing of vaulthook runs",
                self.show(file)
            );
            Finding::problem("switched-off", message, "remove it from there")
        });
        all.into_iter().chain(ours).collect()
    }

    /// Hooks further up that a session opened here does not get.
    fn passed_over(&self) -> Vec<Finding> {
        let is_read = |file: &PathBuf| self.tables.iter().any(|table| table.path == *file);
        let above = self.exam.project.opened.ancestors().skip(1);
        let mut findings = Vec::new();
        for folder in above.take_while(|folder| !self.exam.home.starts_with(folder)) {
            let files = self
                .rules
                .project_hooks
                .iter()
                .map(|name| folder.join(name));
            for file in files.filter(|file| !is_read(file)) {
                let hooks = Table::read(&file, self.rules).map_or(0, |table| table.handlers.len());
                if hooks > 0 {
                    findings.push(Finding::note(
                        "settings-not-loaded",
                        format!(
                            "{} has {}, but {} does not read it when started in {}",
                            self.show(&file),
                            count(hooks, "hook"),
                            self.agent,
                            self.show(self.exam.project.opened)
                        ),
                        format!("start it in {}", self.show(folder)),
                    ));
                }
            }
        }
        findings
    }

    fn others(&self) -> Option<Finding> {
        let in_file = |table: &Table| {
            let others = table.handlers.iter().filter(|it| !it.runs_us()).count();
            (others > 0).then(|| format!("{others} in {}", self.show(&table.path)))
        };
        let counts = list(self.tables.iter().filter_map(in_file));
        let with_hooks = self
            .tables
            .iter()
            .filter(|table| !table.handlers.is_empty());
        let merging = match with_hooks.count() {
            0 | 1 => "",
            _ => "; these files add up, and none replaces another",
        };
        (!counts.is_empty())
            .then(|| Finding::ok("other-hooks", format!("other hooks: {counts}{merging}")))
    }
}
