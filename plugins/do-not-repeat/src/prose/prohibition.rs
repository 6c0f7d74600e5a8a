//! Finds the plain prohibitions, which are the only prose that may refuse a call.

use super::cues::Cue::{self, *};
use std::ops::Range;

/// A list of spans that is forbidden in so many words.
pub struct Prohibition {
    pub verb: Option<Cue>,
    /// Whether a place follows, as in "never use `print()` in `*.py`". That narrows the prohibition,
    /// which stays plain only if the place is a glob.
    pub has_place: bool,
}

/// `list` is where some spans stand among the cues. Nothing but a verb may stand between them and the
/// word that forbids, and no condition before or after.
pub fn of(cues: &[Cue], list: Range<usize>) -> Option<Prohibition> {
    let (before, after) = (&cues[..list.start], &cues[list.end..]);
    let (earlier, verb, later) = match (before, after) {
        // "Never run `x`", "do not use `x`", and the Dutch "gebruik nooit `x`".
        ([earlier @ .., Never | Not, verb], _) if verb.is_verb() => (earlier, Some(verb), after),
        ([earlier @ .., verb, Never | Not], _) if verb.is_verb() => (earlier, Some(verb), after),
        // "Nooit `x` draaien", and "never `x`".
        ([earlier @ .., Never], [verb, later @ ..]) if verb.is_verb() && ends(later) => {
            (earlier, Some(verb), later)
        }
        ([earlier @ .., Never], _) => (earlier, None, after),
        // "Gebruik `x` niet", and "`x` must not be used".
        ([earlier @ .., verb], [Never | Not, later @ ..]) if verb.is_verb() => {
            (earlier, Some(verb), later)
        }
        (_, [Never | Not, verb, later @ ..])
            if verb.is_verb() && before.last().is_none_or(is_boundary) =>
        {
            (before, Some(verb), later)
        }
        _ => return None,
    };
    // After a subject the words only describe: "`init` never calls `x`".
    let has_subject = matches!(earlier, [.., Span | Other | Did | Omit]);
    let opening = earlier
        .iter()
        .rev()
        .take(LOOKED_BACK)
        .take_while(|cue| !matches!(cue, Stop | Break));
    let has_condition = opening.last() == Some(&Place);
    let has_place = matches!(later, [Place, Span, ..]);
    (!has_subject && !has_condition && (has_place || ends(later))).then_some(Prohibition {
        verb: verb.copied(),
        has_place,
    })
}

/// A quick test that is false if a span after these cues is not plainly forbidden, whatever else the
/// entry says.
pub fn may_follow(cues: &[Cue]) -> bool {
    !matches!(
        cues.last(),
        Some(Other | Fails | With | Did | Was | Wrong | Instead | Advise)
    )
}

/// This bound on a sentence's length keeps the time linear.
const LOOKED_BACK: usize = 32;

fn is_boundary(cue: &Cue) -> bool {
    matches!(cue, Stop | Break | Pause)
}

/// Whether the prohibition is complete where these cues begin.
fn ends(later: &[Cue]) -> bool {
    match later {
        [Pause, Place, ..] => later.get(2) == Some(&Span),
        [next, ..] => is_boundary(next) || matches!(next, Without | And | Use | Advise),
        [] => true,
    }
}
