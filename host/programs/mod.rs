//! The programs that the host starts on behalf of plugins: those that an entry spells out, git, and
//! the desktop's notifier. All of them run through [`process`].

pub mod desktop;
pub mod detached;
pub mod git;
mod job;
mod lookup;
mod output;
mod process;

pub use job::{Job, Order, Ran};
pub use lookup::find;

use crate::config::Program;
use crate::files;
use crate::routing::Project;
use std::path::{Path, PathBuf};

/// The folder in which a program runs for this project; `None` if its `in` does not cover that.
pub fn folder_for(program: &Program, project: &Project, home: &Path) -> Option<PathBuf> {
    let named = (program.folders.iter()).map(|it| files::from_home(Path::new(it), home));
    // A vault that is used on several systems names folders that are not this one's.
    let named = named.filter(|folder| folder.is_absolute());
    let parts = named.filter_map(|folder| project.part_in(&files::resolve(&folder)));
    parts.min_by_key(|part| part.components().count())
}
