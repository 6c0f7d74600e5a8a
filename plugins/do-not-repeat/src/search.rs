//! Looks for one rule in one call: among its commands, the text that it adds, and its files.

use crate::call::Call;
use crate::language::shape;
use crate::paths;
use crate::pattern::{Budget, CommandPattern, Literal, find_regex, with_gaps};
use crate::rule::{Rule, Rules};
use crate::shell::Script;
use cerebrum::notation::Kind;
use cerebrum::{Regex, glob};
use std::collections::BTreeMap;
use std::ops::Range;

/// How far from a match its fix or safeguard may be, in bytes.
const NEARBY: usize = 500;

/// Where a rule matched.
pub struct Hit<'a> {
    /// `None` for the shell command.
    pub file: Option<&'a str>,
    /// Whether both the rule and the match are beyond doubt.
    pub firm: bool,
}

pub struct Search<'s, 'a> {
    pub call: &'s Call<'a>,
    pub rule: &'s Rule,
    pub entry: &'s Rules,
    pub budget: &'s Budget,
}

/// How often a span is in each text of the call's index.
type Counts = BTreeMap<usize, usize>;

impl<'a> Search<'_, 'a> {
    /// Where the call breaks the rule, or why the rule cannot be used.
    pub fn hits(&self) -> Result<Vec<Hit<'a>>, String> {
        let (kind, span) = (self.rule.kind, &self.rule.span);
        self.rule.check()?;
        let (run, counts) = match kind {
            Kind::Path => (None, Counts::new()),
            Kind::Regex => (None, self.count_regex()?),
            _ if !self.call.index.may_hold(span) => return Ok(Vec::new()),
            Kind::Text => (None, self.count_literal()),
            Kind::Command | Kind::Mention => (self.is_run(), self.count_literal()),
        };
        let hit = |file, sure| Hit {
            file,
            firm: self.rule.firm && sure,
        };
        let mut hits = Vec::from_iter((run == Some(true)).then(|| hit(None, true)));
        for place in self.places_that_gain(&counts) {
            hits.extend(match (kind, place) {
                (_, None) if run.is_some() => None,
                // A program's name counts only where it is run. An option or a statement counts
                // anywhere in the line.
                (Kind::Command, None) if span.starts_with(char::is_lowercase) => None,
                // A command in a file is documentation, unless the rule names such files.
                (Kind::Command, Some(_)) if self.rule.scope.is_empty() => None,
                // For "never use `any`", an argument that happens to be that word proves little.
                (Kind::Mention, None) if shape::is_plain_word(span) || shape::is_file(span) => {
                    Some(hit(None, false))
                }
                _ => Some(hit(place, true)),
            });
        }
        let named =
            (self.call.places.iter()).filter(|place| place.is_some_and(|path| self.names(path)));
        hits.extend(named.map(|place| hit(*place, true)));
        Ok(hits)
    }

    /// Whether the rule is about this file.
    fn names(&self, path: &str) -> bool {
        let span = &self.rule.span;
        let is_glob = || {
            span.contains('*')
                && shape::is_file(span)
                && span.contains(char::is_alphanumeric)
                && glob::check(span).is_ok()
        };
        let named = match self.rule.kind {
            _ if !self.budget.spend(50) => false,
            Kind::Path => self.glob_matches(span, path),
            Kind::Mention if is_glob() => self.glob_matches(span, path),
            Kind::Mention => paths::ends_with(path, span),
            _ => false,
        };
        named && self.in_scope(path)
    }

    fn in_scope(&self, path: &str) -> bool {
        let scope = &self.rule.scope;
        scope.is_empty() || scope.iter().any(|glob| self.glob_matches(glob, path))
    }

    /// Whether the rule applies to a command that runs in this folder. Only a command rule's scope
    /// can name folders; any other rule with a scope is about files alone.
    fn in_scope_of_folder(&self, folder: &str) -> bool {
        let Rule { kind, scope, .. } = self.rule;
        scope.is_empty() || (*kind == Kind::Command && self.in_scope(&format!("{folder}/")))
    }

    fn glob_matches(&self, glob: &str, path: &str) -> bool {
        let alternatives = (1 + glob.matches(',').count()).pow(2);
        let cost = path.len().saturating_mul(glob.len() * alternatives);
        self.budget.spend(cost.max(500)) && glob::matches(glob, path, self.call.project)
    }

    /// Whether the shell line runs the rule's command. The answer is `None` if it does not, and
    /// `Some(false)` if it does so only in a form that the entry allows.
    fn is_run(&self) -> Option<bool> {
        let (span, commands) = (&self.rule.span, self.call.commands);
        // A span like `eval()` is code. Parsed as a command, it would match the shell's own `eval`.
        let is_code =
            self.rule.kind == Kind::Mention && span.contains(['(', '{']) && !span.contains('$');
        if commands.is_empty() || is_code {
            return None;
        }
        let pattern = |span: &str| CommandPattern::new(&with_gaps(span));
        let runs = |line: &str, span: &str| {
            let (commands, pattern) = (Script::new(line, "/").commands, pattern(span));
            (0..commands.len()).any(|at| pattern.opens(&commands[at..]))
        };
        let narrows = |fix: &&String| {
            self.budget.spend(500 * (fix.len() + span.len())) && runs(fix, span) && !runs(span, fix)
        };
        let fixes: Vec<_> = (self.entry.fixes.iter().filter(narrows))
            .map(|fix| pattern(fix))
            .collect();
        let is_repeat = |at: usize| {
            // A fix may begin with the command before: `cd web && npm test`.
            let starts = [at, at.saturating_sub(1)].map(|start| &commands[start..]);
            !(fixes.iter()).any(|fix| starts.iter().any(|commands| fix.opens(commands)))
                && !self.is_guarded(&commands[at].words.join(" "))
                && self.in_scope_of_folder(&commands[at].cwd)
        };
        let cost = |at: &usize| {
            (4 + commands[*at].words.len()).saturating_mul(span.len() * (4 + 4 * fixes.len()))
        };
        let affordable = (0..commands.len()).take_while(|at| self.budget.spend(cost(at)));
        let mistake = pattern(span);
        let runs = affordable.filter(|at| mistake.opens(&commands[*at..]));
        runs.map(is_repeat).max()
    }

    fn applies_to(&self, place: Option<&str>) -> bool {
        match place {
            Some(path) => self.in_scope(path),
            None => self.in_scope_of_folder(self.call.cwd),
        }
    }

    /// Returns the places in which the call adds the span more often than it removes it.
    fn places_that_gain(&self, counts: &Counts) -> impl Iterator<Item = Option<&'a str>> {
        let places = &self.call.places;
        let lost = |number: usize| counts.get(&(places.len() + number)).unwrap_or(&0);
        let gained =
            (counts.range(..places.len())).filter(move |(number, count)| *count > lost(**number));
        (gained.map(|(number, _)| places[*number])).filter(|place| self.applies_to(*place))
    }

    fn count_regex(&self) -> Result<Counts, String> {
        let Call { index, places, .. } = self.call;
        let has_text = |number: &usize| self.budget.spend(20) && !index.texts[*number].is_empty();
        let wanted: Vec<_> = (0..places.len())
            .filter(|number| has_text(number) && self.applies_to(places[*number]))
            .flat_map(|number| [number, places.len() + number])
            .collect();
        let mut counts = Counts::new();
        if !wanted.is_empty() && self.budget.spend(2000 + 200 * self.rule.span.len()) {
            let count = |text| *counts.entry(text).or_default() += 1;
            let regex = Regex::new(&self.rule.span)?;
            find_regex(&regex, index, &wanted, self.budget, count)?;
        }
        Ok(counts)
    }

    fn count_literal(&self) -> Counts {
        let Call { index, places, .. } = self.call;
        let (added, removed) = index.texts[..2 * places.len()].split_at(places.len());
        // If the call removes nothing, counts do not matter, so the search can stop once each text
        // has a match.
        let enough = (self.budget.spend(10 * places.len())
            && removed.iter().all(|text| text.is_empty()))
        .then(|| added.iter().filter(|text| !text.is_empty()).count());
        let (literal, fixes) = self.literals();
        let mut counts = Counts::new();
        for (text, range) in literal.find(index, self.budget) {
            if text < 2 * places.len() && !self.is_exempt(index.texts[text], range, &fixes) {
                *counts.entry(text).or_default() += 1;
                if Some(counts.len()) == enough {
                    break;
                }
            }
        }
        counts
    }

    /// The rule's span, and those of the entry's fixes that contain it.
    fn literals(&self) -> (Literal, Vec<Literal>) {
        let span = &self.rule.span;
        let fixes = self.entry.fixes.iter().filter(|fix| *fix != span);
        // If `now(utc)` is the fix, then `now()` means a call without arguments.
        let call = span.strip_suffix(')');
        let any_arguments =
            !call.is_some_and(|call| fixes.clone().any(|fix| fix.starts_with(call)));
        let literal = match self.rule.kind {
            Kind::Text => Literal::new(span, any_arguments),
            _ => Literal::new(&with_gaps(span), any_arguments),
        };
        let contains = |fix: &&String| literal.find_in(fix, self.budget).next().is_some();
        let fixes = (fixes.filter(contains)).map(|fix| Literal::new(&with_gaps(fix), true));
        let fixes = fixes.collect();
        (literal, fixes)
    }

    /// Whether a match is part of a fix, or has a safeguard on its line.
    fn is_exempt(&self, text: &str, found: Range<usize>, fixes: &[Literal]) -> bool {
        if fixes.is_empty() && self.entry.safeguards.is_empty() {
            return false;
        }
        let before =
            &text[text.floor_char_boundary(found.start.saturating_sub(NEARBY))..found.start];
        let after = &text[found.end..text.floor_char_boundary(found.end + NEARBY)];
        let lead = before.rsplit('\n').next().unwrap_or(before).len();
        let line = &text[found.start - lead..found.end + after.find('\n').unwrap_or(after.len())];
        let covers = |fix: Range<usize>| fix.start <= lead && fix.end >= lead + found.len();
        (fixes.iter()).any(|fix| fix.find_in(line, self.budget).any(covers))
            || self.is_guarded(line)
            // Without budget a fix may have been missed, so the match is let through, not refused.
            || self.budget.is_spent()
    }

    fn is_guarded(&self, line: &str) -> bool {
        self.entry.safeguards.iter().any(|safeguard| {
            let safeguard = Literal::new(&with_gaps(safeguard), true);
            !self.budget.spend(1000) || safeguard.find_in(line, self.budget).next().is_some()
        })
    }
}
