//! Removes or shows the characters that steer a terminal or hide text.

use std::borrow::Cow;

/// What [`printable`] does with control characters other than the tab and `\n`.
pub enum Controls {
    /// Shows each as a symbol such as `␀`, apart from `\r` and terminal colours.
    Show,
    /// Puts a space for each.
    Space,
    /// Removes them.
    Remove,
    /// Also removes the zero-width and direction marks that can hide text from a reader.
    RemoveInvisible,
}

/// Returns the text without the characters that could steer a terminal or damage a note.
pub fn printable(text: &str, controls: Controls) -> Cow<'_, str> {
    let is_control = |c: char| c.is_control() && c != '\n' && c != '\t';
    let is_invisible = |c| {
        matches!(c, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}'
            | '\u{feff}' | '\u{e0000}'..='\u{e01ef}')
    };
    Cow::Owned(match controls {
        Controls::Show => return with_symbols(text),
        _ if !text.contains(|c| is_control(c) || is_invisible(c)) => return text.into(),
        Controls::Space => text.replace(is_control, " "),
        Controls::Remove => text.replace(is_control, ""),
        Controls::RemoveInvisible => text.replace(|c| is_control(c) || is_invisible(c), ""),
    })
}

/// Drops terminal colours, ends lines with `\n`, and shows other control characters as symbols.
fn with_symbols(text: &str) -> Cow<'_, str> {
    let is_control = |byte: u8| (byte < b' ') & (byte != b'\n') & (byte != b'\t');
    // Most text has no control characters. This check has no early exit, so that it is vectorised.
    if !text.bytes().fold(false, |any, byte| any | is_control(byte)) {
        return text.into();
    }
    let (mut shown, mut rest) = (String::with_capacity(text.len()), text);
    while let Some(at) = rest.bytes().position(is_control) {
        shown += &rest[..at];
        let control = rest.as_bytes()[at];
        rest = &rest[at + 1..];
        let after_colour = rest.strip_prefix('[').and_then(|codes| {
            let is_code = |c: char| c.is_ascii_digit() || c == ';';
            codes.trim_start_matches(is_code).strip_prefix('m')
        });
        match (control, after_colour) {
            (b'\r', _) if rest.starts_with('\n') => {}
            (b'\r', _) => shown.push('\n'),
            (0x1b, Some(after)) => rest = after,
            _ => shown.extend(char::from_u32(0x2400 + u32::from(control))),
        }
    }
    (shown + rest).into()
}

/// A note's text as one line that hides nothing, and cannot close a tag that the agent puts around it.
pub fn line_for_model(text: &str, limit: usize) -> String {
    printable(&crate::cut::brief(text, limit), Controls::RemoveInvisible).replace("</", "<\\/")
}
