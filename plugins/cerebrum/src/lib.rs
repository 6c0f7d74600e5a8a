//! The format of cerebrum.md, so that the plugin that writes a lesson and the one that enforces
//! it agree. Private to the bundled plugins.
//!
//! The file is read before every tool call, so the scanners look only at the starts of lines
//! and at a few marks, where a CommonMark parser would build the whole document.

mod entries;
mod files;
pub mod glob;
mod inline;
mod lesson;
pub mod notation;
pub mod proposal;
mod regex;
mod topic;

pub use entries::{Entry, all_entries, entries};
pub use files::{LessonsFile, read_all};
pub use inline::{Piece, pieces};
pub use lesson::{Lesson, READ_LIMIT, TEAM_FILE, into_visible, lessons, visible};
pub use regex::{Regex, TOO_COMPLEX};
pub use topic::Topic;
