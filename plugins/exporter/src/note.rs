//! A note on disk, of which only the two ends are read and changed.

use crate::head::{Head, PROGRESS_KEY};
use crate::progress::{Digest, Progress};
use crate::text::MARKER;
use memchr::memmem;
use std::ops::Range;
use vaulthook_sdk::Result;

/// The first read at either end of a note. Each further one is four times as long.
const FIRST_READ: u64 = 8 << 10;
/// The longest read, and so the longest head.
const LONGEST_READ: u64 = 8 << 20;

/// What a note needs of the vault.
pub trait File {
    fn path(&self) -> &str;
    fn size(&self) -> u64;
    fn read(&self, range: Range<u64>) -> Result<Vec<u8>>;
    fn splice(&mut self, range: Range<u64>, text: &str) -> Result;
}

/// What a file is to one conversation.
pub enum Opened<F> {
    Ours(Box<Note<F>>),
    /// Not its note. This is the conversation that the file names, if it names one.
    Other(Option<String>),
}

pub struct Note<F> {
    file: F,
    pub head: Head,
    saved_head: String,
    /// As it is in the file.
    pub progress: Progress,
    /// What new text replaces: our closing comment, and the line end before it.
    seam: Option<Seam>,
}

struct Seam {
    range: Range<u64>,
    /// What must come before new text, and after the new comment, to give each its own line.
    before: &'static str,
    after: &'static str,
}

impl<F: File> Note<F> {
    /// Fills an empty file with `start`: a head, and the heading of the conversation.
    pub fn create(mut file: F, start: &str, progress: Progress) -> Result<Self> {
        file.splice(0..0, start)?;
        let head = Head::new(start);
        let seam = Seam {
            range: file.size()..file.size(),
            before: "",
            after: "\n",
        };
        Ok(Self {
            file,
            saved_head: head.text.clone(),
            head,
            progress,
            seam: Some(seam),
        })
    }

    pub fn open(file: F, id: Digest) -> Result<Opened<F>> {
        let (head, is_utf8) = read_head(&file)?;
        let mut word = head.get(PROGRESS_KEY).unwrap_or_default();
        let another = Progress::id(&word).is_some_and(|named| named != id);
        if !another && Progress::parse(&word).is_none() && !Progress::is_later(&word) {
            word = find_marker(&file, id)?.map_or(word, |(_, word)| word);
        }
        let path = file.path();
        match Progress::parse(&word) {
            _ if another => Ok(Opened::Other(head.session_id())),
            None if Progress::is_later(&word) => Err(format!(
                "{path} was written by a later vaulthook; upgrade this one to add to it"
            )
            .into()),
            None => Ok(Opened::Other(head.session_id())),
            Some(_) if !is_utf8 => {
                Err(format!("{path} is no longer UTF-8; save it as UTF-8 to keep it going").into())
            }
            Some(progress) => Ok(Opened::Ours(Box::new(Self {
                file,
                saved_head: head.text.clone(),
                head,
                progress,
                seam: None,
            }))),
        }
    }

    pub fn path(&self) -> &str {
        self.file.path()
    }

    /// If the conversation ends with the text that has this length and digest, returns it.
    /// The next addition then takes its place.
    pub fn lift(&mut self, length: u64, digest: Digest) -> Result<Option<String>> {
        let end = self.seam()?.range.start;
        // Every line end may have become two bytes.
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
            self.seam()?.range.start -= taken;
        }
        Ok(text)
    }

    /// Adds to the end of the conversation, above whatever the user keeps below it.
    pub fn add(&mut self, mut text: String) -> Result {
        let seam = self.seam()?;
        text.insert_str(0, std::mem::take(&mut seam.before));
        let range = seam.range.clone();
        let text = self.head.line_ends(text);
        let end = range.start + text.len() as u64;
        self.seam()?.range = end..end;
        self.file.splice(range, &text)
    }

    /// Adds the last `text`, and saves the head and the progress.
    pub fn close(mut self, text: String, progress: &Progress) -> Result {
        let (word, after) = (progress.to_string(), self.seam()?.after);
        let end = self.seam()?.range.start;
        self.add(text + "\n" + MARKER + &word + " -->" + after)?;
        self.head.set(PROGRESS_KEY, &word);

        // A head whose end was not found reaches into what has just been replaced.
        let overlap = (self.saved_head.len() as u64).saturating_sub(end) as usize;
        let kept = self.saved_head.len() - overlap;
        let Some(head) = self.head.text.strip_suffix(&self.saved_head[kept..]) else {
            let path = self.file.path();
            return Err(format!(
                "{path} has its closing \"{MARKER}\" comment above the conversation; \
                 move it back to the end, or delete it"
            )
            .into());
        };
        self.file.splice(0..kept as u64, head)
    }

    fn seam(&mut self) -> Result<&mut Seam> {
        let seam = match self.seam.take() {
            Some(seam) => seam,
            None => find_seam(&self.file, self.progress.id)?,
        };
        Ok(self.seam.insert(seam))
    }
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
        if head.is_whole() || length >= file.size().min(LONGEST_READ) {
            let is_utf8 = bytes.starts_with(head.text.as_bytes());
            return Ok((head, is_utf8));
        }
        length *= 4;
    }
}

/// Where the conversation's closing comment is, and the word in it.
fn find_marker(file: &impl File, id: Digest) -> Result<Option<(Range<u64>, String)>> {
    let (mut end, mut length) = (file.size(), FIRST_READ);
    while end > 0 {
        let start = end.saturating_sub(length);
        // Reads overlap, so that one of them holds the whole comment.
        let bytes = file.read(start..file.size().min(end + FIRST_READ))?;
        for at in memmem::rfind_iter(&bytes, MARKER) {
            let rest = &bytes[at + MARKER.len()..];
            let word = rest.split(u8::is_ascii_whitespace).next().unwrap_or(rest);
            let closed = rest[word.len()..].starts_with(b" -->");
            let word = String::from_utf8_lossy(word);
            if closed && Progress::id(&word) == Some(id) {
                let at = start + at as u64;
                let length = MARKER.len() + word.len() + " -->".len();
                return Ok(Some((at..at + length as u64, word.into())));
            }
        }
        (end, length) = (start, LONGEST_READ.min(length * 4));
    }
    Ok(None)
}

/// Without its closing comment, the conversation goes on at the end of the file.
fn find_seam(file: &impl File, id: Digest) -> Result<Seam> {
    let (mut range, after) = match find_marker(file, id)? {
        Some((range, _)) => (range, ""),
        None => (file.size()..file.size(), "\n"),
    };
    let (blank, before) = match file.read(range.start.saturating_sub(3)..range.start)?[..] {
        [.., b'\n', b'\n'] => (1, ""),
        [.., b'\n', b'\r', b'\n'] => (2, ""),
        [.., b'\n'] => (0, ""),
        _ => (0, "\n"),
    };
    range.start -= blank;
    Ok(Seam {
        range,
        before,
        after,
    })
}
