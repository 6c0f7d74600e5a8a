//! Reminds the model of a recorded mistake when it is about to make it again.
//!
//! [`cerebrum`] finds the entries of each [`rules_file`], [`rule`] and [`language`] say what each
//! forbids, [`check`] has [`search`] look for that in the [`call`], and [`answer`] words the reply.

mod answer;
mod call;
mod check;
mod language;
mod listing;
mod memory;
mod paths;
mod pattern;
mod quote;
mod rule;
mod rules_file;
mod search;
mod settings;
mod shell;
#[cfg(test)]
mod tests;

use memory::{Memory, Recipient};
use settings::{Mode, Settings};
use vaulthook_sdk::state::{self, Lifetime};
use vaulthook_sdk::{Event, Kind, Result, ToolCall, reply};

vaulthook_sdk::plugin!(include_str!("../manifest.json"), handle);

/// A lesson matters more than the background that other plugins give.
const PRIORITY: u8 = 200;
/// A file full of broken rules must not fill the terminal.
const MOST_PROBLEMS: usize = 3;

fn handle(event: Event) -> Result {
    let agent = Recipient::Agent(event.session.subagent.as_deref());
    match &event.kind {
        Kind::BeforeTool(tool) => guard(tool, &event.session.project_dir, agent),
        // A compaction's summary may leave the lessons out, so they are forgotten and given again.
        Kind::BeforeCompact => with_memory(|memory| memory.forget(agent)),
        Kind::Command(_) => {
            let (settings, mut problems): (Settings, _) = (vaulthook_sdk::settings()?, Vec::new());
            let sources = rules_file::read_all(&settings.files, &mut problems);
            let listing = listing::listing(&sources, &problems, &settings);
            Ok(reply::answer(&listing)?)
        }
        _ => Ok(()),
    }
}

fn guard(tool: &ToolCall, project: &str, agent: Recipient) -> Result {
    let (settings, mut problems): (Settings, _) = (vaulthook_sdk::settings()?, Vec::new());
    let sources = rules_file::read_all(&settings.files, &mut problems);
    let repeats = check::repeats(tool, project, &sources, &settings, &mut problems);
    if repeats.is_empty() && problems.is_empty() {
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
        answer::answer(&repeats, tool, agent, memory)
    })?;
    let Some(answer) = answer else { return Ok(()) };
    reply::notify(&answer.for_user);
    match answer.mode {
        Mode::Warn => reply::context(&answer.for_model, &answer.source, PRIORITY)?,
        Mode::Hold | Mode::Block => reply::deny(&answer.for_model)?,
    }
    Ok(())
}

fn with_memory<T>(change: impl FnOnce(&mut Memory) -> T) -> Result<T> {
    const KEY: &str = "told";
    let mut memory = Memory::parse(&state::get(Lifetime::Session, KEY).unwrap_or_default());
    let outcome = change(&mut memory);
    if memory.changed {
        state::set(Lifetime::Session, KEY, &memory.to_json())?;
    }
    Ok(outcome)
}
