//! What came of an event: of one plugin's calls, and then of all plugins together.

use super::Notice;
use crate::programs::Order;
use crate::reply::Reply;
use crate::user::log::Record;
use crate::vault::Staged;
use std::collections::VecDeque;

#[derive(Default)]
pub struct Outcome {
    /// All plugins' replies together, within the budget.
    pub reply: Reply,
    /// The sources of the context that did not fit.
    pub cut: Vec<String>,
    /// A record for each plugin that the event was for.
    pub records: Vec<Record>,
    /// The files that were written, or in a dry run would have been.
    pub writes: Vec<Staged>,
    /// The programs that were run, or in a dry run or a test would have been.
    pub programs: Vec<Asked>,
    /// The text of each desktop notice that was shown, or would have been.
    pub alerts: Vec<String>,
    /// The runs that a plugin has asked for, and that the host has yet to make.
    pub(super) orders: VecDeque<Order>,
    /// The host's notices. Those of the plugins are in `reply`.
    pub notices: Vec<Notice>,
    /// Why a command failed, in full.
    pub error: Option<String>,
}

pub struct Asked {
    pub command_line: String,
    pub order: Order,
}

impl Outcome {
    pub(super) fn add(&mut self, later: Self) {
        self.reply.add(later.reply);
        self.records.extend(later.records);
        self.writes.extend(later.writes);
        self.programs.extend(later.programs);
        self.alerts.extend(later.alerts);
        self.orders.extend(later.orders);
        self.notices.extend(later.notices);
        self.error = later.error.or(self.error.take());
    }

    /// Adds a line of the host's to the log of the last call.
    pub(super) fn log(&mut self, line: String) {
        if let Some(record) = self.records.last_mut() {
            record.log.push(line);
        }
    }

    /// The plugins' notices, and then the host's.
    pub fn all_notices(&self) -> Vec<String> {
        let own = self.notices.iter().map(|notice| &notice.text);
        self.reply.notices.iter().chain(own).cloned().collect()
    }
}
