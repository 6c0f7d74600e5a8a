//! BM25 for a note and for each of its passages, and a bonus for words that stand together.
//!
//! tantivy's own scorers know one document at a time, and a note here is a run of them.

use super::wording::{QueryWord, Wording};
use crate::search::index::{Note, Occurrences, Segment};
use crate::search::text::is_unspaced;
use anyhow::Result;
use tantivy::DocId;

const FOR_NOTES: Bm25 = Bm25 { k1: 1.5, b: 0.75 };
/// Passages are all of about one size, so their length says less.
const FOR_PASSAGES: Bm25 = Bm25 { k1: 0.9, b: 0.5 };
/// What two neighbouring words of the query add by standing together, as a share of their weight.
const PAIR_WEIGHT: f32 = 0.7;
/// How many more words than in the query may stand between the two.
const PAIR_SLACK: u32 = 2;

struct Bm25 {
    /// How slowly the repeats of a word stop counting.
    k1: f32,
    /// How much a long text's counts are lowered.
    b: f32,
}

/// Scores the notes of one segment, which must come in the order of their documents.
pub struct Scorer<'a> {
    segment: &'a Segment,
    wording: &'a Wording<'a>,
    words: Vec<(&'a QueryWord, Occurrences)>,
    /// The score of each document of the last note.
    pub documents: Vec<f32>,
}

impl<'a> Scorer<'a> {
    pub fn new(
        segment: &'a Segment,
        wording: &'a Wording,
        words: impl IntoIterator<Item = &'a QueryWord>,
    ) -> Result<Self> {
        let open = |word: &'a QueryWord| Ok((word, segment.occurrences(&word.terms)?));
        Ok(Self {
            segment,
            wording,
            words: words.into_iter().map(open).collect::<Result<_>>()?,
            documents: Vec::new(),
        })
    }

    /// The first note from this document on that has one of the words.
    pub fn next_note(&mut self, from: DocId) -> Option<Note> {
        let next = self.words.iter_mut().filter_map(|it| it.1.next_from(from));
        Some(self.segment.note_of(next.min()?))
    }

    /// The score of the note as a whole. It also sets [`Self::documents`].
    pub fn note(&mut self, note: Note) -> f32 {
        self.documents.clear();
        self.documents.resize((note.end - note.head) as usize, 0.0);
        let length = self.segment.note_length(note) / self.wording.mean_note_length;
        let mut score = 0.0;
        for (word, occurrences) in &mut self.words {
            let (mut from, mut in_all) = (note.head, 0);
            while let Some(document) = occurrences.next_from(from).filter(|it| *it < note.end) {
                let count = occurrences.count_in(document);
                let length = self.segment.length(document) / self.wording.mean_passage_length;
                self.documents[(document - note.head) as usize] +=
                    word.passage_weight() * FOR_PASSAGES.weight(count, length);
                (from, in_all) = (document + 1, in_all + count);
            }
            score += word.note_weight() * FOR_NOTES.weight(in_all, length);
        }
        score
    }

    /// What each word adds to a passage's score, with its share of the pairs that it is in.
    pub fn passage(&mut self, document: DocId) -> Vec<f32> {
        let length = self.segment.length(document) / self.wording.mean_passage_length;
        let words = self.words.iter_mut();
        let found = Vec::from_iter(words.map(|(word, it)| (*word, it.positions_in(document))));
        let alone = |(word, at): &(&QueryWord, Vec<u32>)| {
            word.passage_weight() * FOR_PASSAGES.weight(at.len() as u32, length)
        };
        let mut scores = Vec::from_iter(found.iter().map(alone));
        let main = Vec::from_iter((0..found.len()).filter(|at| !found[*at].0.is_lesser));
        for pair in main.windows(2) {
            let [(first, first_at), (second, second_at)] = [&found[pair[0]], &found[pair[1]]];
            // Overlapping pairs of characters stand together anyway.
            if first.text.starts_with(is_unspaced) && second.text.starts_with(is_unspaced) {
                continue;
            }
            let reach = (second.position - first.position).min(4) + PAIR_SLACK;
            let is_followed = |at: &&u32| second_at.iter().any(|it| it > at && *it <= **at + reach);
            let pairs = first_at.iter().filter(is_followed).count();
            let together = FOR_PASSAGES.weight(pairs as u32, length);
            scores[pair[0]] += PAIR_WEIGHT * first.passage_weight() * together;
            scores[pair[1]] += PAIR_WEIGHT * second.passage_weight() * together;
        }
        scores
    }
}

impl Bm25 {
    /// For a word that occurs so often, in a text of this length relative to the mean.
    fn weight(&self, count: u32, length: f32) -> f32 {
        let (count, Self { k1, b }) = (count as f32, self);
        count * (k1 + 1.0) / (count + k1 * (1.0 - b + b * length))
    }
}

/// The documents that have a phrase, given the terms of each of its words, in their order.
pub fn documents_with(phrase: &[Vec<String>], segment: &Segment) -> Result<Vec<DocId>> {
    let words = phrase.iter().map(|terms| segment.occurrences(terms));
    let mut words = words.collect::<Result<Vec<_>>>()?;
    let (mut found, mut from) = (Vec::new(), 0);
    while let Some(next) = (words.iter_mut()).try_fold(from, |from, it| it.next_from(from)) {
        if next == from {
            let positions = Vec::from_iter(words.iter_mut().map(|it| it.positions_in(from)));
            let begins_at = |start: &u32| {
                (*start..)
                    .zip(&positions)
                    .all(|(at, it)| it.binary_search(&at).is_ok())
            };
            found.extend(positions[0].iter().any(begins_at).then_some(from));
        }
        from = next.max(from + 1);
    }
    Ok(found)
}
