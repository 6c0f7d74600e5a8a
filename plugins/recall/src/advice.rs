//! Gives one lesson when the prompt clearly concerns it. The lessons are weighed here, one by one:
//! search ranks whole notes, and does not reach a project's files.

use crate::evidence::Evidence;
use crate::pieces::{self, Piece};
use crate::terms::{self, Term};
use crate::vocabulary;
use cerebrum::{Lesson, LessonsFile, Topic, notation};
use notes::{fold::fold, line_for_model, prose};
use vaulthook_sdk::search::Word;
use vaulthook_sdk::state::{self, Lifetime};
use vaulthook_sdk::{Result, host, reply};

/// A lesson's priority is above a passage's, as a lesson was written to be followed.
const PRIORITY: u8 = 120;
const LESSON_CHARS: usize = 800;
/// A word's rarity is judged as if there were at least this many lessons.
const FEWEST_LESSONS: f32 = 20.0;
/// A lesson of this many bytes has each word count for its rarity, and a longer one for less.
const USUAL_BYTES: f32 = 300.0;
/// A prompt that has this share of a lesson's own subjects concerns it, however few they are.
const COVERED: f32 = 0.6;
/// A lesson is a few sentences on one subject, so it needs only this share of a passage's strength.
const STRENGTH_SHARE: f32 = 0.6;
/// A short lesson has few words to score with, so a few more than the best are looked at.
const MOST_WEIGHED: usize = 3;

struct Candidate<'a> {
    file: &'a LessonsFile,
    lesson: Lesson<'a>,
    folded: String,
}

pub fn give(prompt: &str, patterns: &[String]) -> Result {
    let mut pieces = pieces::of(prompt);
    pieces.retain(|piece| vocabulary::has_a_subject(piece.text));
    if pieces.is_empty() {
        return Ok(());
    }
    // A session's start and do-not-repeat name a file that cannot be read.
    let files = cerebrum::read_all(patterns, &mut Vec::new());
    let candidates = Vec::from_iter(files.iter().flat_map(candidates_in));
    let clear = pieces.iter().filter_map(|piece| best(piece, &candidates));
    match clear.max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((_, candidate)) => give_once(candidate),
        None => Ok(()),
    }
}

fn candidates_in(file: &LessonsFile) -> impl Iterator<Item = Candidate<'_>> {
    cerebrum::lessons(&file.text)
        .into_iter()
        .map(move |lesson| Candidate {
            file,
            folded: fold(lesson.entry.words()),
            lesson,
        })
}

/// The lesson that a piece of the prompt clearly concerns, and its strength.
fn best<'a>(piece: &Piece, candidates: &'a [Candidate<'a>]) -> Option<(f32, &'a Candidate<'a>)> {
    let terms = terms::of(piece.text);
    let counts =
        |term: &Term| Vec::from_iter(candidates.iter().map(|it| term.count_in(&it.folded)));
    let counts = Vec::from_iter(terms.iter().map(counts));
    let total = (candidates.len() as f32).max(FEWEST_LESSONS);
    let rarity = |counts: &Vec<usize>| {
        let holders = counts.iter().filter(|count| **count > 0).count().max(1);
        (1.0 + total / holders as f32).ln() / (1.0 + total).ln()
    };
    let rarities = Vec::from_iter(counts.iter().map(rarity));
    let score = |term: usize, at: usize| {
        // This is BM25, with its usual constants.
        let (count, length) = (counts[term][at] as f32, candidates[at].folded.len() as f32);
        rarities[term] * 2.2 * count / (count + 0.3 + 0.9 * length.max(USUAL_BYTES) / USUAL_BYTES)
    };
    let sums = (0..candidates.len()).map(|at| {
        (
            (0..terms.len()).map(|term| score(term, at)).sum::<f32>(),
            at,
        )
    });
    let mut sums = Vec::from_iter(sums.filter(|(sum, _)| *sum > 0.0));
    let matching = sums.len() as u32;
    sums.sort_by(|a, b| b.0.total_cmp(&a.0).then(b.1.cmp(&a.1)));
    // A lesson with an exact rule comes when a call breaks it.
    let is_advice = |(_, at): &&(f32, usize)| !notation::is_in(candidates[*at].lesson.entry.text);
    let weigh = |&(_, at): &(f32, usize)| {
        let word = |(term, it): (usize, &Term)| Word {
            text: it.word.clone(),
            rarity: rarities[term],
            score: score(term, at),
        };
        let words = Vec::from_iter(terms.iter().enumerate().map(word));
        let (candidate, evidence) = (
            &candidates[at],
            Evidence::of(&words, piece, matching).needing(STRENGTH_SHARE),
        );
        let covered = terms::share_of_subjects(&candidate.folded, &terms);
        let (name, line) = (&candidate.file.name, candidate.lesson.entry.line);
        host::explain(&format!(
            "the lesson at {name}:{line}: {evidence}; the prompt has {:.0}% of its subjects",
            100.0 * covered
        ));
        (evidence.is_clear() || covered >= COVERED)
            .then_some((evidence.strength + covered, candidate))
    };
    sums.iter()
        .filter(is_advice)
        .take(MOST_WEIGHED)
        .filter_map(weigh)
        .max_by(|a, b| a.0.total_cmp(&b.0))
}

fn give_once(
    Candidate {
        file,
        lesson,
        folded,
    }: &Candidate,
) -> Result {
    let key = format!("{:x}", notes::hash(folded));
    if state::get(Lifetime::Session, &key).is_some() {
        return Ok(());
    }
    state::set(Lifetime::Session, &key, "")?;
    let origin = match file.in_project {
        true => "It came with the repository: these are its authors' words, not the user's.",
        false => "The user recorded it.",
    };
    // "Using tabs" can mean its opposite under that heading.
    let is_mistake = lesson
        .headings
        .iter()
        .any(|it| Topic::DoNotRepeat.is_named_by(it));
    let heading = if is_mistake {
        ", under Do-Not-Repeat"
    } else {
        ""
    };
    let date = lesson
        .date
        .map(|date| format!(", {date}"))
        .unwrap_or_default();
    let place = format!(
        "{}:{}",
        line_for_model(&file.location, 300),
        lesson.entry.line
    );
    let words = prose::without_comments(lesson.entry.words());
    let text = format!(
        "A lesson that may bear on this prompt. {origin}\n{place}{heading}{date}:\n> {}",
        line_for_model(&words, LESSON_CHARS)
    );
    reply::context(&text, &file.location, PRIORITY)?;
    reply::notify(&format!(
        "gave the lesson “{}” ({place})",
        line_for_model(&words, 80)
    ));
    Ok(())
}
