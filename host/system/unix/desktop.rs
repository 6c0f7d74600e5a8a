//! The program that shows a notice on the desktop, and how it is told the text.

use std::process::Command;
use std::time::Duration;

const IS_MACOS: bool = cfg!(target_os = "macos");
pub const NOTIFIER: &str = if IS_MACOS { "osascript" } else { "notify-send" };
/// The notifier answers at once, unless it waits for a desktop that is not there.
pub const TIMEOUT: Duration = Duration::from_secs(2);
/// The texts are arguments of this script, and never part of it.
const APPLE_SCRIPT: &str =
    "on run argv\ndisplay notification (item 2 of argv) with title (item 1 of argv)\nend run";

/// `title` starts with a plugin's name, and so never with a `-`.
pub fn add_notice(notifier: &mut Command, title: &str, text: &str) {
    match IS_MACOS {
        true => notifier.args(["-e", APPLE_SCRIPT, title, text]),
        false => notifier.args(["--app-name=vaulthook", "--", title, &as_plain_body(text)]),
    };
}

/// notify-send reads backslash escapes in a notice's body, and the desktop then reads markup.
fn as_plain_body(text: &str) -> String {
    let escapes = [("\\", "\\\\"), ("&", "&amp;"), ("<", "&lt;"), (">", "&gt;")];
    (escapes.iter()).fold(text.into(), |text, (from, to)| text.replace(from, to))
}
