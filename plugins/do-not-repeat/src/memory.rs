//! What has been said in this session, and to whom.

use rustc_hash::{FxBuildHasher, FxHashSet};
use std::hash::{BuildHasher, Hash};

/// Older facts are forgotten, which keeps the state far below its limit.
const MOST_FACTS: usize = 4000;

/// Who was told.
#[derive(Clone, Copy, Hash)]
pub enum Recipient<'a> {
    User,
    /// The main agent or a subagent. Each has a context of its own.
    Agent(Option<&'a str>),
}

/// What each recipient has been told. A fact is stored as two hashes: the recipient's and its own.
#[derive(Default)]
pub struct Memory {
    in_order: Vec<(u32, u32)>,
    known: FxHashSet<(u32, u32)>,
    pub changed: bool,
}

impl Memory {
    pub fn parse(stored: &str) -> Self {
        let in_order: Vec<_> = serde_json::from_str(stored).unwrap_or_default();
        Self {
            known: in_order.iter().copied().collect(),
            in_order,
            changed: false,
        }
    }

    pub fn to_json(&self) -> String {
        let recent = &self.in_order[self.in_order.len().saturating_sub(MOST_FACTS)..];
        serde_json::to_string(recent).unwrap_or_default()
    }

    pub fn has(&self, recipient: Recipient, fact: impl Hash) -> bool {
        self.known.contains(&(hash(recipient), hash(fact)))
    }

    /// Returns whether the fact is new.
    pub fn add(&mut self, recipient: Recipient, fact: impl Hash) -> bool {
        let pair = (hash(recipient), hash(fact));
        let is_new = self.known.insert(pair);
        self.in_order.extend(is_new.then_some(pair));
        self.changed |= is_new;
        is_new
    }

    pub fn forget(&mut self, recipient: Recipient) {
        let (recipient, before) = (hash(recipient), self.in_order.len());
        self.in_order.retain(|(told, _)| *told != recipient);
        self.known.retain(|(told, _)| *told != recipient);
        self.changed |= self.in_order.len() < before;
    }
}

fn hash(value: impl Hash) -> u32 {
    FxBuildHasher.hash_one(value) as u32
}
