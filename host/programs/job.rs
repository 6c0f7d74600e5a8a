//! One run of a program that an entry spells out.

use super::lookup;
use super::process::Process;
use crate::config::{FILES, Program, command_line};
use crate::event::Ending;
use crate::files;
use crate::system::paths;
use crate::transcript::Redactor;
use crate::user::Registry;
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

/// A run that a plugin has asked for. The sandbox has checked it.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Order {
    /// The program's name in the entry.
    pub program: String,
    /// Where it runs, which follows from its `in` and from the checkout that holds the files.
    pub folder: PathBuf,
    /// They are absolute, so that none can pass for an option.
    pub files: Vec<PathBuf>,
    pub input: Option<String>,
    /// What the plugin knows the result by. With `None` the run is detached.
    pub tag: Option<String>,
}

pub struct Job<'a> {
    pub program: &'a Program,
    pub order: &'a Order,
    pub home: &'a Path,
}

pub struct Ran {
    pub ending: Ending,
    /// For a program that did not start, this is the reason.
    pub output: String,
    pub time: Duration,
}

impl Job<'_> {
    /// The command as one would type it in a shell.
    pub fn command_line(&self) -> String {
        command_line(self.words(|file| paths::with_slashes(file).into_owned().into()))
    }

    /// Fails with the reason why the program would not start.
    pub fn command(&self, registry: &Registry) -> Result<Command> {
        let words = self.words(Path::to_owned);
        let (first, arguments) = words.split_first().context("its command is empty")?;
        let executable = lookup::find(first, &self.order.folder)?;
        lookup::ensure_no_plugin_writes(&executable, registry)?;
        // An argument may be the script that an interpreter runs, or a file of settings.
        for word in &self.program.command[1..] {
            let value = word
                .strip_prefix('-')
                .and_then(|option| option.split_once('='));
            let value = Path::new(value.map_or(word.as_str(), |(_, value)| value));
            let file = self.order.folder.join(files::from_home(value, self.home));
            if file.is_file() {
                lookup::ensure_no_plugin_writes(&file, registry)?;
            }
        }
        let mut command = lookup::command(&executable, &self.order.folder);
        command.args(arguments);
        Ok(command)
    }

    pub fn run(&self, time: Duration, registry: &Registry, redactor: &Redactor) -> Ran {
        let (start, input) = (
            Instant::now(),
            self.order.input.as_deref().unwrap_or_default(),
        );
        let ended = self.command(registry).and_then(|command| {
            Ok(Process {
                command,
                input,
                time,
                with_errors: true,
            }
            .run()?)
        });
        let time = start.elapsed();
        let (ending, output) = match ended {
            Ok((ending, output)) => (ending, output.cleaned(redactor)),
            Err(error) => (Ending::NotStarted, format!("{error:#}")),
        };
        Ran {
            ending,
            output,
            time,
        }
    }

    /// With the files in place, and the home folder for a `~` that starts a word.
    fn words(&self, spell: fn(&Path) -> PathBuf) -> Vec<PathBuf> {
        let expand = |word: &String| match word.as_str() {
            FILES => self.order.files.iter().map(|file| spell(file)).collect(),
            _ => vec![files::from_home(Path::new(word), self.home)],
        };
        self.program.command.iter().flat_map(expand).collect()
    }
}
