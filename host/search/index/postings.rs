//! Where one word occurs in one segment, under whichever of its terms.

use tantivy::postings::{Postings, SegmentPostings};
use tantivy::{DocId, DocSet, TERMINATED};

/// A cursor over the documents that have the word. It only moves forward.
pub struct Occurrences(pub(super) Vec<SegmentPostings>);

impl Occurrences {
    /// Moves to the first document from `from` on that has the word.
    pub fn next_from(&mut self, from: DocId) -> Option<DocId> {
        let next = |postings: &mut SegmentPostings| match postings.doc() {
            behind if behind < from => postings.seek(from),
            ahead => ahead,
        };
        (self.0.iter_mut().map(next).min()).filter(|document| *document != TERMINATED)
    }

    pub fn count_in(&mut self, document: DocId) -> u32 {
        self.at(document)
            .map(|it| it.term_freq())
            .max()
            .unwrap_or(0)
    }

    /// The word's positions in the document, in ascending order.
    pub fn positions_in(&mut self, document: DocId) -> Vec<u32> {
        let mut positions = Vec::new();
        (self.at(document)).for_each(|it| it.append_positions_with_offset(0, &mut positions));
        positions.sort_unstable();
        positions.dedup();
        positions
    }

    /// The number of documents that have it, deleted ones too.
    pub fn documents(&self) -> u32 {
        self.0.iter().map(SegmentPostings::doc_freq).sum()
    }

    fn at(&mut self, document: DocId) -> impl Iterator<Item = &mut SegmentPostings> {
        self.next_from(document);
        self.0.iter_mut().filter(move |it| it.doc() == document)
    }
}
