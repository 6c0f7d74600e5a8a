//! The words of a query, and how much each weighs in this index.

use super::Purpose;
use crate::search::index::Reader;
use crate::search::text::{Language, Word, comparable, is_unspaced, words};
use anyhow::Result;
use std::collections::BTreeSet;

/// Only this many different words of a query count.
const MAX_WORDS: usize = 64;
/// In a small vault every word is in a large share of the notes. Rarity is therefore worked out as
/// if there were this many more notes, on other subjects.
const ASSUMED_OTHER_NOTES: f32 = 30.0;
/// For a common word, the notes among this many passages are counted and the rest estimated.
const SAMPLE: u32 = 256;
/// The weight of a word that is only a part of the one asked for, or only holds it.
const LESSER_WEIGHT: f32 = 0.3;
const MAX_LONGER_WORDS: usize = 50;
/// Shorter pieces of a word are found in unrelated ones.
const SHORTEST_HALF: usize = 4;

pub struct Wording<'a> {
    pub text: &'a str,
    pub purpose: Purpose,
    /// In the order of the query.
    pub words: Vec<QueryWord>,
    /// For each phrase in double quotes, the terms of each of its words.
    pub phrases: Vec<Vec<Vec<String>>>,
    pub mean_note_length: f32,
    pub mean_passage_length: f32,
    notes: f32,
}

pub struct QueryWord {
    pub text: String,
    /// Its terms in every language, as far as the index has them.
    pub terms: Vec<String>,
    /// How many words stand before it in the query.
    pub position: u32,
    pub passages: u32,
    /// Its inverse document frequency, from 0 to 1 for a word that at most one note has.
    pub rarity: f32,
    /// The same among passages.
    rarity_in_passages: f32,
    /// Whether it only stands in for a word of the query.
    pub is_lesser: bool,
}

impl QueryWord {
    pub fn note_weight(&self) -> f32 {
        self.rarity * self.share()
    }

    pub fn passage_weight(&self) -> f32 {
        self.rarity_in_passages * self.share()
    }

    fn share(&self) -> f32 {
        if self.is_lesser { LESSER_WEIGHT } else { 1.0 }
    }
}

impl<'a> Wording<'a> {
    pub fn of(text: &'a str, purpose: Purpose, reader: &Reader) -> Result<Self> {
        let (notes, mean_note_length, mean_passage_length) = reader.sizes()?;
        let mut wording = Self {
            text,
            purpose,
            words: Vec::new(),
            phrases: Vec::new(),
            mean_note_length,
            mean_passage_length,
            notes,
        };
        let all = words(text);
        let language = Language::of(&all).unwrap_or_default();
        // A word in capitals, such as "IT" or "WHO", is a name and no function word.
        let is_filler = |word: &Word| {
            let written = &text[word.range.clone()];
            let is_acronym = written.len() > 1 && !written.contains(char::is_lowercase);
            language.is_function_word(&word.text) && !is_acronym
        };
        let keeps_all = purpose == Purpose::Find && all.iter().all(is_filler);
        let (mut position, mut known_parts) = (0, 0_usize);
        for word in &all {
            let is_lesser = known_parts > 0;
            known_parts = known_parts.saturating_sub(1);
            if (keeps_all || !is_filler(word)) && wording.words.len() < MAX_WORDS {
                let terms = known_terms(&word.text, reader);
                let is_repeat = |old: &QueryWord| {
                    old.text == word.text || (!terms.is_empty() && old.terms == terms)
                };
                // An identifier that no note has whole is looked for by its parts alone.
                let is_only_parts = word.parts > 0 && terms.is_empty();
                known_parts += if is_only_parts { 0 } else { word.parts };
                if !is_only_parts && !wording.words.iter().any(is_repeat) {
                    let weighed = wording.weigh(&word.text, terms, reader)?;
                    wording.words.push(QueryWord {
                        position,
                        is_lesser,
                        ..weighed
                    });
                }
            }
            position += u32::from(word.parts == 0);
        }
        if purpose == Purpose::Find {
            wording.phrases = phrases(text, reader);
            wording.split_compounds(reader)?;
        }
        Ok(wording)
    }

    /// Adds the halves of each long word that no note has, if notes have both: "teamvergadering"
    /// finds "vergadering van het team".
    fn split_compounds(&mut self, reader: &Reader) -> Result<()> {
        let unknown = self.words.iter().filter(|word| word.terms.is_empty());
        let halves = unknown.filter_map(|word| {
            let ends = SHORTEST_HALF..=word.text.len().saturating_sub(SHORTEST_HALF);
            let splits = ends.rev().filter_map(|at| word.text.split_at_checked(at));
            let mut terms = splits.map(|(a, b)| [a, b].map(|half| known_terms(half, reader)));
            terms.find(|halves| halves.iter().all(|terms| !terms.is_empty()))
        });
        for terms in Vec::from_iter(halves.flatten()) {
            self.words.push(self.weigh("", terms, reader)?);
        }
        Ok(())
    }

    /// Adds the longer words that hold one of the query's, such as Dutch and German compounds.
    /// Returns whether there are any.
    pub fn widen(&mut self, reader: &Reader) -> Result<bool> {
        let is_long_enough =
            |text: &String| text.len() >= SHORTEST_HALF || text.starts_with(is_unspaced);
        let wanted = self.words.iter().map(|word| {
            let stems = Language::all().flat_map(|language| language.terms(&word.text));
            let stems = stems.map(|term| Language::of_term(&term).1.to_owned());
            // A stem that is much shorter than its word would be found in unrelated ones.
            let stems = stems.filter(|stem| stem.len() >= 6 || *stem == comparable(&word.text));
            BTreeSet::from_iter(stems.chain([comparable(&word.text)]).filter(is_long_enough))
        });
        let mut found = Vec::from_iter(wanted.map(|stems| (stems, BTreeSet::new())));
        found.retain(|(stems, _)| !stems.is_empty());
        if found.is_empty() {
            return Ok(false);
        }
        for segment in &reader.segments {
            segment.each_term(|term| {
                for (stems, terms) in &mut found {
                    let holds = |stem: &String| Language::of_term(term).1.contains(stem);
                    if terms.len() < MAX_LONGER_WORDS && stems.iter().any(holds) {
                        terms.insert(term.to_owned());
                    }
                }
            })?;
        }
        let before = self.words.len();
        for (_, mut terms) in found {
            terms.retain(|term| self.words.iter().all(|it| !it.terms.contains(term)));
            if !terms.is_empty() {
                let longer = self.weigh("", Vec::from_iter(terms), reader)?;
                self.words.push(longer);
            }
        }
        Ok(self.words.len() > before)
    }

    /// A word with these terms and their rarity. It is marked as lesser.
    fn weigh(&self, text: &str, terms: Vec<String>, reader: &Reader) -> Result<QueryWord> {
        let (mut passages, mut notes) = (0, 0.0);
        for segment in &reader.segments {
            let mut occurrences = segment.occurrences(&terms)?;
            let (mut from, mut note_end, mut sampled, mut counted) = (0, 0, 0, 0);
            while sampled < SAMPLE
                && let Some(document) = occurrences.next_from(from)
            {
                if document >= note_end {
                    let note = segment.note_of(document);
                    counted += u32::from(!segment.is_deleted(note));
                    note_end = note.end;
                }
                (from, sampled) = (document + 1, sampled + 1);
            }
            let all = occurrences.documents();
            let scale = if sampled < SAMPLE {
                1.0
            } else {
                all as f32 / SAMPLE as f32
            };
            (passages, notes) = (passages + all, notes + counted as f32 * scale);
        }
        let all_notes = self.notes + ASSUMED_OTHER_NOTES;
        // The means are not numbers in an empty index, and `max` then gives the 1.
        let all_passages = all_notes * (self.mean_note_length / self.mean_passage_length).max(1.0);
        let rarity = |having: f32, all: f32| {
            let inverse = |having: f32| ((all + 1.0) / (having.clamp(1.0, all) + 0.5)).ln();
            inverse(having) / inverse(1.0)
        };
        Ok(QueryWord {
            text: text.into(),
            terms,
            position: 0,
            passages,
            rarity: rarity(notes, all_notes),
            rarity_in_passages: rarity(passages as f32, all_passages),
            is_lesser: true,
        })
    }
}

/// The word's terms that the index has. Every language is tried, as a query is often too short to
/// tell its own, and its words may stand in a note of any language.
fn known_terms(word: &str, reader: &Reader) -> Vec<String> {
    let mut terms = Vec::from_iter(Language::all().flat_map(|language| language.terms(word)));
    terms.dedup();
    terms.retain(|term| reader.segments.iter().any(|it| it.has_term(term)));
    terms
}

fn phrases(text: &str, reader: &Reader) -> Vec<Vec<Vec<String>>> {
    let pieces = Vec::from_iter(text.split(['"', '“', '”', '„']));
    // A quote that is not closed makes no phrase.
    let quoted = pieces[..pieces.len() - 1].iter().skip(1).step_by(2);
    let phrase = |phrase: &&str| {
        let words = words(phrase).into_iter().filter(|word| word.parts == 0);
        Vec::from_iter(
            words
                .take(MAX_WORDS)
                .map(|it| known_terms(&it.text, reader)),
        )
    };
    let phrases = quoted.map(phrase).filter(|words| !words.is_empty());
    phrases.take(8).collect()
}
