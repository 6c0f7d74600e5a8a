//! What has really happened: when each event last fired, and what failed lately.

use crate::agent::caller::{UNSUPPORTED, Unsupported};
use crate::agent::{Agent, HookEvent};
use crate::dispatch::Host;
use crate::finding::{Finding, list};
use crate::text::count;
use crate::user::log;
use jiff::{SignedDuration, Timestamp};

pub fn last_fired<'a>(
    host: &Host,
    agent: &dyn Agent,
    events: impl IntoIterator<Item = &'a HookEvent>,
) -> Vec<(&'static str, Option<Timestamp>)> {
    let time = |name| {
        log::last_fired(&host.dirs, agent.profile().id, name)?
            .try_into()
            .ok()
    };
    events
        .into_iter()
        .map(|it| (it.name, time(it.name)))
        .collect()
}

pub fn check(host: &Host, agent: &'static dyn Agent, events: &[&HookEvent]) -> Finding {
    let mut events = last_fired(host, agent, events.iter().copied());
    if events.iter().all(|(_, time)| time.is_none()) {
        let fix = format!("start a session of {agent}, send a prompt, and run this again");
        return Finding::note("never-fired", "the hook has not been called yet", fix);
    }
    let now = Timestamp::now();
    let age = |time: &Option<Timestamp>| {
        time.map_or("never".into(), |time| ago(now.duration_since(time)))
    };
    events.sort_by_key(|(_, time)| std::cmp::Reverse(*time));
    let groups: Vec<_> = events
        .chunk_by(|a, b| age(&a.1) == age(&b.1))
        .map(|group| {
            format!(
                "{}: {}",
                age(&group[0].1),
                list(group.iter().map(|(event, _)| event))
            )
        })
        .collect();
    Finding::ok("fired", format!("last fired {}", groups.join("; ")))
}

/// Reports the runs that went wrong lately, as a real event can fail where a sample does not.
pub fn failures(host: &Host) -> Option<Finding> {
    let since = Timestamp::now() - SignedDuration::from_hours(24);
    let mut records = log::read(&host.dirs).ok()?;
    // Commands are left out: their caller has had the error, which is often just a missing note.
    records
        .retain(|record| record.time > since && record.went_wrong() && record.event != "command");
    let names = list(
        records
            .iter()
            .map(|record| record.plugin.as_deref().unwrap_or("vaulthook")),
    );
    let message = format!(
        "{} went wrong in the last 24 hours: {names}",
        count(records.len(), "run")
    );
    (!records.is_empty())
        .then(|| Finding::note("recent-failures", message, "see `vaulthook log --failed`"))
}

/// The programs without an adapter that have called the hook in the last month.
pub fn unsupported(host: &Host) -> impl Iterator<Item = Finding> {
    let has_called = |caller: &&Unsupported| {
        let age = log::last_fired(&host.dirs, caller.id, "any").and_then(|it| it.elapsed().ok());
        age.is_some_and(|age| age < std::time::Duration::from_hours(30 * 24))
    };
    UNSUPPORTED.iter().filter(has_called).map(|caller| {
        let fix = "for those, use one of the agents that `vaulthook install --help` lists";
        Finding::note("caller-unsupported", caller.explanation(), fix)
    })
}

fn ago(age: SignedDuration) -> String {
    match age.as_mins() {
        ..1 => "just now".into(),
        minutes @ 1..120 => format!("{minutes} min ago"),
        minutes @ 120..2880 => format!("{} hours ago", minutes / 60),
        minutes => format!("{} days ago", minutes / 1440),
    }
}
