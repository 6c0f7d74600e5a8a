//! Tells the mistake from the fix and from mere context, by how an entry speaks of each span.

mod cue;
mod grammar;
mod lexer;
mod reach;
pub mod shape;
mod table;
#[cfg(test)]
mod tests;

use cerebrum::Piece;
pub use cue::Cue;
use grammar::Verdict;
use shape::{is_file, is_member, is_name, is_plain_word, is_symptom, resembles};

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
    Firm(Option<Cue>),
}

/// The role of each code span, in order.
pub fn roles(pieces: &[Piece]) -> Vec<Role> {
    let spans: Vec<&str> = pieces.iter().filter_map(|p| p.code.as_deref()).collect();
    if let Some(roles) = without_words(pieces) {
        return roles;
    }
    let verdicts = grammar::verdicts(&table::read(pieces));
    let compared = 0..spans.len().min(MOST_COMPARED);
    let fixes = Vec::from_iter(compared.clone().filter(|at| verdicts[*at].0.is_fix()));
    let is_recommended = |span: &str| fixes.iter().any(|fix| spans[*fix] == span);
    // A name that the entry repeats is its subject and not the mistake: correct code uses it too.
    let is_topic = |span: &str| {
        let mentions = compared.clone().filter(|at| spans[*at].contains(span));
        is_name(span) && mentions.count() > 1
    };
    let is_credible = |span: &str| {
        !(is_recommended(span) || is_plain_word(span) || is_symptom(span) || is_topic(span))
    };
    let role = |at: usize| {
        let (span, (verdict, verb)) = (spans[at], verdicts[at]);
        match verdict {
            Verdict::Firm => Role::Firm(verb),
            Verdict::Safeguard => Role::Safeguard,
            _ if verdict.is_fix() => Role::Fix,
            Verdict::Banned if !is_recommended(span) && span.len() > 1 => Role::Guess,
            Verdict::Blamed if is_credible(span) && !is_consequence(span, at) => Role::Guess,
            _ => Role::Context,
        }
    };
    let mut roles: Vec<Role> = (0..spans.len()).map(role).collect();
    let is_mistake = |role: &Role| matches!(role, Role::Guess | Role::Firm(_));
    if roles.iter().any(is_mistake) {
        return roles;
    }

    // No span was blamed outright, so take at most one on weaker evidence. The weaker it is,
    // the more the span itself must look like something done rather than a thing's name.
    let evidence = |at: usize| {
        let (span, verdict) = (spans[at], verdicts[at].0);
        let is_use = !is_name(span) && !is_file(span);
        let mut later_fixes = fixes.iter().filter(|fix| **fix > at);
        let has_fix = fixes.last().is_some_and(|fix| *fix > at);
        match verdict {
            _ if verdict.is_fix() || !is_credible(span) => None,
            Verdict::Suspect if is_use => Some(0),
            _ if later_fixes.any(|fix| resembles(span, spans[*fix])) => Some(1),
            Verdict::Hinted if at == 0 && (is_use || has_fix && is_member(span)) => Some(2),
            Verdict::Suspect if !is_file(span) && !is_consequence(span, at) => Some(3),
            Verdict::Hinted if is_use && has_fix => Some(4),
            _ => None,
        }
    };
    let candidates = compared.clone().filter_map(|at| Some((evidence(at)?, at)));
    if let Some((_, at)) = candidates.min() {
        roles[at] = Role::Guess;
    }
    roles
}

/// Whether a span is probably something that the mistake damaged. An account of a mistake names the
/// mistake early, and the affected files and names after it.
fn is_consequence(span: &str, at: usize) -> bool {
    (at > 0 && is_file(span)) || (at > 1 && is_name(span))
}

/// Gives the roles in an entry that has spans but no words. Such an entry forbids its spans, unless
/// they are a pair such as "`old` → `new`".
fn without_words(pieces: &[Piece]) -> Option<Vec<Role>> {
    let (first, others) = pieces.split_first()?;
    // A date or a checkbox may come first.
    let opening = match first.prose.split_once([']', ')']) {
        Some((date, rest)) if date.trim_start_matches('*').starts_with(['[', '(']) => rest,
        _ => first.prose,
    };
    let mut prose = others.iter().map(|piece| piece.prose).chain([opening]);
    if prose.any(|prose| prose.contains(|c: char| c.is_alphabetic() || "✅✓".contains(c))) {
        return None;
    }
    let spans: Vec<_> = pieces.iter().filter(|piece| piece.code.is_some()).collect();
    let is_listed = |piece: &&Piece| matches!(piece.prose.trim(), "" | "," | "/" | "、");
    match &spans[..] {
        [_, rest @ ..] if rest.iter().all(is_listed) => Some(vec![Role::Firm(None); spans.len()]),
        [_, _] => Some(vec![Role::Guess, Role::Fix]),
        _ => None,
    }
}
