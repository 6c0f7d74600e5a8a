//! Keeps each conversation as one Markdown note, and adds to it as the conversation goes on.

mod catalog;
mod export;
mod file;
mod head;
mod locate;
mod note;
mod opening;
mod progress;
mod render;
mod settings;
#[cfg(test)]
mod tests;
mod text;
mod time;

use export::{Export, Info};
use file::VaultFile;
use locate::{Locator, Place, VaultNote};
use opening::Opening;
use settings::Settings;
use vaulthook_sdk::transcript::{Entry, Reader};
use vaulthook_sdk::{Error, Event, Kind, Result, Session, host};

vaulthook_sdk::plugin!(include_str!("../manifest.json"), handle);

fn handle(event: Event) -> Result {
    let (session, settings) = (&event.session, &vaulthook_sdk::settings::<Settings>()?);
    let backfill = matches!(&event.kind, Kind::TurnEnd(how) if how == "backfill");
    let mut locator = Locator::new(session, backfill);
    if let Some(note) = locator.remembered()? {
        return resume(*note, session, settings);
    }

    settings.check()?;
    let Some(reader) = open(None, settings)? else {
        return Ok(());
    };
    let mut opening = Opening::default();
    let first = loop {
        let entries = reader.next()?;
        if entries.is_empty() {
            return Ok(());
        }
        opening.extend(entries);
        if let Some(first) = opening.first_message() {
            break first;
        }
    };
    let info = info(&reader)?;
    let started = (info.started.or_else(|| first.time.clone())).unwrap_or_else(host::now);
    match locator.search(&settings.stem(session, time::date(&started))?, &started)? {
        Place::Note(note) => {
            locator.remember(note.path())?;
            return resume(*note, session, settings);
        }
        Place::Exported(path) => host::log(&format!("skipped: already exported to {path}")),
        Place::Free(_) if settings.interactive_only && info.interactive == Some(false) => {
            host::log("skipped: not an interactive session");
        }
        Place::Free(path) => {
            locator.remember(&path)?;
            let note = opening::create(VaultFile::new(path), first, &started, session, settings)?;
            export(note, opening.entries, &reader, session, settings)?;
        }
    }
    Ok(())
}

fn resume(note: VaultNote, session: &Session, settings: &Settings) -> Result {
    match open(Some(&note.progress.cursor), settings)? {
        Some(reader) => export(note, Vec::new(), &reader, session, settings),
        None => Ok(()),
    }
}

/// Exports the entries that have been `read` already, and all that follow.
fn export(
    note: VaultNote,
    read: Vec<Entry>,
    reader: &Reader,
    session: &Session,
    settings: &Settings,
) -> Result {
    let mut export = Export::new(note, session, settings, time::now())?;
    read.into_iter().try_for_each(|entry| export.push(entry))?;
    loop {
        let entries = reader.next()?;
        if entries.is_empty() {
            return export.finish(reader.cursor(), &info(reader)?);
        }
        entries.into_iter().try_for_each(|it| export.push(it))?;
    }
}

/// A session has no transcript before its first prompt, or if the agent is told to keep none.
fn open(cursor: Option<&str>, settings: &Settings) -> Result<Option<Reader>> {
    let skipped: Vec<String> = settings.skipped().map(String::from).collect();
    match Reader::open(cursor, &skipped) {
        Err(Error::NotFound(cause)) => {
            host::log(&format!("nothing to export: {cause}"));
            Ok(None)
        }
        other => Ok(Some(other?)),
    }
}

fn info(reader: &Reader) -> Result<Info> {
    Ok(serde_json::from_str(&reader.info())?)
}
