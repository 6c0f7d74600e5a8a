//! The words of the event's shell command.

use super::Guest;
use crate::sandbox::wit::errors::Error;
use crate::sandbox::wit::shell::{Command, Host, Program};
use crate::shell::{self, Dialect, MOST_WORDS, Script, programs::Place};

/// Parsing takes the host's memory, which the plugin's `memory-mb` does not count.
const MAX_BYTES: usize = 4 << 20;

impl Host for Guest {
    fn commands(&mut self) -> Result<Vec<Command>, Error> {
        let Some(call) = self.cause().and_then(|event| event.tool_call()) else {
            return Ok(Vec::new());
        };
        let line = call.shell_command.as_deref().unwrap_or_default();
        let parse = || Script::new(line, Dialect::of_tool(&call.name), &call.cwd);
        // A guard must not take the start of a line for all of it.
        match (line.len() <= MAX_BYTES).then(parse) {
            Some(script) if !script.is_cut() => {
                Ok(script.commands.into_iter().map(convert).collect())
            }
            _ => Err(self.too_large(format!(
                "the shell command has more than 4 MiB or {MOST_WORDS} words"
            ))),
        }
    }
}

fn convert(command: shell::Command) -> Command {
    let is_script = command.reading.dialect().is_some();
    // A script or an assignment also stands where a program does.
    let programs = command
        .programs
        .into_iter()
        .filter(|it| !it.name.contains([' ', '\n', '=']));
    let programs = programs.map(|program| Program {
        name: program.name,
        index: program.at as u32,
        certain: is_script && program.place == Place::Program,
    });
    Command {
        programs: programs.collect(),
        words: command.words,
        cwd: command.cwd,
        then: command.then.into(),
    }
}
