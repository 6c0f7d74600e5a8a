//! Who really calls the hook. `--agent` says only whose settings the entry is in, and some programs
//! run the entries of others, with payloads of their own.

use super::{ALL, Agent, Payload};
use crate::system::paths::native;
use std::path::Path;

pub enum Caller {
    Agent(&'static dyn Agent),
    Unsupported(&'static Unsupported),
}

/// A program that runs other agents' hooks, and that we have no adapter for.
pub struct Unsupported {
    /// Its name in the log.
    pub id: &'static str,
    pub title: &'static str,
}

/// Cursor runs Claude Code's entries. VS Code runs Copilot CLI's, and can be set to run both.
pub static UNSUPPORTED: [Unsupported; 2] = [
    Unsupported {
        id: "cursor",
        title: "Cursor",
    },
    Unsupported {
        id: "vscode",
        title: "VS Code's own agent",
    },
];

/// `named` is the agent of `--agent`.
pub fn recognise(payload: &Payload, named: &'static dyn Agent, home: &Path) -> Caller {
    let [cursor, vs_code] = &UNSUPPORTED;
    let has = |name| payload.json(name).is_some();
    if has("cursor_version") {
        return Caller::Unsupported(cursor);
    }
    if let Some(agent) = [&named]
        .into_iter()
        .chain(ALL)
        .find(|it| it.has_sent(payload))
    {
        return Caller::Agent(*agent);
    }
    // A `timestamp` points to VS Code, unless the transcript is in the named agent's own folder.
    let is_named = || native(&payload.text("transcript_path")).starts_with(named.folder(home));
    match has("hookEventName") || (has("hook_event_name") && has("timestamp") && !is_named()) {
        true => Caller::Unsupported(vs_code),
        false => Caller::Agent(named),
    }
}

impl Unsupported {
    pub fn explanation(&self) -> String {
        format!(
            "{} is not supported: it runs another agent's hooks, but its sessions get no context and no checks, and are not recorded",
            self.title
        )
    }

    pub fn session_of(&self, payload: &Payload) -> String {
        let ids = ["conversation_id", "session_id", "sessionId"].map(|name| payload.text(name));
        ids.into_iter()
            .find(|id| !id.is_empty())
            .unwrap_or_default()
    }
}
