//! Tells the mistake from the fix and from mere context, by how an entry speaks of each span.

mod cues;
mod grammar;
#[cfg(test)]
mod tests;

use crate::markdown::Piece;
pub use cues::Cue;
use grammar::Verdict;

/// Only so many of an entry's fixes are compared with its other spans.
pub const MOST_FIXES: usize = 16;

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
    let cues = cues::read(pieces);
    let verdicts = grammar::verdicts(&cues);
    let judged = || spans.iter().copied().zip(verdicts.iter().map(|(v, _)| *v));
    let is_fix = |verdict| {
        matches!(
            verdict,
            Verdict::Advised | Verdict::Needed | Verdict::Safeguard
        )
    };
    let fixes = judged().enumerate().filter(|(_, (_, v))| is_fix(*v));
    let fixes: Vec<_> = fixes
        .map(|(at, (span, _))| (at, span))
        .take(MOST_FIXES)
        .collect();
    let recommended = |span| fixes.iter().any(|(_, fix)| *fix == span);

    let roles = judged()
        .zip(&verdicts)
        .map(|((span, verdict), (_, verb))| match verdict {
            Verdict::Firm => Role::Firm(*verb),
            Verdict::Safeguard => Role::Safeguard,
            _ if is_fix(verdict) => Role::Fix,
            Verdict::Context | Verdict::Hinted => Role::Context,
            _ if recommended(span) || span.chars().nth(1).is_none() => Role::Context,
            Verdict::Suspect | Verdict::Blamed if is_plain_word(span) => Role::Context,
            Verdict::Suspect | Verdict::Blamed if is_symptom(span) => Role::Context,
            Verdict::Suspect if is_file(span) => Role::Context,
            _ => Role::Guess,
        });
    let mut roles: Vec<Role> = roles.collect();

    // An entry that recommends something is about a mistake. If no span was blamed, take one
    // that a later fix resembles, or else the first that drew a complaint.
    let blamed = |role: &Role| matches!(role, Role::Guess | Role::Firm(_));
    if !fixes.is_empty() && !roles.iter().any(blamed) {
        let open = |at: &usize| {
            let span = spans[*at];
            roles[*at] == Role::Context
                && !(is_plain_word(span) || is_symptom(span) || recommended(span))
        };
        let resembles_fix = |at: &usize| {
            (fixes.iter()).any(|(later, fix)| later > at && resembles(spans[*at], fix))
        };
        let hinted = |at: &usize| verdicts[*at].0 == Verdict::Hinted && !is_file(spans[*at]);
        let mut candidates = (0..spans.len()).filter(open).take(MOST_FIXES);
        if let Some(at) =
            (candidates.clone().find(resembles_fix)).or_else(|| candidates.find(hinted))
        {
            roles[at] = Role::Guess;
        }
    }
    roles
}

/// Whether a span is so ordinary that any file could hold it: `name`, `-p`.
pub fn is_plain_word(span: &str) -> bool {
    span.len() < 3 || span.bytes().skip(1).all(|byte| byte.is_ascii_lowercase())
}

/// Whether a span is an error's name or message, which follows from a mistake but is none.
fn is_symptom(span: &str) -> bool {
    let name = span.split([':', ' ']).next().unwrap_or(span);
    ["Error", "error", "Exception", "Warning"]
        .iter()
        .any(|suffix| name.ends_with(suffix))
}

/// Whether a span looks like a file or a folder, not like code.
pub fn is_file(span: &str) -> bool {
    let in_path = |c: char| c.is_alphanumeric() || "/._-*~@[]".contains(c);
    let extension = span.rsplit_once('.').map(|(_, extension)| extension);
    let is_extension = |text: &str| {
        (1..=4).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_lowercase())
    };
    span.chars().all(in_path) && (span.contains('/') || extension.is_some_and(is_extension))
}

/// Whether two spans are variants of one thing: what they share at their ends is at least half
/// of their mean length.
fn resembles(one: &str, other: &str) -> bool {
    let same = |(a, b): &(u8, u8)| a.eq_ignore_ascii_case(b);
    let start = one.bytes().zip(other.bytes()).take_while(same).count();
    let end = (one.bytes().rev().zip(other.bytes().rev()))
        .take_while(same)
        .count();
    // A name that the fix merely uses is no variant of it.
    (one.contains(' ') || !other.contains(one)) && 4 * (start + end) >= one.len() + other.len()
}
