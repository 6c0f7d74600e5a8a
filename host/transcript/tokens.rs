//! Adds up the tokens of the model's responses.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

/// The parts do not overlap: `input` is what was neither read from the cache nor written to it.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Tokens {
    pub input: u64,
    /// With the model's thinking.
    pub output: u64,
    pub cache_read: u64,
    pub cache_write: u64,
}

/// What a record says that a response took.
#[derive(Clone, Copy)]
pub struct Usage {
    pub tokens: Tokens,
    /// For a format in which several records report the same response, a fingerprint of that.
    pub response: Option<u64>,
}

impl Tokens {
    /// For an agent that counts the cached tokens as input too.
    pub fn without_cached_input(self) -> Self {
        let cached = self.cache_read.saturating_add(self.cache_write);
        let input = self.input.saturating_sub(cached);
        Self { input, ..self }
    }

    /// The size of the request.
    pub fn sent(self) -> u64 {
        (self.input.saturating_add(self.cache_read)).saturating_add(self.cache_write)
    }

    fn combine(self, other: Self, with: fn(u64, u64) -> u64) -> Self {
        Self {
            input: with(self.input, other.input),
            output: with(self.output, other.output),
            cache_read: with(self.cache_read, other.cache_read),
            cache_write: with(self.cache_write, other.cache_write),
        }
    }
}

#[derive(Default)]
pub(super) struct Tally {
    /// `None` until a response has been counted.
    pub sum: Option<Tokens>,
    /// What is known of each response that may be reported again.
    responses: HashMap<u64, Tokens>,
}

impl Tally {
    /// Counts only what is new. A later report of a response can have more output than the first.
    pub fn count(&mut self, usage: Usage) {
        let new = self.remember(usage);
        self.sum = Some(new.combine(self.sum.unwrap_or_default(), u64::saturating_add));
    }

    /// Takes note of a report without counting it, and returns what it adds to the earlier ones.
    pub fn remember(&mut self, Usage { tokens, response }: Usage) -> Tokens {
        let Some(response) = response else {
            return tokens;
        };
        let known = self.responses.entry(response).or_default();
        let new = tokens.combine(*known, u64::saturating_sub);
        *known = tokens.combine(*known, u64::max);
        new
    }
}
