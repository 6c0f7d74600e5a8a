//! Turns one line, sound or damaged, into records with secrets removed.

use std::borrow::Cow;
use std::sync::Arc;

use memchr::memmem::Finder;
use serde_json::value::RawValue;

use super::lines::MAX_LINE;
use super::record::{Draft, Kinds};
use super::redact::Redactor;
use super::{Format, Kind, Record, Role, fingerprint};
use crate::json::mend_surrogates;

/// In characters: about two lines of a note.
const CALL_LENGTH: usize = 160;

#[derive(Clone)]
pub struct Decoder {
    pub format: &'static Format,
    pub wanted: Kinds,
    pub redactor: Arc<Redactor>,
    pub last_answer: Option<Arc<str>>,
    pub opening: Finder<'static>,
}

impl Decoder {
    /// A decoder that makes no entries, and so only follows the conversation's structure.
    pub fn muted(&self) -> Self {
        Self {
            wanted: Kinds::default(),
            ..self.clone()
        }
    }

    pub fn line(&self, line: &mut [u8], offset: u64, records: &mut Vec<Record>) {
        let mut record = self.blank();
        if line.len() > MAX_LINE {
            record.id = format!("{:x}", fingerprint(&line[..4096]));
            let notice = format!("A record of over {} MiB was left out.", MAX_LINE >> 20);
            record.add_text(Kind::Notice, || notice);
            return records.extend(self.finish(record, offset));
        }
        let is_glued = || self.opening.find(&line[1..]).is_some();
        if line.is_empty() || (self.format.skim)(line, &mut record) && !is_glued() {
            return records.extend(self.finish(record, offset));
        }
        mend_surrogates(line);
        let text = as_text(line);
        if let Some(record) = self.parse(text.trim_start_matches('\u{feff}')) {
            return records.extend(self.finish(record, offset));
        }
        // After a crash, the next record continues the line of the one that was cut short.
        let openings = self.opening.find_iter(text.as_bytes()).filter(|&at| at > 0);
        let mut start = 0;
        for end in openings.chain([text.len()]) {
            let mut values = serde_json::Deserializer::from_str(&text[start..end]).into_iter();
            let value: Option<&RawValue> = values.next().and_then(Result::ok);
            if let Some(record) = value.and_then(|value| self.parse(value.get())) {
                records.extend(self.finish(record, offset + start as u64));
            }
            start = end;
        }
    }

    fn blank(&self) -> Record {
        let wanted = match self.last_answer {
            Some(_) => self.wanted.with(Kind::Assistant).with(Kind::Error),
            None => self.wanted,
        };
        Record {
            wanted,
            ..Record::default()
        }
    }

    fn parse(&self, json: &str) -> Option<Record> {
        let mut record = self.blank();
        (self.format.parse)(json, &mut record).ok()?;
        if record.id.is_empty() && record.parts > 0 {
            record.id = format!("{:x}", fingerprint(json.trim()));
        }
        Some(record)
    }

    /// `None` for a record that tells nothing.
    fn finish(&self, mut record: Record, offset: u64) -> Option<Record> {
        if record.id.is_empty() && record.facts.is_empty() {
            return None;
        }
        record.offset = offset;
        record.key = fingerprint(&record.id);
        record.answered = self.is_answered(&record);
        record.wanted = self.wanted;
        let mut drafts = std::mem::take(&mut record.drafts);
        drafts.retain(|draft| self.wanted.has(record.shown_as(draft.kind)));
        drafts.iter_mut().for_each(|draft| self.polish(draft));
        record.drafts = drafts;
        Some(record)
    }

    fn is_answered(&self, record: &Record) -> Option<bool> {
        let answer = self.last_answer.as_ref()?;
        if record.subagent.is_some() {
            return None;
        }
        let is_answer = |draft: &&Draft| matches!(draft.kind, Kind::Assistant | Kind::Error);
        match record.drafts.iter().rfind(is_answer) {
            Some(draft) => Some(answer.trim().ends_with(draft.text.trim())),
            None => (record.role == Role::Prompt).then_some(false),
        }
    }

    /// Secrets go first: a token that has been cut short is no longer recognised.
    pub fn polish(&self, draft: &mut Draft) {
        let details = &mut draft.details;
        let names = (details.tool.iter_mut())
            .chain(&mut details.model)
            .chain(&mut details.attachments);
        (names.chain([&mut draft.text])).for_each(|text| self.redactor.redact(text));
        if draft.kind == Kind::ToolCall {
            draft.text = short_line(&draft.text);
        }
    }
}

/// Marks each byte that is not UTF-8 with one `?`, so that offsets stay true.
fn as_text(bytes: &[u8]) -> Cow<'_, str> {
    let mend =
        |chunk: std::str::Utf8Chunk| chunk.valid().to_owned() + &"?".repeat(chunk.invalid().len());
    match str::from_utf8(bytes) {
        Ok(text) => text.into(),
        Err(_) => bytes.utf8_chunks().map(mend).collect(),
    }
}

fn short_line(text: &str) -> String {
    let words = text.split_whitespace();
    let mut characters = words.flat_map(|word| [' '].into_iter().chain(word.chars()));
    let mut line: String = characters.by_ref().skip(1).take(CALL_LENGTH).collect();
    if characters.next().is_some() {
        line.push('…');
    }
    line
}
