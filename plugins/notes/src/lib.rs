//! How the bundled plugins read and write Markdown notes. Private to them: not part of the SDK.

pub mod code;
pub mod cut;
pub mod escape;
pub mod fold;
pub mod frontmatter;
pub mod outline;
pub mod prose;
pub mod saving;
pub mod template;
mod text;
pub mod time;

pub use text::*;
