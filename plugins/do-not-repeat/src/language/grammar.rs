//! What each cue says about the spans near it.

use super::cues::Cue::{self, *};

/// No cue reaches further than this many others, which keeps long entries linear.
const CLAUSE: usize = 32;

/// What the cues say about a span. Where they disagree, the later case wins.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub enum Verdict {
    Context,
    /// The mistake, if the entry names no other.
    Hinted,
    /// The mistake, unless it is recommended.
    Suspect,
    /// In a clause that recommends.
    Advised,
    /// The mistake, even in such a clause.
    Blamed,
    /// What the mistake left out, or what took its place.
    Needed,
    /// What makes the mistake harmless.
    Safeguard,
    /// What a prohibition is probably about.
    Banned,
    /// The direct object of a prohibition.
    Firm,
}

/// For each span, the verdict and the verb of the prohibition that made it firm.
pub fn verdicts(cues: &[Cue]) -> Vec<(Verdict, Option<Cue>)> {
    let only_spans = (cues.iter()).all(|cue| matches!(cue, Span | And) || is_boundary(*cue));
    let first = if only_spans {
        Verdict::Firm
    } else {
        Verdict::Context
    };
    let mut reader = Reader {
        cues,
        verdicts: vec![(first, None); cues.len()],
        mended: false,
    };
    (0..cues.len()).for_each(|at| reader.apply(at));
    let judged = cues.iter().zip(reader.verdicts);
    judged
        .filter_map(|(cue, verdict)| (*cue == Span).then_some(verdict))
        .collect()
}

fn is_boundary(cue: Cue) -> bool {
    matches!(cue, Stop | Break | Colon | Comma | Open | Close)
}

fn is_verb(cue: Cue) -> bool {
    matches!(cue, Use | Using | Edit | Commit)
}

/// A span that a cue reaches.
#[derive(Clone, Copy)]
struct Reached {
    at: usize,
    /// The words in between, not counting verbs of use.
    distance: usize,
    /// Whether it follows a word such as "in", and so is probably the setting.
    placed: bool,
}

struct Reader<'a> {
    cues: &'a [Cue],
    verdicts: Vec<(Verdict, Option<Cue>)>,
    /// Whether the entry has turned to the solution, after which "used" tells of the fix.
    mended: bool,
}

impl Reader<'_> {
    fn apply(&mut self, at: usize) {
        let (previous, next) = (self.before(at, 1), self.cue(at + 1));
        let opens = is_boundary(previous) || matches!(previous, And | Wrong);
        let denied = matches!(previous, Not | Never | Lacks | Without);
        match self.cues[at] {
            Never | Not => self.prohibit(at),
            Instead => self.contrast(at),
            Remedy => {
                self.mended |= opens;
                self.advise(at);
            }
            Advise if !denied => {
                if previous == Span {
                    self.mark_subject(at, 0, Verdict::Advised);
                }
                self.advise(at);
            }
            Use if opens => self.advise(at),
            Good if !denied => self.mark_subject(at, 3, Verdict::Advised),
            Did if self.mended => self.advise(at),
            Did if opens => {
                self.mark_object(at, 4, Verdict::Blamed);
                if let Some(object) = self.object(at, 8) {
                    self.mark(object.at, Verdict::Hinted);
                }
            }
            Did if !denied => self.mark_object(at, 1, Verdict::Suspect),
            Wrong | Poor if denied => {}
            Wrong if previous == Span => self.mark_subject(at, 0, Verdict::Blamed),
            Wrong if self.object(at, 3).is_some() => self.mark_object(at, 3, Verdict::Blamed),
            Poor | Bare if previous != Span && next == Span => {
                self.mark_object(at, 0, Verdict::Suspect)
            }
            Wrong | Poor => self.mark_subject(at, 4, Verdict::Suspect),
            Fails if !denied && next != Rejects => {
                let near = if previous == Span {
                    Verdict::Blamed
                } else {
                    Verdict::Suspect
                };
                self.mark_subject(at, 3, near);
                self.mark_subject(at, 8, Verdict::Hinted);
            }
            Lacks => self.mark_subject(at, 2, Verdict::Hinted),
            Rejects if !denied => self.mark_object(at, 1, Verdict::Suspect),
            Replace if !denied => self.replace(at),
            Into if next == Span => {
                self.mark_subject(at, 1, Verdict::Suspect);
                self.mark(at + 1, Verdict::Needed);
            }
            Into => self.advise(at),
            Omit if denied || !matches!(previous, Advise | Remedy) => {
                self.mark_object(at, 3, Verdict::Needed)
            }
            Without => {
                self.mark_object(at, 2, Verdict::Safeguard);
                if next == Span {
                    self.mark_subject(at, 0, Verdict::Hinted);
                }
            }
            _ => {}
        }
    }

    /// "Never run `x`", "use `y`, not `x`", "gebruik `x` nooit".
    fn prohibit(&mut self, at: usize) {
        let (previous, next) = (self.before(at, 1), self.cue(at + 1));
        let never = self.cues[at] == Never;
        // After a subject, "does not" and "never" describe: "`init` never reads `x`".
        let commands = !matches!(previous, Span | Other);
        let verb = [next, previous].into_iter().find(|cue| is_verb(*cue));
        let object = self.object(at, 8);
        match object {
            // "Vergeet nooit `x`" asks for `x`.
            _ if previous == Omit => self.mark_object(at, 3, Verdict::Needed),
            Some(object) if object.distance == 0 => {
                let firm = never || (commands && verb.is_some());
                if firm || !matches!(self.lead(at), Some(Lacks | Fails)) {
                    self.ban(object.at, firm, verb);
                }
            }
            _ if previous == Span => self.prohibit_subject(at),
            Some(_) if commands => {
                self.mark_object(at, 8, Verdict::Suspect);
                self.mark_object(at, 3, Verdict::Banned);
            }
            None if is_verb(next) && is_boundary(self.cue(at + 2)) => {
                self.mark_subject(at, 6, Verdict::Suspect);
            }
            _ => {}
        }
    }

    /// A prohibition that follows its object, as it does in Dutch and Chinese.
    fn prohibit_subject(&mut self, at: usize) {
        let first = self.first_of_list(at - 1);
        let (ahead, next) = (self.before(first, 1), self.cue(at + 1));
        if is_verb(ahead) && is_boundary(self.before(first, 2)) && !is_verb(next) {
            self.ban(first, true, Some(ahead));
        } else if is_verb(next) && is_boundary(ahead) {
            self.ban(first, true, Some(next));
        } else {
            self.mark(first, Verdict::Hinted);
        }
    }

    fn ban(&mut self, first: usize, firm: bool, verb: Option<Cue>) {
        let last = self.list(first).last().copied().unwrap_or(first);
        // "Never run `a` with `b`" forbids neither of them alone.
        let paired = self.cue(last + 1) == With && self.cue(last + 2) == Span;
        for at in self.list(first) {
            let verdict = if firm && !paired {
                Verdict::Firm
            } else {
                Verdict::Banned
            };
            if verdict > self.verdicts[at].0 {
                self.verdicts[at] = (verdict, verb);
            }
        }
    }

    /// "Use `y` instead of `x`", but "used `x` instead of `y`".
    fn contrast(&mut self, at: usize) {
        match self.lead(at) {
            Some(Did) if !self.mended => {
                self.mark_subject(at, 4, Verdict::Blamed);
                self.mark_object(at, 4, Verdict::Needed);
            }
            Some(Lacks | Fails | Never) => {}
            _ => {
                self.mark_subject(at, 4, Verdict::Advised);
                self.mark_object(at, 4, Verdict::Banned);
            }
        }
    }

    /// The nearest cue before this one that shows whether the sentence advises, tells or describes.
    fn lead(&self, at: usize) -> Option<Cue> {
        let earlier = (1..CLAUSE).map(|back| self.before(at, back));
        (earlier.take_while(|cue| *cue != Stop))
            .find(|cue| matches!(cue, Use | Advise | Remedy | Did | Lacks | Fails | Never))
    }

    /// "Replace `x` with `y`".
    fn replace(&mut self, at: usize) {
        let Some(old) = self.object(at, 2) else {
            return;
        };
        let link = self.list(old.at).last().map_or(at, |last| last + 1);
        if matches!(self.cue(link), With | Into | Break | Place) && self.cue(link + 1) == Span {
            self.mark(old.at, Verdict::Blamed);
            self.mark(link + 1, Verdict::Needed);
        }
    }

    /// Recommends the rest of the clause.
    fn advise(&mut self, at: usize) {
        let start = at + 1 + usize::from(self.cue(at + 1) == Colon);
        for at in start..start + CLAUSE {
            match self.cue(at) {
                Stop | Break | Never | Not | Instead => break,
                Span => self.mark(at, Verdict::Advised),
                _ => {}
            }
        }
    }

    /// The first span after a cue in its clause, at most `reach` words away.
    fn object(&self, cue: usize, reach: usize) -> Option<Reached> {
        let (mut distance, mut placed) = (0, false);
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
                With | Open => (distance, placed) = (distance + 1, false),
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

    /// The span that a cue speaks of: the nearest before it that is not the setting.
    fn subject(&self, cue: usize, reach: usize) -> Option<usize> {
        let (mut distance, mut aside, mut in_aside) = (0, None, false);
        for at in (cue.saturating_sub(CLAUSE)..cue).rev() {
            match self.cues[at] {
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

    fn mark_object(&mut self, cue: usize, reach: usize, verdict: Verdict) {
        if let Some(object) = self.object(cue, reach).filter(|object| !object.placed) {
            self.mark(object.at, verdict);
        }
    }

    fn mark_subject(&mut self, cue: usize, reach: usize, verdict: Verdict) {
        if let Some(first) = self.subject(cue, reach) {
            self.mark(first, verdict);
        }
    }

    fn mark(&mut self, first: usize, verdict: Verdict) {
        for at in self.list(first) {
            if verdict > self.verdicts[at].0 {
                self.verdicts[at].0 = verdict;
            }
        }
    }

    /// The spans of "`a`, `b` or `c`". In "`a`, `b` is better", `b` begins a new clause.
    fn list(&self, first: usize) -> Vec<usize> {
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

    fn first_of_list(&self, last: usize) -> usize {
        let joined = |at: &usize| {
            let in_list =
                self.before(*at, 1) == And || (*at < last && self.before(*at, 1) == Comma);
            (in_list && self.before(*at, 2) == Span).then(|| at - 2)
        };
        let spans = std::iter::successors(Some(last), joined).take(CLAUSE);
        spans.last().unwrap_or(last)
    }

    fn cue(&self, at: usize) -> Cue {
        self.cues.get(at).copied().unwrap_or(Stop)
    }

    fn before(&self, at: usize, back: usize) -> Cue {
        at.checked_sub(back).map_or(Stop, |at| self.cues[at])
    }
}
