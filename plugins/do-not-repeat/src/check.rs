//! Checks one tool call against all the rules.

use crate::call::{self, Call};
use crate::pattern::Budget;
use crate::project::Project;
use crate::quote;
use crate::rules::{Lesson, Rule, Rulebook};
use crate::search::Search;
use crate::settings::{Mode, Settings};
use crate::shell::MOST_WORDS;
use cerebrum::{Piece, notation};
use rustc_hash::FxBuildHasher;
use std::cmp::Reverse;
use std::hash::BuildHasher;
use vaulthook_sdk::ToolCall;

/// The time that the user's own rules may take, and the time for the project's. They are separate
/// so that a project cannot use up the time for the user's rules, and their sum is well within the
/// plugin's limit.
const OWN_MILLIS: usize = 700;
const PROJECT_MILLIS: usize = 300;

/// A mistake that the call would repeat.
pub struct Repeat<'a> {
    pub lesson: Lesson<'a>,
    /// The hash of the entry's words, which stays the same when its line moves.
    pub id: u64,
    pub rule: Rule,
    /// Whether both the rule and the match are beyond doubt.
    firm: bool,
    /// `None` for the shell command.
    pub file: Option<String>,
    /// Whether it is the file's text that matched, and not its path.
    pub in_text: bool,
    pub mode: Mode,
}

#[derive(Default)]
pub struct Findings<'a> {
    /// Those with the strictest mode come first.
    pub repeats: Vec<Repeat<'a>>,
    /// The guesses whose fix the call runs.
    pub heeded: Vec<Rule>,
}

/// `lessons` are those of the `rulebook`. Rules that cannot be used are added to `problems`.
pub fn findings<'a>(
    tool: &ToolCall,
    project: &Project,
    rulebook: &Rulebook,
    lessons: &[Lesson<'a>],
    settings: &Settings,
    problems: &mut Vec<String>,
) -> Findings<'a> {
    let mut pieces = Vec::new();
    let with_pieces = |lesson: Lesson<'a>| {
        let (start, review) = (pieces.len(), lesson.review.map(|review| review.text));
        let texts = review.into_iter().chain([lesson.entry.text]);
        pieces.extend(
            texts
                .flat_map(cerebrum::pieces)
                .filter(|piece| piece.code.is_some()),
        );
        (lesson, start..pieces.len())
    };
    let mut lessons = Vec::from_iter(lessons.iter().copied().map(with_pieces));
    let mut found = Findings::default();
    if pieces.is_empty() {
        return found;
    }
    let (script, spans) = (call::script(tool), pieces.iter().map(Piece::span));
    problems.extend(
        script
            .is_cut()
            .then(|| format!("a command line is checked only up to about {MOST_WORDS} words")),
    );
    let call = Call::new(tool, &script, project, spans, |path| {
        rulebook.has_file_at(path)
    });
    lessons.retain(|(_, own)| call.may_concern(&pieces[own.clone()]));
    // The notation goes first, so that no amount of prose can use up its time.
    let is_prose = |piece: &Piece| notation::announced(piece.prose).is_none();
    lessons.sort_by_cached_key(|(_, own)| pieces[own.clone()].iter().all(is_prose));
    let budgets = [PROJECT_MILLIS, OWN_MILLIS].map(Budget::from_millis);
    for (lesson, _) in lessons {
        let budget = &budgets[usize::from(lesson.is_own())];
        if budget.is_spent() {
            continue;
        }
        let causes = found.add(lesson, &call, budget, settings).into_iter();
        problems.extend(causes.map(|it| format!("the rule at {} is skipped: {it}", lesson.cite())));
        if budget.is_spent() {
            let file = quote::line(&lesson.file.location);
            let advice = "shorten it or simplify its regexes";
            // This problem goes first, because only the first few are shown and it affects many
            // rules.
            let problem = format!("{file} took too long, so its later rules are skipped; {advice}");
            problems.insert(0, problem);
        }
    }
    (found.repeats).sort_by_key(|it| (Reverse(it.mode), !it.lesson.is_own(), !it.firm));
    found
}

impl<'a> Findings<'a> {
    /// Looks for each of a lesson's rules, and returns why some cannot be used.
    fn add(
        &mut self,
        lesson: Lesson<'a>,
        call: &Call,
        budget: &Budget,
        settings: &Settings,
    ) -> Vec<String> {
        let (text, mut causes) = (lesson.entry.text, Vec::new());
        let entry = &lesson
            .rules()
            .map_err(|it| causes.push(it))
            .unwrap_or_default();
        budget.spend(1000 + 40 * text.len());
        let id = FxBuildHasher.hash_one(text);
        let is_affordable = |rule: &&Rule| budget.spend(2000 * (1 + rule.scope.len()));
        for rule in entry
            .rules
            .iter()
            .filter(|rule| rule.firm || !call.is_bulk)
            .take_while(is_affordable)
        {
            let search = Search {
                call,
                rule,
                entry,
                text,
                budget,
            };
            let hits = search
                .hits()
                .map_err(|it| causes.push(it))
                .unwrap_or_default();
            if hits.is_empty() && !rule.firm && search.runs_a_fix() {
                self.heeded.push(rule.clone());
            }
            budget.spend(5000 * hits.len());
            self.repeats.extend(hits.into_iter().map(|hit| Repeat {
                lesson,
                id,
                rule: rule.clone(),
                firm: hit.firm,
                file: hit.file.map(str::to_owned),
                in_text: hit.in_text,
                mode: settings.mode(hit.firm, lesson.is_own(), hit.file.is_none()),
            }));
        }
        causes
    }
}
