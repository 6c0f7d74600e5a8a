//! Stops a guess from warning once the project's accepted work contradicts it.
//!
//! What is learnt is kept in the vault's state, for each project and span. It is only a cache: without
//! it, a guess warns a few more times.

use crate::check::{Findings, Repeat};
use crate::pattern::{Budget, Literal, with_gaps};
use crate::project::Project;
use crate::prose::shape;
use crate::rules::{Lesson, Rule};
use crate::{paths, project_files};
use serde::{Deserialize, Serialize};
use vaulthook_sdk::state::{self, Lifetime};
use vaulthook_sdk::{project, reply};

/// A guess is muted once this many of the project's files hold it.
const HOLDERS: usize = 3;
/// It is also muted once it has matched this many commands or paths, and its fix was not run since.
const CALLS: usize = 5;
/// A loop of retries in one session must not mute a guess, so only this many of its calls count.
const CALLS_OF_A_SESSION: usize = 2;
const REMEMBERED_FILES: usize = 8;
/// No answer has room for more guesses than this, and each may read some files.
const MOST_GUESSES: usize = 12;

/// What is known of one guess in this project.
#[derive(Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Record {
    /// The files that it was last written to, from the project's top.
    files: Vec<String>,
    /// How many files held it when it last matched.
    holders: usize,
    /// For each call that it matched, the hash of the session's id.
    calls: Vec<u32>,
}

/// Removes the guesses that are muted, and records what the call shows about each.
pub fn apply(findings: &mut Findings, project: &Project, session: &str) {
    for rule in &findings.heeded {
        update(rule, |record| record.calls.clear());
    }
    let mut guesses = 0;
    findings.repeats.retain(|repeat| {
        repeat.rule.firm || {
            guesses += 1;
            guesses <= MOST_GUESSES && still_warns(repeat, project, session)
        }
    });
}

/// Why a guess no longer warns, if it does not.
pub fn reason(lesson: &Lesson, rule: &Rule) -> Option<String> {
    let everyday = is_everyday_name(lesson, rule).then(|| "other entries use this name too".into());
    everyday.or_else(|| Record::of(rule).reason())
}

fn still_warns(repeat: &Repeat, project: &Project, session: &str) -> bool {
    let Repeat { lesson, rule, .. } = repeat;
    if is_everyday_name(lesson, rule) {
        return false;
    }
    update(rule, |record| {
        let was_muted = record.reason().is_some();
        let is_new = match repeat.file.as_deref().filter(|_| repeat.in_text) {
            Some(file) => {
                (project.paths_of(file).last()).is_none_or(|it| record.add_file(it, rule))
            }
            None => {
                record.add_call(notes::hash(session) as u32);
                true
            }
        };
        let reason = record.reason();
        if let Some(reason) = reason.as_ref().filter(|_| !was_muted) {
            let (span, cited) = (lesson.quote_span(&rule.span, 60), lesson.cite());
            reply::notify(&format!(
                "muted the guess {span} ({cited}), as {reason}; if it is a mistake, /review-rules makes it exact"
            ));
        }
        is_new && reason.is_none()
    })
}

/// Whether a guess is only a name, and one by which the file speaks of other matters too.
fn is_everyday_name(lesson: &Lesson, rule: &Rule) -> bool {
    let (note, entry) = (&lesson.file.text, lesson.entry);
    let others = [&note[..entry.at], &note[entry.at + entry.text.len()..]];
    let is_name = shape::is_name(&rule.span) && !shape::is_plain_word(&rule.span);
    let name = rule.span.trim_end_matches("()");
    is_name
        && others
            .iter()
            .map(|text| mentions(name, text))
            .sum::<usize>()
            >= 2
}

fn mentions(span: &str, text: &str) -> usize {
    let (literal, budget) = (
        Literal::new(&with_gaps(span), true),
        Budget::from_millis(20),
    );
    literal.find_in(text, &budget).take(2).count()
}

/// A change that cannot be stored is lost, and the call is judged all the same.
fn update<T>(rule: &Rule, change: impl FnOnce(&mut Record) -> T) -> T {
    let stored = Record::of(rule);
    let mut record = stored.clone();
    let outcome = change(&mut record);
    if record != stored {
        let json = serde_json::to_string(&record).unwrap_or_default();
        let _ = state::set(Lifetime::Vault, &key(rule), &json);
    }
    outcome
}

fn key(rule: &Rule) -> String {
    let id = project::id().unwrap_or_default();
    format!("guess {:x}", notes::hash(&format!("{id}\n{}", rule.span)))
}

impl Record {
    fn of(rule: &Rule) -> Self {
        let stored = state::get(Lifetime::Vault, &key(rule)).unwrap_or_default();
        serde_json::from_str(&stored).unwrap_or_default()
    }

    fn reason(&self) -> Option<String> {
        match (self.holders >= HOLDERS, self.calls.len() >= CALLS) {
            (true, _) => Some(format!("{HOLDERS} or more of the project's files hold it")),
            (_, true) => Some(format!("it came up {CALLS} times, in several sessions")),
            _ => None,
        }
    }

    fn add_call(&mut self, session: u32) {
        let earlier = self.calls.iter().filter(|it| **it == session).count();
        if earlier < CALLS_OF_A_SESSION && self.calls.len() < CALLS {
            self.calls.push(session);
        }
    }

    /// Counts the files that hold the guess now, among those that were warned about and those beside
    /// this one. So an edit that was refused or corrected does not count. Returns whether the guess
    /// is new to this file.
    fn add_file(&mut self, file: &str, rule: &Rule) -> bool {
        let holds =
            |file: &str| project_files::read(file).is_some_and(|it| mentions(&rule.span, &it) > 0);
        let mut others = std::mem::take(&mut self.files);
        let remembered = others.len();
        let beside = project_files::beside(file).into_iter();
        let beside = Vec::from_iter(
            beside.filter(|it| !others.contains(it) && !paths::is_documentation(it)),
        );
        others.extend(beside);
        let is_held = holds(file);
        (self.files, self.holders) = (vec![file.into()], usize::from(is_held));
        for (number, other) in others.into_iter().enumerate().filter(|it| it.1 != file) {
            if self.holders < HOLDERS && holds(&other) {
                self.holders += 1;
                self.files.insert(0, other);
            } else if number < remembered {
                self.files.push(other);
            }
        }
        self.files.truncate(REMEMBERED_FILES);
        !is_held
    }
}
