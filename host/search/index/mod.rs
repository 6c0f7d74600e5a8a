//! The index on disk. Any process reads it; only `vaulthook index`, which the others start when
//! they find it out of date, writes it.

mod documents;
mod folder;
mod postings;
mod reader;
mod schema;
mod update;
mod updater;

pub use folder::{Folder, State};
pub use postings::Occurrences;
pub use reader::{Note, Reader, Segment, without_panic};
pub use schema::{Label, Record};
pub use update::update;
pub use updater::Updater;
