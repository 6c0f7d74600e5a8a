//! What a plugin logged and was refused. Unlike its effects, this outlives a trap or a timeout.

use crate::text::one_line;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

const MAX_LINES: usize = 50;
const MAX_REFUSALS: usize = 10;
const MAX_CHARACTERS: usize = 500;
/// What Rust's and Python's runtimes print after the reason for a crash.
const CLOSING_LINES: [&str; 3] = [
    "thread '",
    "Python function threw",
    "note: run with `RUST_BACKTRACE",
];

#[derive(Clone, Default)]
pub struct Trace(Arc<Mutex<Lines>>);

#[derive(Default)]
struct Lines {
    /// Only the last lines are kept, because that is where a panic's message is.
    log: VecDeque<String>,
    dropped: usize,
    /// Standard output that has not reached a line end yet.
    unfinished: Vec<u8>,
    refused: Vec<String>,
}

impl Trace {
    pub fn log(&self, line: &str) {
        self.lines().push(line);
    }

    /// Takes bytes from standard output or error.
    pub fn print(&self, bytes: &[u8]) {
        let mut lines = self.lines();
        for piece in bytes.split_inclusive(|byte| *byte == b'\n') {
            let room = (4 * MAX_CHARACTERS).saturating_sub(lines.unfinished.len());
            lines.unfinished.extend(piece.iter().take(room));
            if piece.ends_with(b"\n") {
                lines.finish_line();
            }
        }
    }

    pub fn refuse(&self, reason: &str) {
        let (mut lines, reason) = (self.lines(), one_line(reason, MAX_CHARACTERS));
        if lines.refused.len() < MAX_REFUSALS && !lines.refused.contains(&reason) {
            lines.refused.push(reason);
        }
    }

    /// Replaces the error for a trap, which says little, by the reason that the plugin's runtime
    /// printed just before it.
    pub(super) fn explain(&self, error: anyhow::Error) -> anyhow::Error {
        let mut lines = self.lines();
        lines.finish_line();
        let panic = lines.log.iter().rfind(|it| it.starts_with("panicked at"));
        let is_reason = |line: &&String| !CLOSING_LINES.iter().any(|start| line.starts_with(start));
        match panic.or_else(|| lines.log.iter().rfind(is_reason)) {
            Some(line) if error.to_string().contains("unreachable") => {
                anyhow::anyhow!("it crashed: {line}")
            }
            _ => error,
        }
    }

    /// The log and the refusals.
    pub fn take(&self) -> (Vec<String>, Vec<String>) {
        let mut lines = std::mem::take(&mut *self.lines());
        lines.finish_line();
        if lines.dropped > 0 {
            let remark = format!("({} earlier lines dropped)", lines.dropped);
            lines.log.push_front(remark);
        }
        (lines.log.into(), lines.refused)
    }

    fn lines(&self) -> MutexGuard<'_, Lines> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Lines {
    fn push(&mut self, line: &str) {
        if self.log.len() == MAX_LINES {
            self.log.pop_front();
            self.dropped += 1;
        }
        self.log.push_back(one_line(line, MAX_CHARACTERS));
    }

    fn finish_line(&mut self) {
        let line = std::mem::take(&mut self.unfinished);
        if !line.trim_ascii().is_empty() {
            self.push(&String::from_utf8_lossy(&line));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bare_python_plugin_crashes_with_its_exception() {
        let trace = Trace::default();
        trace.print(
            b"Traceback (most recent call last):\nValueError: boom\n\n\
              thread '<unnamed>' (1) panicked at runtime/src/lib.rs:1293:29:\n\
              Python function threw an unexpected exception\n\
              note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace\n",
        );
        let error = trace.explain(anyhow::anyhow!("wasm `unreachable` instruction executed"));
        assert_eq!(error.to_string(), "it crashed: ValueError: boom");
    }
}
