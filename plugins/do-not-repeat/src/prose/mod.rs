//! Tells the mistake from the fix and from mere context, by how an entry speaks of each span.
//!
//! The entry becomes a row of [`cues`]. A plain [`prohibition`] is firm. Any other span may be a
//! [`guess`], by the [`blame`] that its sentence gives it and by its [`shape`].

mod blame;
mod cues;
mod guess;
mod prohibition;
pub mod shape;
#[cfg(test)]
mod tests;

use blame::{List, Stance};
use cerebrum::Piece;
pub use cues::Cue;
pub use guess::MOST_COMPARED;
use prohibition::Prohibition;
use shape::Shape;

/// What a span is to its entry.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Role {
    Context,
    Fix,
    /// Its absence is the mistake: "never run `x` without `this`".
    Safeguard,
    /// Probably the mistake.
    Guess,
    /// Forbidden in so many words, with the verb that was used, if any.
    Forbidden {
        verb: Option<Cue>,
        has_place: bool,
    },
}

/// The role of each code span, in order.
pub fn roles(pieces: &[Piece]) -> Vec<Role> {
    let cues = cues::read(pieces);
    let texts = Vec::from_iter(pieces.iter().filter_map(|piece| piece.code.as_deref()));
    let shapes = Vec::from_iter(texts.iter().map(|text| shape::of(text)));
    let lists = lists(&cues, &shapes);
    if let Some(roles) = without_words(pieces, lists.len(), texts.len()) {
        return roles;
    }
    let (mut roles, mut spans) = (Vec::new(), Vec::new());
    for (list, stance) in lists.iter().zip(blame::stances(&cues, &lists)) {
        let (role, blame) = match (prohibition::of(&cues, list.place.clone()), stance) {
            (Some(Prohibition { verb, has_place }), _) => {
                (Role::Forbidden { verb, has_place }, None)
            }
            (_, Stance::Recommended) => (Role::Fix, None),
            (_, Stance::Safeguard) => (Role::Safeguard, None),
            (_, Stance::Blamed(blame)) => (Role::Context, Some(blame)),
        };
        for at in list.place.clone().filter(|at| cues[*at] == Cue::Span) {
            spans.push(guess::Span {
                text: texts[roles.len()],
                shape: shapes[roles.len()],
                blame,
                is_fix: role == Role::Fix,
                opens_sentence: at == 0 || cues[at - 1] == Cue::Stop,
            });
            roles.push(role);
        }
    }
    let has_prohibition = roles
        .iter()
        .any(|role| matches!(role, Role::Forbidden { .. }));
    for at in guess::among(&spans, has_prohibition) {
        roles[at] = Role::Guess;
    }
    roles
}

/// A quick test that is false if a span, other than an entry's first, is not plainly forbidden.
pub fn may_forbid(piece: &Piece) -> bool {
    let cues = cues::read(std::slice::from_ref(piece));
    prohibition::may_follow(cues.strip_suffix(&[Cue::Span]).unwrap_or(&cues))
}

/// Each span, or list of spans such as "`a`, `b` or `c`". In "`a`, `b` is better", `b` is no part of
/// the list, since it begins a new clause.
fn lists(cues: &[Cue], shapes: &[Shape]) -> Vec<List> {
    use Cue::*;
    let mut lists = Vec::<List>::new();
    for (at, shape) in (0..cues.len()).filter(|at| cues[*at] == Span).zip(shapes) {
        let is_joined = |list: &&mut List| match (&cues[list.place.end..at], cues.get(at + 1)) {
            ([And] | [Pause, And], _) => true,
            ([] | [Pause], after) => {
                matches!(after, None | Some(Stop | Break | Pause | And | Place))
            }
            _ => false,
        };
        let is_ordinary = *shape == Shape::Ordinary;
        match lists.last_mut().filter(is_joined) {
            Some(list) => {
                (list.place.end, list.is_ordinary) = (at + 1, list.is_ordinary && is_ordinary)
            }
            None => lists.push(List {
                place: at..at + 1,
                is_name: matches!(shape, Shape::Name | Shape::Member),
                is_ordinary,
            }),
        }
    }
    lists
}

/// Gives the roles in an entry that has spans but no words. Such an entry forbids its spans, unless
/// they are a pair such as "`old` → `new`".
fn without_words(pieces: &[Piece], lists: usize, spans: usize) -> Option<Vec<Role>> {
    let (first, others) = pieces.split_first()?;
    // A date or a checkbox may come first.
    let opening = match first.prose.split_once([']', ')']) {
        Some((date, rest)) if date.trim_start_matches('*').starts_with(['[', '(']) => rest,
        _ => first.prose,
    };
    let mut prose = others.iter().map(|piece| piece.prose).chain([opening]);
    let forbidden = Role::Forbidden {
        verb: None,
        has_place: false,
    };
    match (lists, spans) {
        _ if prose
            .any(|prose| prose.contains(|c: char| c.is_alphabetic() || "✅✓".contains(c))) =>
        {
            None
        }
        (1, _) => Some(vec![forbidden; spans]),
        (2, 2) => Some(vec![Role::Guess, Role::Fix]),
        _ => None,
    }
}
