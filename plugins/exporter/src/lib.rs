//! Keeps each conversation as one Markdown note, and adds to it as the conversation goes on.

mod call;
mod catalog;
mod comment;
mod export;
mod file;
mod gist;
mod head;
mod locate;
mod note;
mod opening;
mod postpone;
mod progress;
mod quote;
mod render;
mod restore;
mod settings;
#[cfg(test)]
mod tests;
mod transcript;

use export::Export;
use file::{File, VaultFile};
use locate::{Locator, Place, VaultNote};
use notes::time;
use opening::{Opening, Start};
use postpone::Trigger;
use restore::{Loss, Repair};
use settings::Settings;
use transcript::HostTranscript;
use vaulthook_sdk::transcript::{Entry, Reader};
use vaulthook_sdk::{Event, Kind, Result, Session, host, project, reply};

vaulthook_sdk::plugin!(include_str!("../manifest.json"), handle);

/// One call of the plugin.
struct Run<'a> {
    session: &'a Session,
    settings: &'a Settings,
    transcript: HostTranscript,
    trigger: Trigger,
}

fn handle(event: Event) -> Result {
    let settings: &Settings = &vaulthook_sdk::settings()?;
    let trigger = match &event.kind {
        Kind::TurnEnd(how) if how == "backfill" => Trigger::Backfill,
        Kind::SessionEnd => Trigger::SessionEnd,
        _ => Trigger::Turn,
    };
    let run = Run {
        session: &event.session,
        settings,
        transcript: HostTranscript {
            skipped: settings.skipped().map(String::from).collect(),
            backfill: trigger == Trigger::Backfill,
        },
        trigger,
    };
    let mut locator = Locator::new(&run);
    match locator.remembered()? {
        Some(Place::Note(note)) => run.resume(*note),
        remembered => run.begin(locator, remembered),
    }
}

impl Run<'_> {
    /// Reads the start of the conversation, which tells where its note belongs.
    fn begin(&self, mut locator: Locator, remembered: Option<Place>) -> Result {
        let (session, settings) = (self.session, self.settings);
        settings.check()?;
        let Some(reader) = self.transcript.open("")? else {
            return Ok(());
        };
        let mut opening = Opening::default();
        let first = loop {
            let entries = reader.next()?;
            if entries.is_empty() {
                return self.transcript.report_damage(&transcript::info(&reader)?);
            }
            opening.extend(entries);
            if let Some(first) = opening.first_message() {
                break first;
            }
        };
        let info = transcript::info(&reader)?;
        let is_scripted = info.interactive == Some(false);
        let started = (info.started.or_else(|| first.time.clone())).unwrap_or_else(host::now);
        let title =
            (info.title.or(info.generated_title)).unwrap_or_else(|| opening::title(first).1);
        let place = match remembered {
            Some(place) => place,
            None => {
                let stem = settings.stem(session, time::date(&started), &title)?;
                locator.search(&stem, &started)?
            }
        };
        match place {
            Place::Note(note) => {
                locator.remember(note.path())?;
                self.resume(*note)?;
            }
            Place::Unclosed(unclosed) => {
                let repair = Repair::new(*unclosed, first, &self.transcript, session, settings)?;
                self.repair(repair, &locator)?;
            }
            Place::Saving(path) => postpone::export(&path, self.trigger)?,
            Place::Exported(path) => host::log(&format!("skipped: already exported to {path}")),
            Place::Free(..) if settings.interactive_only && is_scripted => {
                host::log("skipped: not an interactive session");
            }
            Place::Free(file, kept) => {
                if self.trigger == Trigger::Backfill && is_scripted {
                    reply::notify(
                        "scripted runs, such as `claude -p`, get notes too; to leave them out, \
                         set `interactive-only = true` in this plugin's settings in vaulthook.toml",
                    );
                }
                locator.remember(file.path())?;
                let start = Start {
                    first,
                    time: &started,
                    repo: project::id(),
                    is_scripted,
                };
                let note = opening::create(file, &kept, &start, session, settings)?;
                self.export(note, opening.entries, &reader)?;
            }
        }
        Ok(())
    }

    fn repair(&self, repair: Repair<VaultFile>, locator: &Locator) -> Result {
        let path = repair.file.path();
        if repair.loss != Loss::Nothing && !repair.file.is_fully_saved(&self.transcript)? {
            return postpone::export(path, self.trigger);
        }
        if repair.loss == Loss::Deleted {
            reply::notify(&format!(
                "the end of {path} is gone; if you want it back, delete the note and run \
                 `vaulthook backfill`"
            ));
        }
        locator.remember(path)?;
        self.resume(repair.apply(self.session, &self.transcript)?)
    }

    fn resume(&self, note: VaultNote) -> Result {
        match self.transcript.open(&note.progress.cursor)? {
            Some(reader) => self.export(note, reader.next()?, &reader),
            None => Ok(()),
        }
    }

    /// Exports the `entries` that have been read already, and all that follow.
    fn export(&self, note: VaultNote, mut entries: Vec<Entry>, reader: &Reader) -> Result {
        let mut export = Export::new(note, self.session, self.settings, time::now())?;
        while !entries.is_empty() {
            entries.into_iter().try_for_each(|it| export.push(it))?;
            entries = reader.next()?;
        }
        let info = transcript::info(reader)?;
        self.transcript.report_damage(&info)?;
        export.finish(reader.cursor(), &info)
    }
}
