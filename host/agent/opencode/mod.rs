//! OpenCode. It has no command hooks, so we install a small plugin, `shim.js`, that runs the hook.
//! The payloads and replies between the two are therefore of our own design.

mod database;
mod mcp;
mod protocol;
mod samples;
mod shim;
#[cfg(test)]
mod tests;
mod transcript;

use super::events::Delivery;
use super::settings::{Change, Launch, ListedHook, ProjectFolders, ServerList};
use super::{
    Agent, Diagnosis, Examination, HookEvent, Incoming, Payload, Profile, Sample, folder_from,
};
use crate::reply::{ContextLimit, Reply};
use crate::transcript::Past;
use anyhow::Result;
use serde_json::Value;
use std::path::{Path, PathBuf};

pub struct OpenCode;

static PROFILE: Profile = Profile {
    id: "opencode",
    title: "OpenCode",
    program: "opencode",
    events: EVENTS,
    context_limit: ContextLimit {
        units: usize::MAX,
        units_of: char::len_utf8,
    },
    allowing_tools: None,
    settings_names: &[".opencode", "opencode.json", "opencode.jsonc"],
    instruction_names: &[],
};

const EVENTS: &[HookEvent] = &[
    event("session.start", "session-start"),
    event("prompt", "prompt"),
    event("tool.before", "before-tool").delivering(Delivery::WithResult),
    event("tool.after", "after-tool"),
    // The user's tests may run here.
    event("session.idle", "turn-end").asking_for(600),
    event("session.compacting", "before-compact"),
    event("session.end", "session-end").without_notices(),
    event("question.asked", "needs-input"),
    event("permission.asked", "permission-request").implying_a_wait(),
    event("subagent.start", "subagent-start"),
    event("subagent.end", "subagent-end"),
];

/// The shim stops the hook after this many seconds.
const USUAL_SECONDS: u32 = 30;

const fn event(name: &'static str, kind: &'static str) -> HookEvent {
    HookEvent::new(name, kind).limited_to(USUAL_SECONDS)
}

impl Agent for OpenCode {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn decode(&self, payload: &Payload) -> Result<Option<Incoming>> {
        protocol::decode(payload)
    }

    fn encode(&self, _: &str, reply: &Reply) -> Option<String> {
        protocol::encode(reply)
    }

    fn seconds_for(&self, event: &HookEvent, home: &Path) -> u32 {
        match event.timeout() {
            Some(seconds) if shim::waits_for_tests(home) => seconds,
            _ => USUAL_SECONDS,
        }
    }

    fn folder(&self, home: &Path) -> PathBuf {
        (folder_from("XDG_CONFIG_HOME").unwrap_or_else(|| home.join(".config"))).join("opencode")
    }

    fn install(&self, home: &Path, launch: &Launch) -> Result<Change> {
        shim::install(home, launch)
    }

    fn uninstall(&self, home: &Path) -> Result<Change> {
        shim::uninstall(home)
    }

    fn mcp_servers(&self, home: &Path) -> Box<dyn ServerList> {
        Box::new(mcp::Servers::in_folder(&self.folder(home)))
    }

    fn hooks(&self, home: &Path, _: Option<ProjectFolders>) -> Vec<ListedHook> {
        shim::listed(home).into_iter().collect()
    }

    /// OpenCode's data folder holds every conversation, and the user's credentials.
    fn protected_paths(&self, home: &Path) -> Vec<PathBuf> {
        let moved = ["OPENCODE_CONFIG", "OPENCODE_CONFIG_DIR"]
            .into_iter()
            .filter_map(folder_from);
        let own = [shim::path(home), database::folder(home)];
        moved.chain(own).chain(database::chosen(home)).collect()
    }

    fn diagnose(&self, examination: &Examination) -> Diagnosis {
        let (findings, events) = (shim::check(examination), EVENTS.iter().collect());
        Diagnosis { findings, events }
    }

    fn samples(&self, sample: &Sample) -> Result<Vec<Value>> {
        samples::payloads(sample)
    }

    fn check_reply(&self, event: &HookEvent, output: &str) -> Result<()> {
        protocol::check_reply(event, output)
    }

    fn history(&self, home: &Path) -> Vec<PathBuf> {
        database::all(home)
    }

    fn holds_conversations(&self, relative: &Path) -> Option<bool> {
        database::has_usual_name(relative).then_some(true)
    }

    fn read_history(&self, file: &Path, each: &mut dyn FnMut(Result<Past>)) -> Result<bool> {
        database::read_history(file, each)
    }

    fn is_fork_of(&self, transcript: &Path, is_origin: &dyn Fn(&str) -> bool) -> Option<bool> {
        let sessions = database::with_same_start(transcript.to_str()?)?;
        Some(sessions.iter().any(|id| is_origin(id)))
    }
}
