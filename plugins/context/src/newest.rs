//! The notes that a glob matches, from the newest down.
//!
//! Logs pile up and keep their dates. So for a section that goes by date the first few are kept in
//! the state, and all are listed only if those do not give enough.

use crate::order::{self, Order};
use std::collections::VecDeque;
use vaulthook_sdk::Error;
use vaulthook_sdk::state::{self, Lifetime};
use vaulthook_sdk::vault::{self, File};

/// How many notes are kept beyond those wanted, as some will have nothing to give.
const SPARE: usize = 5;

pub struct Newest<'a> {
    glob: &'a str,
    order: Option<Order>,
    wanted: usize,
    waiting: VecDeque<String>,
    /// The notes that came from the state; `None` until that has been asked.
    kept: Option<Vec<String>>,
    has_listed_all: bool,
}

impl<'a> Newest<'a> {
    pub fn new(glob: &'a str, order: Option<Order>, wanted: usize) -> Self {
        Self {
            glob,
            order,
            wanted,
            waiting: VecDeque::new(),
            kept: (order != Some(Order::Date)).then(Vec::new),
            has_listed_all: false,
        }
    }

    pub fn next(&mut self) -> Result<Option<String>, Error> {
        if self.kept.is_none() {
            let kept = self.kept_in_state()?;
            self.has_listed_all = kept.len() < self.wanted + SPARE;
            self.waiting.extend(self.kept.insert(kept).iter().cloned());
        }
        if self.waiting.is_empty() && !self.has_listed_all {
            self.has_listed_all = true;
            let all = order::sort(vault::find(self.glob)?, self.order, self.wanted);
            let is_new = |path: &String| self.kept.iter().flatten().all(|kept| kept != path);
            self.waiting = all
                .into_iter()
                .map(|file| file.path)
                .filter(is_new)
                .collect();
        }
        Ok(self.waiting.pop_front())
    }

    /// Returns the newest notes that the state lists, after bringing that list up to date.
    fn kept_in_state(&self) -> Result<Vec<String>, Error> {
        let count = self.wanted + SPARE;
        let key = format!("newest {count} {}", self.glob);
        let stored =
            state::get(Lifetime::Vault, &key).and_then(|it| serde_json::from_str(&it).ok());
        // Once one of them is gone, it is not known which note comes in its place.
        let is_whole = |(_, kept): &(_, Vec<(String, u64)>)| {
            kept.iter().all(|(path, _)| notes::listed(path).is_some())
        };
        let (cursor, mut kept): (Option<String>, _) = stored.filter(is_whole).unwrap_or_default();
        let (mut files, next_cursor) = vault::find_changed(self.glob, cursor.as_deref())?;
        if !files.is_empty() {
            let is_unchanged =
                |path: &String| files.binary_search_by(|it| it.path.cmp(path)).is_err();
            kept.retain(|(path, _)| is_unchanged(path));
            files.extend(kept.into_iter().map(|(path, modified_unix_ms)| File {
                path,
                size: 0,
                modified_unix_ms,
            }));
            files.sort_by(|a, b| a.path.cmp(&b.path));
            let sorted = order::sort(files, self.order, count)
                .into_iter()
                .take(count);
            kept = sorted
                .map(|file| (file.path, file.modified_unix_ms))
                .collect();
        }
        if let Some(json) = serde_json::to_string(&(next_cursor, &kept))
            .ok()
            .filter(|_| kept.len() == count)
        {
            let _ = state::set(Lifetime::Vault, &key, &json);
        }
        Ok(kept.into_iter().map(|(path, _)| path).collect())
    }
}
