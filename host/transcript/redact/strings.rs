//! Where a string in quotes starts and ends, in any language.

use super::pattern::Pattern;
use super::text::{QUOTES, first_line, head, last_line, tail};

/// Quotes that nothing escapes, and between which a line may end.
#[rustfmt::skip]
const PAIRS: [(&str, &str); 10] = [
    ("\"\"\"", "\"\"\""), ("'''", "'''"), ("&quot;", "&quot;"), ("<![CDATA[", "]]>"),
    ("“", "”"), ("‘", "’"), ("„", "“"), ("«", "»"), ("「", "」"), ("『", "』"),
];

/// The inside of the string with which `text` starts. The string may have a prefix, as in `b"…"`,
/// and its quotes may be tripled, escaped or typographic.
pub fn quoted(text: &str) -> Option<&str> {
    let prefix = head(text, |c| "bBrRfuULNE8@$#".contains(c));
    let text = &text[if prefix.len() <= 2 { prefix.len() } else { 0 }..];
    let between =
        |(open, close): &(&str, &str)| Some(text.strip_prefix(open)?.split_once(close)?.0);
    if let Some(inside) = PAIRS.iter().find_map(between) {
        return Some(inside.trim());
    }
    let escapes = head(text, |c| c == '\\').len();
    let quote = text[escapes..].chars().next();
    let quote = quote.filter(|c| QUOTES.contains(c))?;
    up_to_closing(first_line(&text[escapes + 1..]), quote, escapes)
}

/// The start of `line`, up to the `quote` that ends a string. That quote has this many `escapes`.
pub fn up_to_closing(line: &str, quote: char, escapes: usize) -> Option<&str> {
    let backslashes = |at: usize| tail(&line[..at], |c| c == '\\').len();
    let places = line.match_indices(quote).map(|(at, _)| at);
    let mut ends = places.filter(|&at| backslashes(at) >= escapes && can_end(&line[at + 1..]));
    // A quote after a backslash ends the string only if no other does, as in the shell's `'a\'`.
    let unescaped = (ends.clone()).find(|&at| backslashes(at) % (2 * escapes + 2) == escapes);
    Some(&line[..unescaped.or_else(|| ends.next())? - escapes])
}

/// Whether a string can end before `rest`. A password may hold a quote that nobody escaped.
pub fn can_end(rest: &str) -> bool {
    static END: Pattern = Pattern::starting(concat!(
        // Nothing but punctuation
        r#"#?(?:[,;)\]}>/.*:?!\\"'`]*(?:$|\s|[^ -~])"#,
        // The next field or argument
        r#"|[,;)\]}]+[{\[]*(?:{quote}[\w$@./-]+(?:{quote}| )|(?-i:[a-z][a-zA-Z_]+)[:=(,)])"#,
        // A method, the next tag, or the next line in an enclosing string
        r"|\)*\.(?-i:[a-z]{2}[a-zA-Z_]+)\b|/?>(?:<|[^<]*</)|[,;)}]*(?:\\r)?\\n)",
    ));
    END.matches(rest)
}

/// The quote of the string in which the end of `lead` lies, and how many backslashes escape it.
pub fn enclosing(lead: &str) -> Option<(char, usize)> {
    let line = last_line(lead);
    let (at, quote) = line.char_indices().rfind(|(_, c)| QUOTES.contains(c))?;
    let outside = line[..at].trim_end_matches('\\');
    let unprefixed = outside.strip_suffix(['f', 'b', 'r', '$', '@']);
    let previous = unprefixed.unwrap_or(outside).chars().next_back();
    let opens = previous.is_none_or(|c| " \t([{,:=".contains(c));
    (opens && !line[at + 1..].starts_with([':', ',', ')'])).then_some((quote, at - outside.len()))
}
