//! A ranked note as it is shown. Its text comes from the file, under the grants, and only if the
//! file is still the one that was indexed. So no index can show a note that is gone.

use super::excerpt::{self, is_preamble, line_start, start_before};
use super::ranking::Ranked;
use super::wording::Wording;
use crate::search::index::{Reader, Record};
use crate::search::notes::version_of;
use crate::search::text::{Plain, passages, sentence_start};
use crate::text::cut;
use crate::vault::Vault;
use anyhow::Result;
use jiff::civil::Date;
use std::ops::Range;

/// A hit's passage goes on past the one that matched, where a question's answer is.
const PASSAGE_BYTES: usize = 2000;
/// How far before its excerpt a hit's passage may begin.
const BEFORE_EXCERPT_BYTES: usize = 400;

pub struct Hit {
    pub path: String,
    pub title: Option<String>,
    pub begun: Date,
    pub updated: Date,
    pub project: Option<String>,
    /// The line of the file on which the excerpt begins, from 1.
    pub line: usize,
    /// One line.
    pub excerpt: String,
    /// The query's words in the excerpt. The ranges are in order, and do not touch.
    pub highlights: Vec<Range<usize>>,
    pub passage: String,
    pub score: f32,
    pub words: Vec<MatchedWord>,
}

pub struct MatchedWord {
    pub text: String,
    pub rarity: f32,
    pub score: f32,
}

impl Hit {
    pub(super) fn read(
        ranked: &Ranked,
        reader: &Reader,
        wording: &Wording,
        files: &mut Vault,
    ) -> Result<Option<Self>> {
        let segment = &reader.segments[ranked.segment];
        let record = segment.record(ranked.note)?;
        let number = (ranked.best - ranked.note.head).checked_sub(1);
        let source = number.and_then(|number| read_passage(&record, number as usize, files));
        // The stamp is taken after the text, so that a change while the text was read shows.
        let file = files.stat(&record.path);
        if !file.is_ok_and(|file| version_of(&file) == segment.version(ranked.note)) {
            return Ok(None);
        }
        let scored = wording.words.iter().zip(&ranked.word_scores);
        let words = scored.filter(|(word, _)| !word.is_lesser);
        let words = words.map(|(word, score)| MatchedWord {
            text: word.text.clone(),
            rarity: word.rarity,
            score: *score,
        });
        let mut hit = Self {
            path: record.path,
            title: record.title,
            begun: record.begun,
            updated: record.updated,
            project: record.project,
            line: 1,
            excerpt: String::new(),
            highlights: Vec::new(),
            passage: String::new(),
            score: ranked.score,
            words: words.collect(),
        };
        if let Some((plain, passage, lines_above)) = source {
            hit.line += lines_above + plain.lines_above(hit.quote(&plain.text, passage, wording));
        }
        Ok(Some(hit))
    }

    /// Sets the excerpt and the passage. Returns where the excerpt begins.
    fn quote(&mut self, text: &str, passage: Range<usize>, wording: &Wording) -> usize {
        let matches = excerpt::matches(text, passage.clone(), wording);
        let shown = excerpt::excerpt(text, passage, &matches, wording);
        self.excerpt = one_line(text, shown.clone());
        for found in excerpt::matches(&self.excerpt, 0..self.excerpt.len(), wording) {
            match self.highlights.last_mut() {
                Some(last) if last.end >= found.range.start => {
                    last.end = last.end.max(found.range.end);
                }
                _ => self.highlights.push(found.range),
            }
        }

        let earliest = shown.start.saturating_sub(BEFORE_EXCERPT_BYTES);
        let mut starts = matches.iter().map(|found| found.range.start);
        let first = starts
            .find(|at| *at >= earliest && !is_preamble(text, *at))
            .unwrap_or(shown.start);
        let mut start = start_before(text, first.min(shown.start), 200);
        // A heading right above is included, as it names the speaker or the subject.
        if start > 0 && start == line_start(text, start) {
            let above = line_start(text, start - 1);
            start = if text[above..].starts_with("# ") {
                above
            } else {
                start
            };
        }
        self.passage = cut(&text[start..], PASSAGE_BYTES).trim_end().into();
        shown.start
    }
}

/// The plain text of the part that has the note's passage of this number, the passage's range in
/// it, and the number of lines above that part.
fn read_passage(
    record: &Record,
    mut number: usize,
    files: &mut Vault,
) -> Option<(Plain, Range<usize>, usize)> {
    let (part, _) = record.parts.iter().find(|(_, passages)| {
        let is_here = number < *passages;
        number -= if is_here { 0 } else { *passages };
        is_here
    })?;
    let (start, length) = (part.bytes.start as u64, part.bytes.len() as u64);
    let plain = Plain::of(&files.read(&record.path, start, length).ok()?);
    let passage = passages(&plain.text).get(number)?.clone();
    Some((plain, passage, part.lines_above))
}

/// A piece of plain text on one line, with `…` where it cuts into a sentence.
fn one_line(text: &str, range: Range<usize>) -> String {
    let mut joined = String::new();
    for line in text[range.clone()].lines() {
        match (joined.chars().next_back(), line.strip_prefix("# ")) {
            (None, _) => {}
            (Some('.' | '?' | '!' | ':' | ',' | ';'), _) => joined += " ",
            (_, None) if !line.starts_with("- ") => joined += " ",
            _ => joined += " · ",
        }
        match line.strip_prefix("# ") {
            Some(heading) => joined.extend([heading.trim_end_matches(':'), ":"]),
            None => joined += line.strip_prefix("- ").unwrap_or(line),
        }
    }
    let before = &text[text.floor_char_boundary(range.start.saturating_sub(3))..range.start];
    let begins_sentence = before.is_empty() || sentence_start(before) == Some(before.len());
    let ends_line = text[range.end..].starts_with('\n');
    let mark = |is_whole: bool| if is_whole { "" } else { "…" };
    [mark(begins_sentence), &joined, mark(ends_line)].concat()
}
