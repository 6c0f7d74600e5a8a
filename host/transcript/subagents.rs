//! Reads subagents' own transcripts at the point where they finish.

use std::io;
use std::path::PathBuf;

use super::Record;
use super::bytes::Bytes;
use super::decode::Decoder;
use super::history::{History, Step};
use super::lines::Records;

/// How deeply subagents that were started by subagents are followed.
const MAX_DEPTH: usize = 5;

pub struct Subagents {
    /// The conversation's own file, if it has one.
    main: Option<PathBuf>,
    decoder: Decoder,
}

/// What a subagent did up to one finish. A subagent can be continued, and then finishes again.
pub struct Work {
    path: PathBuf,
    after: Option<u64>,
    until: u64,
}

impl Subagents {
    pub fn new(main: Option<PathBuf>, decoder: &Decoder) -> Self {
        let decoder = Decoder {
            last_answer: None,
            ..decoder.clone()
        };
        Self { main, decoder }
    }

    /// Whether a subagent that finishes here began before the cursor, and so may have finished before.
    pub fn began_before_cursor(&self, record: &Record, history: &History) -> io::Result<bool> {
        let Some(gap_until) = history.gap_until else {
            return Ok(false);
        };
        for (_, path) in self.locate(record) {
            let first = records(path, &self.decoder.without_entries())?.next()?;
            if (first.and_then(|first| first.millis())).is_none_or(|time| time <= gap_until) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The work that ends with this record. It counts as given from now on.
    pub fn finished(&self, record: &Record, history: &mut History) -> Vec<Work> {
        let until = record.millis().unwrap_or(u64::MAX);
        let work = self.locate(record).map(|(id, path)| {
            let after = history.given.get(&id).copied();
            history.given.insert(id, until.max(after.unwrap_or(0)));
            Work { path, after, until }
        });
        work.collect()
    }

    /// Hands over the work's records in order, with those of the subagents that it used.
    pub fn read(&self, work: Vec<Work>, give: &mut dyn FnMut(Record)) -> io::Result<()> {
        self.read_within(work, &mut Vec::new(), give)
    }

    fn read_within(
        &self,
        work: Vec<Work>,
        outer: &mut Vec<PathBuf>,
        give: &mut dyn FnMut(Record),
    ) -> io::Result<()> {
        for Work { path, after, until } in work {
            if outer.len() == MAX_DEPTH || outer.contains(&path) {
                continue;
            }
            outer.push(path.clone());
            let mut records = records(path, &self.decoder)?;
            let mut history = History::default();
            while let Some(mut record) = records.next()? {
                if history.follow(&mut record) == Step::Duplicate {
                    continue;
                } else if record.subagent.is_none() {
                    // A damaged line has no time, so it is counted only when the subagent first finishes.
                    if record.facts.unreadable > 0 && after.is_none() {
                        record.drafts.clear();
                        give(record);
                    }
                    continue;
                }
                let inner = self.finished(&record, &mut history);
                let time = record.millis().unwrap_or(0);
                if after.is_none_or(|after| time > after) && time <= until {
                    self.read_within(inner, outer, give)?;
                    give(record);
                }
            }
            outer.pop();
        }
        Ok(())
    }

    fn locate(&self, record: &Record) -> impl Iterator<Item = (String, PathBuf)> {
        let locate = self.decoder.format.subagent;
        (record.finished.iter()).filter_map(move |subagent| locate(self.main.as_ref()?, subagent))
    }
}

fn records(path: PathBuf, decoder: &Decoder) -> io::Result<Records> {
    Records::new(&Bytes::open(&[path])?, 0, decoder)
}
