//! How the bundled plugins read and write Markdown notes. Private to them: not part of the SDK.

pub mod code;
pub mod cut;
pub mod escape;
mod files;
pub mod fold;
pub mod frontmatter;
pub mod links;
pub mod merged;
mod once;
pub mod outline;
pub mod portable;
mod printable;
pub mod project;
pub mod prose;
pub mod retired;
pub mod saving;
pub mod steps;
pub mod template;
mod text;
pub mod time;
pub mod title;

pub use files::{listed, read_lossy, read_start};
pub use once::notify_once;
pub use printable::{Controls, line_for_model, printable};
pub use text::*;
