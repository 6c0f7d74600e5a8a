//! GitHub Copilot CLI. It takes Claude Code's `hooks` table and the names of its events and tools,
//! but its arguments and replies are its own.

mod history;
mod payload;
mod reply;
mod samples;
mod settings;
mod transcript;

use super::settings::{Change, Json, JsonServers, Launch, ListedHook, ProjectFolders, ServerList};
use super::{
    Agent, Diagnosis, Examination, HookEvent, Incoming, Payload, Profile, Sample, folder_from,
};
use crate::reply::{ContextLimit, Reply};
use crate::transcript::Past;
use anyhow::Result;
use serde_json::Value;
use std::path::{Path, PathBuf};

pub struct Copilot;

static PROFILE: Profile = Profile {
    id: "copilot",
    title: "Copilot CLI",
    program: "copilot",
    events: EVENTS,
    // After a tool call it cuts context at 10,240 characters, and does not say so.
    context_limit: ContextLimit {
        units: 10_000,
        units_of: char::len_utf16,
    },
    allowing_tools: Some("start it with `--allow-tool vaulthook`"),
    settings_names: &[".copilot"],
    instruction_names: &["copilot-instructions.md"],
};

/// The spelling selects the protocol: under names such as `preToolUse`, no payload names its event.
///
/// Copilot CLI's PermissionRequest is left out, as that comes for every call, also when no one is asked.
const EVENTS: &[HookEvent] = &[
    event("SessionStart", "session-start"),
    event("UserPromptSubmit", "prompt"),
    event("PreToolUse", "before-tool").with_ask(),
    event("PostToolUse", "after-tool"),
    event("PostToolUseFailure", "after-tool"),
    // The user's tests may run here.
    event("Stop", "turn-end").asking_for(600),
    event("PreCompact", "before-compact").losing_context(),
    event("SessionEnd", "session-end").without_notices(),
    event("Notification", "needs-input").without_notices(),
    event("SubagentStart", "subagent-start").without_notices(),
    event("SubagentStop", "subagent-end").without_notices(),
];

/// The time for a hook whose entry asks for none.
const USUAL_SECONDS: u32 = 30;

const fn event(name: &'static str, kind: &'static str) -> HookEvent {
    HookEvent::new(name, kind).limited_to(USUAL_SECONDS)
}

impl Agent for Copilot {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn has_sent(&self, payload: &Payload) -> bool {
        payload::is_copilots(payload)
    }

    fn decode(&self, payload: &Payload) -> Result<Option<Incoming>> {
        payload::decode(payload)
    }

    fn encode(&self, hook_event: &str, reply: &Reply) -> Option<String> {
        reply::encode(hook_event, reply)
    }

    fn seconds_for(&self, event: &HookEvent, home: &Path) -> u32 {
        settings::at(home).seconds_for(event, USUAL_SECONDS)
    }

    fn folder(&self, home: &Path) -> PathBuf {
        folder_from("COPILOT_HOME").unwrap_or_else(|| home.join(".copilot"))
    }

    fn install(&self, home: &Path, launch: &Launch) -> Result<Change> {
        settings::install(home, launch)
    }

    fn uninstall(&self, home: &Path) -> Result<Change> {
        settings::uninstall(home)
    }

    fn mcp_servers(&self, home: &Path) -> Box<dyn ServerList> {
        let file = self.folder(home).join("mcp-config.json");
        Box::new(JsonServers(file, Json::WithComments))
    }

    fn hooks(&self, home: &Path, project: Option<ProjectFolders>) -> Vec<ListedHook> {
        settings::at(home).hooks(project)
    }

    fn protected_paths(&self, home: &Path) -> Vec<PathBuf> {
        ["hooks", settings::FILE, "settings.json"]
            .map(|it| self.folder(home).join(it))
            .into()
    }

    fn diagnose(&self, examination: &Examination) -> Diagnosis {
        settings::at(examination.home).diagnose(examination)
    }

    fn samples(&self, sample: &Sample) -> Result<Vec<Value>> {
        samples::payloads(sample)
    }

    fn check_reply(&self, event: &HookEvent, output: &str) -> Result<()> {
        reply::check(event, output)
    }

    fn history(&self, home: &Path) -> Vec<PathBuf> {
        vec![self.folder(home).join(transcript::SESSIONS)]
    }

    fn holds_conversations(&self, relative: &Path) -> Option<bool> {
        history::is_sessions_own_file(relative).then_some(false)
    }

    fn read_history(&self, file: &Path, each: &mut dyn FnMut(Result<Past>)) -> Result<bool> {
        Ok(history::identify(file)?
            .map(|past| each(Ok(past)))
            .is_some())
    }

    fn is_fork_of(&self, transcript: &Path, is_origin: &dyn Fn(&str) -> bool) -> Option<bool> {
        history::is_fork_of(transcript, is_origin)
    }
}
