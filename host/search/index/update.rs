//! Brings an index up to date with its notes. A kill at any point leaves the last commit, from
//! which the next update goes on.

use super::documents::{Documents, MAX_NOTE_MIB, TermTokenizer};
use super::folder::{Folder, State};
use super::reader::{Reader, without_panic};
use super::schema::{KEY, TOKENIZER, schema};
use crate::search::notes::{Corpus, Survey, Unsearched, version_of};
use crate::vault::{self, FileInfo};
use anyhow::{Context, Result, ensure};
use jiff::{SignedDuration, Timestamp};
use std::cmp::Reverse;
use std::collections::HashSet;
use tantivy::indexer::{IndexWriterOptions, NoMergePolicy, UserOperation};
use tantivy::{Index, IndexWriter, SegmentMeta, Term};

/// An update of more notes than this, or of more changed bytes, takes longer than an event waits.
const QUICK_NOTES: usize = 2000;
const QUICK_BYTES: u64 = 1 << 20;
/// A long update commits after this many bytes, so that they can be searched meanwhile.
const COMMIT_BYTES: usize = 64 << 20;
const WRITER_MEMORY: usize = 50_000_000;
/// A file's times advance in steps of at most this, so a second change within one step leaves the
/// stamp as it was. A note is read only once that step is over.
const CLOCK_STEP: SignedDuration = SignedDuration::from_millis(10);
const MAX_UNSEARCHED: usize = 100;

/// The caller has the folder's lock.
pub fn update(folder: &Folder) -> Result<()> {
    let corpus = folder.corpus().filter(Corpus::is_of_this_release);
    let corpus = corpus.context("this is no search index of this release")?;
    let attempt = || without_panic(|| attempt(folder, &corpus));
    // An error may come from damage that the checksums do not cover.
    let result = attempt().or_else(|_| folder.clear().and_then(|()| attempt()));
    result.inspect_err(|error| {
        let failure = Some(format!("{error:#}"));
        let _ = folder.save_state(&State {
            failure,
            ..State::default()
        });
    })
}

fn attempt(folder: &Folder, corpus: &Corpus) -> Result<()> {
    let survey = Survey::of(corpus, &|count| {
        if count == QUICK_NOTES {
            folder.set_slow(true);
        }
    })?;
    let (index, mut gone) = match open(folder) {
        Ok(opened) => opened,
        Err(_) => {
            folder.clear()?;
            let index = Index::create_in_dir(folder.segments(), schema())?;
            (index, HashSet::new())
        }
    };
    let notes = survey.notes.iter();
    let new = Vec::from_iter(notes.filter(|note| !gone.remove(&version_of(note))));
    if new.iter().map(|note| note.size).sum::<u64>() > QUICK_BYTES {
        folder.set_slow(true);
    }
    let mut unsearched = survey.unsearched.clone();
    let mut writer = None;
    if !new.is_empty() || !gone.is_empty() {
        let writer = writer.insert(writer_of(&index)?);
        for version in gone {
            writer.delete_term(Term::from_field_u64(KEY, version));
        }
        unsearched.extend(add(writer, corpus, &new)?);
        writer.commit()?;
    }
    if let Some(segments) = due_for_merging(index.searchable_segment_metas()?) {
        let writer = writer.map_or_else(|| writer_of(&index), Ok);
        writer?.merge(&segments).wait()?;
    }
    unsearched.truncate(MAX_UNSEARCHED);
    folder.set_slow(survey.notes.len() >= QUICK_NOTES);
    folder.save_state(&State {
        digest: Some(survey.digest()),
        watched: survey.watched,
        unsearched,
        failure: None,
    })
}

/// The index, if it is whole, and the versions of the notes in it.
fn open(folder: &Folder) -> Result<(Index, HashSet<u64>)> {
    ensure!(!folder.is_damaged());
    let index = Index::open_in_dir(folder.segments())?;
    ensure!(index.validate_checksum()?.is_empty());
    let reader = Reader::open(folder)?.context("it has gone")?;
    let segments = reader.segments.iter();
    let versions = segments.flat_map(|it| it.notes().map(|note| it.version(note)));
    Ok((index, versions.collect()))
}

fn writer_of(index: &Index) -> Result<IndexWriter> {
    (index.tokenizers()).register(TOKENIZER, TermTokenizer::default());
    let options = IndexWriterOptions::builder()
        .memory_budget_per_thread(WRITER_MEMORY)
        .num_worker_threads(1)
        .num_merge_threads(1);
    let writer = index.writer_with_options(options.build())?;
    writer.set_merge_policy(Box::new(NoMergePolicy));
    // An update that was killed may have left files under the names that this one will use.
    writer.garbage_collect_files().wait()?;
    Ok(writer)
}

/// Returns the notes that could not be read. The next update tries them again.
fn add(writer: &mut IndexWriter, corpus: &Corpus, notes: &[&FileInfo]) -> Result<Vec<Unsearched>> {
    if let Some(latest) = notes.first() {
        let age = Timestamp::now().duration_since(latest.stamp.changed());
        let rest = (CLOCK_STEP - age).min(CLOCK_STEP);
        std::thread::sleep(rest.try_into().unwrap_or_default());
    }
    let (mut files, mut documents) = (corpus.files(), Documents::default());
    let (mut unreadable, mut uncommitted) = (Vec::new(), 0);
    for note in notes {
        match files.read(note.path.as_str(), 0, MAX_NOTE_MIB << 20) {
            Ok(bytes) => {
                // As one operation, a note's documents stay together in one segment.
                let documents = documents.of(note, &bytes).into_iter();
                writer.run(documents.map(UserOperation::Add))?;
                uncommitted += bytes.len();
            }
            Err(vault::Error::NotFound(_)) => {}
            Err(error) => unreadable.push(Unsearched {
                path: note.path.to_string(),
                sentence: error.to_string(),
            }),
        }
        if uncommitted > COMMIT_BYTES {
            (_, uncommitted) = (writer.commit()?, 0);
        }
    }
    Ok(unreadable)
}

/// Every prompt opens every segment, so each is kept much larger than all smaller ones together.
/// One with many deleted documents is written anew too.
fn due_for_merging(mut segments: Vec<SegmentMeta>) -> Option<Vec<tantivy::index::SegmentId>> {
    segments.sort_by_key(|segment| Reverse(segment.num_docs()));
    let is_due = |at: &usize| {
        let smaller: u32 = segments[at + 1..].iter().map(SegmentMeta::num_docs).sum();
        16 * (smaller + segments[*at].num_deleted_docs()) > segments[*at].num_docs()
    };
    let first = (0..segments.len()).find(is_due)?;
    Some(segments[first..].iter().map(SegmentMeta::id).collect())
}
