//! Linux and macOS.

pub mod certificates;
pub mod desktop;
pub mod disk;
pub mod input;
pub mod process;

#[cfg(not(target_os = "macos"))]
mod linux;
#[cfg(target_os = "macos")]
mod macos;
