//! Decides what to say about the repeats in a call, given what was said before.

use crate::check::Repeat;
use crate::memory::{Memory, Recipient};
use crate::quote;
use crate::settings::Mode;
use rustc_hash::FxHashSet;
use vaulthook_sdk::ToolCall;

/// One answer quotes at most this many lessons, because the model would overlook some of a longer
/// list.
const MOST_LESSONS: usize = 3;
/// The most bytes that are quoted of an entry from the user's own files, and of one from the
/// project's. Three such quotes fit in the reason for a refusal.
const OWN_BYTES: usize = 800;
const PROJECT_BYTES: usize = 500;
/// The most bytes of a lesson in the user's line.
const USER_BYTES: usize = 280;

#[derive(Debug)]
pub struct Answer {
    pub mode: Mode,
    pub for_model: String,
    pub for_user: String,
    /// The file of the first lesson.
    pub source: String,
}

/// Words the answer for `repeats`, of which the strictest come first. Returns `None` if the agent
/// has already been told all of them.
pub fn answer(
    repeats: &[Repeat],
    tool: &ToolCall,
    agent: Recipient,
    memory: &mut Memory,
) -> Option<Answer> {
    let mut seen = FxHashSet::default();
    let mut due: Vec<&Repeat> = (repeats.iter())
        .filter(|repeat| seen.insert(lesson(repeat)))
        .filter(|repeat| repeat.mode == Mode::Block || !memory.has(agent, lesson(repeat)))
        .collect();

    // A hold ends when the model repeats the call, which shows that it has read the lesson.
    // Until then other calls are held too, as they may have been sent in the same batch.
    let edits: Vec<_> = tool.edits.iter().map(|it| (&it.path, &it.added)).collect();
    if due.first()?.mode == Mode::Hold && !memory.add(agent, (&tool.shell_command, edits)) {
        for held in due.extract_if(.., |repeat| repeat.mode == Mode::Hold) {
            memory.add(agent, lesson(held));
        }
    }

    let first = *due.first()?;
    due.retain(|repeat| repeat.mode == first.mode);
    let mut shown: Vec<&Repeat> = Vec::new();
    for repeat in due {
        let is_shown = shown.iter().any(|other| other.id == repeat.id);
        if !is_shown && shown.len() == MOST_LESSONS {
            continue;
        }
        shown.extend((!is_shown).then_some(repeat));
        if repeat.mode == Mode::Warn {
            memory.add(agent, lesson(repeat));
        }
    }
    Some(Answer {
        mode: first.mode,
        for_model: for_model(first.mode, &shown),
        for_user: for_user(first, shown.len() - 1),
        source: first.lesson.file.location.clone(),
    })
}

/// Returns the key under which a lesson is remembered. It includes the edited file, so that the
/// lesson is given once for each file.
fn lesson<'a>(repeat: &'a Repeat) -> (u64, Option<&'a str>) {
    (repeat.id, repeat.file.as_deref())
}

fn for_model(mode: Mode, repeats: &[&Repeat]) -> String {
    let (opening, closing) = match mode {
        Mode::Warn => (
            "This call may repeat a recorded mistake.",
            "If a lesson applies here, correct what the call did.",
        ),
        Mode::Hold => (
            "Held: this call did not run, because it matches a recorded mistake.",
            "Follow the lesson. If it does not apply here, send the same call again and it will go through.",
        ),
        Mode::Block => (
            "Blocked: this call did not run, because it breaks a do-not-repeat rule.",
            "Do it another way, or ask the user to change the rule.",
        ),
    };
    let mut text = format!("{opening}\n");
    for repeat in repeats {
        let most = match repeat.lesson.file.in_project {
            true => PROJECT_BYTES,
            false => OWN_BYTES,
        };
        let place = quote::line(repeat.file.as_deref().unwrap_or("The command"));
        let cited = repeat.lesson.cite_for_model();
        let lesson = repeat.lesson.quote(repeat.rule.at, most);
        text += &format!("- {place} matches {cited}: {lesson}\n");
    }
    text + closing
}

fn for_user(repeat: &Repeat, more: usize) -> String {
    let verb = match repeat.mode {
        Mode::Warn => "warned about",
        Mode::Hold => "held",
        Mode::Block => "blocked",
    };
    let span = repeat.lesson.quote_span(&repeat.rule.span, 60);
    let place = quote::line(repeat.file.as_deref().map_or("a command", notes::file_name));
    let cited = repeat.lesson.cite();
    let mut line = format!("{verb} {span} in {place} ({cited})");
    line.extend((more > 0).then(|| format!(", and {more} more")));
    // An agent may show a refusal as no more than a hook's error.
    let lesson = || format!(": {}", repeat.lesson.quote(repeat.rule.at, USER_BYTES));
    line.extend((repeat.mode != Mode::Warn).then(lesson));
    line
}
