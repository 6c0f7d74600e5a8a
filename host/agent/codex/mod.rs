//! Codex CLI. It has copied Claude Code's hook dialect, apart from the tools.

mod fork;
mod history;
mod mcp;
mod samples;
mod settings;
mod tools;
pub mod transcript;
mod trust;

use super::settings::{Change, Launch, ListedHook, ProjectFolders, ServerList};
use super::{
    Agent, Diagnosis, Examination, HookEvent, Incoming, Payload, Profile, Sample, dialect,
    folder_from,
};
use crate::reply::{ContextLimit, Reply};
use crate::transcript::Past;
use anyhow::Result;
use serde_json::Value;
use std::path::{Path, PathBuf};

pub struct Codex;

static PROFILE: Profile = Profile {
    id: "codex",
    title: "Codex",
    program: "codex",
    events: EVENTS,
    // Codex cuts the middle out of longer context.
    context_limit: ContextLimit {
        units: 10_000,
        units_of: char::len_utf8,
    },
    allowing_tools: Some(
        "add `default_tools_approval_mode = \"approve\"` under [mcp_servers.vaulthook] in that file",
    ),
    settings_names: &[".codex"],
    instruction_names: &["agents.override.md"],
};

const EVENTS: &[HookEvent] = &[
    HookEvent::new("SessionStart", "session-start"),
    HookEvent::new("UserPromptSubmit", "prompt"),
    HookEvent::new("PreToolUse", "before-tool"),
    HookEvent::new("PostToolUse", "after-tool"),
    HookEvent::new("Stop", "turn-end"),
    // Codex allows this event and SessionEnd at most 3 s.
    HookEvent::new("Interrupt", "turn-end")
        .asking_for(3)
        .without_notices(),
    HookEvent::new("PreCompact", "before-compact"),
    HookEvent::new("SessionEnd", "session-end")
        .asking_for(3)
        .without_notices(),
    HookEvent::new("PermissionRequest", "permission-request")
        .implying_a_wait()
        .without_notices(),
    HookEvent::new("SubagentStart", "subagent-start").without_notices(),
    HookEvent::new("SubagentStop", "subagent-end").without_notices(),
];

const DECODER: dialect::Decoder = dialect::Decoder {
    events: EVENTS,
    read_tool: tools::read,
    reports_failures: false,
    transcript: transcript::at,
};

impl Agent for Codex {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn decode(&self, payload: &Payload) -> Result<Option<Incoming>> {
        DECODER.decode(payload)
    }

    fn encode(&self, hook_event: &str, reply: &Reply) -> Option<String> {
        dialect::encode(hook_event, reply)
    }

    fn folder(&self, home: &Path) -> PathBuf {
        folder_from("CODEX_HOME").unwrap_or_else(|| home.join(".codex"))
    }

    fn install(&self, home: &Path, launch: &Launch) -> Result<Change> {
        let had_hook = (self as &dyn Agent).has_hook(home);
        let mut change = settings::at(home).install(launch)?;
        if change.changed && had_hook {
            let remark = "Its list of hooks has changed, so it asks for your trust again.";
            change.remarks.push(remark.into());
        }
        Ok(change)
    }

    fn uninstall(&self, home: &Path) -> Result<Change> {
        let mut change = settings::at(home).uninstall()?;
        if change.changed && !self.hooks(home, None).is_empty() {
            change.remarks.push("It may ask you to trust your other hooks again, as their positions can have changed.".into());
        }
        Ok(change)
    }

    fn mcp_servers(&self, home: &Path) -> Box<dyn ServerList> {
        Box::new(mcp::TomlServers(self.folder(home).join("config.toml")))
    }

    fn hooks(&self, home: &Path, project: Option<ProjectFolders>) -> Vec<ListedHook> {
        settings::at(home).hooks(project)
    }

    fn protected_paths(&self, home: &Path) -> Vec<PathBuf> {
        vec![settings::at(home).hooks_file]
    }

    fn diagnose(&self, examination: &Examination) -> Diagnosis {
        settings::at(examination.home).diagnose(examination)
    }

    fn samples(&self, sample: &Sample) -> Result<Vec<Value>> {
        dialect::samples(sample, EVENTS, samples::calls, &samples::records(sample))
    }

    fn check_reply(&self, event: &HookEvent, output: &str) -> Result<()> {
        dialect::check_reply(&PROFILE, event, output)
    }

    fn history(&self, home: &Path) -> Vec<PathBuf> {
        transcript::files::FOLDERS
            .map(|name| self.folder(home).join(name))
            .into()
    }

    fn holds_conversations(&self, relative: &Path) -> Option<bool> {
        let is_index =
            relative.ends_with("history.jsonl") || relative.ends_with("session_index.jsonl");
        is_index.then_some(false)
    }

    fn read_history(&self, file: &Path, each: &mut dyn FnMut(Result<Past>)) -> Result<bool> {
        history::read(file, each)
    }

    fn is_fork_of(&self, transcript: &Path, is_origin: &dyn Fn(&str) -> bool) -> Option<bool> {
        fork::is_fork_of(transcript, is_origin)
    }
}
