//! How much an entry's words blame each span, in points.

use super::cues::Cue::{self, *};
use std::ops::Range;

/// "Never put `x` in a loop", "use `y` instead of `x`".
pub const FORBIDDEN: i8 = 6;
/// "Do not route the mail through `x`".
const NEARLY_FORBIDDEN: i8 = 3;
/// "The naive `x`".
const CALLED_WRONG: i8 = 4;
/// "Tried `x`", and as much again for "instead of `y`".
const TRIED: i8 = 3;
/// "`x` hangs", with at most one word between, and with more.
const FAILED: i8 = 3;
const FAILED_LATER: i8 = 1;
/// "Sorted it with `x`".
const MEANS: i8 = 1;
/// "In `x`" and "breaks `x`" say where the mistake was, or what it hurt.
const ONLY_INVOLVED: i8 = -1;

/// What the words say about one list of spans.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Stance {
    Blamed(i8),
    Recommended,
    /// It makes the mistake harmless: "never run `x` without `this`".
    Safeguard,
}

const NEUTRAL: Stance = Stance::Blamed(0);

/// Some spans that the entry speaks of as one, such as "`a` or `b`".
pub struct List {
    /// Where they stand among the cues.
    pub place: Range<usize>,
    /// Whether they are all too ordinary to be evidence.
    pub is_ordinary: bool,
    /// Whether the first is a mere name. An account of what was done goes on after one.
    pub is_name: bool,
}

/// What has been read of a clause. No cue reaches beyond one.
#[derive(Clone, Copy)]
struct Clause {
    /// What it says of its next span.
    stance: Stance,
    /// The number of its latest list.
    subject: Option<usize>,
    /// Whether it tells what was done.
    tells: bool,
}

const NEW_CLAUSE: Clause = Clause {
    stance: NEUTRAL,
    subject: None,
    tells: false,
};

pub fn stances(cues: &[Cue], lists: &[List]) -> Vec<Stance> {
    let (mut stances, mut clause, mut at) = (Vec::with_capacity(lists.len()), NEW_CLAUSE, 0);
    while let Some(&cue) = cues.get(at) {
        let before = at.checked_sub(1).map_or(Stop, |at| cues[at]);
        let next = cues.get(at + 1).copied().unwrap_or(Stop);
        let opens = matches!(before, Stop | Break | Pause | And | Advise);
        let advises = clause.stance == Stance::Recommended;
        let mut blame_subject = |more: i8| {
            if let Some(Stance::Blamed(points)) = clause.subject.map(|it| &mut stances[it]) {
                *points = points.saturating_add(more);
            }
        };
        match cue {
            Stop | Break => clause = NEW_CLAUSE,
            Span => {
                let (list, is_placed) = (&lists[stances.len()], before == Place);
                if !list.is_ordinary && !is_placed {
                    clause.subject = Some(stances.len());
                }
                stances.push(match clause.stance {
                    Stance::Blamed(TRIED) if is_placed && clause.tells => {
                        Stance::Blamed(TRIED + ONLY_INVOLVED)
                    }
                    Stance::Blamed(_) if is_placed => Stance::Blamed(ONLY_INVOLVED),
                    Stance::Blamed(points) if before == With && points > 0 => {
                        Stance::Blamed(points + MEANS)
                    }
                    stance => stance,
                });
                if !advises && !is_placed && !(clause.tells && (list.is_ordinary || list.is_name)) {
                    clause.stance = NEUTRAL;
                }
                at = list.place.end - 1;
            }
            // After a subject, these words only describe: "`init` never reads `x`".
            Never | Not if matches!(before, Span | Omit) => {}
            Never | Not if next.is_verb() => clause.stance = Stance::Blamed(FORBIDDEN),
            Never if next == Span => clause.stance = Stance::Blamed(FORBIDDEN),
            Not if next == Span && (before == Stop || (advises && opens)) => {
                clause.stance = Stance::Blamed(FORBIDDEN)
            }
            Never | Not if opens && before != Pause => {
                clause.stance = Stance::Blamed(NEARLY_FORBIDDEN)
            }
            // "Used `x` instead of `y`" is the other way round from "use `y` instead of `x`".
            Instead if clause.tells => {
                blame_subject(TRIED);
                clause.stance = Stance::Recommended;
            }
            Instead if advises => clause.stance = Stance::Blamed(FORBIDDEN),
            Did if clause.stance == NEUTRAL || before == Other => {
                (clause.stance, clause.tells) = (Stance::Blamed(TRIED), true);
            }
            Was if next == Span && clause.stance == NEUTRAL => {
                clause.stance = Stance::Blamed(TRIED)
            }
            Wrong if next == Span => clause.stance = Stance::Blamed(CALLED_WRONG),
            Fails => {
                let gap = clause
                    .subject
                    .map_or(&[][..], |it| &cues[lists[it].place.end..at]);
                let is_near = gap
                    .iter()
                    .filter(|cue| !matches!(cue, Pause | Place | Span))
                    .nth(1)
                    .is_none();
                blame_subject(if is_near { FAILED } else { FAILED_LATER });
                clause.subject = None;
                if !advises {
                    clause.stance = Stance::Blamed(ONLY_INVOLVED);
                }
            }
            Use | Run if opens => clause.stance = Stance::Recommended,
            Advise | Omit => {
                // "`x` must" makes it the lesson's topic.
                blame_subject(if before == Span { ONLY_INVOLVED } else { 0 });
                (clause.stance, clause.subject) = (Stance::Recommended, None);
            }
            Without => clause.stance = Stance::Safeguard,
            _ => {}
        }
        at += 1;
    }
    stances
}
