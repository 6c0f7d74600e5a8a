//! Checks one tool call against all the rules.

use crate::call::{Call, Change};
use crate::markdown::{Entry, entries};
use crate::pattern::Budget;
use crate::rule::{Rule, Rules};
use crate::settings::{Mode, Settings};
use crate::shell::Script;
use crate::source::Source;
use std::cmp::Reverse;
use vaulthook_sdk::ToolCall;

/// The work that the user's own rules may cause, and the project's. Each has a budget to itself,
/// and together they stay well within the plugin's time limit.
const OWN_MILLIS: usize = 700;
const PROJECT_MILLIS: usize = 300;

/// A mistake that the call would repeat.
pub struct Repeat<'a> {
    pub source: &'a Source,
    pub entry: Entry<'a>,
    pub rule: Rule,
    /// `None` for the shell command.
    pub file: Option<String>,
    pub mode: Mode,
}

/// The repeats, gravest first. Rules that cannot be used are added to `problems`.
pub fn repeats<'a>(
    tool: &ToolCall,
    project: &str,
    sources: &'a [Source],
    settings: &Settings,
    problems: &mut Vec<String>,
) -> Vec<Repeat<'a>> {
    let script = Script::new(tool.shell_command.as_deref().unwrap_or_default(), &tool.cwd);
    let call = Call::new(&script, changes(tool, &script, sources), &tool.cwd, project);
    let budgets = [OWN_MILLIS, PROJECT_MILLIS].map(Budget::from_millis);
    let mut repeats = Vec::new();
    for source in sources {
        let budget = &budgets[usize::from(source.foreign)];
        for entry in entries(&source.text).unwrap_or_default() {
            if call.may_concern(entry.text) && budget.spend(1000 + 30 * entry.text.len()) {
                let rules = Rules::of(entry.text);
                for rule in rules.rules.iter().take_while(|_| budget.spend(2000)) {
                    let hits = call.hits(rule, &rules, budget).unwrap_or_else(|cause| {
                        problems.push(format!(
                            "the rule at {} is skipped: {cause}",
                            source.cite(entry.line)
                        ));
                        Vec::new()
                    });
                    let hits = hits.into_iter().take_while(|_| budget.spend(5000));
                    repeats.extend(hits.map(|hit| Repeat {
                        source,
                        entry,
                        rule: Rule {
                            firm: hit.firm,
                            ..rule.clone()
                        },
                        file: hit.file.map(str::to_owned),
                        mode: match hit.firm {
                            true => settings.mode(source.foreign, hit.file.is_none()),
                            false => Mode::Warn,
                        },
                    }));
                }
            }
            if budget.is_spent() {
                let file = crate::quote::printable(&source.location);
                problems.push(format!("{file} took too long to check, so its later rules were skipped; shorten it or simplify its regexes"));
                break;
            }
        }
    }
    repeats.sort_by_key(|repeat| {
        (
            Reverse(repeat.mode),
            repeat.source.foreign,
            !repeat.rule.firm,
        )
    });
    repeats
}

/// What the call writes. Recording a mistake is no repeat, and neither is deleting a file.
fn changes<'a>(tool: &'a ToolCall, script: &'a Script, sources: &[Source]) -> Vec<Change<'a>> {
    let edits = tool.edits.iter().filter(|edit| edit.action != "delete");
    let edits = edits.map(|edit| (&edit.path, &edit.removed, &edit.added));
    let writes = script
        .writes
        .iter()
        .map(|write| (&write.path, &write.removed, &write.added));
    let changes =
        edits
            .chain(writes)
            .map(|(path, removed, added)| match path.contains("/.wolf/") {
                // OpenWolf's notes, such as its bug log, describe mistakes.
                true => Change {
                    path,
                    removed: "",
                    added: "",
                },
                false => Change {
                    path,
                    removed,
                    added,
                },
            });
    changes
        .filter(|change| !sources.iter().any(|source| source.is_at(change.path)))
        .collect()
}
