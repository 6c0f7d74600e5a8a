//! One hook command that hands a coding agent's events to sandboxed plugins.
//!
//! Imports run one way, from `cli` down to `text`, in the order that `tests/architecture.rs` holds.
//! `docs/architecture.md` explains how the parts fit.

mod agent;
mod background;
mod bundled;
mod cli;
mod config;
mod dispatch;
mod doctor;
mod download;
mod event;
mod files;
mod finding;
mod frontmatter;
mod json;
mod presets;
mod programs;
mod reply;
mod routing;
mod sandbox;
mod search;
#[allow(
    dead_code,
    unused_imports,
    reason = "the bundled checker uses more of it"
)]
mod shell;
mod system;
mod text;
mod toml;
mod transcript;
mod user;
mod vault;

fn main() -> std::process::ExitCode {
    cli::main()
}
