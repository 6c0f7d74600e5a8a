//! An event that the agent does not send, and that the hook adds to one that it does.

use crate::dispatch::{Host, Outcome, Request, Workspace, dispatch};
use crate::event::Kind;
use crate::reply::{ContextLimit, Fragment};
use std::sync::Arc;

/// Runs the plugins for `kind` in the session of `request`. Their context goes before that of the
/// first event's `outcome`.
pub fn dispatch_too(
    host: &Host,
    workspace: &Workspace,
    mut request: Request,
    kind: Kind,
    outcome: &mut Outcome,
) {
    Arc::make_mut(&mut request.event).kind = kind;
    let second = dispatch(host, workspace, &request);
    outcome.reply.context.splice(..0, second.reply.context);
    outcome.reply.notices.extend(second.reply.notices);
    outcome.notices.extend(second.notices);
}

/// Runs a session's start during a later event. Its context gets the room that the event's own leaves.
pub fn start_too(
    host: &Host,
    workspace: &Workspace,
    mut request: Request,
    reason: String,
    outcome: &mut Outcome,
) {
    let ContextLimit { units, units_of } = &mut request.context_limit;
    let used = outcome.reply.context_text() + Fragment::SEPARATOR;
    *units = units.saturating_sub(used.chars().map(*units_of).sum());
    dispatch_too(
        host,
        workspace,
        request,
        Kind::SessionStart(reason),
        outcome,
    );
}
