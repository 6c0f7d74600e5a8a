//! All that differs between Linux, macOS and Windows. `unix/` and `windows/` have the same modules
//! with the same items, so no other code asks which system it runs on.

pub mod paths;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
pub use unix::{certificates, desktop, disk, input, process};
#[cfg(windows)]
pub use windows::{certificates, desktop, disk, input, process};

/// For the agents, which start a hook with another shell there.
pub const IS_WINDOWS: bool = cfg!(windows);
