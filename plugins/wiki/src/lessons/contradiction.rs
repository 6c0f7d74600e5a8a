//! Whether two lessons seem to say opposite things. This only compares words, and the model and
//! the user do the judging.

use notes::among;
use std::collections::BTreeSet;

const AGAINST: &str =
    "never not no don't dont avoid stop instead rather over nooit niet geen vermijd plaats";
const FOR: &str = "use uses always prefer run switch gebruik altijd";
const FILLERS: &str = "a an the to of in on for with than is are be do we i it this that our here \
    using must should please de het een van voor met bij op we wij dit deze";
/// These end a clause, as punctuation does.
const CONJUNCTIONS: &str = "and but because as since so when if unless en maar want omdat als";

/// The words of a clause that say what it is about.
type Subject = BTreeSet<String>;

#[derive(Default)]
pub struct Claims {
    wanted: Vec<Subject>,
    unwanted: Vec<Subject>,
}

impl Claims {
    pub fn of(lesson: &str) -> Self {
        let mut claims = Self::default();
        let (mut subject, mut stance) = (Subject::new(), None);
        for piece in cerebrum::pieces(lesson) {
            let prose = piece.prose.to_lowercase().replace('’', "'");
            let mut after_avoid = false;
            for token in prose.split_whitespace() {
                let word = token.trim_matches(|c: char| !c.is_alphanumeric());
                // The word after "Avoid" in the notation is only the kind of pattern.
                if std::mem::replace(&mut after_avoid, word == "avoid") && token.contains(':') {
                    continue;
                }
                if among(AGAINST, word) || among(CONJUNCTIONS, word) {
                    claims.add(&mut subject, stance);
                    stance = among(AGAINST, word).then_some(false);
                } else if among(FOR, word) {
                    stance = stance.or(Some(true));
                } else if !word.is_empty() && !among(FILLERS, word) {
                    subject.insert(word.trim_end_matches('s').into());
                }
                if token.ends_with(['.', ',', ';', ':', '!', '—']) {
                    claims.add(&mut subject, stance.take());
                }
            }
            let code = piece.span().split_whitespace();
            subject.extend(code.map(|word| word.to_lowercase().trim_end_matches('s').into()));
        }
        claims.add(&mut subject, stance);
        claims
    }

    /// Ends a clause. One without a word for or against, such as a reason, says neither unless it
    /// is the lesson's first.
    fn add(&mut self, subject: &mut Subject, stance: Option<bool>) {
        let is_first = self.wanted.is_empty() && self.unwanted.is_empty();
        match (std::mem::take(subject), stance.or(is_first.then_some(true))) {
            (subject, _) if subject.is_empty() => {}
            (subject, Some(true)) => self.wanted.push(subject),
            (subject, Some(false)) => self.unwanted.push(subject),
            (_, None) => {}
        }
    }

    pub fn contradict(&self, other: &Self) -> bool {
        let any_pair =
            |own: &[Subject], others: &[Subject], test: fn(&Subject, &Subject) -> bool| {
                own.iter().any(|a| others.iter().any(|b| test(a, b)))
            };
        any_pair(&self.wanted, &other.unwanted, is_ruled_out)
            || any_pair(&other.wanted, &self.unwanted, is_ruled_out)
            || any_pair(&self.wanted, &other.wanted, is_other_choice)
    }
}

/// "Run `npm ci`" against "never `npm`", or "use npm" against "never `npm install`".
fn is_ruled_out(wanted: &Subject, unwanted: &Subject) -> bool {
    unwanted.is_subset(wanted) || (wanted.is_subset(unwanted) && unwanted.len() <= 2)
}

/// "Indent with tabs" against "indent with spaces".
fn is_other_choice(a: &Subject, b: &Subject) -> bool {
    let shared = a.intersection(b).count();
    shared > 0 && a.len() == shared + 1 && b.len() == shared + 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn opposites_are_told_from_lessons_that_agree_or_have_nothing_in_common() {
        for (a, b, expected) in [
            ("Use pnpm, not npm.", "Use npm instead of pnpm.", true),
            (
                "Use uv. Avoid command: `pip install`.",
                "Use `pip install`. Avoid command: `uv add`.",
                true,
            ),
            (
                "Always squash commits.",
                "Don’t squash commits, as we bisect.",
                true,
            ),
            ("Indent with tabs.", "Indent with spaces.", true),
            ("Gebruik altijd Redis.", "Gebruik geen Redis.", true),
            (
                "Use pnpm, not npm.",
                "Never run `npm install`; use `pnpm add`.",
                false,
            ),
            (
                "Use `git push --force-with-lease`.",
                "Avoid command: `git push --force`.",
                false,
            ),
            (
                "Prices are in cents.",
                "Never store prices as floats.",
                false,
            ),
            ("Use pnpm.", "Use Postgres.", false),
        ] {
            let (a, b, pair) = (Claims::of(a), Claims::of(b), format!("{a} / {b}"));
            assert_eq!(
                [a.contradict(&b), b.contradict(&a)],
                [expected; 2],
                "{pair}"
            );
        }
    }
}
