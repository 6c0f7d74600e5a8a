//! Reminds the model of a recorded mistake when it is about to make it again.
//!
//! [`rules`] says what each lesson forbids, with the help of [`prose`] where it lacks the notation.
//! Before a tool call, [`guard`] has [`check`] and [`search`] look for that in the [`call`], lets
//! [`muting`] drop the guesses that match correct work, and has [`answer`] word the reply.
//! [`review`] turns prose into the notation.

mod answer;
mod call;
mod check;
mod guard;
mod listing;
mod memory;
mod muting;
mod paths;
mod pattern;
mod project;
mod project_files;
mod prose;
mod quote;
mod review;
mod rules;
mod search;
mod settings;
#[path = "../../../host/shell/mod.rs"]
mod shell;
#[cfg(test)]
mod tests;

use project::Project;
use rules::Rulebook;
use settings::Settings;
use vaulthook_sdk::{CommandCall, Event, Kind, Result, reply, settings};

vaulthook_sdk::plugin!(include_str!("../manifest.json"), handle);

fn handle(Event { session, kind }: Event) -> Result {
    let project = Project::new(&session.project_dir, vaulthook_sdk::project::paths_of);
    match &kind {
        Kind::BeforeTool(tool) => guard::before_tool(tool, &session, &project, &settings()?)?,
        Kind::BeforeCompact => guard::before_compact(&session),
        Kind::Command(call) => reply::answer(&command(call, &project, &settings()?)?)?,
        _ => {}
    }
    Ok(())
}

fn command(call: &CommandCall, project: &Project, settings: &Settings) -> Result<String> {
    let mut problems = Vec::new();
    let rulebook = Rulebook::read(settings, &mut problems);
    if call.name == "rules" {
        return Ok(listing::listing(&rulebook, &problems, settings));
    }
    for problem in problems.iter().take(guard::MOST_PROBLEMS) {
        reply::notify(problem);
    }
    match &*call.name {
        "review_rule" => review::review(&call.parse()?, &rulebook, project, settings),
        _ => Ok(review::unreviewed(&call.parse()?, &rulebook)),
    }
}
