//! Which spans a cue reaches in its clause.

use super::cue::{
    Cue::{self, *},
    is_boundary,
};

/// A cue affects no span that is more than this many cues away, which keeps the time linear in an
/// entry's length.
pub const CLAUSE: usize = 32;

/// A span that a cue reaches.
#[derive(Clone, Copy)]
pub struct Reached {
    pub at: usize,
    /// The words in between, not counting verbs of use.
    pub distance: usize,
    /// Whether the span follows a word such as "in", and so probably only says where something
    /// happened.
    pub placed: bool,
}

/// An entry as a row of cues.
#[derive(Clone, Copy)]
pub struct Row<'a>(pub &'a [Cue]);

impl Row<'_> {
    /// The nearest cue before this one that shows whether the sentence advises, tells or describes.
    pub fn lead(&self, at: usize) -> Option<Cue> {
        let earlier = (1..CLAUSE).map(|back| self.before(at, back));
        (earlier.take_while(|cue| *cue != Stop))
            .find(|cue| matches!(cue, Use | Advise | Remedy | Did | Lacks | Fails | Never))
    }

    /// The first span after a cue in its clause, at most `reach` words away.
    pub fn object(&self, cue: usize, reach: usize) -> Option<Reached> {
        let (mut distance, mut placed, mut in_aside) = (0, false, false);
        for at in cue + 1..cue + CLAUSE {
            match self.cue(at) {
                Span => {
                    return Some(Reached {
                        at,
                        distance,
                        placed,
                    });
                }
                Colon if distance == 0 => {}
                Use | Using | Edit | Commit | Poor | Bare if distance == 0 => {}
                Place => (distance, placed) = (distance + 1, true),
                With => (distance, placed) = (distance + 1, false),
                Open => (distance, placed, in_aside) = (distance + 1, false, true),
                Close if in_aside => in_aside = false,
                Stop | Break | Colon | Comma | Close => break,
                Never | Not | Instead | Advise | Into | Omit | Without | Fails | Lacks => break,
                _ => distance += 1,
            }
            if distance > reach {
                break;
            }
        }
        None
    }

    /// Finds the span that a cue speaks of: the nearest before it that does not just say where or
    /// when.
    pub fn subject(&self, cue: usize, reach: usize) -> Option<usize> {
        let (mut distance, mut aside, mut in_aside) = (0, None, false);
        for at in (cue.saturating_sub(CLAUSE)..cue).rev() {
            match self.0[at] {
                Close => in_aside = true,
                Open if in_aside => in_aside = false,
                Span if in_aside => aside = Some(self.first_of_list(at)),
                _ if in_aside => {}
                Span => {
                    let first = self.first_of_list(at);
                    if !matches!(self.before(first, 1), Place | Without | Fails) {
                        return Some(first);
                    }
                }
                // "`x`, which hangs" and "`x`: it hangs" still speak of `x`.
                Stop | Break | Colon | Comma | Open | And if at + 1 == cue => {}
                Stop | Break | Colon | Comma | Open | And => break,
                _ if distance == reach => break,
                _ => distance += 1,
            }
        }
        aside
    }

    /// Returns the spans of a list like "`a`, `b` or `c`". In "`a`, `b` is better", `b` is not part
    /// of the list, since it begins a new clause.
    pub fn list(&self, first: usize) -> Vec<usize> {
        let next = |at: &usize| match [1, 2, 3].map(|ahead| self.cue(at + ahead)) {
            [And, Span, _] => Some(at + 2),
            [Comma, And, Span] => Some(at + 3),
            [Comma, Span, after] if is_boundary(after) || matches!(after, And | Place) => {
                Some(at + 2)
            }
            _ => None,
        };
        std::iter::successors(Some(first), next)
            .take(CLAUSE)
            .collect()
    }

    pub fn first_of_list(&self, last: usize) -> usize {
        let joined = |at: &usize| {
            let in_list =
                self.before(*at, 1) == And || (*at < last && self.before(*at, 1) == Comma);
            (in_list && self.before(*at, 2) == Span).then(|| at - 2)
        };
        let spans = std::iter::successors(Some(last), joined).take(CLAUSE);
        spans.last().unwrap_or(last)
    }

    /// Whether at most a couple of words come before this cue in its sentence.
    pub fn opens_sentence(&self, at: usize) -> bool {
        let mut earlier = (1..=3).map(|back| self.before(at, back));
        let placed = matches!(self.before(at, 1), Place | With);
        !placed
            && earlier.find(|cue| !matches!(cue, Other | Place | Open | Close | Colon))
                == Some(Stop)
    }

    pub fn cue(&self, at: usize) -> Cue {
        self.0.get(at).copied().unwrap_or(Stop)
    }

    pub fn before(&self, at: usize, back: usize) -> Cue {
        at.checked_sub(back).map_or(Stop, |at| self.0[at])
    }
}
