//! The line or two of a failed call's output by which the error can be searched for later.

use notes::cut::{self, brief};

const GIST_CHARS: usize = 240;
/// A build can print megabytes. Its error is near the start or the end.
const EDGE_BYTES: usize = 32 << 10;

/// What marks the message of an error, and what only suggests one.
const SIGNS: [&str; 2] = [
    "error:|error[|error ts|exception:|fatal:|panic:|panicked at",
    "error|fail|exception|denied|refused|not found|no such|cannot|can't|unable|timed out|invalid",
];

/// What agents and runtimes print around any error.
const WRAPPING: &str = "exit code|exit status|process exited|command exited|wall time|chunk id|\
    original token count|traceback (most";

pub fn of(output: &str) -> String {
    let lines = cut::ends(output, EDGE_BYTES).map(|it| it.split(['\n', '\r']));
    let lines = lines.into_iter().flatten().map(|line| {
        let line = line.trim().trim_start_matches("<tool_use_error>");
        let line = line.trim_end_matches("</tool_use_error>");
        let line = line.trim_start_matches("Output:").trim_start();
        (line, line.to_ascii_lowercase())
    });
    let lines = Vec::from_iter(lines.filter(|(line, lowercase)| {
        let is_wrapping = WRAPPING.split('|').any(|it| lowercase.starts_with(it));
        let is_tag = line.starts_with('<') && line.ends_with('>');
        !is_wrapping && !is_tag && line.contains(char::is_alphabetic)
    }));
    let with_sign = |signs: &str| {
        let has_sign = |line: &str| signs.split('|').any(|sign| line.contains(sign));
        lines.iter().position(|(_, lowercase)| has_sign(lowercase))
    };
    let found = SIGNS.into_iter().find_map(with_sign);
    let mut rest = lines.iter().skip(found.unwrap_or(0));
    let mut gist = rest.next().map_or("", |(line, _)| line).to_owned();
    // A line that ends with a colon only announces the message.
    if let Some((next, _)) = rest.next().filter(|_| gist.ends_with(':')) {
        gist.extend([" ", next]);
    }
    brief(&gist, GIST_CHARS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_message_is_picked_from_what_surrounds_it() {
        for (output, gist) in [
            (
                "Exit code 101\n   Compiling thiserror v2\nerror[E0502]: cannot borrow `cart`\n --> a.rs\nerror: could not compile",
                "error[E0502]: cannot borrow `cart`",
            ),
            (
                "Traceback (most recent call last):\r\n  File \"errors.py\", line 1\r\nKeyError: 'sku'\r\n",
                "KeyError: 'sku'",
            ),
            (
                "thread 'main' panicked at a.rs:2:5:\nindex out of bounds\nnote: run with",
                "thread 'main' panicked at a.rs:2:5: index out of bounds",
            ),
            (
                "Exit code 7\ncurl: (7) Connection refused\ndone",
                "curl: (7) Connection refused",
            ),
            (
                "<tool_use_error>File is missing.</tool_use_error>",
                "File is missing.",
            ),
            ("Exit code 1\n", ""),
        ] {
            assert_eq!(of(output), gist);
        }
    }
}
