//! Brings a note up to date with the entries after its cursor.

use crate::call::Search;
use crate::file::File;
use crate::note::Note;
use crate::opening::{self, PROPERTY};
use crate::progress::{Digest, LastBlock, Pending, Progress, Rank};
use crate::render::Renderer;
use crate::settings::Settings;
use crate::transcript::{Details, Info};
use notes::escape::{self, Policy::Strict};
use notes::frontmatter::quote;
use notes::project::SCRIPTED;
use notes::time;
use std::mem::take;
use vaulthook_sdk::{Result, Session, transcript::Entry};

/// Text goes to the host in pieces of about this size, so that memory does not grow with it.
const PIECE: usize = 256 << 10;

/// An answer that the agent has reported, but that is not in the transcript yet. It is kept at the
/// end of the conversation until the transcript has it, or the next turn shows that it never will.
struct PendingAnswer {
    text: Digest,
    time: u64,
    /// The rendered answer. It is `None` if the user has written in or below it, since the answer
    /// then stays where it is in the note.
    markdown: Option<String>,
}

pub struct Export<'a, F> {
    note: Note<F>,
    /// In seconds since 1970.
    now: u64,
    renderer: Renderer<'a>,
    pending: Option<PendingAnswer>,
    /// The best title that this export has seen.
    title: Option<(Rank, String)>,
    updated: Option<String>,
    /// Whether the transcript had anything new.
    advanced: bool,
}

impl<'a, F: File> Export<'a, F> {
    pub fn new(
        mut note: Note<F>,
        session: &'a Session,
        settings: &'a Settings,
        now: u64,
    ) -> Result<Self> {
        let mut renderer = Renderer::new(session, settings, note.progress.state);
        let mut answer = None;
        if let Some(pending) = note.progress.pending {
            let mut markdown = None;
            if pending.length > 0 {
                let mut placed = renderer.draft();
                placed.begin_answer();
                match note.take_ending(pending.length, pending.markdown)? {
                    Some(block) => markdown = block.get(placed.out.len()..).map(String::from),
                    None => renderer.state = placed.state,
                }
            }
            answer = Some(PendingAnswer {
                text: pending.text,
                time: pending.time,
                markdown,
            });
        }
        Ok(Self {
            note,
            now,
            renderer,
            pending: answer,
            title: None,
            updated: None,
            advanced: false,
        })
    }

    pub fn push(&mut self, entry: Entry) -> Result {
        if let Some(failure) = self.renderer.failure(&entry)
            && failure.search(&self.renderer.out) == Search::Earlier
        {
            let written = self.note.take_from(&failure)?;
            self.renderer.out.insert_str(0, &written);
        }
        match entry.kind.as_str() {
            "pending-answer" => {
                self.set_pending(&entry);
                return Ok(());
            }
            "assistant" if self.is_pending(&entry) => {
                if self.pending.take().is_some_and(|it| it.markdown.is_some()) {
                    self.renderer.entry(&entry);
                }
            }
            "user" => self.prompt(&entry),
            _ => self.renderer.entry(&entry),
        }
        self.advanced = true;
        self.updated = entry.time.or(self.updated.take());
        if self.renderer.out.len() >= PIECE {
            self.note.add(take(&mut self.renderer.out))?;
        }
        Ok(())
    }

    /// Saves the note, unless nothing was new.
    pub fn finish(mut self, cursor: String, info: &Info) -> Result {
        let mut progress = Progress {
            state: self.renderer.state,
            ..self.note.progress.clone()
        };
        progress.pending = self.place_pending();
        let texts = |progress: &Progress| progress.pending.map(|pending| pending.text);
        let mut new = self.advanced || texts(&progress) != texts(&self.note.progress);
        new |= self.retitle(&mut progress, info);
        let head = &mut self.note.head;
        for (key, value) in [("branch", &info.branch), ("model", &info.model)] {
            let value = value.as_ref().map(|it| escape::property(it, PROPERTY));
            if let Some(value) = value.filter(|value| head.get(key).as_ref() != Some(value)) {
                head.set(key, &quote(&value));
                new = true;
            }
        }
        if !new {
            return Ok(());
        }
        // A person has taken up what began as a scripted run.
        if info.interactive == Some(true) && head.get(SCRIPTED).is_some_and(|it| it == "true") {
            head.set(SCRIPTED, "false");
        }
        if let Some(updated) = &self.updated {
            head.set("updated", updated);
        }
        let state = self.renderer.state;
        head.set("turns_user", &state.user_turns.to_string());
        head.set("turns_assistant", &state.assistant_turns.to_string());
        head.add_files(&self.renderer.files);
        progress.cursor = cursor;
        self.note.close(self.renderer.out, &progress)
    }

    fn prompt(&mut self, entry: &Entry) {
        if let Some(answer) = (self.pending.as_mut()).filter(|_| !Details::of(entry).queued) {
            // A new prompt normally settles the pending answer above it. The exception is that
            // answer's own prompt arriving late: it is older than the answer, and no other prompt
            // is unanswered.
            let last = self.renderer.state.last;
            let waiting = !matches!(last, LastBlock::Answer | LastBlock::Event);
            let time = entry.time.as_deref().and_then(time::unix);
            let before = take(&mut answer.time);
            if waiting || time.is_none_or(|time| time > before) {
                self.write_pending();
            }
        }
        if self.title.is_none() && self.note.progress.rank == Rank::Command {
            self.title = Some(opening::title(entry)).filter(|(rank, _)| *rank == Rank::Prompt);
        }
        self.renderer.entry(entry);
    }

    fn is_pending(&self, entry: &Entry) -> bool {
        (self.pending.as_ref()).is_some_and(|answer| answer.text == Digest::of(entry.text.trim()))
    }

    fn set_pending(&mut self, entry: &Entry) {
        let sanitised = Strict.sanitise(&entry.text);
        if self.is_pending(entry) || sanitised.trim().is_empty() {
            return;
        }
        self.write_pending();
        let mut alone = self.renderer.draft();
        alone.message(sanitised.trim());
        self.pending = Some(PendingAnswer {
            text: Digest::of(entry.text.trim()),
            time: self.now,
            markdown: Some(alone.out),
        });
    }

    /// Writes the pending answer here, and stops waiting for it.
    fn write_pending(&mut self) {
        if let Some(markdown) = self.pending.take().and_then(|answer| answer.markdown) {
            self.renderer.begin_answer();
            self.renderer.out += &markdown;
        }
    }

    /// Writes the pending answer at the end, and returns what the next export needs to take it
    /// back.
    fn place_pending(&mut self) -> Option<Pending> {
        let PendingAnswer { text, time, .. } = *self.pending.as_ref()?;
        let start = self.renderer.out.len();
        self.write_pending();
        let block = &self.renderer.out[start..];
        Some(Pending {
            text,
            time,
            length: block.len() as u64,
            markdown: Digest::of(block),
        })
    }

    /// Gives the note the conversation's current title, unless the user has given it another.
    /// Returns whether the progress changed.
    fn retitle(&mut self, progress: &mut Progress, info: &Info) -> bool {
        let named = [
            (Rank::Own, &info.title),
            (Rank::Generated, &info.generated_title),
        ];
        let named = named.into_iter().find_map(|(rank, title)| {
            let title = escape::property(title.as_ref()?, PROPERTY);
            (!title.is_empty()).then_some((rank, title))
        });
        let Some((rank, title)) = named.or(self.title.take()) else {
            return false;
        };
        let digest = Digest::of(&title);
        if rank < progress.rank || (rank, digest) == (progress.rank, progress.title) {
            return false;
        }
        let head = &mut self.note.head;
        if let Some(old) = (head.get("title")).filter(|old| Digest::of(old) == progress.title) {
            head.set("title", &quote(&title));
            head.retitle(&old, &title);
        }
        (progress.rank, progress.title) = (rank, digest);
        true
    }
}
