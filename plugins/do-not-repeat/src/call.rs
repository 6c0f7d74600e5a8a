//! A tool call, reduced to what can repeat a mistake, and the search for a rule in it.

use crate::markdown::pieces;
use crate::pattern::{Budget, CommandPattern, Index, Literal, Regex, with_gaps};
use crate::rule::{Kind, Rule, Rules, notation};
use crate::shell::Script;
use crate::{language, paths};
use std::collections::BTreeMap;
use std::ops::Range;

/// The index holds the shell line first, and then each change's added and removed text.
const SHELL: usize = 0;

/// A change to one file, by an editing tool or by the shell.
pub struct Change<'a> {
    pub path: &'a str,
    pub removed: &'a str,
    pub added: &'a str,
}

pub struct Call<'a> {
    script: &'a Script,
    changes: Vec<Change<'a>>,
    cwd: &'a str,
    project: &'a str,
    index: Index<'a>,
}

/// Where a rule matched.
#[derive(Debug, PartialEq)]
pub struct Hit<'a> {
    /// `None` for the shell command.
    pub file: Option<&'a str>,
    /// Whether both the rule and the match are beyond doubt.
    pub firm: bool,
}

impl<'a> Call<'a> {
    pub fn new(
        script: &'a Script,
        changes: Vec<Change<'a>>,
        cwd: &'a str,
        project: &'a str,
    ) -> Self {
        let mut texts = vec![&*script.text];
        texts.extend(
            changes
                .iter()
                .flat_map(|change| [change.added, change.removed]),
        );
        // These are not searched as text, but `may_concern` must know their words.
        texts.extend(changes.iter().map(|change| change.path));
        texts.extend(
            script
                .commands
                .iter()
                .flat_map(|command| &command.words)
                .map(String::as_str),
        );
        let index = Index::new(texts);
        Self {
            script,
            changes,
            cwd,
            project,
            index,
        }
    }

    /// False if the entry cannot match, which spares us reading its language.
    pub fn may_concern(&self, entry: &str) -> bool {
        pieces(entry).any(|piece| {
            piece.code.is_some_and(|span| {
                self.index.may_hold(&span)
                    || matches!(notation(piece.prose), Some(Kind::Regex | Kind::Path))
            })
        })
    }

    /// Where the call breaks one rule of an entry, or why the rule cannot be used.
    pub fn hits(
        &self,
        rule: &Rule,
        entry: &Rules,
        budget: &Budget,
    ) -> Result<Vec<Hit<'a>>, String> {
        rule.check()?;
        if !matches!(rule.kind, Kind::Regex | Kind::Path) && !self.index.may_hold(&rule.span) {
            return Ok(Vec::new());
        }
        let search = Search {
            call: self,
            rule,
            entry,
            budget,
        };
        let hit = |file, sure| Hit {
            file,
            firm: rule.firm && sure,
        };
        let mut hits = Vec::new();
        let runs = matches!(rule.kind, Kind::Command | Kind::Mention)
            .then(|| search.is_run())
            .flatten();
        hits.extend((runs == Some(true)).then(|| hit(None, true)));
        for file in search.added_to()? {
            // In "never use `any`", an argument that happens to be that word proves little.
            let doubtful = rule.kind == Kind::Mention
                && file.is_none()
                && (language::is_plain_word(&rule.span) || language::is_file(&rule.span));
            if file.is_some() || (runs.is_none() && rule.kind != Kind::Command) {
                hits.push(hit(file, !doubtful));
            }
        }
        let changed = self.changes.iter().map(|change| change.path);
        if matches!(rule.kind, Kind::Path | Kind::Mention) {
            hits.extend(
                changed
                    .filter(|path| search.names(path))
                    .map(|path| hit(Some(path), true)),
            );
        }
        Ok(hits)
    }
}

/// The search for one rule.
struct Search<'s, 'a> {
    call: &'s Call<'a>,
    rule: &'s Rule,
    entry: &'s Rules,
    budget: &'s Budget,
}

impl<'a> Search<'_, 'a> {
    fn glob_matches(&self, glob: &str, path: &str) -> bool {
        let alternatives = (1 + glob.matches(',').count()).pow(2);
        self.budget
            .spend(500 + path.len().saturating_mul(glob.len() * alternatives))
            && paths::matches(glob, path, self.call.project)
    }

    fn in_scope(&self, path: &str) -> bool {
        let scope = &self.rule.scope;
        scope.is_empty() || scope.iter().any(|glob| self.glob_matches(glob, path))
    }

    /// Whether the rule is about this file.
    fn names(&self, path: &str) -> bool {
        let span = &self.rule.span;
        let is_glob = || {
            span.contains('*')
                && language::is_file(span)
                && span.contains(char::is_alphanumeric)
                && paths::check_glob(span).is_ok()
        };
        let named = match self.rule.kind {
            Kind::Path => self.glob_matches(span, path),
            _ => {
                self.budget.spend(50) && paths::ends_with(path, span)
                    || (is_glob() && self.glob_matches(span, path))
            }
        };
        named && self.in_scope(path)
    }

    /// `None` if the line has no such command, and false if it has it only in a harmless form.
    fn is_run(&self) -> Option<bool> {
        let (span, commands) = (&self.rule.span, &self.call.script.commands);
        // The shell would read `eval()` as its own `eval`.
        let is_code =
            self.rule.kind == Kind::Mention && span.contains(['(', '{']) && !span.contains('$');
        if commands.is_empty() || is_code {
            return None;
        }
        let pattern = CommandPattern::new(&with_gaps(span));
        let fixes = self.entry.fixes.iter().filter(|fix| {
            let runs = |line: &str, pattern: &CommandPattern| {
                let commands = Script::new(line, "/").commands;
                (0..commands.len()).any(|at| pattern.opens(&commands[at..]))
            };
            self.budget.spend(20_000)
                && runs(fix, &pattern)
                && !runs(span, &CommandPattern::new(&with_gaps(fix)))
        });
        let fixes: Vec<_> = fixes
            .map(|fix| CommandPattern::new(&with_gaps(fix)))
            .collect();
        let cost = |at: &usize| {
            (commands[*at].words.len() * span.len()).saturating_mul(4 + 4 * fixes.len())
        };
        let affordable = (0..commands.len()).take_while(|at| self.budget.spend(cost(at)));
        let matching = affordable.filter(|at| pattern.opens(&commands[*at..]));
        let verdicts = matching.map(|at| {
            // A fix may begin with the command before: `cd web && npm test`.
            let fixed = fixes.iter().any(|fix| {
                fix.opens(&commands[at..]) || fix.opens(&commands[at.saturating_sub(1)..])
            });
            !fixed
                && !self.is_guarded(&commands[at].words.join(" "))
                && self.in_scope(&format!("{}/", commands[at].cwd))
        });
        verdicts.max()
    }

    fn is_guarded(&self, line: &str) -> bool {
        let present = |guard: &String| {
            self.budget.spend(500 + line.len())
                && Literal::new(&with_gaps(guard), true)
                    .find_in(line)
                    .next()
                    .is_some()
        };
        self.entry.safeguards.iter().any(present)
    }

    /// The files, or `None` for the shell line, that hold the span more often than they did.
    fn added_to(&self) -> Result<Vec<Option<&'a str>>, String> {
        let Call { index, changes, .. } = self.call;
        let Rule {
            kind, span, scope, ..
        } = self.rule;
        let file = |text: usize| text.checked_sub(1).map(|text| changes[text / 2].path);
        let applies = |text: &usize| match file(*text) {
            Some(path) => self.in_scope(path),
            None => self.in_scope(&format!("{}/", self.call.cwd)),
        };
        let texts = 1 + 2 * changes.len();
        let mut counts = BTreeMap::<usize, usize>::new();
        match kind {
            Kind::Path => {}
            // A command in a file is documentation, unless the rule names such files.
            Kind::Command if scope.is_empty() => {}
            Kind::Regex if !self.budget.spend(2000 + 200 * span.len()) => {}
            Kind::Regex => {
                let wanted = (0..texts).filter(applies);
                Regex::new(span)?.find(index, wanted, self.budget, |text, _| {
                    *counts.entry(text).or_default() += 1
                })?;
            }
            _ => {
                let (literal, fixes) = self.literals();
                let mut seen = Vec::new();
                literal.find(index, self.budget, |text, range| {
                    // Nothing is taken away from the shell line or from a new file, so one is enough.
                    let settled = seen.last() == Some(&text)
                        && (text == SHELL || (text % 2 == 1 && index.texts[text + 1].is_empty()));
                    if text < texts
                        && !settled
                        && !self.is_excused(index.texts[text], range, &fixes)
                    {
                        *counts.entry(text).or_default() += 1;
                        seen = vec![text];
                    }
                });
            }
        }
        let removed = |text: usize| counts.get(&(text + 1)).copied().unwrap_or(0);
        let grown = counts.iter().filter(|(text, count)| {
            **text == SHELL || (**text % 2 == 1 && **count > removed(**text))
        });
        Ok(grown
            .map(|(text, _)| *text)
            .filter(applies)
            .map(file)
            .collect())
    }

    /// The rule's span, and those of the entry's fixes that contain it.
    fn literals(&self) -> (Literal, Vec<Literal>) {
        let (span, fixes) = (&self.rule.span, &self.entry.fixes);
        // If `now(utc)` is the fix, then `now()` means a call without arguments.
        let same_call = |fix: &String| {
            span.strip_suffix(')')
                .is_some_and(|call| fix != span && fix.starts_with(call))
        };
        let exact = self.rule.kind == Kind::Text;
        let pattern = if exact { span.clone() } else { with_gaps(span) };
        let literal = Literal::new(&pattern, !fixes.iter().any(same_call));
        let fixes = fixes
            .iter()
            .filter(|fix| *fix != span && literal.find_in(fix).next().is_some());
        let fixes = fixes
            .map(|fix| Literal::new(&with_gaps(fix), true))
            .collect();
        (literal, fixes)
    }

    /// Whether a match is part of a fix, or has a safeguard on its line.
    fn is_excused(&self, text: &str, found: Range<usize>, fixes: &[Literal]) -> bool {
        const NEARBY: usize = 500;
        if fixes.is_empty() && self.entry.safeguards.is_empty() {
            return false;
        }
        let before =
            &text[text.floor_char_boundary(found.start.saturating_sub(NEARBY))..found.start];
        let after = &text[found.end..text.floor_char_boundary(found.end + NEARBY)];
        let lead = before.rsplit('\n').next().unwrap_or(before).len();
        let line = &text[found.start - lead..found.end + after.find('\n').unwrap_or(after.len())];
        let covers = |fix: Range<usize>| fix.start <= lead && fix.end >= lead + found.len();
        !self
            .budget
            .spend((200 + 4 * line.len()) * (1 + fixes.len()))
            || fixes.iter().any(|fix| fix.find_in(line).any(covers))
            || self.is_guarded(line)
    }
}
