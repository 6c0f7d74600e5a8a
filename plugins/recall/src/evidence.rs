//! Whether a passage clearly bears on a prompt. `docs/plugins/recall.md` has the measurements.

use crate::pieces::Piece;
use crate::vocabulary::{is_about_the_past, is_everyday, is_question};
use std::fmt;
use vaulthook_sdk::search::Word;

const EVERYDAY_WEIGHT: f32 = 0.3;
/// Pairs of Chinese or Japanese characters overlap, so each says less than a word.
const PAIR_WEIGHT: f32 = 0.75;
/// How hard the prompt's words that a passage lacks count against it.
const SHARE_EXPONENT: f32 = 0.7;
/// Each further search is a further chance to be wrong, so a piece of a prompt needs more.
const PIECE_FACTOR: f32 = 1.15;

/// The best of few notes is less often a coincidence than the best of many. So the needed strength
/// begins at this share, and is whole once this many notes have one of the words.
const LOWEST_SHARE: f32 = 0.72;
const MANY_NOTES: f32 = 80.0;

/// What a passage needs in order to be quoted.
#[derive(Clone, Copy)]
struct Threshold {
    strength: f32,
    /// How many of its matching words must name a subject.
    subjects: f32,
}

/// When the user asks for a memory, one name can be enough: "Why did we not use Redis?"
const FOR_THE_PAST: Threshold = Threshold {
    strength: 0.9,
    subjects: 1.0,
};
/// This holds for such a prompt if the passage lacks one of its subjects.
const FOR_PART_OF_THE_PAST: Threshold = Threshold {
    strength: 1.6,
    subjects: 1.0,
};
const FOR_A_QUESTION: Threshold = Threshold {
    strength: 2.2,
    subjects: 2.0,
};
/// A task shares words with any note on the same technology.
const FOR_A_TASK: Threshold = Threshold {
    strength: 2.75,
    subjects: 2.0,
};
/// Fewer matching words than this, of any kind, are a coincidence in a task.
const TASK_WORDS: usize = 3;

pub struct Evidence<'a> {
    words: &'a [Word],
    /// The passage's score, lowered by the share of the prompt that it lacks.
    pub strength: f32,
    threshold: Threshold,
    has_enough_words: bool,
}

impl<'a> Evidence<'a> {
    /// `notes` is how many the passage's note was the best of.
    pub fn of(words: &'a [Word], piece: &Piece, notes: u32) -> Self {
        let (mut score, mut asked, mut found) = (0.0, 0.0, 0.0);
        let (mut matches, mut subjects, mut lacks_a_subject) = (0, 0.0, false);
        for word in words {
            let is_pair = word.text.starts_with(|c| c >= '\u{3000}');
            let size = if is_pair { PAIR_WEIGHT } else { 1.0 };
            let is_subject = !is_everyday(&word.text);
            let weight = if is_subject { size } else { EVERYDAY_WEIGHT };
            asked += weight * word.rarity;
            if word.score > 0.0 {
                score += weight * word.score;
                found += weight * word.rarity;
                matches += 1;
                subjects += if is_subject { size } else { 0.0 };
            } else {
                lacks_a_subject |= is_subject;
            }
        }
        let (mut threshold, fewest) = match is_about_the_past(piece.text) {
            true if lacks_a_subject => (FOR_PART_OF_THE_PAST, 1),
            true => (FOR_THE_PAST, 1),
            false if is_question(piece.text) => (FOR_A_QUESTION, 1),
            false => (FOR_A_TASK, TASK_WORDS),
        };
        threshold.strength *= if piece.is_whole_prompt {
            1.0
        } else {
            PIECE_FACTOR
        };
        threshold.strength *=
            LOWEST_SHARE + (1.0 - LOWEST_SHARE) * (notes as f32 / MANY_NOTES).min(1.0);
        Self {
            words,
            strength: score * (found / f32::max(asked, f32::EPSILON)).powf(SHARE_EXPONENT),
            threshold,
            has_enough_words: subjects >= threshold.subjects && matches >= fewest,
        }
    }

    /// The same evidence, of which only this share of the usual strength is needed.
    pub fn needing(mut self, share: f32) -> Self {
        self.threshold.strength *= share;
        self
    }

    pub fn is_clear(&self) -> bool {
        self.has_enough_words && self.strength >= self.threshold.strength
    }
}

impl fmt::Display for Evidence<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (verb, is_there) in [("has", true), ("lacks", false)] {
            let words = self.words.iter().filter(|it| (it.score > 0.0) == is_there);
            let words = Vec::from_iter(words.map(|word| word.text.as_str())).join(", ");
            if !words.is_empty() {
                write!(f, "it {verb} {words}; ")?;
            }
        }
        let (strength, needed) = (self.strength, self.threshold.strength);
        match (self.has_enough_words, self.is_clear()) {
            (false, _) => write!(f, "those are too few words that name a subject"),
            (_, false) => write!(f, "its strength of {strength:.2} is below {needed:.2}"),
            (_, true) => write!(f, "its strength of {strength:.2} reaches {needed:.2}"),
        }
    }
}
