//! Claude Code.

mod fork;
mod history;
mod samples;
mod settings;
mod tools;
pub mod transcript;

use super::history::Listed;
use super::settings::{Change, Launch, ListedHook, ProjectFolders, ServerList};
use super::settings::{Json, JsonServers, Version};
use super::{
    Agent, Diagnosis, Examination, HookEvent, Incoming, Payload, Profile, Sample, dialect,
    folder_from,
};
use crate::reply::{ContextLimit, Reply};
use crate::transcript::Past;
use anyhow::Result;
use serde_json::Value;
use std::path::{Path, PathBuf};

pub struct ClaudeCode;

static PROFILE: Profile = Profile {
    id: "claude-code",
    title: "Claude Code",
    program: "claude",
    events: EVENTS,
    // Claude Code replaces longer context by its first 2,000 UTF-16 units.
    context_limit: ContextLimit {
        units: 10_000,
        units_of: char::len_utf16,
    },
    allowing_tools: Some("add `mcp__vaulthook` as an Allow rule in /permissions"),
    settings_names: &[".claude", ".claude.json"],
    instruction_names: &["claude.local.md", "claude.md"],
};

const EVENTS: &[HookEvent] = &[
    HookEvent::new("SessionStart", "session-start").since(Version(1, 0, 62)),
    HookEvent::new("UserPromptSubmit", "prompt")
        .since(Version(1, 0, 53))
        .limited_to(30),
    HookEvent::new("PreToolUse", "before-tool").with_ask(),
    HookEvent::new("PostToolUse", "after-tool"),
    HookEvent::new("PostToolUseFailure", "after-tool").since(Version(2, 0, 56)),
    HookEvent::new("Stop", "turn-end"),
    // A failed or interrupted turn has no Stop.
    HookEvent::new("StopFailure", "turn-end")
        .since(Version(2, 1, 78))
        .without_notices(),
    HookEvent::new("Interrupt", "turn-end")
        .since(Version(2, 1, 335))
        .without_notices(),
    HookEvent::new("PreCompact", "before-compact").since(Version(1, 0, 48)),
    // The hook gets 1.5 s unless it asks for more, and 60 s is the most.
    HookEvent::new("SessionEnd", "session-end")
        .since(OLDEST)
        .asking_for(60)
        .without_notices(),
    HookEvent::new("Notification", "needs-input").without_notices(),
    HookEvent::new("PermissionRequest", "permission-request")
        .since(Version(2, 0, 45))
        .without_notices(),
    HookEvent::new("SubagentStart", "subagent-start")
        .since(Version(2, 0, 43))
        .without_notices(),
    // The event is older, but did not say which subagent had ended.
    HookEvent::new("SubagentStop", "subagent-end")
        .since(Version(2, 0, 43))
        .without_notices(),
    HookEvent::new("ConfigChange", "config-change")
        .since(Version(2, 1, 49))
        .without_notices(),
];

/// The first version that has the events of a whole session, from its start to its end.
const OLDEST: Version = Version(1, 0, 85);

const DECODER: dialect::Decoder = dialect::Decoder {
    events: EVENTS,
    read_tool: tools::read,
    reports_failures: true,
    transcript: transcript::at,
};

impl Agent for ClaudeCode {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn decode(&self, payload: &Payload) -> Result<Option<Incoming>> {
        Ok(DECODER.decode(payload)?.map(|incoming| Incoming {
            // The payload's `cwd` follows the agent's `cd`.
            opened: folder_from(dialect::PROJECT_VARIABLE).unwrap_or(incoming.opened),
            ..incoming
        }))
    }

    fn encode(&self, hook_event: &str, reply: &Reply) -> Option<String> {
        dialect::encode(hook_event, reply)
    }

    fn folder(&self, home: &Path) -> PathBuf {
        folder_from("CLAUDE_CONFIG_DIR").unwrap_or_else(|| home.join(".claude"))
    }

    fn install(&self, home: &Path, launch: &Launch) -> Result<Change> {
        settings::at(home).install(launch)
    }

    fn uninstall(&self, home: &Path) -> Result<Change> {
        settings::at(home).uninstall()
    }

    fn mcp_servers(&self, home: &Path) -> Box<dyn ServerList> {
        let folder = folder_from("CLAUDE_CONFIG_DIR").unwrap_or(home.into());
        Box::new(JsonServers(folder.join(".claude.json"), Json::Strict))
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
        vec![self.folder(home).join("projects")]
    }

    fn holds_conversations(&self, relative: &Path) -> Option<bool> {
        history::is_side_file(relative).then_some(false)
    }

    fn read_history(&self, file: &Path, each: &mut dyn FnMut(Result<Past>)) -> Result<bool> {
        let found = history::identify(file)?.map(|past| each(Ok(past)));
        Ok(found.is_some() || history::has_only_side_records(file)?)
    }

    fn listed_conversations(&self, home: &Path) -> Vec<Listed> {
        history::listed(&self.folder(home))
    }

    fn is_fork_of(&self, transcript: &Path, is_origin: &dyn Fn(&str) -> bool) -> Option<bool> {
        fork::is_fork_of(transcript, is_origin)
    }
}
