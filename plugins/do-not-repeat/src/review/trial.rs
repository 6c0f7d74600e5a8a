//! Tries a proposed rule before it is saved, with the search that the hook uses.

use super::past::Past;
use crate::call::{self, Call};
use crate::pattern::Budget;
use crate::project::Project;
use crate::rules::{Rule, Rules};
use crate::search::Search;
use crate::{paths, project_files, quote};
use cerebrum::notation::Kind;
use serde::Deserialize;
use vaulthook_sdk::ToolCall;

const MILLIS_FOR_A_CALL: usize = 100;
const MOST_SHOWN: usize = 5;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Examples {
    bad: String,
    good: String,
    /// The file to which both are written, for a rule about text.
    file: String,
}

pub struct Trial<'a> {
    /// Its one rule is the proposal.
    pub rules: &'a Rules,
    /// The entry's words.
    pub text: &'a str,
    pub project: &'a Project,
}

impl Trial<'_> {
    fn rule(&self) -> &Rule {
        &self.rules.rules[0]
    }

    pub fn on_examples(&self, Examples { bad, good, file }: &Examples) -> Result<(), String> {
        if bad.trim().is_empty() || good.trim().is_empty() {
            return Err("a rule needs a `bad` and a `good` example".into());
        }
        if file.is_empty() && !self.rule().scope.is_empty() {
            return Err(
                "a rule with `files` needs the `file` that the examples are written to".into(),
            );
        }
        let example = |text: &str| match self.rule().kind {
            Kind::Command => self.command(text),
            Kind::Path => self.edit(text, ""),
            _ => self.edit(if file.is_empty() { "example" } else { file }, text),
        };
        match (self.firmest(&example(bad))?, self.firmest(&example(good))?) {
            (Some(true), None) => Ok(()),
            (_, Some(_)) => {
                Err("not saved: the rule also matches the good example; narrow it".into())
            }
            (Some(false), _) => {
                Err("not saved: the rule would only doubt the bad example; spell it out".into())
            }
            (None, _) => Err("not saved: the rule does not match the bad example".into()),
        }
    }

    /// Says what the rule makes of this project's earlier calls. It is an error if it matches one
    /// that went through, unless the agent has seen those and calls them `mistakes`.
    pub fn on_the_past(&self, conversations: &[String], mistakes: bool) -> Result<String, String> {
        let (past, kind) = (Past::read(conversations), self.rule().kind);
        let (mut tried, mut failed, mut accepted) = (0, 0, Vec::new());
        for (line, went_through) in past.commands.iter().filter(|_| kind != Kind::Path) {
            tried += 1;
            match self.firmest(&self.command(line))? {
                Some(_) if *went_through => accepted.push(line),
                Some(_) => failed += 1,
                None => {}
            }
        }
        // A conversation keeps no edit's text, so a file counts as it is now.
        for file in past.files.iter().filter(|_| kind != Kind::Command) {
            let text = (kind != Kind::Path)
                .then(|| project_files::read(file))
                .flatten();
            tried += 1;
            accepted.extend(
                self.firmest(&self.edit(file, &text.unwrap_or_default()))?
                    .map(|_| file),
            );
        }
        let report = match tried {
            0 => "This project has no past calls to try it on.\n".into(),
            _ => format!(
                "Of {tried} past commands and edited files, it matches {failed} that failed or were stopped, and {} that went through.\n",
                accepted.len()
            ),
        };
        if accepted.is_empty() || mistakes {
            return Ok(report);
        }
        let shown = accepted.iter().take(MOST_SHOWN);
        let shown = String::from_iter(
            shown.map(|it| format!("- {}\n", quote::data(&quote::short(it, 200)))),
        );
        Err(format!(
            "not saved. {report}{shown}If those were fine, narrow the rule or mark the entry as advice. \
             If they were this mistake, call again with matches_are_mistakes=true."
        ))
    }

    /// `None` if the rule does not match, and otherwise whether it does so beyond doubt.
    fn firmest(&self, tool: &ToolCall) -> Result<Option<bool>, String> {
        let script = call::script(tool);
        let spans = self
            .rules
            .fixes
            .iter()
            .chain([&self.rule().span])
            .map(String::as_str);
        let search = Search {
            call: &Call::new(tool, &script, self.project, spans, |_| false),
            rule: self.rule(),
            entry: self.rules,
            text: self.text,
            budget: &Budget::from_millis(MILLIS_FOR_A_CALL),
        };
        Ok(search.hits()?.iter().map(|hit| hit.firm).max())
    }

    fn command(&self, line: &str) -> ToolCall {
        call::of_command(line, &self.project.dir)
    }

    fn edit(&self, path: &str, added: &str) -> ToolCall {
        call::of_edit(&paths::join(&self.project.dir, path), "", added)
    }
}
