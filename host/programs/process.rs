//! Runs one program within limits on its time and its output, and leaves none of it running.

use super::output::Output;
use crate::event::Ending;
use crate::system::process::Group;
use std::io::{self, Read, Seek, Write};
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::thread;
use std::time::Duration;

/// A program that prints this much is taken to print without end.
const MAX_OUTPUT_BYTES: usize = 64 << 20;
/// After being asked to end, a program has this long to clean up, as git must with its lock file.
const FOR_CLEANING_UP: Duration = Duration::from_millis(500);
/// The output normally ends with the group. It does not if a process has left that and holds it open.
const FOR_LAST_OUTPUT: Duration = Duration::from_millis(500);

pub struct Process<'a> {
    pub command: Command,
    pub input: &'a str,
    pub time: Duration,
    /// Whether standard error goes into the output too, or nowhere.
    pub with_errors: bool,
}

impl Process<'_> {
    pub fn run(mut self) -> io::Result<(Ending, Output)> {
        let (mut pipe, writer) = io::pipe()?;
        let errors = match self.with_errors {
            true => writer.try_clone()?.into(),
            false => Stdio::null(),
        };
        (self.command.stdin(as_input(self.input)?).stdout(writer)).stderr(errors);
        // If the program starts an agent, that agent's hook must not start the program again.
        self.command.env("VAULTHOOK_OFF", "1");
        let (group, mut child) = Group::spawn(&mut self.command)?;
        // The command holds this process's copies of the pipe, which would keep it open.
        drop(self.command);

        let output = Arc::new(Mutex::new(Output::default()));
        let ((stop, stopped), (reading, read)) = (mpsc::channel(), mpsc::channel::<()>());
        let (shared, on_flood) = (output.clone(), stop.clone());
        thread::Builder::new().spawn(move || {
            let mut piece = vec![0; 64 << 10];
            while let Ok(length @ 1..) = pipe.read(&mut piece) {
                let mut output = shared.lock().unwrap_or_else(PoisonError::into_inner);
                if output.add(&piece[..length]) > MAX_OUTPUT_BYTES {
                    let _ = on_flood.send(Ending::Killed);
                    break;
                }
            }
            drop(reading);
        })?;
        thread::Builder::new().spawn(move || {
            let code = child.wait().ok().and_then(|status| status.code());
            stop.send(code.map_or(Ending::Killed, Ending::Exited))
        })?;

        let ending = stopped.recv_timeout(self.time).unwrap_or_else(|_| {
            group.ask_to_end();
            let _ = stopped.recv_timeout(FOR_CLEANING_UP);
            Ending::TimedOut
        });
        drop(group);
        let _ = read.recv_timeout(FOR_LAST_OUTPUT);
        let mut output = output.lock().unwrap_or_else(PoisonError::into_inner);
        Ok((ending, std::mem::take(&mut output)))
    }
}

/// A file needs no thread to feed it, and no program can hold the hook up by not reading it.
fn as_input(text: &str) -> io::Result<Stdio> {
    if text.is_empty() {
        return Ok(Stdio::null());
    }
    let mut file = tempfile::tempfile()?;
    file.write_all(text.as_bytes())?;
    file.rewind()?;
    Ok(file.into())
}
