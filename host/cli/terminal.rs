//! Printing. Much of what we print comes from vaults and plugins, so all of it is made harmless.

use crate::text::printable;
use anyhow::Result;
use indicatif::ProgressBar;
use std::io::{self, Write};
use std::time::Duration;

/// `println!` that cannot steer the terminal and is quiet on a closed pipe.
macro_rules! say {
    () => { say!("") };
    ($($format:tt)*) => { $crate::cli::terminal::line(std::io::stdout(), &format!($($format)*)) };
}

/// The same for standard error, under our name.
macro_rules! warn {
    ($($format:tt)*) => { $crate::cli::terminal::line(std::io::stderr(), &format!("vaulthook: {}", format_args!($($format)*))) };
}

pub fn line(mut stream: impl Write, text: &str) {
    let _ = stream.write_all((printable(text) + "\n").as_bytes());
}

pub fn json(value: &impl serde::Serialize) -> Result<()> {
    let _ = writeln!(io::stdout(), "{}", serde_json::to_string_pretty(value)?);
    Ok(())
}

/// Prints rows in columns.
pub fn table<const N: usize>(rows: &[[String; N]]) {
    let width = |column: usize| {
        rows.iter()
            .map(|row| row[column].chars().count())
            .max()
            .unwrap_or(0)
    };
    let widths: [usize; N] = std::array::from_fn(width);
    for row in rows {
        let cells: Vec<_> = row
            .iter()
            .zip(widths)
            .map(|(cell, width)| format!("{cell:width$}"))
            .collect();
        say!("{}", cells.join("  ").trim_end());
    }
}

/// Does slow work behind a spinner, which shows only on a terminal.
pub fn with_progress<T>(message: String, work: impl FnOnce() -> T) -> T {
    let spinner = ProgressBar::new_spinner().with_message(printable(&message));
    spinner.enable_steady_tick(Duration::from_millis(100));
    let result = work();
    spinner.finish_and_clear();
    result
}
