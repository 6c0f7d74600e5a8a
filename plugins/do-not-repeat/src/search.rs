//! Looks for one rule in one call: among its commands, the text that it adds, and its files.

use crate::call::Call;
use crate::paths;
use crate::pattern::{Budget, CommandPattern, Fit, Literal, find_regex, with_gaps};
use crate::prose::shape;
use crate::rules::{Rule, Rules};
use crate::shell::{Dialect, Script};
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
    /// Whether it is the file's text that matched, and not its path.
    pub in_text: bool,
    /// Whether both the rule and the match are beyond doubt.
    pub firm: bool,
}

pub struct Search<'s, 'a> {
    pub call: &'s Call<'a>,
    pub rule: &'s Rule,
    pub entry: &'s Rules,
    /// The entry's words.
    pub text: &'s str,
    pub budget: &'s Budget,
}

/// How often a span is in each text of the call's index.
type Counts = BTreeMap<usize, usize>;

impl<'a> Search<'_, 'a> {
    /// Where the call breaks the rule, or why the rule cannot be used.
    pub fn hits(&self) -> Result<Vec<Hit<'a>>, String> {
        let (kind, span) = (self.rule.kind, &self.rule.span);
        self.rule.check()?;
        let counts = match kind {
            Kind::Regex => self.count_regex()?,
            Kind::Path => Counts::new(),
            _ if !self.call.index.may_hold(span) => Counts::new(),
            _ => self.count_literal(),
        };
        let run = matches!(kind, Kind::Command | Kind::Mention)
            .then(|| self.run())
            .flatten();
        let mut fits = Vec::from_iter(run.map(|fit| (None, false, fit)));
        fits.extend(
            self.places_that_gain(&counts)
                .map(|(number, place)| match place {
                    None if run == Some(Fit::No) => (None, false, Fit::No),
                    None => (None, false, self.fit_in_line()),
                    Some(_) if !self.rule.firm && self.adds_a_fix(number) => (place, true, Fit::No),
                    Some(path) => (place, true, self.fit_in_file(path)),
                }),
        );
        let named = self
            .call
            .places
            .iter()
            .filter(|place| place.is_some_and(|path| self.names(path)));
        fits.extend(named.map(|place| (*place, false, Fit::Yes)));
        // A guess must fit surely, while an exact rule also counts where it only perhaps fits.
        fits.retain(|(.., fit)| *fit == Fit::Yes || (*fit == Fit::Perhaps && self.rule.firm));
        let hit = |(file, in_text, fit)| Hit {
            file,
            in_text,
            firm: self.rule.firm && fit == Fit::Yes,
        };
        Ok(fits.into_iter().map(hit).collect())
    }

    /// What it means that a shell line has the span as text, though it does not run it.
    fn fit_in_line(&self) -> Fit {
        let span = &self.rule.span;
        match self.rule.kind {
            Kind::Text | Kind::Regex => Fit::Yes,
            _ if shape::is_command(span) => Fit::No,
            // A command that names a file need not change it.
            _ if shape::is_file(span) || span.starts_with('.') && !span.contains('(') => {
                Fit::Perhaps
            }
            _ => Fit::Yes,
        }
    }

    /// What it means that a file gains the span.
    fn fit_in_file(&self, path: &str) -> Fit {
        let Rule {
            kind,
            span,
            firm,
            scope,
            ..
        } = self.rule;
        match kind {
            _ if !firm && (shape::is_ordinary(span) || shape::is_file(span)) => Fit::No,
            _ if !firm && shape::is_option(span) => paths::is_script(path).into(),
            _ if !scope.is_empty() => Fit::Yes,
            _ if paths::is_documentation(path) => Fit::from(*firm && *kind != Kind::Command),
            // To write a command down is not yet to run it.
            Kind::Command if paths::is_script(path) || !shape::is_plain_word(span) => {
                if *firm {
                    Fit::Perhaps
                } else {
                    Fit::Yes
                }
            }
            Kind::Command => Fit::No,
            _ => Fit::Yes,
        }
    }

    /// Whether a place gains one of the entry's fixes too, which shows that its writer knows the lesson.
    fn adds_a_fix(&self, place: usize) -> bool {
        let index = &self.call.index;
        let mut fixes = self
            .entry
            .fixes
            .iter()
            .filter(|fix| !shape::is_ordinary(fix) && !self.rule.span.contains(*fix));
        fixes.any(|fix| {
            Literal::new(&with_gaps(fix), true)
                .find(index, self.budget)
                .any(|(text, _)| text == place)
        })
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
        self.budget.spend(cost.max(500)) && self.call.project.matches(glob, path)
    }

    /// How surely the shell line runs the rule's command. The answer is `None` if it does not, and
    /// `Fit::No` if it does so only in a form that the entry allows.
    fn run(&self) -> Option<Fit> {
        let (span, commands) = (&self.rule.span, self.call.commands);
        // A span like `eval()` is code. Parsed as a command, it would match the shell's own `eval`.
        let is_code = span.contains(['(', '{']) && !span.contains('$');
        if !self.call.may_run(span) || (is_code && self.rule.kind == Kind::Mention) {
            return None;
        }
        let runs = |line: &str, span: &str| {
            let commands = Script::new(line, Dialect::Posix, "/").commands;
            self.pattern(span).is_among(&commands)
        };
        let narrows = |fix: &&String| {
            self.budget.spend(500 * (fix.len() + span.len())) && runs(fix, span) && !runs(span, fix)
        };
        let fixes = Vec::from_iter(
            self.entry
                .fixes
                .iter()
                .filter(narrows)
                .map(|fix| self.pattern(fix)),
        );
        let is_repeat = |at: usize| {
            // A fix may begin with the command before: `cd web && npm test`.
            let starts = [at, at.saturating_sub(1)].map(|start| &commands[start..]);
            !(fixes.iter()).any(|fix| {
                starts
                    .iter()
                    .any(|commands| fix.opens(commands) == Fit::Yes)
            }) && !self.is_guarded(&commands[at].words.join(" "))
                && self.in_scope_of_folder(&commands[at].cwd)
        };
        let mistake = self.pattern(span);
        let affordable = (0..commands.len()).take_while(|_| self.budget.spend(200));
        let runs = affordable.map(|at| (at, mistake.opens(&commands[at..])));
        (runs.filter(|(_, fit)| *fit != Fit::No))
            .map(|(at, fit)| fit.min(is_repeat(at).into()))
            .max()
    }

    /// Whether the shell line runs one of the entry's fixes.
    pub fn runs_a_fix(&self) -> bool {
        let mut fixes = self.entry.fixes.iter().filter(|fix| self.call.may_run(fix));
        fixes.any(|fix| self.pattern(fix).is_among(self.call.commands))
    }

    fn pattern(&self, span: &str) -> CommandPattern<'_> {
        CommandPattern::new(span, self.text, self.budget)
    }

    fn applies_to(&self, place: Option<&str>) -> bool {
        match place {
            Some(path) => self.in_scope(path),
            None => self.in_scope_of_folder(self.call.cwd),
        }
    }

    /// Returns the places in which the call adds the span more often than it removes it. For a guess
    /// it must be new there.
    fn places_that_gain(&self, counts: &Counts) -> impl Iterator<Item = (usize, Option<&'a str>)> {
        let places = &self.call.places;
        let lost = |number: usize| counts.get(&(places.len() + number)).unwrap_or(&0);
        let gained = counts.range(..places.len()).filter(move |(number, count)| {
            *count > lost(**number) && (self.rule.firm || *lost(**number) == 0)
        });
        (gained.map(|(number, _)| (*number, places[*number])))
            .filter(|(_, place)| self.applies_to(*place))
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
