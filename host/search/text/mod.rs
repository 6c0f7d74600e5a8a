//! From a note's bytes to the terms of the index. Nothing here knows of the index itself.

mod dates;
mod head;
mod language;
mod parts;
mod passages;
mod plain;
mod words;

pub use dates::date_in;
pub use head::{Head, Owner};
pub use language::Language;
pub use parts::{Part, parts};
pub use passages::{passages, sentence_start};
pub use plain::Plain;
pub use words::{Word, comparable, is_unspaced, name_key, words};
