//! Lines that the user hears once.

use vaulthook_sdk::reply;
use vaulthook_sdk::state::{self, Lifetime};

/// Shows the line, unless one on this topic has been shown in this vault.
pub fn notify_once(topic: &str, line: &str) {
    let key = format!("told {:x}", crate::hash(topic));
    if state::get(Lifetime::Vault, &key).is_none() {
        let _ = state::set(Lifetime::Vault, &key, "");
        reply::notify(line);
    }
}
