//! Makes text from a rules file safe to show to the model or on a terminal.

use cerebrum::pieces;
use notes::{Controls, cut};

/// Returns the text as one line, without characters that steer a terminal or hide text.
pub fn line(text: &str) -> String {
    notes::printable(&notes::one_line(text), Controls::RemoveInvisible).into()
}

/// Returns at most `most` bytes of the text as one line, and adds `…` if there were more.
pub fn short(text: &str, most: usize) -> String {
    let line = line(text);
    match cut::first_bytes(&line, most) {
        kept if kept.len() < line.len() => format!("{kept}…"),
        _ => line,
    }
}

/// Returns an entry without its comments. A long entry is cut to its opening and the part around
/// the offset `focus`.
pub fn lesson(entry: &str, focus: usize, most: usize) -> String {
    let (mut seen, mut from) = (String::new(), 0);
    let mut parts = pieces(entry).peekable();
    while let Some(piece) = parts.next() {
        seen += piece.prose;
        from = if piece.at == focus { seen.len() } else { from };
        let next = parts.peek();
        let end = next.map_or(entry.len(), |next| next.at - next.prose.len());
        let mark = &entry[piece.at..end];
        seen += if mark.starts_with('<') { " " } else { mark };
    }
    if from < most / 2 || seen.len() <= most {
        return short(&seen, most);
    }
    let around = &seen[cut::first_bytes(&seen, from - most / 6).len()..];
    short(&seen, most / 3) + " " + &short(around, most - most / 3)
}

/// Quotes untrusted text as a JSON string. The text can close neither that string nor a tag that
/// the agent puts around it.
pub fn data(text: &str) -> String {
    serde_json::Value::from(text)
        .to_string()
        .replace("</", "<\\/")
}
