//! An event that the agent does not send, and that the hook adds to one that it does.

use crate::dispatch::{Host, Outcome, Request, Workspace, dispatch};
use crate::event::Kind;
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
