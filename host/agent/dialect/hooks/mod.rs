//! The `hooks` table of a settings file: events, then groups with a matcher, then handlers.

mod edit;
mod handler;
mod table;

pub use edit::{install, uninstall};
pub use handler::{ALWAYS_SUCCEED, Handler};
pub use table::{Flaw, Table};
