//! Gemini CLI. It has Claude Code's `hooks` table, with events, payloads and replies of its own.

mod history;
mod payload;
mod reply;
mod samples;
mod settings;
mod transcript;

use super::events::Delivery;
use super::settings::{Change, Json, JsonServers, Launch, ListedHook, ProjectFolders, ServerList};
use super::{
    Agent, Diagnosis, Examination, HookEvent, Incoming, Payload, Profile, Sample, folder_from,
};
use crate::reply::{ContextLimit, Reply};
use crate::transcript::Past;
use anyhow::Result;
use serde_json::Value;
use std::path::{Path, PathBuf};

pub struct Gemini;

static PROFILE: Profile = Profile {
    id: "gemini",
    title: "Gemini CLI",
    program: "gemini",
    events: EVENTS,
    // Gemini CLI cuts a tool's result, with the context that follows it, at about 64 KiB.
    context_limit: ContextLimit {
        units: 30_000,
        units_of: char::len_utf8,
    },
    allowing_tools: Some("add `\"trust\": true` to the server `vaulthook` in that file"),
    settings_names: &[".gemini"],
    instruction_names: &["gemini.md"],
};

/// No event can ask the user: a reply that tries makes a headless run hang.
const EVENTS: &[HookEvent] = &[
    // Context in this reply is lost after `/clear`. In a headless run it is put before the first
    // prompt, which a resumed session then takes for context and leaves out.
    event("SessionStart", "session-start").delivering(Delivery::WithPrompt),
    event("BeforeAgent", "prompt"),
    event("BeforeTool", "before-tool").delivering(Delivery::WithResult),
    event("AfterTool", "after-tool"),
    // The user's tests may run here.
    event("AfterAgent", "turn-end").asking_for(600),
    event("PreCompress", "before-compact"),
    event("SessionEnd", "session-end")
        .without_notices()
        .repeated(),
    event("Notification", "permission-request")
        .implying_a_wait()
        .without_notices(),
];

/// The time for a hook whose entry asks for none.
const USUAL_SECONDS: u32 = 60;

const fn event(name: &'static str, kind: &'static str) -> HookEvent {
    HookEvent::new(name, kind).limited_to(USUAL_SECONDS)
}

impl Agent for Gemini {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn has_sent(&self, payload: &Payload) -> bool {
        payload::is_geminis(payload)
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
        folder_from("GEMINI_CLI_HOME")
            .unwrap_or(home.into())
            .join(".gemini")
    }

    fn install(&self, home: &Path, launch: &Launch) -> Result<Change> {
        settings::at(home).install(launch)
    }

    fn uninstall(&self, home: &Path) -> Result<Change> {
        settings::at(home).uninstall()
    }

    fn mcp_servers(&self, home: &Path) -> Box<dyn ServerList> {
        Box::new(JsonServers(
            settings::at(home).hooks_file,
            Json::WithComments,
        ))
    }

    fn hooks(&self, home: &Path, project: Option<ProjectFolders>) -> Vec<ListedHook> {
        settings::at(home).hooks(project)
    }

    fn protected_paths(&self, home: &Path) -> Vec<PathBuf> {
        vec![settings::trusted_folders(home)]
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
        history::folders(&self.folder(home))
    }

    fn holds_conversations(&self, relative: &Path) -> Option<bool> {
        transcript::is_old_document(relative).then_some(true)
    }

    fn read_history(&self, file: &Path, each: &mut dyn FnMut(Result<Past>)) -> Result<bool> {
        history::read(file, each)
    }
}
