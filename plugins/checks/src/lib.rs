//! Runs the user's linters after an edit and their tests before a turn ends, and tells the model
//! what failed.

mod due;
mod report;
mod rules;

use due::Due;
use rules::Settings;
use vaulthook_sdk::{Event, Kind, ProgramEnd, Result, ToolOutcome, programs, reply};

vaulthook_sdk::plugin!(include_str!("../manifest.json"), handle);

/// The tag of a run at a turn's end. That of a run after an edit names its files.
const AT_STOP: &str = "";
/// What failed matters more to the model than any reminder.
const PRIORITY: u8 = 220;

fn handle(event: Event) -> Result {
    if let Some(end) = vaulthook_sdk::program_end(&event) {
        return match end.tag.as_str() {
            AT_STOP => judge_turn(&end),
            files => judge_edit(&end, files),
        };
    }
    match event.kind {
        Kind::AfterTool(outcome) => check_edit(&outcome, &Settings::load()?),
        Kind::TurnEnd(how) if how == "completed" => check_turn(),
        _ => Ok(()),
    }
}

fn check_edit(
    ToolOutcome {
        call, succeeded, ..
    }: &ToolOutcome,
    settings: &Settings,
) -> Result {
    let mut due = Due::load();
    // The model may mend a failure with a command too, such as a formatter's.
    if call.shell_command.is_some() || !call.edits.is_empty() {
        due.repeat_failed();
    }
    let mut edited = rules::edited(&call.edits);
    edited.retain(|_| *succeeded != Some(false));
    for (program, files) in rules::select(&settings.after_edit, &edited) {
        let paths = Vec::from_iter(files.iter().map(|file| file.absolute.to_owned()));
        programs::run(program, &paths, None, &report::names(&files))?;
    }
    for (program, files) in rules::select(&settings.before_stop, &edited) {
        due.add(program, files.iter().map(|file| file.absolute));
    }
    due.save()
}

fn judge_edit(end: &ProgramEnd, files: &str) -> Result {
    if report::has_failed(end) {
        reply::context(
            &report::after_edit(end, files),
            &format!("the output of {}", end.program),
            PRIORITY,
        )?;
    }
    Ok(())
}

fn check_turn() -> Result {
    let mut due = Due::load();
    for (program, check) in due.take() {
        // Nothing has changed since this check failed, so it would fail again and cause a loop.
        if check.has_failed {
            reply::notify(&format!(
                "`{program}` failed, and the agent has changed nothing since"
            ));
        } else if programs::run(
            &program,
            &Vec::from_iter(check.files.iter().cloned()),
            None,
            AT_STOP,
        )? {
            due.keep(program, check);
        }
    }
    due.save()
}

fn judge_turn(end: &ProgramEnd) -> Result {
    let (mut due, mut is_sent_back) = (Due::load(), false);
    if report::has_failed(end) {
        is_sent_back = reply::resume(&report::before_stop(end))?;
    } else if end.exit_code.is_none() {
        reply::notify(&format!(
            "`{}` did not run to its end, so this turn's edits are unchecked",
            end.program
        ));
    }
    due.settle(&end.program, is_sent_back);
    due.save()
}
