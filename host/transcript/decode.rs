//! Turns one line, sound or damaged, into records with secrets removed.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use memchr::memmem::Finder;
use serde_json::value::RawValue;

use super::record::{Draft, Kinds};
use super::redact::Redactor;
use super::{Format, Kind, Record, fingerprint};
use crate::json::mend_surrogates;
use crate::text::{decode_keeping_offsets, shorten};

/// A longer line is left out. Agents move large output to files of its own, so only pasted images
/// make lines of some megabytes.
pub const MAX_LINE: usize = 64 << 20;
/// A tool call's text is cut to this many characters, which is about two lines of a note.
const CALL_LENGTH: usize = 160;

#[derive(Clone)]
pub struct Decoder {
    pub format: &'static Format,
    pub wanted: Kinds,
    pub redactor: Arc<Redactor>,
    pub last_answer: Option<Arc<str>>,
    pub opening: Finder<'static>,
    /// Set once any line has proved to be of this format.
    pub has_read_any: Arc<AtomicBool>,
}

impl Decoder {
    /// A decoder that makes no entries, and so only follows the conversation's structure.
    pub fn without_entries(&self) -> Self {
        Self {
            wanted: Kinds::default(),
            last_answer: None,
            ..self.clone()
        }
    }

    /// Adds the line's records. A line without its line end may still be being written, and so does
    /// not count as damaged yet.
    pub fn line(&self, line: &mut [u8], offset: u64, is_finished: bool, records: &mut Vec<Record>) {
        if line.len() > MAX_LINE {
            let mut record = self.unreadable(&[], offset);
            record.id = format!("{:x}", fingerprint(&line[..4096]));
            let notice = format!("A record of over {} MiB was left out.", MAX_LINE >> 20);
            record.add_text(Kind::Notice, || notice);
            return records.extend(self.finish(record));
        }
        if line.trim_ascii().is_empty() {
            return;
        }
        let mut record = self.blank(offset);
        let has_second_record = || self.opening.find(&line[1..]).is_some();
        if (self.format.skim)(line, &mut record) && !has_second_record() {
            return records.extend(self.finish(record));
        }
        mend_surrogates(line);
        let text = decode_keeping_offsets(line);
        let json = text.trim_start_matches('\u{feff}');
        if json.trim().is_empty() {
            return;
        } else if let Some(record) = self.parse(json, offset) {
            return records.extend(self.finish(record));
        }
        // After a crash, the next record continues the line of the one that was cut short.
        let openings = self.opening.find_iter(text.as_bytes()).filter(|&at| at > 0);
        let (mut start, mut damaged) = (0, None);
        for end in openings.chain([text.len()]) {
            let (piece, offset) = (&text[start..end], offset + start as u64);
            let mut values = serde_json::Deserializer::from_str(piece).into_iter();
            let value: Option<&RawValue> = values.next().and_then(Result::ok);
            match value.and_then(|value| self.parse(value.get(), offset)) {
                Some(record) => {
                    let both = damaged.take().into_iter().chain([record]);
                    records.extend(both.filter_map(|record| self.finish(record)));
                }
                None if damaged.is_some() => {}
                None => damaged = Some(self.unreadable(piece.as_bytes(), offset)),
            }
            start = end;
        }
        records.extend((damaged.filter(|_| is_finished)).and_then(|record| self.finish(record)));
    }

    fn blank(&self, offset: u64) -> Record {
        let wanted = match self.last_answer {
            Some(_) => self.wanted.with(Kind::Assistant).with(Kind::Error),
            None => self.wanted,
        };
        Record {
            wanted,
            offset,
            ..Record::default()
        }
    }

    /// The record for a damaged line. It has an id, so that a cursor can pass it and count it once.
    fn unreadable(&self, line: &[u8], offset: u64) -> Record {
        let mut record = self.blank(offset);
        record.name_by_place(line);
        record.facts.unreadable = 1;
        record.is_foreign = true;
        record
    }

    fn parse(&self, json: &str, offset: u64) -> Option<Record> {
        let mut record = self.blank(offset);
        (self.format.parse)(json, &mut record).ok()?;
        let has_content = record.parts > 0 || !record.mentions.is_empty() || record.usage.is_some();
        if record.id.is_empty() && has_content {
            record.id = format!("{:x}", fingerprint(json.trim()));
        }
        Some(record)
    }

    /// Drops the unwanted entries and redacts the others. Returns `None` for a record that is empty.
    fn finish(&self, mut record: Record) -> Option<Record> {
        if !record.is_foreign && !self.has_read_any.load(Relaxed) {
            self.has_read_any.store(true, Relaxed);
        }
        if record.id.is_empty() && record.facts.is_empty() && record.title_at.is_none() {
            return None;
        }
        record.key = fingerprint(&record.id);
        record.has_last_answer = self.has_last_answer(&record);
        // The model's name is redacted here, as the history copies it into entries that already were.
        (record.facts.model.iter_mut()).for_each(|name| self.redactor.redact(name));
        record.wanted = self.wanted;
        let mut drafts = std::mem::take(&mut record.drafts);
        drafts.retain(|draft| self.wanted.has(record.shown_as(draft.kind)));
        // A tool's error is redacted later, once the history has added its call to it.
        let complete = drafts.iter_mut().filter(|it| it.kind != Kind::ToolError);
        complete.for_each(|draft| self.redact(draft));
        record.drafts = drafts;
        Some(record)
    }

    /// Whether the record holds the answer that the agent reported. The report may join all blocks of
    /// a message while the record has only the last, so a match at the end is enough.
    fn has_last_answer(&self, record: &Record) -> bool {
        let Some(reported) = (self.last_answer.as_ref()).filter(|_| record.subagent.is_none())
        else {
            return false;
        };
        let is_answer = |draft: &&Draft| matches!(draft.kind, Kind::Assistant | Kind::Error);
        let mut leads = (record.drafts.iter().filter(is_answer))
            .filter_map(|stored| reported.trim().strip_suffix(stored.text.trim()));
        leads.any(|before| before.is_empty() || before.ends_with('\n'))
    }

    /// Removes a draft's secrets, unless that was done, and only then shortens it: a token that is
    /// cut short is not recognised.
    pub fn redact(&self, draft: &mut Draft) {
        if std::mem::replace(&mut draft.is_redacted, true) {
            return;
        }
        let details = &mut draft.details;
        let names = (details.tool.iter_mut())
            .chain(&mut details.argument)
            .chain(&mut details.model)
            .chain(&mut details.attachments);
        (names.chain([&mut draft.text])).for_each(|text| self.redactor.redact(text));
        details.argument = details.argument.as_deref().map(short_line);
        if draft.kind == Kind::ToolCall {
            draft.text = short_line(&draft.text);
        }
    }
}

/// The text's words on one line, up to [`CALL_LENGTH`].
fn short_line(text: &str) -> String {
    let words = text.split_whitespace();
    let characters = words.flat_map(|word| [' '].into_iter().chain(word.chars()));
    let line: String = characters.skip(1).take(CALL_LENGTH + 1).collect();
    let (kept, ellipsis) = shorten(&line, CALL_LENGTH);
    [kept, ellipsis].concat()
}
