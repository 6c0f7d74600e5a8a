//! Gives a note that has no closing comment a new one.
//!
//! A linter may have removed only the comment, the user may have deleted the last turns with it,
//! or a failed save may have cut the note anywhere. To tell these apart, all that the note's
//! property says was exported is rendered again.

use crate::file::File;
use crate::head::{CONVERSATION_HEADING, Head};
use crate::note::{Note, Opened, Unclosed, not_utf8};
use crate::progress::{Digest, Progress, RenderState};
use crate::render::{Renderer, USER_HEADING};
use crate::settings::Settings;
use crate::transcript::Transcript;
use crate::{comment, opening};
use notes::saving;
use vaulthook_sdk::{Result, Session, transcript::Entry};

/// The lengths of a note's ending that are looked for in the rendered text, longest first.
const TAILS: [usize; 4] = [1024, 256, 64, 16];

/// What a note has lost besides its comment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Loss {
    Nothing,
    /// The note ends with a whole line, as when the user deletes its end, which is not restored.
    Deleted,
    /// The note ends as only a failed save leaves a file, so the rest is written again.
    Truncated,
}

pub struct Repair<F> {
    pub file: F,
    pub loss: Loss,
    /// How many of the file's bytes stay, and what follows them.
    kept: u64,
    added: String,
}

impl<F: File> Repair<F> {
    pub fn new(
        unclosed: Unclosed<F>,
        first: &Entry,
        transcript: &impl Transcript,
        session: &Session,
        settings: &Settings,
    ) -> Result<Self> {
        let bytes = unclosed.file.read(0..unclosed.file.size())?;
        let note = notes::decode(&bytes, true).map_err(|_| not_utf8(unclosed.file.path()))?;
        // After a power cut, zeros can stand for what was not written.
        let note = note.trim_end_matches(['\0', '\r']);
        let head = Head::new(note);
        let body = notes::clean(&note[head.body()..]);

        let title = head.get("title").unwrap_or_else(|| opening::title(first).1);
        let top = opening::top(&title, first, settings);
        let renderer = Renderer::new(session, settings, RenderState::default());
        let exported = render(&entries_in(&unclosed.progress, transcript)?, &top, renderer);
        let last_turn = exported.rfind(&format!("\n{USER_HEADING}")).unwrap_or(0);
        let has_last_turn = letters(&body).contains(&letters(&exported[last_turn..]));

        let closing = comment::text(&unclosed.progress.to_string()) + "\n";
        let whole = exported + "\n" + &closing;
        let is_truncated = |rest: &&str| {
            let is_within_line = !(note.ends_with('\n') || rest.starts_with('\n'));
            let repeats = has_last_turn && letters(rest).len() > letters(&closing).len();
            let is_cut_short =
                note.len() < bytes.len() || saving::may_be_partial(unclosed.file.size());
            (is_within_line || is_cut_short) && !repeats
        };
        let line_ends = body.len() - body.trim_end_matches('\n').len();
        let appended = "\n".repeat(2usize.saturating_sub(line_ends)) + &closing;
        let (loss, added) = match rest_after(&body, &whole).filter(is_truncated) {
            Some(rest) => (Loss::Truncated, rest.into()),
            None if has_last_turn => (Loss::Nothing, appended),
            None => (Loss::Deleted, appended),
        };
        Ok(Self {
            loss,
            kept: note.len() as u64,
            added: head.line_ends(added),
            file: unclosed.file,
        })
    }

    pub fn apply(mut self, session: &Session, transcript: &impl Transcript) -> Result<Note<F>> {
        (self.file).splice(self.kept..self.file.size(), &self.added)?;
        let path = self.file.path().to_owned();
        match Note::open(self.file, &session.id, transcript)? {
            Opened::Ours(note) => Ok(*note),
            _ => Err(format!("{path} cannot be continued; delete it to export it afresh").into()),
        }
    }
}

/// The entries that a note with this progress was made from.
fn entries_in(progress: &Progress, transcript: &impl Transcript) -> Result<Vec<Entry>> {
    let mut entries = transcript.after("")?;
    let new = transcript.after(&progress.cursor)?;
    entries.truncate(entries.len().saturating_sub(new.len()));
    let pending = progress.pending.map(|pending| pending.text);
    let is_pending =
        |it: &Entry| it.kind == "assistant" && Some(Digest::of(it.text.trim())) == pending;
    entries.extend(new.into_iter().find(is_pending));
    Ok(entries)
}

/// Renders again what the exporter had written between the note's frontmatter and its comment.
fn render(entries: &[Entry], top: &str, mut renderer: Renderer) -> String {
    entries.iter().for_each(|entry| renderer.entry(entry));
    let mut head = Head::new(top);
    head.add_files(&renderer.files);
    [&head.text, CONVERSATION_HEADING, "\n", &renderer.out].concat()
}

/// Returns the part of `whole` that follows `start`. If the user has edited `start`, its ending is
/// looked for instead, and must occur only once.
fn rest_after<'a>(start: &str, whole: &'a str) -> Option<&'a str> {
    let after_tail = |length: usize| {
        let tail = &start[start.floor_char_boundary(start.len().saturating_sub(length))..];
        let at = whole.find(tail)?;
        (whole.rfind(tail) == Some(at)).then(|| &whole[at + tail.len()..])
    };
    (whole.strip_prefix(start)).or_else(|| TAILS.into_iter().find_map(after_tail))
}

/// Reduces a text to its letters and digits, because a formatter may have changed everything else.
fn letters(text: &str) -> String {
    let letters = text.chars().filter(|c| c.is_alphanumeric());
    letters.map(|c| c.to_ascii_lowercase()).collect()
}
