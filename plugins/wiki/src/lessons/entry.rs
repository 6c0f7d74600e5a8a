//! One new entry for a note of lessons, in the layout that the note already has.

use crate::{edit, wording};
use cerebrum::proposal::{Avoid, Rule};
use cerebrum::{Entry, Topic};
use notes::outline::Section;
use notes::time::date_in;
use vaulthook_sdk::Result;

/// The longest lesson. It is kept short because it is quoted to the model whenever it applies.
const MAX_CHARS: usize = 1000;

pub struct Lesson {
    topic: Topic,
    pub text: String,
    rules: Vec<Rule>,
}

impl Lesson {
    pub fn new(topic: Topic, text: &str, avoid: &Avoid) -> Result<Self> {
        let text = edit::item(text);
        if !(1..=MAX_CHARS).contains(&text.chars().count()) {
            return Err(format!("`text` needs 1 to {MAX_CHARS} characters").into());
        }
        let rules = avoid.rules()?;
        let problem = match (topic, rules.is_empty()) {
            (Topic::DoNotRepeat, true) => {
                "do-not-repeat needs avoid_text, avoid_regex, avoid_path or avoid_command; \
                 a mistake that has no such pattern is kind=learning"
            }
            (Topic::Learning | Topic::Decision, false) => {
                "avoid_… goes only with kind=do-not-repeat"
            }
            _ => return Ok(Self { topic, text, rules }),
        };
        Err(problem.into())
    }

    /// Adds the lesson to the note and returns the new entry, or `None` if the note has it already.
    pub fn add_to(&self, note: &mut String, now: &str) -> Option<String> {
        let visible = cerebrum::visible(note);
        let text = self.new_part(&cerebrum::entries(&visible, self.topic).unwrap_or_default())?;
        // With only its date, a lesson that was retired today would pass for a copy of itself.
        let today = notes::time::date(now);
        let entry = match note.contains(&format!("[{today}] ~~{text}~~")) {
            true => format!("- [{today} {}] {text}", now.get(11..19).unwrap_or_default()),
            false => format!("- [{today}] {text}"),
        };

        let sections = edit::sections(note);
        let own: Vec<_> = (sections.iter())
            .filter(|section| self.topic.is_named_by(&section.title))
            .collect();
        let heading = self.topic.heading();
        let days: Vec<_> = (sections.iter())
            .filter(|section| section.level == 2)
            .filter_map(|section| Some((date_in(&section.title)?.to_string(), section)))
            .collect();
        let in_day = |day: &Section, section: &Section| day.content.contains(&section.start);
        let is_dated = |section| days.iter().any(|(_, day)| in_day(day, section));
        let undated = own.iter().filter(|section| !is_dated(section));
        let (at, text) = if let Some(section) = undated.min_by_key(|section| section.level) {
            (edit::own_end(&sections, section), entry.clone())
        } else if let Some((_, day)) = days.iter().rfind(|(date, _)| *date == today) {
            match own.iter().find(|section| in_day(day, section)) {
                Some(section) => (edit::own_end(&sections, section), entry.clone()),
                None => (day.content.end, format!("### {heading}\n\n{entry}")),
            }
        } else if let Some(((first, top), (last, _))) = days.first().zip(days.last()) {
            let at = if first > last { top.start } else { note.len() };
            (at, format!("## {today}\n\n### {heading}\n\n{entry}"))
        } else {
            (note.len(), format!("## {heading}\n\n{entry}"))
        };
        edit::insert(note, at, &text);
        Some(entry)
    }

    /// The lesson without the rules that `known` entries have; `None` if nothing is new.
    fn new_part(&self, known: &[Entry]) -> Option<String> {
        if self.rules.is_empty() {
            let words = wording::blocks(&self.text);
            let is_same = |entry: &Entry| wording::blocks(entry.undated()) == words;
            return (!known.iter().any(is_same)).then(|| self.text.clone());
        }
        let new: Vec<_> = (self.rules.iter())
            .filter(|rule| !known.iter().any(|entry| rule.is_stated_in(entry)))
            .map(Rule::sentence)
            .collect();
        let is_ended = self.text.ends_with(['.', '!', '?', '。']);
        let stop = if is_ended { "" } else { "." };
        (!new.is_empty()).then(|| format!("{}{stop} {}", self.text, new.join(" ")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::{Value, from_value, json};

    const ENTRY: &str = "- [2026-05-04] Use pnpm. Avoid command: `npm i`.";

    fn lesson(arguments: Value) -> Result<Lesson> {
        let topic = from_value(arguments["kind"].clone()).unwrap();
        let avoid = from_value(arguments.clone()).unwrap();
        Lesson::new(topic, arguments["text"].as_str().unwrap(), &avoid)
    }

    fn add(note: &str) -> String {
        let arguments =
            json!({"kind": "do-not-repeat", "text": "Use pnpm", "avoid_command": "npm i"});
        let mut note = note.to_owned();
        lesson(arguments).unwrap().add_to(&mut note, "2026-05-04");
        note.replace(ENTRY, "NEW")
    }

    #[test]
    fn an_entry_follows_openwolfs_layout_and_line_ends() {
        assert_eq!(add(""), "## Do-Not-Repeat\n\nNEW\n");
        assert_eq!(
            add("## Do not repeat\r\n<!-- - Avoid command: `npm i` -->\r\n\r\n## Decision Log\r\n"),
            "## Do not repeat\r\n<!-- - Avoid command: `npm i` -->\r\n\r\nNEW\r\n\r\n## Decision Log\r\n"
        );
    }

    #[test]
    fn an_entry_follows_kennisbanks_dated_layout() {
        let day = |day, rest| format!("## 2026-05-0{day}\n\n### {rest}\n");
        let (old, new) = (day(1, "Do-Not-Repeat\n- a"), day(4, "Do-Not-Repeat\n\nNEW"));
        assert_eq!(add(&old), format!("{old}\n{new}"));
        let newest_first = day(2, "Key Learnings") + &old;
        assert_eq!(add(&newest_first), format!("{new}\n{newest_first}"));
        assert_eq!(
            add(&day(4, "Do-Not-Repeat\n- a")),
            day(4, "Do-Not-Repeat\n- a\nNEW")
        );
        assert_eq!(
            add(&day(4, "Key Learnings")),
            day(4, "Key Learnings\n\n### Do-Not-Repeat\n\nNEW")
        );
    }

    #[test]
    fn a_known_rule_is_not_recorded_in_other_words() {
        let note = "## Do-Not-Repeat\n* **(2025-01-01)** No. Avoid command:\n  `npm i`\n";
        assert_eq!(add(note), note);
        assert!(add(&note.replace("npm i", "npm install")).contains("NEW"));
    }

    #[test]
    fn a_mistake_needs_a_pattern() {
        let error = lesson(json!({"kind": "do-not-repeat", "text": "x", "avoid_text": " "})).err();
        assert!(error.unwrap().to_string().contains("needs avoid_text"));
    }
}
