//! Reads a conversation from a cursor onwards, giving the same entries as a reading from the start.

use std::io;
use std::sync::Arc;

use jiff::tz::Offset;
use memchr::memmem::Finder;

use super::cursor::Cursor;
use super::decode::Decoder;
use super::history::{History, Step};
use super::lines::{Records, Source};
use super::record::{Draft, Facts, Kinds};
use super::redact::Redactor;
use super::subagents::Subagents;
use super::{Details, Entry, Kind, Record, Transcript, local_time};

/// A batch ends with the record that takes it past this many bytes.
const BATCH: usize = 256 << 10;

pub struct Reader {
    source: Source,
    decoder: Decoder,
    records: Records,
    subagents: Subagents,
    history: History,
    cursor: Cursor,
    /// Set when the cursor's records are gone: nothing up to this time is new.
    given_until: Option<u64>,
    from_start: bool,
    facts: Facts,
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
        let source = Source::open(&transcript.store)?;
        let cursor = Cursor::parse(cursor.unwrap_or_default())?;
        let wanted = Kinds::all_but(skip);
        let last_answer = transcript.last_answer.as_deref();
        let decoder = Decoder {
            format: transcript.format,
            wanted,
            redactor: Arc::new(Redactor::new(patterns)?),
            last_answer: (last_answer.filter(|_| wanted.has(Kind::PendingAnswer))).map(Arc::from),
            opening: Finder::new(transcript.format.opening),
        };
        let mut reader = Self {
            records: Records::new(&source, cursor.offset, &decoder)?,
            subagents: Subagents::new(&transcript.store, &decoder),
            source,
            decoder,
            history: History::default(),
            given_until: None,
            from_start: cursor.keys.is_empty(),
            cursor,
            facts: Facts::default(),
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
                    entries.extend(self.pending_answer()?);
                    self.ended = true;
                }
            }
            let weigh = |entry: &Entry| entry.text.len() + size_of::<Entry>();
            size += entries[before..].iter().map(weigh).sum::<usize>();
        }
        Ok(entries)
    }

    /// The place after the last entry that `next` returned.
    pub fn cursor(&self) -> String {
        self.cursor.to_string()
    }

    /// What this reader has learnt about the conversation, as a JSON object.
    pub fn info(&self) -> String {
        let mut facts = self.facts.clone();
        let texts = [
            &mut facts.title,
            &mut facts.generated_title,
            &mut facts.branch,
            &mut facts.model,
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
            self.history = History::after(anchor, latest);
            return Ok(());
        }
        let (mut unseen, mut found) = (self.cursor.keys.clone(), None);
        let mut records = Records::new(&self.source, 0, &self.decoder.muted())?;
        while let Some(record) = records.next()? {
            if let Some(index) = unseen.iter().position(|&key| key == record.key) {
                unseen.remove(index);
                found = Some(record.offset);
            }
        }
        // The record that was found is read again, and dropped as a duplicate.
        self.records = Records::new(&self.source, found.unwrap_or(0), &self.decoder)?;
        self.given_until = found.is_none().then_some(latest);
        self.history.latest = latest;
        self.replay(found.map_or(0, |offset| offset + 1))
    }

    /// Rebuilds the history from all records that start before `end`.
    fn replay(&mut self, end: u64) -> io::Result<()> {
        let mut history = History::default();
        history.latest = self.history.latest;
        let mut records = Records::new(&self.source, 0, &self.decoder.muted())?;
        while let Some(mut record) = records.next()?.filter(|record| record.offset < end) {
            if history.follow(&mut record) != Step::Duplicate {
                self.subagents.finished(&record, &mut history);
            }
        }
        self.history = history;
        Ok(())
    }

    fn take(&mut self, mut record: Record, entries: &mut Vec<Entry>) -> io::Result<()> {
        if self.history.lacks_past_for(&record) || self.subagents.predate(&record, &self.history)? {
            self.replay(record.offset)?;
        }
        let step = self.history.follow(&mut record);
        if step == Step::Duplicate {
            return Ok(());
        }
        self.facts.update(std::mem::take(&mut record.facts));
        if self.from_start && self.facts.started.is_none() && record.parts > 0 {
            self.facts.started = self.time_of(&record);
        }
        let work = self.subagents.finished(&record, &mut self.history);
        let time = record.millis().unwrap_or(0);
        if self.given_until.is_some_and(|until| time <= until) {
            return Ok(());
        }
        let (before, offset, key) = (entries.len(), record.offset, record.key);
        if step == Step::Rewind && self.decoder.wanted.has(Kind::Rewind) {
            let id = format!("{}.rewind", record.id);
            entries.push(entry(
                id,
                Kind::Rewind,
                self.time_of(&record),
                String::new(),
            ));
        }
        (self.subagents).read(work, &mut |record| self.give(record, entries))?;
        self.give(record, entries);
        if entries.len() > before {
            self.cursor.advance(offset, key, self.history.latest);
        }
        Ok(())
    }

    fn give(&self, mut record: Record, entries: &mut Vec<Entry>) {
        for mut draft in std::mem::take(&mut record.drafts) {
            if draft.kind == Kind::FileChange {
                // Its path may come from an earlier record, by way of the history.
                self.decoder.polish(&mut draft);
            }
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
        record.time.map(|time| match self.offset {
            Some(offset) => format!("{:.0}", time.display_with_offset(offset)),
            None => local_time(time),
        })
    }

    fn pending_answer(&mut self) -> io::Result<Option<Entry>> {
        let Some(answer) = self.decoder.last_answer.clone() else {
            return Ok(None);
        };
        if self.history.answered.is_none() && self.history.gap_until.is_some() {
            self.replay(u64::MAX)?;
        }
        Ok((self.history.answered != Some(true)).then(|| {
            let mut text = answer.to_string();
            self.decoder.redactor.redact(&mut text);
            entry("pending".into(), Kind::PendingAnswer, None, text)
        }))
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
