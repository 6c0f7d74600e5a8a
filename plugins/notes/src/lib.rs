//! How the bundled plugins read Markdown notes. Private to them: not part of the SDK.

pub mod cerebrum;
pub mod frontmatter;
pub mod outline;
pub mod prose;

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

/// `text`, which has `\n` line ends, with those that `note` uses.
pub fn with_line_ends_of(note: &str, text: &str) -> String {
    match note.split_once('\n') {
        Some((line, _)) if line.ends_with('\r') => text.replace('\n', "\r\n"),
        _ => text.to_owned(),
    }
}

/// Replaces each known `{name}` in one pass, so that a value is never read as a placeholder.
pub fn fill(template: &str, values: &[(&str, &str)]) -> String {
    let mut parts = template.split('{');
    let mut filled = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let known = part.split_once('}').and_then(|(name, rest)| {
            let (_, value) = values.iter().find(|(known, _)| *known == name)?;
            Some([*value, rest])
        });
        filled.extend(known.unwrap_or(["{", part]));
    }
    filled
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_text_reads_like_any_other() {
        assert_eq!(clean("\u{feff}a\r\nb\r\n"), "a\nb\n");
    }

    #[test]
    fn a_value_is_not_filled_in_turn() {
        let values = [("a", "{b}"), ("b", "2")];
        assert_eq!(fill("{a}-{b}-{c}-{", &values), "{b}-2-{c}-{");
    }
}
