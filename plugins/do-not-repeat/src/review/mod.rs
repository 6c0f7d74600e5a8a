//! The commands behind `/review-rules`, in which the agent reads prose once and makes it exact.

mod past;
mod save;
mod trial;

use crate::project::Project;
use crate::rules::{Rulebook, Rules, reviews};
use crate::settings::Settings;
use cerebrum::notation::ADVICE;
use cerebrum::proposal::Avoid;
use serde::Deserialize;
use trial::{Examples, Trial};
use vaulthook_sdk::{Result, reply};

const PAGE_ENTRIES: usize = 20;
const ENTRY_BYTES: usize = 1500;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Page {
    offset: usize,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Proposal {
    entry: String,
    advice: bool,
    matches_are_mistakes: bool,
    #[serde(flatten)]
    avoid: Avoid,
    #[serde(flatten)]
    examples: Examples,
}

/// Answers `unreviewed_rules` with one page of the entries that await a review.
pub fn unreviewed(page: &Page, rulebook: &Rulebook) -> String {
    let all = Vec::from_iter(rulebook.unreviewed());
    let shown = Vec::from_iter(all.iter().skip(page.offset).take(PAGE_ENTRIES));
    let mut text = match (all.len(), shown.len()) {
        (0, _) => return "No entry awaits a review.".into(),
        (all, shown) => format!("Entries that await a review: {all}, of which {shown} follow.\n"),
    };
    for (lesson, found) in shown {
        let (id, cited) = (reviews::id(lesson.entry.text), lesson.cite_for_model());
        text += &format!(
            "\nentry {id}, at {cited}:\n{}\n",
            lesson.quote(0, ENTRY_BYTES)
        );
        let guesses = Vec::from_iter(found.rules.iter().map(|it| lesson.quote_span(&it.span, 80)));
        text.extend((!guesses.is_empty()).then(|| format!("Guessed: {}\n", guesses.join(", "))));
    }
    text
}

/// Answers `review_rule`: tries the proposed rule, and saves it if it passes.
pub fn review(
    proposal: &Proposal,
    rulebook: &Rulebook,
    project: &Project,
    settings: &Settings,
) -> Result<String> {
    let id = proposal.entry.trim().to_ascii_lowercase();
    let lesson = (rulebook
        .lessons()
        .find(|it| reviews::id(it.entry.text) == id))
    .ok_or("no entry has that id, so it may have changed; call unreviewed_rules again")?;
    let mut exact = lesson.rules()?.rules;
    exact.retain(|rule| rule.firm);
    let (review, report) = match (&proposal.avoid.rules()?[..], proposal.advice) {
        ([], true) if !exact.is_empty() => {
            return Err("that entry has an exact rule, which only the user should remove".into());
        }
        ([], true) if lesson.is_advice() => return Ok("That entry is advice already.".into()),
        ([], true) => (ADVICE.to_owned(), String::new()),
        ([proposed], false) => {
            let (review, text) = (proposed.sentence(), lesson.entry.text);
            let rules = &Rules::reviewed(text, &review)?;
            let new = rules
                .rules
                .first()
                .ok_or("that pattern cannot be written as a rule")?;
            if exact
                .iter()
                .any(|it| (it.kind, &it.span, &it.scope) == (new.kind, &new.span, &new.scope))
            {
                return Ok("That entry has this rule already.".into());
            }
            let trial = Trial {
                rules,
                text,
                project,
            };
            trial.on_examples(&proposal.examples)?;
            (
                review,
                trial.on_the_past(&settings.conversations, proposal.matches_are_mistakes)?,
            )
        }
        _ => {
            return Err(
                "give one avoid_ argument, or advice=true; call again for a further pattern".into(),
            );
        }
    };
    let (path, id) = save::save(&lesson, &review, settings)?;
    reply::notify(&format!("reviewed {}: {review}", lesson.cite()));
    let saved = format!("{report}Saved in {path}: {review}");
    Ok(match proposal.advice {
        true => saved,
        false => format!("{saved}\nFor a further pattern, the entry's id is {id}."),
    })
}
