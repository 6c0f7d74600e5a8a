//! Tells a new session where its project's last one ended, and the lessons that apply there.
//! A subagent gets only the lessons.
//!
//! [`index`] knows each project's latest notes, [`last_session`] picks those that count, and
//! [`report`] words them. [`lessons`] needs none of those.

mod conversation;
mod index;
mod last_session;
mod lessons;
mod record;
mod report;
mod settings;

use last_session::LastSession;
use settings::Settings;
use vaulthook_sdk::{Event, Kind, Result, host, project, reply, vault};

vaulthook_sdk::plugin!(include_str!("../manifest.json"), handle);

/// The report on the last session ranks below the user's own note and the lessons, and above the
/// presets' briefing.
const SESSION_PRIORITY: u8 = 165;
const LESSON_PRIORITY: u8 = 190;

/// Not every agent shows the model an MCP server's own instructions.
const HOW_TO_USE: [(&str, &str); 2] = [
    (
        "record_lesson",
        "When the user corrects you or states a lasting preference, record it at once with \
        vaulthook's record_lesson tool, with scope=project unless it holds everywhere.",
    ),
    (
        "vault_search",
        "When the user refers to earlier work, a decision or an old error, look for it with \
        vaulthook's vault_search tool, and read a hit with vault_get.",
    ),
];

fn handle(event: Event) -> Result {
    let settings: Settings = vaulthook_sdk::settings()?;
    let (session, has_project) = (&event.session, project::id().is_some());
    let reason = match &event.kind {
        Kind::SessionStart(reason) => reason,
        // No one waits for a session's end, and the next start then finds nothing left to read.
        Kind::SessionEnd if has_project => {
            let mut globs = settings.logs.iter().chain(&settings.conversations);
            return globs.try_for_each(|glob| index::of(glob, &session.project_name).map(drop));
        }
        // A subagent has a task of its own, and the user has heard of any problem already.
        Kind::Other(later) if later.name == "subagent-start" => {
            return tell(lessons::choose(
                &settings,
                &session.project_name,
                &mut Vec::new(),
            ));
        }
        _ => return Ok(()),
    };
    // Some agents start a resumed conversation as they do a compacted one.
    if has_project && matches!(reason.as_str(), "resume" | "compact") {
        (settings.conversations.iter()).try_for_each(|glob| index::watch(glob, &session.id))?;
    }
    // A resumed or forked conversation still holds what it was told at its start.
    if matches!(reason.as_str(), "resume" | "fork") {
        return Ok(());
    }
    let mut problems = Vec::new();
    let lessons = lessons::choose(&settings, &session.project_name, &mut problems);
    let last = has_project.then(|| LastSession::find(&settings, session, &mut problems));
    if let Some(last) = last.transpose()?.flatten() {
        let (text, source) = (
            report::for_model(&last, &settings),
            vault::locate(last.path())?,
        );
        reply::context(&text, &source, SESSION_PRIORITY)?;
        if reason != "compact" {
            let count = lessons.iter().map(|note| note.count).sum();
            reply::notify(&report::for_user(&last, count));
        }
    }
    tell(lessons)?;
    let commands = host::commands();
    let offered = HOW_TO_USE
        .iter()
        .filter(|(name, _)| commands.iter().any(|it| it == name));
    let advice = Vec::from_iter(offered.map(|(_, text)| *text)).join("\n");
    reply::context(&advice, "vaulthook.toml", LESSON_PRIORITY)?;
    problems.iter().take(3).for_each(|it| reply::notify(it));
    Ok(())
}

fn tell(lessons: Vec<lessons::Told>) -> Result {
    for note in lessons {
        reply::context(&note.text, &vault::locate(&note.path)?, LESSON_PRIORITY)?;
    }
    Ok(())
}
