//! Recognises the user's own hook scripts whose job a bundled plugin can take over.

use crate::agent::settings::ListedHook;
use std::path::{Path, PathBuf};

pub struct Replacement {
    pub plugin: &'static str,
    /// False if it is only a guess from the script's name.
    pub is_sure: bool,
    /// Whether running both would damage the notes, so that `init` leaves the plugin off.
    pub conflicts: bool,
}

/// Beside the vault, the project in which such hooks are usually set up: KennisBank installs
/// OpenWolf there.
pub fn usual_project(home: &Path) -> PathBuf {
    home.join("Claude")
}

/// The plugin that can replace a hook, going by the usual names of such scripts.
pub fn replacement(hook: &ListedHook) -> Option<Replacement> {
    const MEMORY: &str = "prime. prime- prime_ kennisbank briefing /.memory";
    const EXPORTS: &str = "export- export_ -export _export import-cc kennisbank";
    let command = hook.command.to_lowercase();
    let mentions = |names: &str| names.split(' ').any(|name| command.contains(name));
    let injects = mentions("inject") && mentions("context memory vault");
    let plugin = match hook.kind.filter(|_| !hook.runs_us)? {
        "session-start" if mentions(".wolf/hooks openwolf") => "tracker",
        "before-tool" if mentions(".wolf/hooks/pre-write do-not-repeat cerebrum") => {
            "do-not-repeat"
        }
        "session-start" | "prompt" if injects || mentions(MEMORY) => "context",
        "turn-end" | "session-end" | "before-compact" if mentions(EXPORTS) => "exporter",
        _ => return None,
    };
    Some(Replacement {
        plugin,
        is_sure: plugin == "tracker" || hook.command.contains("prime.md"),
        // Two trackers would write every session's header twice.
        conflicts: plugin == "tracker",
    })
}
