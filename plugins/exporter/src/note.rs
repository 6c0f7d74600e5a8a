//! A note on disk, of which only the two ends are read and changed.

use crate::call::{Failure, Search};
use crate::comment;
use crate::file::{FIRST_READ, File, LONGEST_READ};
use crate::head::{self, Head, PROGRESS_KEY};
use crate::progress::{Digest, Progress};
use crate::transcript::Transcript;
use std::ops::Range;
use vaulthook_sdk::Result;

/// What opening a file as the note of one conversation found.
pub enum Opened<F> {
    Ours(Box<Note<F>>),
    Unclosed(Box<Unclosed<F>>),
    /// A file that ends before its frontmatter does, with the whole lines that it has.
    Incomplete(String),
    /// The file is not this conversation's note. It may name the id of another.
    Other(Option<String>),
}

/// A note without its closing comment.
pub struct Unclosed<F> {
    pub file: F,
    /// The progress that the note's `vaulthook` property records.
    pub progress: Progress,
}

pub struct Note<F> {
    file: F,
    pub head: Head,
    saved_head: String,
    /// The progress that the file recorded when it was opened.
    pub progress: Progress,
    /// The place that new text replaces: the closing comment, and the blank line before it.
    insertion: Insertion,
    /// The bytes before this offset have not changed since the file was opened.
    untouched: u64,
}

struct Insertion {
    range: Range<u64>,
    /// What must come before new text, and after the new comment, to give each its own line.
    before: &'static str,
    after: &'static str,
}

impl<F: File> Note<F> {
    /// Replaces all of a file by `start`: a head, and the heading of the conversation.
    pub fn create(mut file: F, start: &str, progress: Progress) -> Result<Self> {
        file.splice(0..file.size(), start)?;
        let head = Head::new(start);
        let insertion = Insertion {
            range: file.size()..file.size(),
            before: "",
            after: "\n",
        };
        Ok(Self::new(file, head, progress, insertion))
    }

    pub fn open(file: F, session_id: &str, transcript: &impl Transcript) -> Result<Opened<F>> {
        let (id, path) = (Digest::of(session_id), file.path());
        let (head, is_utf8) = read_head(&file)?;
        let property = head.get(PROGRESS_KEY).unwrap_or_default();
        if Progress::id(&property).is_some_and(|named| named != id) {
            return Ok(Opened::Other(head.session_id()));
        }
        let comments = comment::find(&file, id, &property)?;
        let marks = comments.iter().map(|comment| &comment.mark);
        if marks.chain([&property]).any(|it| Progress::is_later(it)) {
            let advice = "upgrade this one to add to it";
            return Err(format!("{path} was written by a later vaulthook; {advice}").into());
        }
        let furthest = comment::furthest(&comments, transcript)?;
        let (comment, progress) = match (furthest, Progress::parse(&property), comments.first()) {
            (Some(furthest), ..) => furthest,
            (None, Some(progress), Some(garbled)) => (garbled.range.clone(), progress),
            (None, Some(progress), None) => {
                return Ok(Opened::Unclosed(Box::new(Unclosed { file, progress })));
            }
            // This finds the id in a note that was saved as UTF-16, with a zero after each
            // character.
            _ if head.text.contains(&format!("/{id}/").replace("", "\0")) => {
                return Err(not_utf8(path));
            }
            _ => {
                let kept = head::incomplete_frontmatter(&head.text, session_id);
                return Ok(kept.map_or(Opened::Other(head.session_id()), Opened::Incomplete));
            }
        };
        if !is_utf8 {
            return Err(not_utf8(path));
        }
        let insertion = Insertion::at(&file, comment)?;
        let note = Self::new(file, head, progress, insertion);
        Ok(Opened::Ours(Box::new(note)))
    }

    fn new(file: F, head: Head, progress: Progress, insertion: Insertion) -> Self {
        Self {
            untouched: file.size(),
            file,
            saved_head: head.text.clone(),
            head,
            progress,
            insertion,
        }
    }

    pub fn path(&self) -> &str {
        self.file.path()
    }

    /// Whether a save may have paused within what the user keeps below the conversation.
    pub fn may_lack_end(&self) -> bool {
        let size = self.file.size();
        size > self.insertion.range.end + "\r\n".len() as u64 && notes::saving::may_be_partial(size)
    }

    /// If the conversation ends with the text that has this length and digest, returns it.
    /// The next addition then takes its place.
    pub fn take_ending(&mut self, length: u64, digest: Digest) -> Result<Option<String>> {
        let end = self.insertion.range.start;
        // Twice the length is read, because an editor may have turned each `\n` into `\r\n`.
        let bytes = self.file.read(end.saturating_sub(length * 2)..end)?;
        let (mut text, mut taken) = (Vec::new(), 0);
        for (at, byte) in bytes.iter().enumerate().rev() {
            if *byte != b'\r' || bytes.get(at + 1) != Some(&b'\n') {
                if text.len() as u64 == length {
                    break;
                }
                text.push(*byte);
            }
            taken += 1;
        }
        text.reverse();
        let text = (String::from_utf8(text).ok()).filter(|text| Digest::of(text) == digest);
        if text.is_some() {
            self.insertion.range.start -= taken;
        }
        Ok(text)
    }

    /// Returns the end of the conversation from the line of this call on, if the turn has one.
    /// The next addition then takes its place.
    pub fn take_from(&mut self, call: &Failure) -> Result<String> {
        let (end, mut length) = (self.insertion.range.start, FIRST_READ);
        loop {
            let bytes = self.file.read(end.saturating_sub(length)..end)?;
            let line = memchr::memchr(b'\n', &bytes).map_or(bytes.len(), |at| at + 1);
            let text = str::from_utf8(&bytes[line..]).unwrap_or_default();
            match call.search(text) {
                Search::Found(line) => {
                    let taken = &text[line.start..];
                    self.insertion.range.start -= taken.len() as u64;
                    let line_end = std::mem::take(&mut self.insertion.before);
                    return Ok(taken.replace("\r\n", "\n") + line_end);
                }
                Search::Earlier if length < end.min(LONGEST_READ) => length *= 4,
                _ => return Ok(String::new()),
            }
        }
    }

    /// Adds to the end of the conversation, above whatever the user keeps below it.
    pub fn add(&mut self, mut text: String) -> Result {
        text.insert_str(0, std::mem::take(&mut self.insertion.before));
        let range = self.insertion.range.clone();
        let text = self.head.line_ends(text);
        let end = range.start + text.len() as u64;
        self.insertion.range = end..end;
        self.untouched = self.untouched.min(range.start);
        self.file.splice(range, &text)
    }

    /// Adds the last `text`, and saves the head and the progress.
    pub fn close(mut self, text: String, progress: &Progress) -> Result {
        let mark = progress.to_string();
        self.add(text + "\n" + &comment::text(&mark) + self.insertion.after)?;
        self.head.set(PROGRESS_KEY, &mark);

        // If the head's end was not found, it overlaps the text that was just replaced. Only the
        // part before the overlap is written.
        let overlap = (self.saved_head.len() as u64).saturating_sub(self.untouched) as usize;
        let kept = self.saved_head.len() - overlap;
        let Some(head) = self.head.text.strip_suffix(&self.saved_head[kept..]) else {
            let problem = "has its closing \"<!-- vaulthook\" comment above the conversation";
            let advice = "move it back to the end, or delete it";
            return Err(format!("{} {problem}; {advice}", self.file.path()).into());
        };
        self.file.splice(0..kept as u64, head)
    }
}

impl Insertion {
    fn at(file: &impl File, mut comment: Range<u64>) -> Result<Self> {
        let (blank, before) = match file.read(comment.start.saturating_sub(3)..comment.start)?[..] {
            [.., b'\n', b'\n'] => (1, ""),
            [.., b'\n', b'\r', b'\n'] => (2, ""),
            [.., b'\n'] => (0, ""),
            _ => (0, "\n"),
        };
        comment.start -= blank;
        Ok(Self {
            range: comment,
            before,
            after: "",
        })
    }
}

pub fn not_utf8(path: &str) -> Box<dyn std::error::Error> {
    format!("{path} is no longer UTF-8; save it as UTF-8 to keep it going").into()
}

/// The head, and whether it is UTF-8.
fn read_head(file: &impl File) -> Result<(Head, bool)> {
    let mut length = FIRST_READ;
    loop {
        let mut bytes = file.read(0..length.min(file.size()))?;
        if length < file.size() {
            bytes.truncate(memchr::memrchr(b'\n', &bytes).map_or(0, |at| at + 1));
        }
        let head = Head::new(&String::from_utf8_lossy(&bytes));
        if head.is_whole || length >= file.size().min(LONGEST_READ) {
            let is_utf8 = bytes.starts_with(head.text.as_bytes());
            return Ok((head, is_utf8));
        }
        length *= 4;
    }
}
