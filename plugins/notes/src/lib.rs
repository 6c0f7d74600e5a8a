//! How the bundled plugins read and write Markdown notes. Private to them: not part of the SDK.

pub mod code;
pub mod frontmatter;
pub mod outline;
pub mod prose;
pub mod saving;
pub mod template;
pub mod time;

use std::borrow::Cow;

/// The text without a byte-order mark and with `\n` line ends. Line numbers stay the same.
pub fn clean(text: &str) -> Cow<'_, str> {
    let text = text.trim_start_matches('\u{feff}');
    if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n").into()
    } else {
        text.into()
    }
}

/// The text with a plain space for each no-break space.
pub fn plain_spaces(text: &str) -> Cow<'_, str> {
    const NO_BREAK: [char; 3] = ['\u{a0}', '\u{2007}', '\u{202f}'];
    if NO_BREAK.iter().any(|space| text.contains(*space)) {
        text.replace(NO_BREAK, " ").into()
    } else {
        text.into()
    }
}

/// `text`, which has `\n` line ends, with those that `note` uses.
pub fn with_line_ends_of(note: &str, text: &str) -> String {
    match note.split_once('\n') {
        Some((line, _)) if line.ends_with('\r') => text.replace('\n', "\r\n"),
        _ => text.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_text_reads_like_any_other() {
        assert_eq!(clean("\u{feff}a\r\nb\r\n"), "a\nb\n");
    }
}
