//! Passages between `<private>` and `</private>`.

use std::ops::Range;

use super::Spans;
use super::text::{is_dashed, is_identifier, skip_blanks, strip_any, strip_any_end, tail};

const LESS: [&str; 8] = [
    "<", "&lt;", "&amp;lt;", "&#60;", "&#x3c;", r"\u003c", r"\x3c", "＜",
];
const GREATER: [&str; 8] = [
    ">", "&gt;", "&amp;gt;", "&#62;", "&#x3e;", r"\u003e", r"\x3e", "＞",
];
const SLASH: [&str; 5] = [r"\/", "/", "&#47;", "&#x2f;", r"\u002f"];
/// A bound on a tag's attributes keeps the scan linear.
const LONGEST_TAG: usize = 256;

struct Tag {
    span: Range<usize>,
    closes: bool,
    /// Whether the tag may be a mention, a type or a placeholder. Such a tag hides text only as one
    /// of a pair.
    is_doubtful: bool,
}

pub fn find(text: &str) -> Spans {
    let (mut spans, mut open) = (Spans::new(), Vec::<Tag>::new());
    // The search is for the `v` of `private`, which is that word's rarest letter.
    let letters = memchr::memchr2_iter(b'v', b'V', text.as_bytes());
    for tag in letters.filter_map(|at| tag(text, at.checked_sub("pri".len())?)) {
        if !tag.closes {
            open.push(tag);
        } else if let Some(opening) = open.pop() {
            spans.push(opening.span.start..tag.span.end);
        } else if let Some(last) = spans.last_mut().filter(|_| !tag.is_doubtful) {
            // This closing tag has no opening one, so the passage before it had not ended yet.
            last.end = tag.span.end;
        }
    }
    let unclosed = open.iter().find(|tag| !tag.is_doubtful);
    spans.extend(unclosed.map(|tag| tag.span.start..text.len()));
    spans
}

/// The tag whose name starts at `at`.
fn tag(text: &str, at: usize) -> Option<Tag> {
    let inside =
        strip_any(text.get(at..)?, &["private"]).filter(|rest| !rest.starts_with(is_dashed))?;
    let lead = text[..at].trim_end();
    let unslashed = strip_any_end(lead, &SLASH);
    let lead = strip_any_end(unslashed.unwrap_or(lead).trim_end(), &LESS)?;
    let mut places = inside.char_indices().take(LONGEST_TAG);
    let end = places.find_map(|(at, _)| Some((&inside[..at], strip_any(&inside[at..], &GREATER)?)));
    // A tag that was cut short or mistyped still says what the user meant.
    let (attributes, rest) =
        end.unwrap_or((&inside[..inside.floor_char_boundary(LONGEST_TAG)], inside));
    let attributes = attributes.trim().trim_end_matches('\\');
    if attributes == "/" {
        return None;
    }
    let is_attribute = skip_blanks(attributes.trim_start_matches(is_dashed)).starts_with('=');
    let is_mention = lead.ends_with('`') && !lead.ends_with("```") && rest.starts_with('`');
    let is_generic = tail(lead, is_identifier).starts_with(char::is_uppercase)
        && !rest.starts_with(char::is_alphanumeric);
    Some(Tag {
        span: lead.len()..text.len() - rest.len(),
        closes: unslashed.is_some(),
        is_doubtful: is_mention || is_generic || !(attributes.is_empty() || is_attribute),
    })
}
