//! Reads a conversation from a cursor onwards, giving the same entries as a reading from the start.

use crate::system::paths::with_slashes;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use jiff::{Timestamp, tz::Offset};
use memchr::memmem::Finder;

use super::bytes::Bytes;
use super::cursor::Cursor;
use super::decode::Decoder;
use super::history::{History, Step};
use super::lines::Records;
use super::record::{Draft, Facts, Kinds};
use super::redact::Redactor;
use super::subagents::Subagents;
use super::tokens::Tally;
use super::{Details, Entry, Kind, Record, Store, Transcript, local_time};

/// A batch ends with the record that takes it past this many bytes.
const BATCH: usize = 256 << 10;
/// How many bytes before the cursor are searched for the answer of a `turn-end` that came late, and
/// for the earlier reports of a response.
const LOOK_BACK: u64 = 2 << 20;

pub struct Reader {
    /// The conversation's own file, if it has one.
    path: Option<PathBuf>,
    bytes: Bytes,
    decoder: Decoder,
    records: Records,
    subagents: Subagents,
    history: History,
    cursor: Cursor,
    /// If the cursor's own record is gone, the time up to which all entries have been given.
    given_until: Option<u64>,
    /// Where the last record before the cursor starts.
    resumed_at: Option<u64>,
    from_start: bool,
    has_seen_last_answer: bool,
    facts: Facts,
    tally: Tally,
    /// Whether a response that was counted before the cursor may be reported again after it.
    may_repeat_usage: bool,
    /// A title from outside the transcript, which is newer than any within.
    title: Option<String>,
    offset: Option<Offset>,
    ended: bool,
}

impl Reader {
    pub(super) fn open(
        transcript: &Transcript,
        cursor: Option<&str>,
        skip: &[String],
        patterns: &[String],
    ) -> io::Result<Self> {
        let (bytes, format, path, title) = match &transcript.store {
            Store::Memory(bytes, format) => (Bytes::Memory(bytes.clone()), *format, None, None),
            Store::Deferred(make) => return Self::open(&make()?, cursor, skip, patterns),
            Store::File(path, locate) => {
                let mut found = locate(path);
                let bytes = Bytes::open(&found.files)?;
                (bytes, found.format, found.files.pop(), found.title)
            }
        };
        let cursor = Cursor::parse(cursor.unwrap_or_default())?;
        let wanted = Kinds::all_but(skip);
        let last_answer = transcript.last_answer.as_deref();
        let decoder = Decoder {
            format,
            wanted,
            redactor: Arc::new(Redactor::new(patterns)?),
            last_answer: (last_answer.filter(|_| wanted.has(Kind::PendingAnswer))).map(Arc::from),
            opening: Finder::new(format.opening),
            has_read_any: Arc::default(),
        };
        let mut reader = Self {
            records: Records::new(&bytes, cursor.offset, &decoder)?,
            subagents: Subagents::new(path.clone(), &decoder),
            path,
            bytes,
            decoder,
            history: History::default(),
            given_until: None,
            resumed_at: None,
            has_seen_last_answer: false,
            title,
            from_start: cursor.keys.is_empty(),
            cursor,
            facts: Facts::default(),
            tally: Tally::default(),
            may_repeat_usage: false,
            offset: transcript.offset,
            ended: false,
        };
        if !reader.from_start {
            reader.resume()?;
        }
        Ok(reader)
    }

    /// The next entries; empty at the end.
    pub fn next(&mut self) -> io::Result<Vec<Entry>> {
        let (mut entries, mut size) = (Vec::new(), 0);
        while size < BATCH && !self.ended {
            let before = entries.len();
            match self.records.next()? {
                Some(record) => self.take(record, &mut entries)?,
                None => {
                    self.ensure_readable()?;
                    entries.extend(self.pending_answer()?);
                    self.ended = true;
                }
            }
            let size_in_memory = |entry: &Entry| entry.text.len() + size_of::<Entry>();
            size += entries[before..].iter().map(size_in_memory).sum::<usize>();
        }
        Ok(entries)
    }

    /// The place after the last entry that `next` returned, and after the tokens that it counted.
    pub fn cursor(&self) -> String {
        self.cursor.to_string()
    }

    /// What this reader has learnt about the conversation, as a JSON object.
    pub fn info(&self) -> String {
        let mut facts = self.facts.clone();
        facts.generated_title = self.title.clone().or(facts.generated_title);
        facts.tokens = self.tally.sum;
        let texts = [
            &mut facts.title,
            &mut facts.generated_title,
            &mut facts.branch,
        ];
        (texts.into_iter().flatten()).for_each(|text| self.decoder.redactor.redact(text));
        serde_json::to_string(&facts).expect("facts are plain data")
    }

    /// Finds the cursor's place: at its offset, or else wherever a rewrite has moved its records.
    fn resume(&mut self) -> io::Result<()> {
        let Cursor { offset, latest, .. } = self.cursor;
        let is_anchor =
            |record: &Record| record.offset == offset && record.key == self.cursor.keys[0];
        if let Some(anchor) = self.records.next()?.filter(is_anchor) {
            self.resumed_at = Some(offset);
            match anchor.usage {
                Some(usage) => drop(self.tally.remember(usage)),
                None => self.may_repeat_usage = true,
            }
            self.history = History::after(anchor, latest);
            return Ok(());
        }
        let (mut unseen, mut found) = (self.cursor.keys.clone(), None);
        let mut records = Records::new(&self.bytes, 0, &self.decoder.without_entries())?;
        while let Some(record) = records.next()? {
            if let Some(index) = unseen.iter().position(|&key| key == record.key) {
                unseen.remove(index);
                found = Some(record.offset);
            }
        }
        // The record that was found is read again, and dropped as a duplicate.
        self.records = Records::new(&self.bytes, found.unwrap_or(0), &self.decoder)?;
        self.given_until = (unseen.first() == self.cursor.keys.first()).then_some(latest);
        self.resumed_at = found;
        self.may_repeat_usage = true;
        self.history.latest = latest;
        self.replay(found.map_or(0, |offset| offset + 1))
    }

    /// Rebuilds the history from all records that start before `end`.
    fn replay(&mut self, end: u64) -> io::Result<()> {
        let mut history = History::default();
        history.latest = self.history.latest;
        let mut records = Records::new(&self.bytes, 0, &self.decoder.without_entries())?;
        while let Some(mut record) = records.next()?.filter(|record| record.offset < end) {
            if history.follow(&mut record) != Step::Duplicate {
                self.subagents.finished(&record, &mut history);
            }
        }
        self.history = history;
        Ok(())
    }

    fn take(&mut self, mut record: Record, entries: &mut Vec<Entry>) -> io::Result<()> {
        if self.history.needs_earlier_records(&record)
            || self.subagents.began_before_cursor(&record, &self.history)?
        {
            self.replay(record.offset)?;
        }
        let step = self.history.follow(&mut record);
        if step == Step::Duplicate {
            return Ok(());
        }
        self.has_seen_last_answer |= record.has_last_answer;
        let time = record.millis().unwrap_or(0);
        let is_given = self.given_until.is_some_and(|until| time <= until);
        if is_given {
            record.facts.unreadable = 0;
        }
        // The cursor moves past damage so that it is counted once, but an empty cursor stays empty:
        // that tells the next reader that it is the first to give an entry.
        let passes_damage = record.facts.unreadable > 0 && !self.cursor.keys.is_empty();
        self.facts.update(std::mem::take(&mut record.facts));
        if self.from_start && self.facts.started.is_none() && record.parts > 0 {
            // The oldest formats have a time only in their first line.
            let latest = i64::try_from(self.history.latest).ok().filter(|&it| it > 0);
            let latest = latest.and_then(|time| Timestamp::from_millisecond(time).ok());
            self.facts.started = record.time.or(latest).map(|time| self.show(time));
        }
        let work = self.subagents.finished(&record, &mut self.history);
        if is_given {
            if let Some(usage) = record.usage {
                self.tally.remember(usage);
            }
            return Ok(());
        }
        let (before, offset, key) = (entries.len(), record.offset, record.key);
        if step == Step::Rewind && self.decoder.wanted.has(Kind::Rewind) {
            let id = format!("{}.rewind", record.id);
            let time = self.time_of(&record);
            entries.push(entry(id, Kind::Rewind, time, String::new()));
        }
        let (mut unreadable, mut usages) = (0, Vec::from_iter(record.usage));
        if record.usage.is_some_and(|usage| usage.response.is_some()) {
            self.look_back_for_usage()?;
        }
        self.subagents.read(work, &mut |record| {
            unreadable += record.facts.unreadable;
            usages.extend(record.usage);
            self.give(record, entries);
        })?;
        self.facts.unreadable += unreadable;
        self.give(record, entries);
        usages.iter().for_each(|usage| self.tally.count(*usage));
        if entries.len() > before || passes_damage || !usages.is_empty() {
            self.cursor.advance(offset, key, self.history.latest);
        }
        Ok(())
    }

    /// Learns, once, which responses were counted just before the cursor. A tool's result can stand
    /// between two records of one response.
    fn look_back_for_usage(&mut self) -> io::Result<()> {
        let may_repeat = std::mem::take(&mut self.may_repeat_usage);
        let Some(end) = self.resumed_at.filter(|_| may_repeat) else {
            return Ok(());
        };
        let from = end.saturating_sub(LOOK_BACK);
        let mut records = Records::new(&self.bytes, from, &self.decoder.without_entries())?;
        while let Some(record) = records.next()?.filter(|record| record.offset <= end) {
            if let Some(usage) = record.usage {
                self.tally.remember(usage);
            }
        }
        Ok(())
    }

    fn give(&self, mut record: Record, entries: &mut Vec<Entry>) {
        for mut draft in std::mem::take(&mut record.drafts) {
            // Entries that the history added or completed have not been redacted yet.
            self.decoder.redact(&mut draft);
            entries.push(self.finish(&record, draft));
        }
    }

    fn finish(&self, record: &Record, draft: Draft) -> Entry {
        let kind = record.shown_as(draft.kind);
        let id = match draft.part {
            0 => record.id.clone(),
            part => format!("{}.{part}", record.id),
        };
        let details = match kind {
            Kind::Subagent => Details {
                kind: Some(draft.kind.name()),
                subagent: record.subagent.clone(),
                ..draft.details
            },
            _ => draft.details,
        };
        Entry {
            details: serde_json::to_string(&details).expect("details are plain data"),
            ..entry(id, kind, self.time_of(record), draft.text)
        }
    }

    fn time_of(&self, record: &Record) -> Option<String> {
        record.time.map(|time| self.show(time))
    }

    fn show(&self, time: Timestamp) -> String {
        match self.offset {
            Some(offset) => format!("{:.0}", time.display_with_offset(offset)),
            None => local_time(time),
        }
    }

    fn ensure_readable(&self) -> io::Result<()> {
        // The cursor may stand on a damaged last line, with every sound record before it.
        if self.resumed_at.is_some() || self.decoder.has_read_any.load(Relaxed) {
            return Ok(());
        }
        let Some(fault) = self.bytes.fault()? else {
            return Ok(());
        };
        let message = match &self.path {
            Some(path) => format!("{}: {fault}", with_slashes(path)),
            None => fault.into(),
        };
        Err(io::Error::new(io::ErrorKind::InvalidData, message))
    }

    /// The answer that the agent reported with `turn-end`, unless the transcript has it. That event
    /// can arrive before the answer is stored, and also after later turns are. The same words in any
    /// turn count as stored, because an answer that is wrongly held back comes with the next reading,
    /// while one that is wrongly repeated would stay in the note.
    fn pending_answer(&self) -> io::Result<Option<Entry>> {
        let Some(answer) = &self.decoder.last_answer else {
            return Ok(None);
        };
        if self.has_seen_last_answer || self.is_last_answer_before_cursor()? {
            return Ok(None);
        }
        let mut text = answer.to_string();
        self.decoder.redactor.redact(&mut text);
        let pending = entry("pending".into(), Kind::PendingAnswer, None, text);
        Ok(Some(pending))
    }

    /// Searches [`LOOK_BACK`] bytes for the reported answer. If this reading brought nothing new,
    /// which is rare, it can afford to search the whole transcript.
    fn is_last_answer_before_cursor(&self) -> io::Result<bool> {
        let Some(end) = self.resumed_at else {
            return Ok(false);
        };
        let from = match self.cursor.offset > end {
            true => end.saturating_sub(LOOK_BACK),
            false => 0,
        };
        let decoder = Decoder {
            wanted: Kinds::default(),
            ..self.decoder.clone()
        };
        let mut records = Records::new(&self.bytes, from, &decoder)?;
        while let Some(record) = records.next()?.filter(|record| record.offset <= end) {
            if record.has_last_answer {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

fn entry(id: String, kind: Kind, time: Option<String>, text: String) -> Entry {
    Entry {
        id,
        kind: kind.name(),
        time,
        text,
        details: "{}".into(),
    }
}
