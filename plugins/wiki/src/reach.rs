//! The notes that a project's session may read under the `shared` setting: exactly those that its
//! search can find, so that one rule decides both.

use std::cell::RefCell;
use std::collections::HashMap;
use vaulthook_sdk::search::{self, Filter};

/// A search for a note's path gives that note first, or else beside those of nearly the same path.
const HITS: u32 = 3;

pub struct Reach {
    filters: [Filter; 1],
    known: RefCell<HashMap<String, bool>>,
}

impl Reach {
    pub fn new(shared: &[String]) -> Self {
        Self {
            filters: [Filter::ThisProjectOr(shared.into())],
            known: RefCell::default(),
        }
    }

    /// Each path takes a search, so ask only about the notes that matter.
    pub fn includes(&self, path: &str) -> bool {
        let is_found = || {
            let found = search::find(path, &self.filters, 0, HITS);
            found.is_ok_and(|found| found.hits.iter().any(|hit| hit.path == path))
        };
        let mut known = self.known.borrow_mut();
        *known.entry(path.into()).or_insert_with(is_found)
    }
}
