//! Bounds the time that rules can take on one call.

use std::cell::Cell;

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
