//! A notice on the user's desktop, through the system's own program for that.

use super::lookup;
use super::process::Process;
use crate::event::Ending;
use crate::text::one_line;
use crate::transcript::Redactor;
use anyhow::{Context, Result, bail};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// A notifier answers at once, unless it waits for a desktop that is not there.
const PATIENCE: Duration = Duration::from_secs(2);
const IS_MACOS: bool = cfg!(target_os = "macos");
/// The texts are arguments of this script, and never part of it.
const APPLE_SCRIPT: &str =
    "on run argv\ndisplay notification (item 2 of argv) with title (item 1 of argv)\nend run";

pub fn notifier() -> Result<PathBuf> {
    let name = if IS_MACOS { "osascript" } else { "notify-send" };
    lookup::find(Path::new(name), Path::new("/"))
}

/// `title` starts with a plugin's name, and so never with a `-`.
pub fn show(title: &str, text: &str) -> Result<()> {
    let mut command = lookup::command(&notifier()?, Path::new("/"));
    match IS_MACOS {
        true => command.args(["-e", APPLE_SCRIPT, title, text]),
        false => command.args(["--app-name=vaulthook", "--", title, &as_plain_body(text)]),
    };
    let notifying = Process {
        command,
        input: "",
        time: PATIENCE,
        with_errors: true,
    };
    match notifying.run().context("cannot start the notifier")? {
        (Ending::Exited(0), _) => Ok(()),
        (ending, output) => {
            let output = one_line(&output.cleaned(&Redactor::new(&[])?), 200);
            bail!("the notifier {ending}: {output}")
        }
    }
}

/// notify-send reads backslash escapes in a notice's body, and the desktop then reads markup.
fn as_plain_body(text: &str) -> String {
    let escapes = [("\\", "\\\\"), ("&", "&amp;"), ("<", "&lt;"), (">", "&gt;")];
    (escapes.iter()).fold(text.into(), |text, (from, to)| text.replace(from, to))
}
