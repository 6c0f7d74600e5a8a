//! What happens before a tool call, and before a compaction.

use crate::memory::{Memory, Recipient};
use crate::project::Project;
use crate::rules::{Lesson, Rulebook};
use crate::settings::{Mode, Settings};
use crate::{answer, check, muting, quote};
use cerebrum::notation;
use vaulthook_sdk::state::{self, Lifetime};
use vaulthook_sdk::{Result, Session, ToolCall, reply};

/// A lesson matters more than the background that other plugins give.
const PRIORITY: u8 = 200;
/// A file full of broken rules must not fill the terminal.
pub const MOST_PROBLEMS: usize = 3;

pub fn before_tool(
    tool: &ToolCall,
    session: &Session,
    project: &Project,
    settings: &Settings,
) -> Result {
    let mut problems = Vec::new();
    let rulebook = Rulebook::read(settings, &mut problems);
    let lessons = Vec::from_iter(rulebook.lessons());
    let mut findings = check::findings(tool, project, &rulebook, &lessons, settings, &mut problems);
    muting::apply(&mut findings, project, &session.id);
    tell_of_lapsed_rules(&rulebook, &lessons);
    if findings.repeats.is_empty() && problems.is_empty() {
        return Ok(());
    }
    let answer = with_memory(|memory| {
        for problem in problems.iter().take(MOST_PROBLEMS) {
            if memory.add(Recipient::User, problem) {
                reply::notify(problem);
            }
        }
        if problems.len() > MOST_PROBLEMS && memory.add(Recipient::User, "more") {
            reply::notify("more rules are skipped; `vaulthook run rules` lists them");
        }
        answer::answer(&findings.repeats, tool, agent(session), memory)
    });
    let Some(answer) = answer else { return Ok(()) };
    reply::notify(&answer.for_user);
    match answer.mode {
        Mode::Warn => reply::context(&answer.for_model, &answer.source, PRIORITY)?,
        Mode::Hold | Mode::Block => reply::deny(&answer.for_model)?,
    }
    Ok(())
}

/// A compaction's summary may leave the lessons out, so they are forgotten and given again.
pub fn before_compact(session: &Session) {
    with_memory(|memory| memory.forget(agent(session)));
}

fn tell_of_lapsed_rules(rulebook: &Rulebook, lessons: &[Lesson]) {
    let in_use = lessons.iter().filter_map(|lesson| lesson.review);
    let lapsed = rulebook.reviews.lapsed(in_use);
    let rules = lapsed.iter().filter(|it| !notation::is_advice(it.text));
    for review in rules.take(MOST_PROBLEMS) {
        let rule = quote::short(review.text, 200);
        let line =
            format!("a review has lapsed, as its entry changed; /review-rules renews it: {rule}");
        notes::notify_once(review.id, &line);
    }
}

fn agent(session: &Session) -> Recipient<'_> {
    Recipient::Agent(session.subagent.as_deref())
}

fn with_memory<T>(change: impl FnOnce(&mut Memory) -> T) -> T {
    const KEY: &str = "told";
    let mut memory = Memory::parse(&state::get(Lifetime::Session, KEY).unwrap_or_default());
    let outcome = change(&mut memory);
    if memory.changed {
        // The state is only a cache, so a failure to store it must not discard the answer.
        let _ = state::set(Lifetime::Session, KEY, &memory.to_json());
    }
    outcome
}
