//! `init`, `install` and `uninstall` change what is ours, and keep every byte that is the user's.

mod claude_code;
mod codex;
mod init;
mod launch;
mod versions;
#[cfg(windows)]
mod windows;

use crate::support::{User, own_path, with_slashes};
use serde_json::Value;

const SETTINGS: &str = ".claude/settings.json";

fn parsed(user: &User, file: &str) -> Value {
    serde_json::from_str(user.read(file).trim_start_matches('\u{feff}')).unwrap()
}

/// How a hook's command starts the executable.
fn own_word() -> String {
    shlex::try_quote(&with_slashes(own_path())).unwrap().into()
}

/// Whether `after` is `before` with only additions.
fn only_adds(before: &str, after: &str) -> bool {
    let mut rest = after.chars();
    before.chars().all(|kept| rest.any(|other| other == kept))
}
