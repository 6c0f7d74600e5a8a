//! The user's own files, which live outside every vault so that no vault can change them.

mod approval;
pub mod calls;
mod dirs;
pub mod expiry;
mod kept_out;
mod lock;
pub mod log;
pub mod mailbox;
mod moving;
mod pending;
mod registry;
mod session;
mod state;
pub mod unused_code;

pub use approval::Approval;
pub use dirs::Dirs;
pub use kept_out::{KeptOut, MARKER};
pub use lock::{Busy, Lock, Patience};
pub use pending::Pending;
pub use registry::Registry;
pub use session::SessionRecord;
pub use state::State;
