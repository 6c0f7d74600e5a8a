//! Which notes an index holds, and whether they have changed.

mod corpus;
mod ignored;
mod survey;

pub use corpus::{ALL_NOTES, Corpus};
pub use ignored::Ignored;
pub use survey::{Survey, Unsearched, Watched, version_of};
