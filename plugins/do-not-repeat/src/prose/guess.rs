//! Picks the spans that are probably the mistake, by points. `tests/corpus.md` holds a floor under any
//! change to them.

use super::blame::FORBIDDEN;
use super::shape;

/// The points from which a span is a guess.
const ENOUGH: i8 = 5;
/// Only so many of an entry's spans are compared with one another, which keeps it linear.
pub const MOST_COMPARED: usize = 32;

/// A code span, and what its sentence says of it.
pub struct Span<'a> {
    pub text: &'a str,
    /// `None` if it already has another role.
    pub blame: Option<i8>,
    pub is_fix: bool,
    pub opens_sentence: bool,
}

/// The numbers of the spans that are all but forbidden and, unless the entry `has_prohibition`, of
/// those with the most points if that is enough.
pub fn among(spans: &[Span], has_prohibition: bool) -> Vec<usize> {
    let spans = &spans[..spans.len().min(MOST_COMPARED)];
    let scored = Vec::from_iter((0..spans.len()).filter_map(|at| Some((at, points(spans, at)?))));
    let evidence = scored
        .iter()
        .filter(|(at, _)| !shape::is_ordinary(spans[*at].text));
    let needed = evidence.map(|(_, points)| *points).fold(ENOUGH, i8::max);
    let is_guess = |(at, points): &&(usize, i8)| {
        spans[*at].blame >= Some(FORBIDDEN) || (*points >= needed && !has_prohibition)
    };
    scored.iter().filter(is_guess).map(|(at, _)| *at).collect()
}

fn points(spans: &[Span], at: usize) -> Option<i8> {
    let (span, later) = (spans[at].text, &spans[at + 1..]);
    let is_recommended = spans.iter().any(|other| other.is_fix && other.text == span);
    let blame = spans[at]
        .blame
        .filter(|_| !is_recommended && !shape::is_symptom(span))?;
    // Nothing else adds up to enough for a mere name, and most spans are that.
    if blame <= 0 && shape::is_name(span) && !span.contains(['.', ':']) {
        return None;
    }
    let is_minor = |span: &Span| shape::is_ordinary(span.text) || shape::is_file(span.text);
    let is_like_it = |other: &Span| shape::resembles(span, other.text);
    let (is_file, is_member, is_code) = (
        shape::is_file(span),
        shape::is_member(span),
        shape::is_code(span),
    );
    let signs = [
        // The more a span shows something done, the less likely is correct work to have it too.
        (is_code, 2),
        (is_member, 2),
        (is_file, -1),
        (shape::is_name(span) && !is_member && !is_file, -3),
        (shape::is_name(span) && blame <= 0, -2),
        // An entry tends to open with the mistake,
        (at == 0 || (at == 1 && is_minor(&spans[0])), 2),
        (is_code && spans[at].opens_sentence, 1),
        // and to go on to a fix that looks much like it.
        (later.iter().any(|other| other.is_fix), 1),
        (later.iter().any(is_like_it), 2),
        (
            later.iter().any(|other| other.is_fix && is_like_it(other)),
            4,
        ),
    ];
    let shown = signs.iter().filter(|(holds, _)| *holds);
    Some(blame + shown.map(|(_, points)| points).sum::<i8>())
}
