//! Checks one tool call against all the rules.

use crate::call::Call;
use crate::pattern::Budget;
use crate::quote;
use crate::rule::{Rule, Rules};
use crate::rules_file::RulesFile;
use crate::search::{Hit, Search};
use crate::settings::{Mode, Settings};
use crate::shell::Script;
use cerebrum::Entry;
use rustc_hash::FxBuildHasher;
use std::cmp::Reverse;
use std::hash::BuildHasher;
use vaulthook_sdk::ToolCall;

/// The time that the user's own rules may take, and the time for the project's. They are separate
/// so that a project cannot starve the user's rules, and their sum is well within the plugin's
/// limit.
const OWN_MILLIS: usize = 700;
const PROJECT_MILLIS: usize = 300;

/// A mistake that the call would repeat.
pub struct Repeat<'a> {
    pub source: &'a RulesFile,
    pub entry: Entry<'a>,
    /// The hash of the entry's words, which stays the same when its line moves.
    pub lesson: u64,
    pub rule: Rule,
    /// Whether both the rule and the match are beyond doubt.
    firm: bool,
    /// `None` for the shell command.
    pub file: Option<String>,
    pub mode: Mode,
}

/// The repeats, gravest first. Rules that cannot be used are added to `problems`.
pub fn repeats<'a>(
    tool: &ToolCall,
    project: &str,
    sources: &'a [RulesFile],
    settings: &Settings,
    problems: &mut Vec<String>,
) -> Vec<Repeat<'a>> {
    let entries_of = |source: &'a RulesFile| source.entries().unwrap_or_default();
    let entries: Vec<_> = sources.iter().map(entries_of).collect();
    if entries.iter().all(Vec::is_empty) {
        return Vec::new();
    }
    let script = Script::new(tool.shell_command.as_deref().unwrap_or_default(), &tool.cwd);
    let is_rules_file = |path: &str| sources.iter().any(|source| source.is_at(path));
    let call = Call::new(tool, &script, project, is_rules_file);
    let budgets = [OWN_MILLIS, PROJECT_MILLIS].map(Budget::from_millis);
    let mut repeats = Vec::new();
    for (source, entries) in sources.iter().zip(entries) {
        let budget = &budgets[usize::from(source.in_project)];
        let relevant = entries.into_iter().filter(|it| call.may_concern(it.text));
        for entry in relevant.take_while(|_| !budget.is_spent()) {
            let mut skip = |cause: String| {
                let cited = source.cite(entry.line);
                problems.push(format!("the rule at {cited} is skipped: {cause}"));
            };
            let Ok(rules) = Rules::of(entry.text).map_err(&mut skip) else {
                continue;
            };
            budget.spend(1000 + 40 * entry.text.len());
            let lesson = FxBuildHasher.hash_one(entry.text);
            let is_affordable = |rule: &&Rule| budget.spend(2000 * (1 + rule.scope.len()));
            for rule in rules.rules.iter().take_while(is_affordable) {
                let search = Search {
                    call: &call,
                    rule,
                    entry: &rules,
                    budget,
                };
                let hits = search.hits().map_err(&mut skip).unwrap_or_default();
                budget.spend(5000 * hits.len());
                repeats.extend(hits.into_iter().map(|Hit { file, firm }| Repeat {
                    source,
                    entry,
                    lesson,
                    rule: rule.clone(),
                    firm,
                    file: file.map(str::to_owned),
                    mode: settings.mode(firm, source.in_project, file.is_none()),
                }));
            }
        }
        if budget.is_spent() {
            let file = quote::line(&source.location);
            let advice = "shorten it or simplify its regexes";
            // This problem goes first, because only the first few are shown and it affects many
            // rules.
            let problem = format!("{file} took too long, so its later rules are skipped; {advice}");
            problems.insert(0, problem);
        }
    }
    repeats.sort_by_key(|it| (Reverse(it.mode), it.source.in_project, !it.firm));
    repeats
}
