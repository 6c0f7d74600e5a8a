//! The words by which a prompt is compared with a lesson.

use crate::vocabulary::{is_everyday, is_filler};
use memchr::memmem::Finder;
use notes::fold::fold;

const MOST_TERMS: usize = 64;
/// The English endings by which two forms of a word may differ, longest first.
const ENDINGS: &str =
    "ations ation ating ated ates ings ions ate ing ion ies ied ers er es ed e s y";
const SHORTEST_STEM: usize = 4;

pub struct Term {
    /// Folded. In Chinese and Japanese it is a pair of characters.
    pub word: String,
    stem: Finder<'static>,
}

/// The different words of a text, without those such as "the".
pub fn of(text: &str) -> Vec<Term> {
    let (folded, mut terms) = (fold(text), Vec::<Term>::new());
    for word in words(&folded).filter(|word| !is_filler(word)) {
        let stem = stem(word);
        if terms.len() < MOST_TERMS && terms.iter().all(|it| it.stem.needle() != stem.as_bytes()) {
            let (word, stem) = (word.into(), Finder::new(stem).into_owned());
            terms.push(Term { word, stem });
        }
    }
    terms
}

/// How many of the subjects that a folded lesson names are among the terms, from 0 to 1.
pub fn share_of_subjects(lesson: &str, terms: &[Term]) -> f32 {
    let subjects = words(lesson).filter(|word| !is_filler(word) && !is_everyday(word));
    let mut stems = Vec::from_iter(subjects.take(200).map(stem));
    stems.sort_unstable();
    stems.dedup();
    let is_asked = |stem: &&&str| terms.iter().any(|it| it.stem.needle() == stem.as_bytes());
    stems.iter().filter(is_asked).count() as f32 / stems.len().max(1) as f32
}

impl Term {
    /// How often a folded text has a form of this word.
    pub fn count_in(&self, text: &str) -> usize {
        let length = self.stem.needle().len();
        let is_form = |at: &usize| {
            let after = &text[at + length..];
            let ending = after
                .split(|c| !is_spaced_letter(c))
                .next()
                .unwrap_or_default();
            is_unspaced(&self.word)
                || (!text[..*at].ends_with(is_spaced_letter)
                    && stem(&text[*at..at + length + ending.len()]).len() == length)
        };
        self.stem
            .find_iter(text.as_bytes())
            .take(1000)
            .filter(is_form)
            .count()
    }
}

fn stem(word: &str) -> &str {
    let short = word
        .strip_suffix('s')
        .filter(|it| it.len() == SHORTEST_STEM - 1 && !it.ends_with('s'));
    let mut stems = ENDINGS
        .split(' ')
        .filter_map(|ending| word.strip_suffix(ending));
    stems
        .find(|it| it.len() >= SHORTEST_STEM)
        .or(short)
        .unwrap_or(word)
}

fn words(folded: &str) -> impl Iterator<Item = &str> {
    let spaced = folded
        .split(|c| !is_spaced_letter(c))
        .filter(|it| !it.is_empty());
    let runs = folded.split(|c: char| !c.is_alphabetic() || is_spaced_letter(c));
    let pairs = runs.flat_map(|run| {
        let ends = run.char_indices().skip(1).map(|(at, c)| at + c.len_utf8());
        run.char_indices()
            .zip(ends)
            .map(|((start, _), end)| &run[start..end])
    });
    spaced.chain(pairs)
}

/// Scripts from U+2E80 on, such as Chinese, are written without spaces.
fn is_spaced_letter(c: char) -> bool {
    c < '\u{2e80}' && c.is_alphanumeric()
}

fn is_unspaced(word: &str) -> bool {
    !word.starts_with(is_spaced_letter)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::{prelude::*, test_runner::RngSeed};

    #[test]
    fn a_word_is_found_in_its_other_forms_and_not_within_another() {
        for (word, text, count) in [
            ("Migrations", "migrate, then the migration", 2),
            ("configure", "the configuration", 1),
            ("queries", "one query", 1),
            ("key", "keys of a monkey's keyboard", 1),
            ("port", "export the portal", 0),
            ("Café", "cafe", 1),
            ("数据", "修改数据库", 1),
        ] {
            assert_eq!(of(word)[0].count_in(text), count, "{word}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_text_has_each_of_its_own_terms(text in "(ing|es|s|port|É|数|据| |-|_){0,20}") {
            prop_assert!(of(&text).iter().all(|term| term.count_in(&fold(&text)) > 0));
        }
    }
}
