//! Puts notes in order: by the score of the whole note plus that of its best passage.
//!
//! All matching notes get a rough score. The best of them are then scored again, with all words and
//! with their positions.

use super::Purpose;
use super::filters::{Filters, Sieve};
use super::scoring::{Scorer, documents_with};
use super::wording::{QueryWord, Wording};
use crate::search::index::{Label, Note, Reader, Segment};
use anyhow::Result;
use tantivy::DocId;

/// How many notes are scored again for a search and for related notes, and how many passages of each.
const CLOSER_NOTES: usize = 30;
const CLOSER_RELATED_NOTES: usize = 10;
const CLOSER_PASSAGES: usize = 3;
/// For related notes, the rarest words that are in this many passages together select the notes.
/// The other words only add to their scores. That keeps a prompt's time the same in any vault.
const RELATED_PASSAGES: u32 = 3000;

pub struct Ranked {
    pub segment: usize,
    pub note: Note,
    pub score: f32,
    /// Its best passage, or its head if it has no passage.
    pub best: DocId,
    /// What each word of the query adds to that passage's score. Empty after a rough score.
    pub word_scores: Vec<f32>,
    /// 2 if the query is the name of its file, and 1 if it is its title or an alias.
    named: u8,
}

impl Ranked {
    fn new(segment: usize, note: Note) -> Self {
        Self {
            segment,
            note,
            score: 0.0,
            best: (note.head + 1).min(note.end - 1),
            word_scores: Vec::new(),
            named: 0,
        }
    }

    pub fn place(&self) -> (usize, Note) {
        (self.segment, self.note)
    }
}

/// The latest first.
pub fn by_date(reader: &Reader, filters: &Filters) -> Result<Vec<Ranked>> {
    let mut ranked = Vec::new();
    for (index, segment) in reader.segments.iter().enumerate() {
        let mut sieve = filters.for_segment(reader, segment)?;
        for note in segment.notes() {
            ranked.extend(sieve.admits(note)?.then(|| Ranked::new(index, note)));
        }
    }
    sort(&mut ranked, reader);
    Ok(ranked)
}

pub fn by_words(reader: &Reader, wording: &Wording, filters: &Filters) -> Result<Vec<Ranked>> {
    let mut ranked = Vec::new();
    let segments = reader.segments.iter().enumerate();
    let ranker = |(index, segment)| Ranker::new(index, segment, wording);
    let rankers = segments.map(ranker).collect::<Result<Vec<_>>>()?;
    for ranker in &rankers {
        ranker.roughly(filters.for_segment(reader, ranker.segment)?, &mut ranked)?;
    }
    sort(&mut ranked, reader);
    let closer = ranked.len().min(match wording.purpose {
        Purpose::Find => CLOSER_NOTES,
        Purpose::Related => CLOSER_RELATED_NOTES,
    });
    let best = &mut ranked[..closer];
    best.sort_by_key(Ranked::place);
    for notes in best.chunk_by_mut(|a, b| a.segment == b.segment) {
        rankers[notes[0].segment].closely(notes)?;
    }
    sort(best, reader);
    Ok(ranked)
}

/// A note's names and properties count as a passage, and add a little to any other.
fn with_head(passage: f32, head: f32) -> f32 {
    passage.max(head) + 0.2 * head
}

fn sort(ranked: &mut [Ranked], reader: &Reader) {
    let recency = |it: &Ranked| reader.segments[it.segment].recency(it.note);
    // A score is never negative, so its bits are in the same order.
    ranked.sort_by_cached_key(|it| std::cmp::Reverse((it.named, it.score.to_bits(), recency(it))));
}

struct Ranker<'a> {
    index: usize,
    segment: &'a Segment,
    wording: &'a Wording<'a>,
    /// For each phrase, the documents that have it.
    phrases: Vec<Vec<DocId>>,
}

impl<'a> Ranker<'a> {
    fn new(index: usize, segment: &'a Segment, wording: &'a Wording) -> Result<Self> {
        let phrases = wording.phrases.iter().map(|it| documents_with(it, segment));
        Ok(Self {
            index,
            segment,
            wording,
            phrases: phrases.collect::<Result<_>>()?,
        })
    }

    fn roughly(&self, mut sieve: Sieve, ranked: &mut Vec<Ranked>) -> Result<()> {
        let mut scorer = Scorer::new(self.segment, self.wording, self.selecting_words())?;
        let name = self.wording.text.trim().trim_matches(['[', ']', '"']);
        let name = name.trim_end_matches(".md");
        let named = |label| match self.wording.purpose {
            Purpose::Find => self.segment.notes_with(label),
            Purpose::Related => Ok(Vec::new()),
        };
        let named = [named(Label::Title(name))?, named(Label::FileName(name))?];
        let mut from = 0;
        while let Some(note) = scorer.next_note(from) {
            from = note.end;
            if self.has_phrases(note) && sieve.admits(note)? {
                let mut entry = Ranked::new(self.index, note);
                entry.score = scorer.note(note);
                let passages = self.passages(note, &scorer.documents);
                if let Some((best, score)) = passages.min_by(|a, b| b.1.total_cmp(&a.1)) {
                    entry.best = best;
                    entry.score += with_head(score, scorer.documents[0]);
                }
                let has_it = |notes: &Vec<Note>| notes.binary_search(&note).is_ok();
                entry.named = named.iter().rposition(has_it).map_or(0, |at| at as u8 + 1);
                ranked.push(entry);
            }
        }
        Ok(())
    }

    /// The notes are in the order of their documents.
    fn closely(&self, notes: &mut [Ranked]) -> Result<()> {
        let scorer = || Scorer::new(self.segment, self.wording, &self.wording.words);
        let (mut by_counts, mut by_positions) = (scorer()?, scorer()?);
        for entry in notes {
            let as_whole = by_counts.note(entry.note);
            let mut passages = Vec::from_iter(self.passages(entry.note, &by_counts.documents));
            passages.sort_by(|a, b| b.1.total_cmp(&a.1));
            passages.truncate(CLOSER_PASSAGES);
            passages.sort_by_key(|(document, _)| *document);
            let mut best = -1.0;
            for (document, _) in passages {
                let word_scores = by_positions.passage(document);
                let score = word_scores.iter().sum::<f32>();
                if score > best {
                    (best, entry.best, entry.word_scores) = (score, document, word_scores);
                }
            }
            entry.score = as_whole + with_head(best, by_counts.documents[0]);
        }
        Ok(())
    }

    fn selecting_words(&self) -> Vec<&'a QueryWord> {
        let mut words = Vec::from_iter(&self.wording.words);
        if self.wording.purpose == Purpose::Related {
            words.sort_by_key(|word| word.passages);
            let mut passages = 0;
            words.retain(|word| {
                passages += word.passages;
                passages <= RELATED_PASSAGES
            });
        }
        words
    }

    fn has_phrases(&self, note: Note) -> bool {
        self.phrases
            .iter()
            .all(|it| has_any(it, note.head, note.end))
    }

    /// The passages that a hit may show, with their scores: those with the first phrase, if any is.
    fn passages(&self, note: Note, scores: &[f32]) -> impl Iterator<Item = (DocId, f32)> {
        let quoted = (self.phrases.first()).filter(|it| has_any(it, note.head + 1, note.end));
        let all = (note.head..).zip(scores.iter().copied()).skip(1);
        all.filter(move |(document, _)| quoted.is_none_or(|it| it.binary_search(document).is_ok()))
    }
}

fn has_any(sorted: &[DocId], from: DocId, end: DocId) -> bool {
    let first = sorted.get(sorted.partition_point(|document| *document < from));
    first.is_some_and(|document| *document < end)
}
