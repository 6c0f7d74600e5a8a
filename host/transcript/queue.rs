//! Prompts that were typed during a turn, for clients that store them only as changes to a queue.
//!
//! The client's own messages share that queue, and a change often does not say which one it means.
//! A waiting prompt is therefore given at the first delivery, and not again if it proves to have
//! waited for a turn of its own.

use super::{Details, Kind, Record, Role};

/// What a record does to the queue. A text, if it is not empty, tells which prompt it means.
pub enum Queueing {
    /// A prompt joins it.
    Join(String),
    /// The user takes a prompt back to edit it.
    Withdraw(String),
    /// Something is handed to the model within the turn.
    Deliver(String),
    /// Something leaves it to open a turn, and gets a record of its own.
    Open,
    /// The record holds a prompt that was delivered within the turn.
    Store(String),
    /// The record holds what the user typed between turns, which may have waited.
    Begin(String),
}

struct Waiting {
    prompt: String,
    since: Option<u64>,
}

#[derive(Default)]
pub(super) struct Queue {
    waiting: Vec<Waiting>,
    /// How many things have left to open a turn since the last entry.
    opening: usize,
    /// The prompts that were given without a record of their own.
    delivered: Vec<String>,
    /// Whether the client gives delivered prompts a record of their own.
    is_stored: bool,
}

impl Queue {
    /// Whether the record's meaning depends on all that happened to the queue before.
    pub fn needs_earlier_records(&self, record: &Record) -> bool {
        let may_be_unseen = match &record.queueing {
            Some(Queueing::Deliver(_) | Queueing::Store(_)) => true,
            Some(Queueing::Begin(text)) => self.opening > 0 && self.position(text).is_none(),
            _ => false,
        };
        may_be_unseen && !record.stores_queued.unwrap_or(self.is_stored)
    }

    pub fn follow(&mut self, record: &mut Record) {
        self.is_stored = record.stores_queued.unwrap_or(self.is_stored);
        match record.queueing.take() {
            _ if self.is_stored => self.waiting.clear(),
            Some(Queueing::Join(prompt)) => self.waiting.push(Waiting {
                prompt,
                since: record.millis(),
            }),
            Some(Queueing::Withdraw(text)) => drop(self.take(&text)),
            Some(Queueing::Deliver(text)) => self.deliver(&text, record),
            Some(Queueing::Open) => self.opening += 1,
            Some(Queueing::Store(text)) => self.store(&text, record),
            Some(Queueing::Begin(text)) => self.begin(&text, record),
            None => {}
        }
        if record.parts > 0 {
            self.opening = 0;
        }
    }

    fn deliver(&mut self, text: &str, record: &mut Record) {
        if let Some(prompt) = self.take(text) {
            let details = Details {
                queued: true,
                ..Details::default()
            };
            record.add(Kind::User, || (prompt.clone(), details));
            self.delivered.push(prompt);
        }
    }

    fn store(&mut self, text: &str, record: &mut Record) {
        if !self.drop_if_delivered(text, record) {
            self.take_exactly(text);
        }
    }

    fn begin(&mut self, text: &str, record: &mut Record) {
        let is_known = self.take_exactly(text).is_some()
            || self.opening > 0 && self.drop_if_delivered(text, record);
        if is_known || record.role != Role::Prompt {
            return;
        }
        if self.opening > 0 {
            // The client has joined several prompts, or expanded one.
            self.waiting.drain(..self.opening.min(self.waiting.len()));
        } else {
            // A prompt that never waited shows that the queue was emptied, as it is by quitting.
            self.waiting.retain(|it| it.since > record.millis());
            self.delivered.clear();
        }
    }

    /// Takes the record's entries away if its prompt has been given, and returns whether it has.
    fn drop_if_delivered(&mut self, text: &str, record: &mut Record) -> bool {
        let Some(index) = self.delivered.iter().position(|prompt| prompt == text) else {
            return false;
        };
        self.delivered.remove(index);
        record.drafts.clear();
        true
    }

    /// Takes out the prompt with this text, or the first prompt if there is no text.
    fn take(&mut self, text: &str) -> Option<String> {
        match text {
            "" if !self.waiting.is_empty() => Some(self.waiting.remove(0).prompt),
            _ => self.take_exactly(text),
        }
    }

    fn take_exactly(&mut self, text: &str) -> Option<String> {
        Some(self.waiting.remove(self.position(text)?).prompt)
    }

    fn position(&self, text: &str) -> Option<usize> {
        self.waiting.iter().position(|it| it.prompt == text)
    }
}
