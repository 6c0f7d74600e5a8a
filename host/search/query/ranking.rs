//! Puts notes in order: by the score of the whole note plus that of its best passage.
//!
//! All matching notes get a rough score. The best of them are then scored again, with all words and
//! with their positions.

use super::Purpose;
use super::filters::{Filters, SegmentFilter};
use super::scoring::{Scorer, documents_with};
use super::wording::{QueryWord, Wording};
use crate::search::index::{Label, Note, Reader, Segment};
use anyhow::Result;
use tantivy::DocId;

/// How many notes are scored again for a search and for related notes, and how many passages of each.
const RESCORED_NOTES: usize = 30;
const RESCORED_RELATED_NOTES: usize = 10;
const RESCORED_PASSAGES: usize = 3;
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
    named: NameMatch,
}

/// Which of a note's names the query is. A later one ranks higher, whatever the score.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum NameMatch {
    None,
    TitleOrAlias,
    FileName,
}

impl Ranked {
    fn new(segment: usize, note: Note) -> Self {
        Self {
            segment,
            note,
            score: 0.0,
            best: (note.head + 1).min(note.end - 1),
            word_scores: Vec::new(),
            named: NameMatch::None,
        }
    }

    pub fn place(&self) -> (usize, Note) {
        (self.segment, self.note)
    }
}

/// All notes that pass the filters, the latest first.
pub fn by_date(reader: &Reader, filters: &Filters) -> Result<Vec<Ranked>> {
    let mut ranked = Vec::new();
    for (index, segment) in reader.segments.iter().enumerate() {
        let mut filter = filters.for_segment(reader, segment)?;
        for note in segment.notes() {
            ranked.extend(filter.admits(note)?.then(|| Ranked::new(index, note)));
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
        ranker.score_all(filters.for_segment(reader, ranker.segment)?, &mut ranked)?;
    }
    sort(&mut ranked, reader);
    let rescored = ranked.len().min(match wording.purpose {
        Purpose::Find => RESCORED_NOTES,
        Purpose::Related => RESCORED_RELATED_NOTES,
    });
    let best = &mut ranked[..rescored];
    best.sort_by_key(Ranked::place);
    for notes in best.chunk_by_mut(|a, b| a.segment == b.segment) {
        rankers[notes[0].segment].rescore(notes)?;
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

    fn score_all(&self, mut filter: SegmentFilter, ranked: &mut Vec<Ranked>) -> Result<()> {
        let mut scorer = Scorer::new(self.segment, self.wording, self.selecting_words())?;
        let name = self.wording.text.trim().trim_matches(['[', ']', '"']);
        let name = name.trim_end_matches(".md");
        let named = |label| match self.wording.purpose {
            Purpose::Find => self.segment.notes_with(label),
            Purpose::Related => Ok(Vec::new()),
        };
        let (by_title, by_file_name) = (named(Label::Title(name))?, named(Label::FileName(name))?);
        let mut from = 0;
        while let Some(note) = scorer.next_note(from) {
            from = note.end;
            if self.has_phrases(note) && filter.admits(note)? {
                let mut entry = Ranked::new(self.index, note);
                entry.score = scorer.note(note);
                let passages = self.passages(note, &scorer.documents);
                if let Some((best, score)) = passages.min_by(|a, b| b.1.total_cmp(&a.1)) {
                    entry.best = best;
                    entry.score += with_head(score, scorer.documents[0]);
                }
                if by_file_name.binary_search(&note).is_ok() {
                    entry.named = NameMatch::FileName;
                } else if by_title.binary_search(&note).is_ok() {
                    entry.named = NameMatch::TitleOrAlias;
                }
                ranked.push(entry);
            }
        }
        Ok(())
    }

    /// Scores these notes again, with all words and their positions. The notes must be in the order
    /// of their documents.
    fn rescore(&self, notes: &mut [Ranked]) -> Result<()> {
        let scorer = || Scorer::new(self.segment, self.wording, &self.wording.words);
        let (mut by_counts, mut by_positions) = (scorer()?, scorer()?);
        for entry in notes {
            let as_whole = by_counts.note(entry.note);
            let mut passages = Vec::from_iter(self.passages(entry.note, &by_counts.documents));
            passages.sort_by(|a, b| b.1.total_cmp(&a.1));
            passages.truncate(RESCORED_PASSAGES);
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
