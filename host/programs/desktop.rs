//! A notice on the user's desktop, through the system's own program for that.

use super::lookup;
use super::process::Process;
use crate::event::Ending;
use crate::system::desktop::{NOTIFIER, TIMEOUT, add_notice};
use crate::text::one_line;
use crate::transcript::Redactor;
use anyhow::{Context, Result, bail};
use std::path::{Path, PathBuf};

pub fn notifier() -> Result<PathBuf> {
    lookup::find(Path::new(NOTIFIER), Path::new("/"))
}

pub fn show(title: &str, text: &str) -> Result<()> {
    let mut command = lookup::command(&notifier()?, Path::new("/"));
    add_notice(&mut command, title, text);
    let notifying = Process {
        command,
        input: "",
        time: TIMEOUT,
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
