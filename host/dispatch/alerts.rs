//! Shows a plugin's desktop notice, unless it has only just shown one.

use super::run::Run;
use super::{Outcome, Topic};
use crate::programs::desktop;
use crate::text::one_line;
use jiff::{SignedDuration, Timestamp};

/// The least time between two notices of one plugin in one session.
const PAUSE: SignedDuration = SignedDuration::from_secs(5);

pub(super) fn show(run: &Run, own: &mut Outcome) {
    own.alerts.truncate(1);
    let Some(text) = own.alerts.first().filter(|_| run.request.is_live()) else {
        return;
    };
    let (name, project) = (&run.entry.name, run.workspace.project.name());
    let line = if !is_due(run) {
        own.alerts.clear();
        "its desktop notice is dropped, as it showed one within 5 s".to_owned()
    } else if let Err(error) = desktop::show(&one_line(&format!("{name} · {project}"), 100), text)
    {
        let reason = format!("cannot show a desktop notice: {error:#}");
        own.notices.push(Topic::Alert.notice(format!(
            "{name} {reason}; mend that, or run `vaulthook plugin disable {name}`"
        )));
        reason
    } else {
        return;
    };
    own.log(line);
}

fn is_due(run: &Run) -> bool {
    let pending = run.request.pending(run.host);
    // Of parallel hooks, only one should find it due.
    let _lock = run.host.lock();
    let (name, now) = (format!("alert {}", run.entry.name), Timestamp::now());
    let last = pending.get(&name).and_then(|time| time.parse().ok());
    let is_due = last.is_none_or(|last| now.duration_since(last).abs() >= PAUSE);
    if is_due {
        pending.put(&name, &now.to_string());
    }
    is_due
}
