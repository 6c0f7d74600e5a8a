//! What the tests of every agent's format share: reading a transcript that grows or is damaged.

use std::fs;
use std::path::{Path, PathBuf};

use proptest::test_runner::{Config, RngSeed};
use serde_json::{Map, Value, json};

use super::{Entry, Transcript};

pub use super::KIND_NAMES as ALL_KINDS;

/// All that a plugin has learnt from one or more readers.
#[derive(Debug, Default, PartialEq)]
pub struct Reading {
    pub entries: Vec<Entry>,
    pub cursor: Option<String>,
    pub info: Map<String, Value>,
}

impl Reading {
    pub fn of(transcript: &Transcript, skip: &[&str]) -> Self {
        let mut reading = Self::default();
        reading.go_on(transcript, skip);
        reading
    }

    /// Reads on from the cursor, and returns the new entries in short.
    pub fn go_on(&mut self, transcript: &Transcript, skip: &[&str]) -> Vec<String> {
        let skip: Vec<_> = skip.iter().map(|&kind| kind.into()).collect();
        let mut reader = transcript.open(self.cursor.as_deref(), &skip, &[]).unwrap();
        let known = self.entries.len();
        let batches = std::iter::from_fn(|| Some(reader.next().unwrap()));
        (self.entries).extend(batches.take_while(|batch| !batch.is_empty()).flatten());
        self.cursor = Some(reader.cursor());
        let count = |info: &Map<_, Value>| info.get("unreadable").and_then(Value::as_u64);
        let mut info: Map<_, _> = serde_json::from_str(&reader.info()).unwrap();
        // A reader without a cursor counts from the start.
        if let Some((before, now)) = count(&self.info).zip(count(&info)).filter(|_| known > 0) {
            info["unreadable"] = (before + now).into();
        }
        if let Some((Value::Object(before), now)) =
            self.info.get("tokens").zip(info.get_mut("tokens"))
        {
            for (key, before) in before {
                now[key] = (before.as_u64().unwrap() + now[key].as_u64().unwrap()).into();
            }
        }
        self.info.extend(info);
        self.short().split_off(known)
    }

    /// `input`, `output`, `cache-read` and `cache-write`, then the context's size and window.
    pub fn tokens(&self) -> Value {
        let (info, sum) = (&self.info, &self.info["tokens"]);
        let sums = ["input", "output", "cache-read", "cache-write"].map(|key| &sum[key]);
        json!([sums, info.get("context-tokens"), info.get("context-window")])
    }

    pub fn details(&self, index: usize) -> Value {
        serde_json::from_str(&self.entries[index].details).unwrap()
    }

    /// Each entry as `kind: text`.
    pub fn short(&self) -> Vec<String> {
        let short = |entry: &Entry| format!("{}: {}", entry.kind, entry.text);
        self.entries.iter().map(short).collect()
    }
}

/// An agent's sample transcripts.
pub fn samples(agent: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/fixtures/{agent}/transcripts"))
}

pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        ..Config::default()
    }
}

/// Lets the file at `path` grow to `whole`, reads it at each of the `cuts` and at the end,
/// and expects the same as from one reading.
pub fn assert_steps_agree(
    at: fn(PathBuf) -> Transcript,
    path: &Path,
    whole: &[u8],
    cuts: &[proptest::sample::Index],
    skip: &[&str],
) {
    let mut ends: Vec<_> = cuts.iter().map(|cut| cut.index(whole.len())).collect();
    // A cut just before a line break leaves a complete record on an unfinished line.
    let line_end = |&end: &usize| Some(end + memchr::memchr(b'\n', &whole[end..])?);
    ends.extend(ends.first().and_then(line_end));
    ends.push(whole.len());
    ends.sort_unstable();
    let (transcript, mut steps) = (at(path.into()), Reading::default());
    for end in ends {
        fs::write(path, &whole[..end]).unwrap();
        steps.go_on(&transcript, skip);
    }
    assert_eq!(steps, Reading::of(&transcript, skip));
    let ids: std::collections::HashSet<_> = steps.entries.iter().map(|entry| &entry.id).collect();
    assert_eq!(ids.len(), steps.entries.len(), "ids are unique");
}
