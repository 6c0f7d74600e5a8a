//! What earlier records mean for later ones: duplicates, rewinds, titles, calls and the queue.

use std::collections::HashMap;

use super::calls::Calls;
use super::copies::Copies;
use super::queue::Queue;
use super::{Kind, Parent, Record, Role};

#[derive(Default)]
pub struct History {
    /// While only the records from a cursor onwards are known, the latest time of those before it.
    pub gap_until: Option<u64>,
    /// The latest time of any record, in milliseconds.
    pub latest: u64,
    pub model: Option<String>,
    /// For each subagent, the time up to which its work has been given.
    pub given: HashMap<String, u64>,
    /// For each record, the turn that it belongs to.
    turns: HashMap<u64, u32>,
    turn: u32,
    /// Titles that wait for the record that they belong to.
    titles: HashMap<u64, String>,
    /// The role of the last record that held an entry.
    last_role: Role,
    calls: Calls,
    copies: Copies,
    queue: Queue,
}

/// How a record follows from those before it.
#[derive(PartialEq)]
pub enum Step {
    Duplicate,
    Rewind,
    Onward,
}

impl History {
    /// The history of a reader that starts at a cursor, and so has seen nothing before `anchor`.
    pub fn after(mut anchor: Record, latest: u64) -> Self {
        let mut history = Self::default();
        history.follow(&mut anchor);
        Self {
            gap_until: Some(latest),
            latest,
            ..history
        }
    }

    /// Whether the record can be judged only by what came before the cursor. In an ordinary
    /// turn none does, which is why that turn costs the same however long the conversation is.
    pub fn needs_earlier_records(&self, record: &Record) -> bool {
        let Some(gap_until) = self.gap_until else {
            return false;
        };
        if let Some((key, _)) = &record.title_at {
            return !self.turns.contains_key(key);
        } else if self.queue.needs_earlier_records(record) {
            return true;
        } else if record.id.is_empty() || record.is_queue_change {
            return false;
        }
        let time = record.millis();
        let is_plainly_new = match record.parent {
            Parent::Record(parent) => {
                self.turns.contains_key(&parent) && time.is_none_or(|time| time >= gap_until)
            }
            Parent::Unstated => time.is_some_and(|time| time > gap_until),
            Parent::Start => false,
        };
        let lacks_model = self.model.is_none()
            && (record.drafts.iter())
                .any(|draft| draft.kind == Kind::Assistant && draft.details.model.is_none());
        !is_plainly_new || lacks_model || self.calls.need_earlier_records(record)
    }

    /// Takes the next record in, and completes it with what follows from earlier ones.
    pub fn follow(&mut self, record: &mut Record) -> Step {
        let step = self.place(record);
        if step == Step::Duplicate {
            return step;
        }
        self.queue.follow(record);
        // A change to the queue is written ahead of records that are older, so its time does not count.
        if !record.is_queue_change || record.parts > 0 {
            self.latest = self.latest.max(record.millis().unwrap_or(0));
        }
        self.calls.follow(record);
        self.settle_title(record);
        if record.parts > 0 && record.subagent.is_none() {
            if self.last_role == Role::ExpandedCommand && record.role == Role::Prompt {
                record.drafts.clear();
            }
            self.last_role = record.role;
        }
        if record.facts.model.is_some() {
            self.model.clone_from(&record.facts.model);
        }
        for draft in &mut record.drafts {
            if draft.kind == Kind::Assistant && draft.details.model.is_none() {
                draft.details.model.clone_from(&self.model);
            }
        }
        step
    }

    /// Gives a title to whichever comes later: the record that states it, or the one that it is for.
    fn settle_title(&mut self, record: &mut Record) {
        let key = match record.title_at.take() {
            Some((key, title)) => {
                self.titles.insert(key, title);
                key
            }
            None => record.key,
        };
        if !self.titles.is_empty() && self.turns.contains_key(&key) {
            let title = &mut record.facts.generated_title;
            *title = self.titles.remove(&key).or(title.take());
        }
    }

    /// Gives the record its turn. It is a rewind if the human continues from a turn other than the
    /// last. A record whose parent is missing joins the last turn, so damage never looks like a rewind.
    fn place(&mut self, record: &Record) -> Step {
        if record.id.is_empty() {
            return Step::Onward;
        }
        if self.turns.contains_key(&record.key) {
            return Step::Duplicate;
        }
        let continues = match record.parent {
            Parent::Record(parent) => self.turns.get(&parent).copied().unwrap_or(self.turn),
            Parent::Start => 0,
            Parent::Unstated => self.turn,
        };
        if let Some(turn) = self.copies.follow(record, continues, self.latest) {
            self.turns.insert(record.key, turn);
            return Step::Duplicate;
        }
        let rewinds = record.role != Role::Other && continues != self.turn;
        if rewinds || record.role == Role::Prompt {
            self.turn += 1;
        }
        // A record without entries stays in its parent's turn, since such records can stand between
        // the point of a rewind and the new prompt.
        let turn = if record.parts == 0 {
            continues
        } else {
            self.turn
        };
        self.turns.insert(record.key, turn);
        self.copies.add_original(record, continues, turn);
        if rewinds { Step::Rewind } else { Step::Onward }
    }
}
