//! An index as it was at its last commit. Reading takes no lock, so no update can hold it up.

use super::folder::Folder;
use super::postings::Occurrences;
use super::schema::{self, Label, Record, day_number};
use crate::vault::Stamp;
use anyhow::{Context, Result, anyhow, ensure};
use jiff::civil::Date;
use std::ops::RangeInclusive;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use tantivy::columnar::{Column, StrColumn};
use tantivy::fieldnorm::FieldNormReader;
use tantivy::schema::{Field, IndexRecordOption, Value};
use tantivy::store::StoreReader;
use tantivy::{DocId, Index, InvertedIndexReader, SegmentReader, TantivyDocument, Term};

pub struct Reader {
    pub segments: Vec<Segment>,
}

pub struct Segment {
    reader: SegmentReader,
    terms: Arc<InvertedIndexReader>,
    lengths: FieldNormReader,
    records: StoreReader,
    places: Column<u64>,
    documents: Column<u64>,
    note_lengths: Column<u64>,
    versions: Column<u64>,
    begun: Column<u64>,
    updated: Column<u64>,
    modified: Column<u64>,
    pub folders: Texts,
    pub owners: Texts,
}

/// A text that many notes share, so that what follows from it can be worked out once for all.
pub struct Texts(StrColumn);

/// A note's documents in its segment. Its passages follow its head.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Note {
    pub head: DocId,
    pub end: DocId,
}

/// tantivy trusts its files, and may panic on damaged ones.
pub fn without_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(anyhow!("the index is damaged")))
}

impl Reader {
    /// `None` if there is no index yet.
    pub fn open(folder: &Folder) -> Result<Option<Self>> {
        let path = folder.segments();
        let changed = |name: &std::path::Path| Stamp::at(&path.join(name)).map(Stamp::changed);
        let committed = || changed("meta.json".as_ref());
        let open = || {
            if committed().is_none() {
                return Ok(None);
            }
            let index = Index::open_in_dir(&path)?;
            ensure!(index.schema() == schema::schema());
            let (commit, committed) = (index.load_metas()?, committed());
            // A segment's files never change after their commit, unless something damages them.
            let files = commit.list_segment_files();
            ensure!(files.iter().all(|file| changed(file) <= committed));
            let open = |meta| Segment::open(&index.segment(meta));
            let segments = commit.segments.into_iter().map(open);
            let segments = segments.collect::<Result<_>>()?;
            Ok(Some(Self { segments }))
        };
        // An update may remove a segment between the reading of its name and of its files.
        without_panic(open).or_else(|_| without_panic(open))
    }

    /// The number of notes, and the mean number of words in a note and in a passage.
    pub fn sizes(&self) -> Result<(f32, f32, f32)> {
        let (mut notes, mut stored_notes, mut documents, mut words) = (0.0, 0.0, 0.0, 0.0);
        for Segment { reader, terms, .. } in &self.segments {
            let labels = reader.inverted_index(schema::LABELS)?;
            let stored = labels.doc_freq(&Label::Note.term())? as f32;
            notes += stored * reader.num_docs() as f32 / reader.max_doc() as f32;
            stored_notes += stored;
            documents += reader.max_doc() as f32;
            words += terms.total_num_tokens() as f32;
        }
        Ok((notes, words / stored_notes, words / documents))
    }
}

impl Segment {
    fn open(segment: &tantivy::Segment) -> Result<Self> {
        let reader = SegmentReader::open(segment)?;
        let (columns, names) = (reader.fast_fields(), reader.schema());
        let numbers = |field: Field| columns.u64(names.get_field_name(field));
        let texts = |field: Field| {
            let column = columns.str(names.get_field_name(field))?;
            column.map(Texts).context("a column is missing")
        };
        Ok(Self {
            terms: reader.inverted_index(schema::TERMS)?,
            lengths: reader.get_fieldnorms_reader(schema::TERMS)?,
            records: reader.get_store_reader(4)?,
            places: numbers(schema::PLACE)?,
            documents: numbers(schema::DOCUMENTS)?,
            note_lengths: numbers(schema::LENGTH)?,
            versions: numbers(schema::VERSION)?,
            begun: numbers(schema::BEGUN)?,
            updated: numbers(schema::UPDATED)?,
            modified: numbers(schema::MODIFIED_UNIX_MS)?,
            folders: texts(schema::FOLDER)?,
            owners: texts(schema::OWNER)?,
            reader,
        })
    }

    pub fn note_of(&self, document: DocId) -> Note {
        let head = document - self.places.first(document).unwrap_or(0) as DocId;
        let end = head + self.documents.first(head).unwrap_or(1) as DocId;
        Note {
            head,
            end: end.max(document + 1),
        }
    }

    pub fn is_deleted(&self, note: Note) -> bool {
        self.reader.is_deleted(note.head)
    }

    pub fn notes(&self) -> impl Iterator<Item = Note> {
        let note_at = |at: DocId| (at < self.reader.max_doc()).then(|| self.note_of(at));
        let all = std::iter::successors(note_at(0), move |note| note_at(note.end));
        all.filter(|note| !self.is_deleted(*note))
    }

    /// The notes with this label, in the order of their documents.
    pub fn notes_with(&self, label: Label) -> Result<Vec<Note>> {
        let labels = self.reader.inverted_index(schema::LABELS)?;
        let postings = labels.read_postings(&label.term(), IndexRecordOption::Basic)?;
        let (mut heads, mut notes) = (Occurrences(Vec::from_iter(postings)), Vec::<Note>::new());
        while let Some(head) = heads.next_from(notes.last().map_or(0, |last| last.end)) {
            notes.push(self.note_of(head));
        }
        notes.retain(|note| !self.is_deleted(*note));
        Ok(notes)
    }

    pub fn occurrences(&self, terms: &[String]) -> Result<Occurrences> {
        let postings = terms.iter().filter_map(|term| {
            let term = Term::from_field_text(schema::TERMS, term);
            let option = IndexRecordOption::WithFreqsAndPositions;
            self.terms.read_postings(&term, option).transpose()
        });
        Ok(Occurrences(postings.collect::<Result<_, _>>()?))
    }

    pub fn has_term(&self, term: &str) -> bool {
        matches!(self.terms.terms().term_ord(term), Ok(Some(_)))
    }

    pub fn each_term(&self, mut each: impl FnMut(&str)) -> Result<()> {
        let mut terms = self.terms.terms().stream()?;
        while terms.advance() {
            each(str::from_utf8(terms.key())?);
        }
        Ok(())
    }

    /// The number of words in a passage.
    pub fn length(&self, document: DocId) -> f32 {
        self.lengths.fieldnorm(document) as f32
    }

    pub fn note_length(&self, note: Note) -> f32 {
        self.note_lengths.first(note.head).unwrap_or(0) as f32
    }

    pub fn version(&self, note: Note) -> u64 {
        self.versions.first(note.head).unwrap_or(0)
    }

    /// Of two notes, the later has the greater value.
    pub fn recency(&self, note: Note) -> [u64; 2] {
        [&self.updated, &self.modified].map(|time| time.first(note.head).unwrap_or(0))
    }

    /// Whether the note was begun or updated on one of these days.
    pub fn is_dated(&self, note: Note, days: &RangeInclusive<Date>) -> bool {
        let days = day_number(*days.start())..=day_number(*days.end());
        let own = [&self.begun, &self.updated].map(|it| it.first(note.head));
        own.iter().flatten().any(|day| days.contains(day))
    }

    pub fn record(&self, note: Note) -> Result<Record> {
        let document: TantivyDocument = self.records.get(note.head)?;
        let json = document.get_first(schema::RECORD);
        let json = json.and_then(|it| it.as_str()).unwrap_or_default();
        Ok(serde_json::from_str(json)?)
    }
}

impl Texts {
    /// A number for the note's text, which is the same for all notes with that text.
    pub fn number(&self, note: Note) -> u64 {
        self.0.ords().first(note.head).unwrap_or(u64::MAX)
    }

    pub fn all(&self) -> impl Iterator<Item = Result<String>> {
        (0..self.0.num_terms() as u64).map(|number| self.text(number))
    }

    pub fn text(&self, number: u64) -> Result<String> {
        let mut text = String::new();
        self.0.ord_to_str(number, &mut text)?;
        Ok(text)
    }
}
