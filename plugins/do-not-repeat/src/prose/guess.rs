//! Picks the spans that are probably the mistake, by points. A change to the points must keep
//! the scores that `tests/corpus.rs` requires.

use super::blame::FORBIDDEN;
use super::shape::{self, Shape, Shape::*};

/// The points from which a span is a guess.
const ENOUGH: i8 = 5;
/// Only so many of an entry's spans are compared with one another, which keeps it linear.
pub const MOST_COMPARED: usize = 32;

/// A code span, and what its sentence says of it.
pub struct Span<'a> {
    pub text: &'a str,
    pub shape: Shape,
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
    let evidence = scored.iter().filter(|(at, _)| spans[*at].shape != Ordinary);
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
    let is_like_it = |other: &Span| shape::resembles(span, other.text);
    let shape = spans[at].shape;
    let signs = [
        // The more a span shows something done, the less likely is correct work to have it too.
        (matches!(shape, Code | Member), 2),
        (shape == File, -1),
        (matches!(shape, Name | Ordinary), -3),
        (matches!(shape, Name | Member | Ordinary) && blame <= 0, -2),
        // An entry tends to open with the mistake,
        (
            at == 0 || (at == 1 && matches!(spans[0].shape, Ordinary | File)),
            2,
        ),
        (shape == Code && spans[at].opens_sentence, 1),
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
