//! What the model is told of a program that failed.

use crate::rules::File;
use notes::code::{fence_for, span};
use vaulthook_sdk::ProgramEnd;

/// The start of an output has a compiler's first error, and the end a test run's summary. With the
/// words around them, both fit in the 4,000 bytes of a reason.
const FIRST_BYTES: usize = 1200;
const LAST_BYTES: usize = 2200;
const NAMED_FILES: usize = 3;

/// A program that did not start or ran out of time says nothing about the model's work. The host
/// tells the user of those.
pub fn has_failed(end: &ProgramEnd) -> bool {
    end.exit_code.is_some_and(|code| code != 0) || end.status == "killed"
}

pub fn names(files: &[&File]) -> String {
    let mut names = Vec::from_iter(files.iter().take(NAMED_FILES).map(|it| span(&it.relative)));
    names.extend(
        (files.len() > NAMED_FILES).then(|| format!("and {} more", files.len() - NAMED_FILES)),
    );
    names.join(", ")
}

pub fn after_edit(end: &ProgramEnd, files: &str) -> String {
    format!(
        "The edit was made, but the user's check {} on {files}. Mend what it reports.\n{}",
        failure(end),
        quoted(&end.output)
    )
}

pub fn before_stop(end: &ProgramEnd) -> String {
    format!(
        "{} after this turn's edits.\nMend that before you finish. If your edits are not the cause, tell the user so and stop.\n{}",
        failure(end),
        quoted(&end.output)
    )
}

fn failure(end: &ProgramEnd) -> String {
    match end.exit_code {
        Some(code) => format!("`{}` failed with exit code {code}", end.program),
        None => format!("`{}` was killed", end.program),
    }
}

fn quoted(output: &str) -> String {
    let output = output.trim_start_matches('\n').trim_end();
    let shown = match output.len() {
        0 => return "It printed nothing.".into(),
        length if length <= FIRST_BYTES + LAST_BYTES => output.to_owned(),
        length => {
            let first = &output[..output.floor_char_boundary(FIRST_BYTES)];
            let last = &output[output.ceil_char_boundary(length - LAST_BYTES)..];
            let first = first.rsplit_once('\n').map_or(first, |(lines, _)| lines);
            let last = last.split_once('\n').map_or(last, |(_, lines)| lines);
            format!(
                "{first}\n[… {} bytes left out …]\n{last}",
                length - first.len() - last.len()
            )
        }
    };
    let fence = fence_for(&shown);
    format!("{fence}\n{shown}\n{fence}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_output_keeps_whole_lines_of_its_start_and_end() {
        let output = String::from_iter((0..2000).map(|line| format!("é {line}\n")));
        let text = quoted(&output);
        assert!(text.starts_with("```\né 0\n") && text.ends_with("é 1999\n```"));
        assert_eq!(text.lines().filter(|it| !it.starts_with("é ")).count(), 3);
        assert!(text.len() < 3500);
    }

    #[test]
    fn an_output_cannot_close_its_fence() {
        assert_eq!(quoted("a\n```\nb\n"), "````\na\n```\nb\n````");
    }
}
