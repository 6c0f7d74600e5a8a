//! Makes text from a rules file safe to show to the model or on a terminal.

use cerebrum::pieces;

/// One line, without characters that steer a terminal or hide text from a reader.
pub fn printable(text: &str) -> String {
    let hidden = |c: &char| {
        c.is_control()
            || matches!(c, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{feff}' | '\u{e0000}'..='\u{e01ef}')
    };
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    line.chars().filter(|c| !hidden(c)).collect()
}

/// At most `most` bytes of it, and a mark if there were more.
pub fn short(text: &str, most: usize) -> String {
    let line = printable(text);
    match &line[..line.floor_char_boundary(most)] {
        kept if kept.len() < line.len() => format!("{kept}…"),
        _ => line,
    }
}

/// An entry without its comments. If it is too long, its opening and the part around `focus`.
pub fn lesson(entry: &str, focus: usize, most: usize) -> String {
    let (mut seen, mut from) = (String::new(), 0);
    let mut parts = pieces(entry).peekable();
    while let Some(piece) = parts.next() {
        seen += piece.prose;
        from = if piece.at == focus { seen.len() } else { from };
        let end = parts
            .peek()
            .map_or(entry.len(), |next| next.at - next.prose.len());
        let mark = &entry[piece.at..end];
        seen += if mark.starts_with('<') { " " } else { mark };
    }
    if from < most / 2 || seen.len() <= most {
        return short(&seen, most);
    }
    let around = &seen[seen.floor_char_boundary(from - most / 6)..];
    format!(
        "{} {}",
        short(&seen, most / 3),
        short(around, most - most / 3)
    )
}

/// A stranger's text as a JSON string, which it cannot close, and with no closing tag in it.
pub fn data(text: &str) -> String {
    serde_json::Value::from(text)
        .to_string()
        .replace("</", "<\\/")
}
