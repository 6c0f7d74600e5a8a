//! Which of a section's notes are the newest.

use notes::frontmatter::{Frontmatter, HEAD_BYTES};
use notes::time::{self, Date};
use serde::Deserialize;
use std::cmp::Reverse;
use vaulthook_sdk::vault::{self, File};

const DATE_KEYS: [&str; 3] = [notes::project::ENDED, "date", "created"];

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Order {
    /// A clone or a sync gives old notes new times, but leaves their own dates.
    Date,
    Modified,
}

/// Sorts the files, newest first. Only the first `wanted` are sure to be in order within a day.
/// Without an `order`, notes go by date if most have one in their name.
pub fn sort(files: Vec<File>, order: Option<Order>, wanted: usize) -> Vec<File> {
    let named =
        |file: &File| (order != Some(Order::Modified)).then(|| time::date_in(&file.path))?;
    // Of notes with the same time, as in a new checkout, the last name comes first.
    let mut files = Vec::from_iter(files.into_iter().rev().map(|file| (named(&file), file)));
    files.sort_by_key(|(_, file)| Reverse(file.modified_unix_ms));
    let dated = files.iter().filter(|(day, _)| day.is_some()).count();
    if order.map_or(dated * 2 > files.len(), |order| order == Order::Date) {
        for (day, file) in files.iter_mut().filter(|(day, _)| day.is_none()) {
            *day = Some(time::local_date(own_time(file) * 1000));
        }
        files.sort_by_key(|(day, _)| Reverse(*day));
        let last_day = files.get(wanted - 1).map_or(Some(Date::MIN), |it| it.0);
        let first = files.partition_point(|(day, _)| *day >= last_day);
        for of_one_day in files[..first].chunk_by_mut(|a, b| a.0 == b.0) {
            of_one_day.sort_by_cached_key(|(_, file)| Reverse(own_time(file)));
        }
    }
    files.into_iter().map(|(_, file)| file).collect()
}

/// The time in a note's properties, or else its file's, in seconds since 1970.
fn own_time(file: &File) -> u64 {
    let top = vault::read_range(&file.path, 0, HEAD_BYTES).unwrap_or_default();
    let keys = Frontmatter::only(&String::from_utf8_lossy(&top), &DATE_KEYS);
    let mut values = DATE_KEYS.iter().filter_map(|key| keys.value(key));
    let stated = values.find_map(|value| time::stated(&value, file.modified_unix_ms));
    stated.unwrap_or(file.modified_unix_ms / 1000)
}
