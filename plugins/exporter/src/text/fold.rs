//! Where a long message is divided.

/// The first `limit` characters.
pub fn prefix(text: &str, limit: usize) -> &str {
    if text.len() <= limit {
        return text;
    }
    if text.as_bytes()[..limit].is_ascii() {
        return &text[..limit];
    }
    (text.char_indices().nth(limit)).map_or(text, |(at, _)| &text[..at])
}

/// Divides a text of more than `limit` characters, at the best break in the last quarter of
/// those: between paragraphs, else lines, else words, else characters.
pub fn split(text: &str, limit: usize) -> Option<(&str, &str)> {
    let end = prefix(text, limit).len();
    if end == text.len() {
        return None;
    }
    let earliest = text.floor_char_boundary(end - end / 4);
    let last = |gap: &str| Some(earliest + text[earliest..end].rfind(gap)?);
    let at = (last("\n\n").or_else(|| last("\n")).or_else(|| last(" "))).unwrap_or_else(|| {
        let whole = |at: &usize| text.is_char_boundary(*at) && !is_joined(text, *at);
        (earliest..=end).rev().find(whole).unwrap_or(end)
    });
    let (start, rest) = text.split_at(at);
    let rest = rest.strip_prefix(' ').unwrap_or(rest);
    Some((start.trim_end(), rest.trim_start_matches('\n')))
}

/// Whether the characters around `at` are drawn as one, as with accents and many emoji.
fn is_joined(text: &str, at: usize) -> bool {
    let attaches = |c| {
        matches!(c, '\u{300}'..='\u{36f}' | '\u{200d}' | '\u{20d0}'..='\u{20ff}'
            | '\u{fe00}'..='\u{fe0f}' | '\u{1f3fb}'..='\u{1f3ff}')
    };
    text[..at].ends_with('\u{200d}') || text[at..].starts_with(attaches)
}

/// The `rest` of a message as one that stands alone: after the lines that `reopen` its code
/// block or table, and without the indentation of the list that it was in.
pub fn resume(reopen: &str, rest: &str) -> String {
    let gap = if reopen.is_empty() || reopen.ends_with('\n') {
        ""
    } else {
        "\n"
    };
    let text = [reopen, gap, rest].concat();
    let indent = &text[..text.len() - text.trim_start_matches(' ').len()];
    // Less than this is not mistaken for code.
    if indent.len() < 4 {
        return text;
    }
    let mut inside = true;
    let lines = text.split_inclusive('\n').map(|line| {
        inside &= line.starts_with(indent) || line.trim().is_empty();
        line.strip_prefix(indent).filter(|_| inside).unwrap_or(line)
    });
    lines.collect()
}
