//! The ways in which a rule's span is looked for, and the bound on that work.

mod command;
mod fragments;
mod index;
mod literal;
mod regex;
mod words;

pub use command::CommandPattern;
pub use index::Index;
pub use literal::{Literal, with_gaps};
pub use regex::find_regex;

use std::cell::Cell;

/// In a pattern, stands for any short text.
const GAP: char = '\u{1}';

/// How much work some rules may still cause. A plugin has no fine clock, so each step is charged
/// its rough cost in nanoseconds.
pub struct Budget(Cell<usize>);

impl Budget {
    pub fn from_millis(millis: usize) -> Self {
        Self(Cell::new(millis * 1_000_000))
    }

    /// Charges for a step, and tells whether it could be paid.
    pub fn spend(&self, cost: usize) -> bool {
        self.0.set(self.0.get().saturating_sub(cost));
        !self.is_spent()
    }

    pub fn is_spent(&self) -> bool {
        self.0.get() == 0
    }
}
