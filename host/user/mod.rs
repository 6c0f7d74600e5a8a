//! The user's own files, which live outside every vault so that no vault can change them.

mod approval;
pub mod calls;
mod dirs;
pub mod expiry;
mod lock;
pub mod log;
pub mod mailbox;
mod registry;
mod session;
mod state;

pub use approval::Approval;
pub use dirs::Dirs;
pub use lock::Lock;
pub use registry::Registry;
pub use session::SessionRecord;
pub use state::State;
