//! Recognises a token of one of the [families](super::families).

use super::families::{Body, Family};
use super::hit::Hit;
use super::shapes::{is_plain, is_random};
use super::text::{head, is_base64, is_dashed, is_dotted, span_of, tail};

impl Body {
    pub fn allows(self, c: char) -> bool {
        match self {
            Self::Hex => c.is_ascii_hexdigit() || c == '-',
            Self::Capitals => c.is_ascii_uppercase() || c.is_ascii_digit() || c == '-',
            Self::Plain => c.is_ascii_alphanumeric(),
            Self::Dashed => is_dashed(c),
            Self::Dotted | Self::Parts => is_dotted(c),
            Self::Base64 => is_base64(c) || is_dotted(c) || matches!(c, '%' | '~'),
            Self::Crypt => Self::Base64.allows(c) || matches!(c, '$' | ','),
        }
    }
}

pub fn find<'a>(hit: Hit<'a>, family: &Family) -> Option<&'a str> {
    let allows = |c| family.body.allows(c);
    let lead = match family.lead {
        0 => starts_word(hit.before).then_some("")?,
        _ => tail(hit.before, allows),
    };
    if lead.len() < family.lead || !family.markers.split('|').any(|marker| marker == hit.clue) {
        return None;
    }
    let body = head(hit.after, allows).trim_end_matches(['.', ',']);
    let (clue, rest) = (span_of(hit.text, hit.clue), &hit.after[body.len()..]);
    let token = &hit.text[clue.start - lead.len()..clue.end + body.len()];
    let fits = family.length.contains(&body.len())
        && match family.body {
            Body::Hex | Body::Capitals => !rest.starts_with(|c: char| c.is_ascii_alphanumeric()),
            // The first part of a JWT may be longer than what a rule sees at first, so no `.` shows.
            Body::Parts => body.contains('.') && is_random(token) || body.len() > 400,
            _ => is_random(token) || !is_plain(body),
        };
    fits.then_some(token)
}

/// Whether a word can start after this text. It can also after an escape, such as `\n` or `%3D`.
fn starts_word(before: &str) -> bool {
    match before.as_bytes() {
        [.., b'\\', _] | [.., b'%', _, _] | [] => true,
        [.., last] => !last.is_ascii_alphanumeric(),
    }
}
