//! The cap on sending the agent back to work. Not every agent has one of its own.

use super::{Host, Outcome, Request, Topic};
use crate::config::Entry;
use crate::event::Kind;
use crate::text::{count, one_line};
use crate::user::Pending;

/// The count is the session's rather than a plugin's, or two plugins could take turns for ever.
pub struct Rounds<'a> {
    /// Where the count is stored, and under which name. It is `None` unless a turn really ends.
    stored: Option<(Pending<'a>, String)>,
    /// How many turn ends in a row have sent the agent back.
    pub so_far: u32,
}

impl<'a> Rounds<'a> {
    /// Takes the count away, so that it starts again unless this event sends the agent back too.
    pub fn before(host: &'a Host, request: &'a Request) -> Self {
        let (session, kind) = (&request.event.session, &request.event.kind);
        let counts = matches!(kind, Kind::TurnEnd(_)) && !kind.is_past() && !request.dry_run;
        let stored = counts.then(|| {
            let subagent = session.subagent.as_deref().unwrap_or_default();
            (request.pending(host), format!("resumes {subagent}"))
        });
        let taken = (stored.as_ref()).and_then(|(pending, name)| pending.take(name));
        let earlier = taken.filter(|_| !request.is_first_ending);
        let so_far = earlier.and_then(|it| it.parse().ok()).unwrap_or(0);
        Self { stored, so_far }
    }

    /// Lets a plugin's request stand or drops it, and either way tells the user.
    pub fn limit(&self, entry: &Entry, own: &mut Outcome) {
        let Some(reason) = &own.reply.resume else {
            return;
        };
        let (name, round, most) = (&entry.name, self.so_far + 1, entry.authority.resumes());
        let first_line = reason.lines().next().unwrap_or_default();
        let reason = one_line(first_line.trim_start_matches(&format!("{name}: ")), 200);
        let obstacle = if round > most {
            Some(format!(
                "it has been sent back {} in a row",
                count(self.so_far as usize, "time")
            ))
        } else {
            (!self.store(round))
                .then(|| "the rounds cannot be counted; run `vaulthook doctor`".into())
        };
        let text = match obstacle {
            None => format!(
                "{name} sent the agent back to work (round {round} of at most {most}): {reason}"
            ),
            Some(obstacle) => {
                own.reply.resume = None;
                own.log(format!("the agent was not sent back, as {obstacle}"));
                format!(
                    "{name} wants the agent to go on, but the turn ends, as {obstacle}: {reason}"
                )
            }
        };
        own.notices.push(Topic::Resume.notice(text));
    }

    fn store(&self, round: u32) -> bool {
        self.stored.as_ref().is_none_or(|(pending, name)| {
            pending.put(name, &round.to_string());
            pending.get(name) == Some(round.to_string())
        })
    }
}
