//! From a question to the notes that answer it, best first.

mod excerpt;
mod filters;
mod hit;
mod ranking;
mod scoring;
mod wording;

pub use filters::{Filter, Filters};
pub use hit::{Hit, MatchedWord};

use super::index::{Label, Reader};
use super::notes::{Corpus, Ignored, Unsearched};
use anyhow::Result;
use wording::Wording;

/// With fewer notes than this, a search also looks inside longer words.
const FEW: usize = 10;

pub struct Query<'a> {
    pub text: &'a str,
    pub purpose: Purpose,
    pub filters: Filters<'a>,
    pub offset: usize,
    pub limit: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// The text was written as a search. Quotes, names and words inside longer ones count.
    Find,
    /// The text is a prompt or the like, and the answer must take the same time in any vault.
    Related,
}

#[derive(Default)]
pub struct Results {
    pub hits: Vec<Hit>,
    pub total: usize,
    pub unsearched: Vec<Unsearched>,
    /// Whether a hit was dropped, as its note is no longer what the index holds.
    pub met_changes: bool,
}

impl Query<'_> {
    pub fn run(&self, reader: &Reader, corpus: &Corpus) -> Result<Results> {
        let mut wording = Wording::of(self.text, self.purpose, reader)?;
        let mut ranked = match self.text.trim().is_empty() && self.purpose == Purpose::Find {
            true => ranking::by_date(reader, &self.filters)?,
            false => ranking::by_words(reader, &wording, &self.filters)?,
        };
        if self.purpose == Purpose::Find && ranked.len() < FEW && wording.widen(reader)? {
            let mut more = ranking::by_words(reader, &wording, &self.filters)?;
            more.retain(|new| ranked.iter().all(|old| old.place() != new.place()));
            ranked.extend(more);
        }

        let mut results = Results {
            total: ranked.len(),
            ..Results::default()
        };
        let (mut files, mut ignored) = (corpus.files(), None);
        // Some notes may turn out to have changed, and the next ones then take their places.
        for note in (ranked.iter().skip(self.offset)).take(self.limit.saturating_add(FEW)) {
            if results.hits.len() == self.limit {
                break;
            }
            let ignored = ignored.get_or_insert_with(|| Ignored::new(corpus));
            match Hit::read(note, reader, &wording, &mut files)? {
                Some(hit) if !ignored.holds(&hit.path) => results.hits.push(hit),
                _ => (results.total, results.met_changes) = (results.total - 1, true),
            }
        }
        for segment in &reader.segments {
            for note in segment.notes_with(Label::Problem)?.into_iter().take(FEW) {
                let record = segment.record(note)?;
                let problem = record.problem.map(|it| Unsearched::at(&record.path, &it));
                results.unsearched.extend(problem);
            }
        }
        Ok(results)
    }
}
