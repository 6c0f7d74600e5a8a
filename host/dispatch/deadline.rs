//! How an event spends the time that the agent gives the hook. The hook must answer before that
//! runs out, or the agent kills it and the user hears nothing.

use crate::user::Patience;
use std::time::{Duration, Instant};

/// The time for compiling is enough for the bundled plugins, and too short for the agent to seem hung.
const FOR_COMPILING: Duration = Duration::from_secs(8);
/// A commit takes milliseconds, so a process that keeps the lock this long is stuck.
const FOR_ONE_LOCK_HOLDER: Duration = Duration::from_secs(4);
/// A program is stopped this long before the end, so that its plugin can still read the result.
const FOR_A_RESULT: Duration = Duration::from_secs(5);

#[derive(Clone, Copy)]
pub struct Deadline {
    start: Instant,
    /// The agent's limit for this event.
    pub limit: Duration,
}

impl Deadline {
    pub fn after(limit: Duration) -> Self {
        let start = Instant::now();
        Self { start, limit }
    }

    /// The time left for plugins. A share of the limit is kept for committing and answering.
    pub fn remaining(self) -> Duration {
        (self.limit * 5 / 6).saturating_sub(self.start.elapsed())
    }

    /// The time left for a program, with some kept for its plugin to read the result.
    pub fn for_program(self) -> Duration {
        self.remaining()
            .saturating_sub(FOR_A_RESULT.min(self.limit / 12))
    }

    pub fn for_compiling(self) -> Instant {
        self.start + FOR_COMPILING.min(self.limit / 2)
    }

    pub fn for_lock(self) -> Patience {
        Patience {
            in_all: Patience::USUAL.in_all.min(self.remaining()),
            for_one_holder: FOR_ONE_LOCK_HOLDER,
        }
    }
}
