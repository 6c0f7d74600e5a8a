//! The mechanical part of a knowledge base: looking things up, and writing logs, articles and
//! lessons. The agent does the judging; `manifest.json` describes each command to it.

mod article;
mod candidates;
mod conversations;
mod edit;
mod head;
mod layout;
mod lessons;
mod log;
mod lookup;
mod next_step;
mod note_list;
mod own_notes;
mod page;
mod paths;
mod phrase;
mod place;
mod plain_note;
mod project_context;
mod reach;
mod replace;
mod search;
mod skipped;
mod wording;
mod words;

use vaulthook_sdk::{Event, Kind, Result, reply, settings};

vaulthook_sdk::plugin!(include_str!("../manifest.json"), handle);

/// This allows several pages of text, and bounds the time that escaping them can take.
const MAX_ARGUMENT_BYTES: usize = 64_000;

fn handle(event: Event) -> Result {
    let Kind::Command(call) = event.kind else {
        return Ok(());
    };
    if call.arguments.len() > MAX_ARGUMENT_BYTES {
        let advice = "shorten them, or use several calls";
        return Err(format!("the arguments are over {MAX_ARGUMENT_BYTES} bytes; {advice}").into());
    }
    let layout = settings::<layout::Layout>()?.checked()?;
    let answer = match call.name.as_str() {
        "vault_search" => search::run(call.parse()?, &layout),
        "vault_get" => lookup::get(call.parse()?, &layout),
        "vault_context" => lookup::context(call.parse()?, &layout),
        "session_log" => log::write(call.parse()?, &layout, &event.session),
        "wiki_candidates" => candidates::list(call.parse()?, &layout),
        "wiki_article" => article::write(call.parse()?, &layout),
        "record_lesson" => lessons::record(call.parse()?, &layout),
        "retire_lesson" => lessons::retire(call.parse()?, &layout),
        "complete_step" => next_step::complete(call.parse()?, &layout),
        "update_project_context" => project_context::update(call.parse()?, &layout),
        "save_note" => plain_note::save(call.parse()?, &layout, &event.session),
        "unlogged_conversations" => conversations::unlogged(call.parse()?, &layout, &event.session),
        other => Err(format!("there is no command {other}").into()),
    }?;
    Ok(reply::answer(answer.trim_end())?)
}
