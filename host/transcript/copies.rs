//! Turns that a client wrote a second time under new ids, as some do when they resume a session
//! from the web or from an editor. A copy keeps the time of its original, to the millisecond.

use std::collections::{HashMap, HashSet};

use super::{Parent, Record, Role};

#[derive(Default)]
pub(super) struct Copies {
    /// The turn that each prompt opened, by its time and the turn that it continued.
    prompts: HashMap<(u64, u32), u32>,
    /// The times of all originals.
    times: HashSet<u64>,
    /// The keys of all copies.
    keys: HashSet<u64>,
    /// Whether records name their parents, so that one which names none starts over.
    has_parents: bool,
}

impl Copies {
    pub fn add_original(&mut self, record: &Record, continues: u32, turn: u32) {
        let Some(time) = record.millis() else { return };
        self.times.insert(time);
        self.has_parents |= matches!(record.parent, Parent::Record(_));
        if record.role == Role::Prompt {
            self.prompts.insert((time, continues), turn);
        }
    }

    /// The turn that `record` repeats, if it is a copy. A copy starts by going back to the place and
    /// the time of an earlier prompt, and lasts while its times are known.
    pub fn follow(&mut self, record: &Record, continues: u32, latest: u64) -> Option<u32> {
        let time = record.millis().filter(|_| record.subagent.is_none())?;
        let (place, follows_copy) = match record.parent {
            Parent::Record(parent) => (
                (record.role == Role::Prompt).then_some(continues),
                self.keys.contains(&parent),
            ),
            _ => (self.has_parents.then_some(0), false),
        };
        let starts = place
            .filter(|_| time < latest)
            .and_then(|place| self.prompts.get(&(time, place)).copied());
        let turn = starts.or((follows_copy && self.times.contains(&time)).then_some(continues))?;
        self.keys.insert(record.key);
        Some(turn)
    }
}
