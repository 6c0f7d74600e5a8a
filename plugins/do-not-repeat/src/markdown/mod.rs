//! The Markdown of a rules file: its entries, and the code spans in each.
//!
//! The file is read before every tool call, so these scanners look only at the starts of lines
//! and at a few marks, where a CommonMark parser would build the whole document.

mod entries;
mod inline;

pub use entries::{Entry, entries};
pub use inline::{Piece, pieces};
