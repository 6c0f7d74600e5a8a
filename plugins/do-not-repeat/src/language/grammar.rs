//! What each cue says about the spans near it.

use super::cue::{
    Cue::{self, *},
    is_boundary, is_verb,
};
use super::reach::{CLAUSE, Row};
use Verdict::*;

/// What the cues say about a span. If they disagree, the variant that is listed later wins.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub enum Verdict {
    Context,
    /// The subject of what may be a complaint.
    Hinted,
    /// The mistake, if the entry names no other.
    Suspect,
    /// In a clause that recommends.
    Advised,
    /// The mistake, even in a clause that recommends.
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

impl Verdict {
    pub fn is_fix(self) -> bool {
        matches!(self, Advised | Needed | Safeguard)
    }
}

/// For each span, the verdict and the verb of the prohibition that made it firm.
pub fn verdicts(cues: &[Cue]) -> Vec<(Verdict, Option<Cue>)> {
    let mut reader = Reader {
        row: Row(cues),
        verdicts: vec![(Context, None); cues.len()],
        after_remedy: false,
    };
    (0..cues.len()).for_each(|at| reader.apply(at));
    let judged = cues.iter().zip(reader.verdicts);
    judged
        .filter_map(|(cue, verdict)| (*cue == Span).then_some(verdict))
        .collect()
}

struct Reader<'a> {
    row: Row<'a>,
    verdicts: Vec<(Verdict, Option<Cue>)>,
    /// Whether the entry has turned to the solution, after which "used" tells of the fix.
    after_remedy: bool,
}

impl Reader<'_> {
    fn apply(&mut self, at: usize) {
        let (previous, next) = (self.row.before(at, 1), self.row.cue(at + 1));
        let opens = is_boundary(previous) || matches!(previous, And | Wrong);
        let denied = matches!(previous, Not | Never | Lacks | Without);
        match self.row.cue(at) {
            Never | Not => self.prohibit(at),
            Instead => self.contrast(at),
            Remedy => {
                self.after_remedy |= opens;
                self.advise(at);
            }
            Advise if !denied => {
                if previous == Span && is_boundary(next) {
                    self.mark_subject(at, 0, Advised);
                }
                self.advise(at);
            }
            Over if [previous, next] == [Span; 2]
                && matches!(self.row.lead(at), Some(Use | Advise)) =>
            {
                self.contrast(at)
            }
            Using if opens && !self.after_remedy => self.mark_object(at, 3, Suspect),
            // A complaint's verbs are too many to list, so any span that opens a sentence is a
            // hint.
            Span if self.row.opens_sentence(at) && !is_boundary(next) => self.mark(at, Hinted),
            Use if opens => self.advise(at),
            Good if !denied => self.mark_subject(at, 3, Advised),
            Did if self.after_remedy => self.advise(at),
            Did if opens => {
                self.mark_object(at, 4, Blamed);
                if let Some(object) = self.row.object(at, 8) {
                    self.mark(object.at, Hinted);
                }
            }
            Did if !denied => self.mark_object(at, 1, Suspect),
            Wrong | Poor if denied => {}
            Wrong | Poor if previous == Span => self.mark_subject(at, 0, Blamed),
            Wrong if self.row.object(at, 3).is_some() => self.mark_object(at, 3, Blamed),
            Poor if next == Span => self.mark(at + 1, Blamed),
            Bare if previous != Span && next == Span => self.mark(at + 1, Suspect),
            Wrong | Poor => self.mark_subject(at, 4, Suspect),
            Fails if next == Colon && self.row.subject(at, 8).is_none() => {
                self.mark_object(at, 3, Suspect)
            }
            Fails if !denied && next != Rejects => self.blame_subject(at),
            // The span may tell how a thing was done: "sorted them with `x`".
            With if next == Span && previous == Other => self.mark(at + 1, Hinted),
            // The span may be an example of what was done: "ran the whole suite (`x`)".
            Open if next == Span && self.row.lead(at) == Some(Did) => self.mark(at + 1, Hinted),
            Lacks => self.mark_subject(at, 2, Hinted),
            Rejects if !denied => self.mark_object(at, 1, Suspect),
            Replace if !denied => self.replace(at),
            Into if next == Span => {
                if previous != Stop {
                    self.mark_subject(at, 0, Blamed);
                }
                self.mark(at + 1, Needed);
            }
            Into => self.advise(at),
            Omit if denied || !matches!(previous, Advise | Remedy) => {
                self.mark_object(at, 3, Needed)
            }
            Without => {
                self.mark_object(at, 2, Safeguard);
                if next == Span {
                    self.mark_subject(at, 0, Hinted);
                }
            }
            _ => {}
        }
    }

    /// Reads a prohibition, such as "never run `x`", "use `y`, not `x`" or the Dutch "gebruik `x`
    /// nooit".
    fn prohibit(&mut self, at: usize) {
        let (previous, next) = (self.row.before(at, 1), self.row.cue(at + 1));
        let never = self.row.cue(at) == Never;
        // After a subject, "does not" and "never" describe: "`init` never reads `x`".
        let commands = !matches!(previous, Span | Other | Using);
        let verb = [next, previous].into_iter().find(|cue| is_verb(*cue));
        let object = self.row.object(at, 8);
        match object {
            // The Dutch "vergeet nooit `x`" (never forget `x`) asks for `x`.
            _ if previous == Omit => self.mark_object(at, 3, Needed),
            Some(object) if object.distance == 0 => {
                let firm = never || (commands && verb.is_some());
                if firm || !matches!(self.row.lead(at), Some(Lacks | Fails)) {
                    self.ban(object.at, firm, verb);
                }
            }
            _ if previous == Span => self.prohibit_subject(at),
            Some(object) if commands && (previous != And || never || verb.is_some()) => {
                self.mark_object(at, 3, Banned);
                self.mark_object(at, 8, Suspect);
                self.mark(object.at, Hinted);
            }
            None if is_verb(next) && is_boundary(self.row.cue(at + 2)) => {
                self.mark_subject(at, 6, Suspect);
            }
            _ => {}
        }
    }

    /// A prohibition that follows its object, as it does in Dutch and Chinese.
    fn prohibit_subject(&mut self, at: usize) {
        let first = self.row.first_of_list(at - 1);
        let (ahead, next) = (self.row.before(first, 1), self.row.cue(at + 1));
        // "Running `x` never finishes" only describes.
        let commands = is_verb(ahead) && (ahead == Use || next != Other);
        if commands && is_boundary(self.row.before(first, 2)) && !is_verb(next) {
            self.ban(first, true, Some(ahead));
        } else if is_verb(next) && is_boundary(ahead) {
            self.ban(first, true, Some(next));
        } else {
            self.mark(first, Hinted);
        }
    }

    fn ban(&mut self, first: usize, firm: bool, verb: Option<Cue>) {
        let last = self.row.list(first).last().copied().unwrap_or(first);
        // "Never run `a` with `b`" forbids neither of them alone.
        let paired = self.row.cue(last + 1) == With && self.row.cue(last + 2) == Span;
        for at in self.row.list(first) {
            let verdict = if firm && !paired { Firm } else { Banned };
            if verdict > self.verdicts[at].0 {
                self.verdicts[at] = (verdict, verb);
            }
        }
    }

    /// Blames the subject of "`x` hangs", and less surely that of "`x` on Windows hangs" or "`x`
    /// with a pipe hangs".
    fn blame_subject(&mut self, at: usize) {
        let Some(first) = self.row.subject(at, 8) else {
            return;
        };
        let end = self.row.list(first).last().map_or(at, |last| last + 1);
        let verdict = match (self.row.cue(end), at.saturating_sub(end)) {
            (_, 0) => Blamed,
            (_, 1) | (Place, ..=4) | (Open | Close, _) => Suspect,
            _ => Hinted,
        };
        self.mark(first, verdict);
    }

    /// Reads a contrast. `x` is the mistake both in "use `y` instead of `x`" and in "used `x`
    /// instead of `y`".
    fn contrast(&mut self, at: usize) {
        match self.row.lead(at) {
            Some(Did) if !self.after_remedy => {
                self.mark_subject(at, 4, Blamed);
                self.mark_object(at, 4, Needed);
            }
            Some(Lacks | Fails | Never) => {}
            _ => {
                self.mark_subject(at, 4, Advised);
                self.mark_object(at, 4, Banned);
            }
        }
    }

    /// Reads "replace `x` with `y`", in which `x` is the mistake and `y` the fix.
    fn replace(&mut self, at: usize) {
        let Some(old) = self.row.object(at, 2) else {
            return;
        };
        let link = self.row.list(old.at).last().map_or(at, |last| last + 1);
        if matches!(self.row.cue(link), With | Into | Break | Place)
            && self.row.cue(link + 1) == Span
        {
            self.mark(old.at, Blamed);
            self.mark(link + 1, Needed);
        }
    }

    /// Recommends the rest of the clause.
    fn advise(&mut self, at: usize) {
        let start = at + 1 + usize::from(self.row.cue(at + 1) == Colon);
        for at in start..start + CLAUSE {
            match self.row.cue(at) {
                Stop | Break | Never | Not | Instead => break,
                Span => self.mark(at, Advised),
                _ => {}
            }
        }
    }

    fn mark_object(&mut self, cue: usize, reach: usize, verdict: Verdict) {
        if let Some(object) = self.row.object(cue, reach).filter(|object| !object.placed) {
            self.mark(object.at, verdict);
        }
    }

    fn mark_subject(&mut self, cue: usize, reach: usize, verdict: Verdict) {
        if let Some(first) = self.row.subject(cue, reach) {
            self.mark(first, verdict);
        }
    }

    fn mark(&mut self, first: usize, verdict: Verdict) {
        for at in self.row.list(first) {
            if verdict > self.verdicts[at].0 {
                self.verdicts[at].0 = verdict;
            }
        }
    }
}
