//! Private keys.

use super::hit::{Found, Hit};
use super::text::{end_of, head, is_base64, is_dashed, last_line, span_of, strip_any};

/// What the line before a key says, in PEM, OpenPGP, OpenVPN, PuTTY, minisign and signify.
pub const LABELS: &str = "PRIVATE KEY|SECRET KEY|Static key V1|Private-Lines:|LS0tLS1CRUdJTi";
/// The private parts of a JSON Web Key, and of a key in .NET's XML.
pub const FIELDS: &str =
    r#""d":|"p":|"q":|"k":|"dp":|"dq":|"qi":|<D>|<P>|<Q>|<DP>|<DQ>|<InverseQ>"#;

/// Words of base64 may be this far apart, by line numbers, quotes, comments or a cipher's name.
const LONGEST_GAP: usize = 120;

/// What lies between a key's BEGIN and END lines, or all the base64 that follows a BEGIN line
/// without an END. Code that merely names those lines has no base64 there.
pub fn armoured(hit: Hit) -> Found {
    if hit.clue.starts_with("LS0") {
        return encoded(hit).into();
    }
    let label = end_of(last_line(hit.before), 40);
    let after_label = strip_any(hit.after, &[" BLOCK"]).unwrap_or(hit.after);
    let dashes = after_label.trim_start_matches(' ');
    let is_begin = label.contains("BEGIN ") && dashes.starts_with("--");
    if !is_begin && !hit.clue.ends_with(':') && !label.contains("untrusted comment:") {
        return Found::default();
    }
    let body = dashes.trim_start_matches('-');
    let (mut rest, mut key) = (body, None::<std::ops::Range<usize>>);
    while !rest.is_empty() && !rest.starts_with("----") {
        let (at, word) = (body.len() - rest.len(), head(rest, is_base64));
        let gap = at - key.as_ref().map_or(0, |key| key.end);
        let is_last = key.is_some() && gap <= 2 && word.ends_with('=');
        if word.len() >= 16 || is_last {
            let escape = usize::from(body[..at].ends_with('\\'));
            key.get_or_insert(at + escape..at).end = at + word.len();
        } else if gap > LONGEST_GAP {
            break;
        }
        rest = &rest[rest.ceil_char_boundary(word.len().max(1))..];
    }
    if let Some(key) = &mut key
        && rest.trim_start_matches(['-', ' ']).starts_with("END")
    {
        key.end = body[..body.len() - rest.len()].trim_end().len();
    }
    key.map(|key| &body[key]).into()
}

/// A PEM file in base64, as Kubernetes keeps it.
fn encoded(hit: Hit<'_>) -> Option<&str> {
    let body = head(hit.after, is_base64);
    // These are `PRIVATE` at each of the three places that it can have in base64's groups.
    let spellings = ["UFJJVkFU", "BSSVZBVE", "QUklWQVRF"];
    let is_private = spellings.iter().any(|word| body.contains(word));
    is_private.then(|| &hit.text[hit.before.len()..span_of(hit.text, body).end])
}

pub fn field(hit: Hit<'_>) -> Option<&str> {
    let value = hit.after.trim_start_matches([' ', '"']);
    let value = head(value, |c| is_base64(c) || is_dashed(c));
    let is_key = || hit.text.contains("\"kty\"") || hit.text.contains("KeyValue>");
    (value.len() >= 160 || value.len() >= 20 && is_key()).then_some(value)
}
