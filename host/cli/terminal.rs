//! Printing. Much of what we print comes from vaults and plugins, so all of it is made harmless.

use crate::text::printable;
use anyhow::Result;
use indicatif::ProgressBar;
use std::io::{self, IsTerminal, Write};
use std::iter::zip;
use std::time::Duration;

/// `println!` that cannot steer the terminal and is quiet on a closed pipe.
macro_rules! say {
    () => { say!("") };
    ($($format:tt)*) => { $crate::cli::terminal::line(std::io::stdout(), &format!($($format)*)) };
}

/// [`say!`] for standard error, with `vaulthook:` in front.
macro_rules! warn {
    ($($format:tt)*) => { $crate::cli::terminal::line(std::io::stderr(), &format!("vaulthook: {}", format_args!($($format)*))) };
}

pub fn line(mut stream: impl Write, text: &str) {
    let _ = stream.write_all((printable(text) + "\n").as_bytes());
}

#[derive(Clone, Copy)]
pub enum Style {
    Plain,
    Name,
    Found,
}

/// Prints one line. Its pieces get their styles only on a terminal, and not with NO_COLOR.
pub fn styled(pieces: &[(Style, &str)]) {
    let is_unwanted = std::env::var_os("NO_COLOR").is_some_and(|it| !it.is_empty());
    let has_colours = io::stdout().is_terminal() && !is_unwanted;
    let piece = |(style, text): &(Style, &str)| match (style, printable(text)) {
        (Style::Name, text) if has_colours => format!("\x1b[35m{text}\x1b[0m"),
        (Style::Found, text) if has_colours => format!("\x1b[1;31m{text}\x1b[0m"),
        (_, text) => text,
    };
    let _ = writeln!(
        io::stdout(),
        "{}",
        String::from_iter(pieces.iter().map(piece))
    );
}

pub fn json(value: &impl serde::Serialize) -> Result<()> {
    let _ = writeln!(io::stdout(), "{}", serde_json::to_string_pretty(value)?);
    Ok(())
}

/// Prints rows in columns.
pub fn table<const N: usize>(rows: &[[String; N]]) {
    let widths: [_; N] = std::array::from_fn(|column| width(rows.iter().map(|row| &row[column])));
    for row in rows {
        let cells = zip(row, widths).map(|(cell, width)| format!("{cell:width$}  "));
        say!("{}", String::from_iter(cells).trim_end());
    }
}

/// The width of a column with these cells.
pub fn width(cells: impl Iterator<Item = impl AsRef<str>>) -> usize {
    let widths = cells.map(|cell| cell.as_ref().chars().count());
    widths.max().unwrap_or(0)
}

/// Does slow work behind a spinner, which shows only on a terminal.
pub fn with_progress<T>(message: String, work: impl FnOnce() -> T) -> T {
    let spinner = ProgressBar::new_spinner().with_message(printable(&message));
    spinner.enable_steady_tick(Duration::from_millis(100));
    let result = work();
    spinner.finish_and_clear();
    result
}
