//! The ways in which a rule's span is looked for, and the bound on that work.

mod arguments;
mod budget;
mod command;
mod fragments;
mod index;
mod literal;
mod regex;
mod words;

pub use budget::Budget;
pub use command::{CommandPattern, Fit};
pub use index::Index;
pub use literal::{Literal, with_gaps};
pub use regex::find_regex;
