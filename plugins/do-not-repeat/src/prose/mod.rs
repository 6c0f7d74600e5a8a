//! Tells the mistake from the fix and from mere context, by how an entry speaks of each span.
//!
//! The entry becomes a row of [`cues`]. A plain [`prohibition`] is firm. Any other span is a guess if
//! its [`blame`] and its [`shape`] together have enough points.

mod blame;
mod cues;
mod prohibition;
pub mod shape;
#[cfg(test)]
mod tests;

use blame::{List, Stance};
use cerebrum::Piece;
pub use cues::Cue;
use prohibition::Prohibition;

/// Only so many of an entry's spans are compared with one another, which keeps it linear.
pub const MOST_COMPARED: usize = 32;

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

/// The points from which a span is a guess.
const ENOUGH: i8 = 5;
/// For the first span, and for the second after a mere file or word. An entry tends to open with the mistake.
const FIRST: i8 = 2;
/// For a span that a fix follows, and for one that a fix much like it follows.
const BEFORE_A_FIX: i8 = 1;
const BEFORE_ITS_FIX: i8 = 5;

/// The role of each code span, in order.
pub fn roles(pieces: &[Piece]) -> Vec<Role> {
    let cues = cues::read(pieces);
    let spans = Vec::from_iter(pieces.iter().filter_map(|piece| piece.code.as_deref()));
    let lists = lists(&cues, &spans);
    if let Some(roles) = without_words(pieces, lists.len(), spans.len()) {
        return roles;
    }
    let (mut roles, mut blames) = (Vec::new(), Vec::new());
    for (list, stance) in lists.iter().zip(blame::stances(&cues, &lists)) {
        let (role, blame) = match (prohibition::of(&cues, list.place.clone()), stance) {
            (Some(Prohibition { verb, has_place }), _) => {
                (Role::Forbidden { verb, has_place }, None)
            }
            (_, Stance::Recommended) => (Role::Fix, None),
            (_, Stance::Safeguard) => (Role::Safeguard, None),
            (_, Stance::Blamed(blame)) => (Role::Context, Some(blame)),
        };
        for _ in cues[list.place.clone()]
            .iter()
            .filter(|cue| **cue == Cue::Span)
        {
            roles.push(role);
            blames.push(blame);
        }
    }
    for at in guesses(&spans, &roles, &blames) {
        roles[at] = Role::Guess;
    }
    roles
}

/// The spans that are all but forbidden, or else those with the most points if that is enough.
fn guesses(spans: &[&str], roles: &[Role], blames: &[Option<i8>]) -> Vec<usize> {
    let compared = 0..spans.len().min(MOST_COMPARED);
    let fixes = Vec::from_iter(compared.clone().filter(|at| roles[*at] == Role::Fix));
    let first = spans
        .iter()
        .position(|it| !shape::is_ordinary(it) && !shape::is_file(it));
    let points = |at: usize| {
        let (span, later) = (spans[at], fixes.iter().filter(|fix| **fix > at));
        let blame = blames[at].filter(|_| fixes.iter().all(|fix| spans[*fix] != span))?;
        let fix = later.map(|fix| match shape::resembles(span, spans[*fix]) {
            true => BEFORE_ITS_FIX,
            false => BEFORE_A_FIX,
        });
        let fix = fix.max().unwrap_or(0);
        // Correct code has the same names, so one that no word blames needs a fix that is like it.
        if shape::is_name(span) && blame <= 0 && fix < BEFORE_ITS_FIX {
            return None;
        }
        let order = if at <= first.unwrap_or(0).min(1) {
            FIRST
        } else {
            0
        };
        Some((at, blame, blame + shape::points(span) + order + fix))
    };
    let scored = Vec::from_iter(compared.filter_map(points).filter(|(_, blame, points)| {
        *points >= ENOUGH || (*blame >= blame::FORBIDDEN && *points > 0)
    }));
    let has_prohibition = roles
        .iter()
        .any(|role| matches!(role, Role::Forbidden { .. }));
    let evidence = scored
        .iter()
        .filter(|(at, ..)| !shape::is_ordinary(spans[*at]));
    let most = evidence.map(|(.., points)| *points).max().unwrap_or(0);
    let is_guess = |(_, blame, points): &&(_, i8, i8)| {
        *blame >= blame::FORBIDDEN || (*points >= most && !has_prohibition)
    };
    scored.iter().filter(is_guess).map(|(at, ..)| *at).collect()
}

/// Each span, or list of spans such as "`a`, `b` or `c`". In "`a`, `b` is better", `b` is no part of
/// the list, since it begins a new clause.
fn lists(cues: &[Cue], spans: &[&str]) -> Vec<List> {
    use Cue::*;
    let mut lists = Vec::<List>::new();
    for (at, span) in (0..cues.len()).filter(|at| cues[*at] == Span).zip(spans) {
        let is_joined = |list: &&mut List| match (&cues[list.place.end..at], cues.get(at + 1)) {
            ([And] | [Pause, And], _) => true,
            ([] | [Pause], after) => {
                matches!(after, None | Some(Stop | Break | Pause | And | Place))
            }
            _ => false,
        };
        let is_ordinary = shape::is_ordinary(span);
        match lists.last_mut().filter(is_joined) {
            Some(list) => {
                (list.place.end, list.is_ordinary) = (at + 1, list.is_ordinary && is_ordinary)
            }
            None => lists.push(List {
                place: at..at + 1,
                is_name: shape::is_name(span),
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
