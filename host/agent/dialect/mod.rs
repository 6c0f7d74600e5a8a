//! Claude Code's hook dialect: its payloads and replies, and the `hooks` table in its settings.
//! Other agents have copied all or part of it, and use the parts that they have in common.

mod checks;
mod client;
pub mod hooks;
mod payload;
mod reply;
mod samples;
mod settings;

pub use checks::{Hook, Layers};
pub use client::{Client, VersionCheck};
pub use payload::Decoder;
pub use reply::{check_reply, encode};
pub use samples::samples;
pub use settings::{Rules, Settings};

/// The variable in which hooks find the folder that the session was opened in.
pub const PROJECT_VARIABLE: &str = "CLAUDE_PROJECT_DIR";
