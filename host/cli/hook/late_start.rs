//! After an upgrade all plugins are compiled anew, which takes seconds. A session's start does not
//! wait for that: it is handed to the plugins with the first prompt, when the model first needs it.

use crate::dispatch::{Host, Workspace};
use crate::event::Kind;
use crate::user::Pending;

/// Holds the reason of a start that was put off.
const PUT_OFF: &str = "start put off";
pub const NOTICE: &str = "vaulthook: compiling its plugins, as it does once after an upgrade; this session gets its context with your first prompt";

/// Returns whether the event is a session's start, and has been put off.
pub fn put_off(host: &Host, workspace: &Workspace, pending: &Pending, kind: &Kind) -> bool {
    let Kind::SessionStart(reason) = kind else {
        return false;
    };
    let mut entries = workspace.entries().filter(|it| it.authority.wants(kind));
    // After a compaction the agent may go on without a prompt.
    let is_put_off = reason != "compact"
        && entries.any(|it| {
            it.is_bundled() && !host.is_compiled(it) && host.is_approved(&workspace.config, it)
        })
        && host.compile_ahead(&workspace.config);
    match is_put_off {
        true => pending.put(PUT_OFF, reason),
        false => drop(pending.take(PUT_OFF)),
    }
    is_put_off
}

/// Whether the event is a prompt that should bring the start's context.
pub fn is_due(pending: &Pending, kind: &Kind) -> bool {
    matches!(kind, Kind::Prompt(_)) && pending.get(PUT_OFF).is_some()
}

/// The reason of the start that was put off. Of parallel hooks, one gets it.
pub fn take_start(pending: &Pending) -> Option<String> {
    pending.take(PUT_OFF)
}
