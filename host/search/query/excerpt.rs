//! Chooses the piece of a passage that shows most of the query.

use super::wording::Wording;
use crate::search::text::{Language, sentence_start, words};
use crate::text::cut;
use std::ops::Range;

const EXCERPT_BYTES: usize = 280;
/// An excerpt begins with its first word's sentence, if that adds no more than this.
const LEAD_BYTES: usize = 80;

/// A word of the text that is one of the query's.
pub struct Match {
    pub range: Range<usize>,
    word: usize,
}

/// The matches within this range of the text.
pub fn matches(text: &str, range: Range<usize>, wording: &Wording) -> Vec<Match> {
    let terms = wording.words.iter().flat_map(|word| &word.terms);
    let terms = Vec::from_iter(terms.map(|term| Language::of_term(term)));
    let languages = Language::all().filter(|it| terms.iter().any(|(known, _)| known == it));
    let languages = Vec::from_iter(languages);
    let found = words(&text[range.clone()]).into_iter().filter_map(|word| {
        let own = Vec::from_iter(languages.iter().flat_map(|it| it.terms(&word.text)));
        let mut asked = wording.words.iter();
        Some(Match {
            word: asked.position(|asked| own.iter().any(|term| asked.terms.contains(term)))?,
            range: range.start + word.range.start..range.start + word.range.end,
        })
    });
    found.collect()
}

/// Whether the line at this place is a poor one to begin with: a heading, as a hit's title is shown
/// anyway, or a line that soon comes again, as a conversation's first message does with its answer.
pub fn is_preamble(text: &str, place: usize) -> bool {
    let rest = &text[line_start(text, place)..];
    let (line, below) = cut(rest, 4 * EXCERPT_BYTES)
        .split_once('\n')
        .unwrap_or((rest, ""));
    line.starts_with("# ") || below.lines().any(|later| later == line)
}

/// The range of the excerpt, which begins within `passage` or soon after it.
pub fn excerpt(
    text: &str,
    passage: Range<usize>,
    matches: &[Match],
    wording: &Wording,
) -> Range<usize> {
    let in_prose = Vec::from_iter(
        matches
            .iter()
            .filter(|it| !is_preamble(text, it.range.start)),
    );
    let weight_from = |first: &usize| {
        let end = in_prose[*first].range.start + EXCERPT_BYTES - LEAD_BYTES;
        let shown = in_prose[*first..]
            .iter()
            .take_while(|it| it.range.end <= end);
        let shown = std::collections::BTreeSet::from_iter(shown.map(|it| it.word));
        let weight: f32 = shown
            .iter()
            .map(|word| wording.words[*word].passage_weight())
            .sum();
        std::cmp::Reverse(weight.to_bits())
    };
    let first = match (0..in_prose.len()).min_by_key(weight_from) {
        Some(first) => in_prose[first].range.start,
        None => {
            let from = matches.first().map_or(passage.start, |it| it.range.start);
            let mut line_starts = text[from..]
                .match_indices('\n')
                .map(|(at, _)| from + at + 1);
            let prose = line_starts.find(|at| *at < text.len() && !is_preamble(text, *at));
            prose.filter(|_| is_preamble(text, from)).unwrap_or(from)
        }
    };
    let start = start_before(text, first, LEAD_BYTES);
    let shown = cut(&text[start..], EXCERPT_BYTES);
    let is_whole = start + shown.len() == text.len();
    let last_space = shown
        .rfind([' ', '\n'])
        .filter(|at| *at > EXCERPT_BYTES - 30);
    start
        ..start
            + last_space
                .filter(|_| !is_whole)
                .unwrap_or(shown.trim_end().len())
}

/// The start of the line or else the sentence at `place`, or of a word at most `reach` before it.
pub fn start_before(text: &str, place: usize, reach: usize) -> usize {
    let earliest = text.ceil_char_boundary(place.saturating_sub(reach));
    let before = &text[earliest..place];
    let word = || before.find(' ').map(|at| at + 1);
    let line = (before.rfind('\n').map(|at| at + 1)).or((earliest == 0).then_some(0));
    earliest + (line.or_else(|| sentence_start(before)).or_else(word)).unwrap_or(0)
}

pub fn line_start(text: &str, place: usize) -> usize {
    text[..place].rfind('\n').map_or(0, |at| at + 1)
}
