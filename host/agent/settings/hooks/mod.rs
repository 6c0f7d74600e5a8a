//! The `hooks` table, which has one shape for both agents: event, then groups, then handlers.

mod edit;
mod handler;
mod table;

pub use edit::{install, uninstall};
pub use handler::Handler;
pub use table::{Flaw, Table};

use anyhow::Result;
use std::path::Path;

/// The well-formed handlers in a settings file.
pub fn read(path: &Path) -> Result<Vec<Handler>> {
    Ok(Table::read(path)?.handlers)
}
