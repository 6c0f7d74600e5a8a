//! Turns an entry into a row of cues: what each word, mark and code span does in its sentence.

use cerebrum::Piece;
use notes::fold::fold;
use rustc_hash::FxHashMap;
use serde::{Deserialize, de::IntoDeserializer, de::value::Error};
use std::borrow::Cow;
use std::sync::LazyLock;

/// `cues.txt` has the words for each cue up to `Other`.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
pub enum Cue {
    /// Forbids: "never".
    Never,
    /// Forbids with a verb, and otherwise only contrasts: "not".
    Not,
    /// Sets two things against each other: "instead of".
    Instead,
    /// A verb whose object is any thing that is used: "call".
    Use,
    /// A verb whose object is a command: "run".
    Run,
    /// A verb whose object is a file that changes: "edit".
    Edit,
    /// A verb whose object is a file that goes into git: "commit".
    Commit,
    /// Recommends the rest of its clause: "always", "fix".
    Advise,
    /// Tells what was done: "tried". So does a sentence's first word if it ends in "ed" or "ing".
    Did,
    /// Tells what was there, if a span follows at once: "was".
    Was,
    /// Blames what follows: "naive".
    Wrong,
    /// Blames its subject: "crashes".
    Fails,
    /// Leaves its object out: "forget".
    Omit,
    /// Comes before what makes a mistake harmless: "without".
    Without,
    /// Comes before a means: "through".
    With,
    /// Comes before a place or a condition: "in", "when".
    Place,
    /// Joins a list: "or".
    And,
    /// Begins another clause: "because". So do a dash, an arrow and a colon after no cue.
    Break,
    /// Adds nothing, and is dropped: "the".
    Filler,
    /// Any other word. A phrase is listed as this if it would otherwise be taken for a cue.
    Other,
    Span,
    /// A comma or a bracket.
    Pause,
    /// The end of a sentence.
    Stop,
}

impl Cue {
    pub fn is_verb(self) -> bool {
        matches!(self, Self::Use | Self::Run | Self::Edit | Self::Commit)
    }
}

#[derive(Clone, Copy)]
enum Token<'a> {
    Word(&'a str),
    Mark(Cue),
    Colon,
}

/// Each phrase's cue, by its [`key`]. The start of a longer phrase has `None`.
static PHRASES: LazyLock<FxHashMap<u64, Option<Cue>>> = LazyLock::new(|| {
    let mut phrases = FxHashMap::with_capacity_and_hasher(900, Default::default());
    for (cue, phrase) in listed() {
        let mut so_far = 0;
        for token in tokens(phrase) {
            so_far = key(so_far, token);
            phrases.entry(so_far).or_default();
        }
        phrases.insert(so_far, Some(cue));
    }
    phrases
});

fn listed() -> impl Iterator<Item = (Cue, &'static str)> {
    let groups = include_str!("cues.txt").split("\n[").skip(1);
    groups.flat_map(|group| {
        let (name, rows) = group.split_once("]\n").expect("a group has a name");
        let cue: Result<Cue, Error> = Cue::deserialize(name.into_deserializer());
        let cue = cue.expect("a group is named after a cue");
        (rows.lines().flat_map(|row| row.split(','))).map(move |phrase| (cue, phrase))
    })
}

/// The hash of a phrase, from that of its earlier words. Only letters and digits count.
fn key(earlier: u64, token: Token) -> u64 {
    let Token::Word(word) = token else { return 0 };
    let letters = word
        .chars()
        .filter(|c| !matches!(c, '\'' | '’' | '-' | '.' | '_'));
    let step = |hash: u64, c: char| (hash ^ u64::from(c)).wrapping_mul(0x100_0000_01b3);
    letters.fold(step(earlier, ' '), step)
}

/// The entry's cues in order, with one [`Cue::Span`] for each code span.
pub fn read(pieces: &[Piece]) -> Vec<Cue> {
    let (mut cues, mut is_dutch) = (Vec::with_capacity(64), false);
    for piece in pieces {
        let prose = fold(&near_spans(piece.prose));
        let mut all = Vec::with_capacity(prose.len() / 3);
        all.extend(tokens(&prose));
        let mut rest = &all[..];
        while let Some(first) = rest.first() {
            // The Dutch "of" means "or".
            is_dutch |= matches!(first, Token::Word("nooit" | "geen" | "gebruik" | "vermijd"));
            let (cue, length) = match (*first, longest_phrase(rest)) {
                (Token::Mark(cue), _) => (cue, 1),
                // "Fix: `x`" reads as "fix `x`".
                (Token::Colon, _) if matches!(cues.last(), Some(Cue::Other | Cue::Span)) => {
                    (Cue::Break, 1)
                }
                (Token::Colon, _) => (Cue::Filler, 1),
                (Token::Word("of"), _) if is_dutch => (Cue::And, 1),
                (Token::Word(word), found)
                    if found.is_none_or(|(cue, _)| cue.is_verb())
                        && opens_account(word, &cues, rest) =>
                {
                    (Cue::Did, 1)
                }
                (_, Some(found)) => found,
                _ => (Cue::Other, 1),
            };
            // The marks around a date must not hide the start of the first sentence.
            let is_leading = cues.is_empty() && matches!(cue, Cue::Pause | Cue::Break | Cue::Stop);
            cues.extend((cue != Cue::Filler && !is_leading).then_some(cue));
            rest = &rest[length..];
        }
        cues.extend(piece.code.as_ref().map(|_| Cue::Span));
    }
    cues
}

/// Prose without its whole sentences, which have no span to speak of.
fn near_spans(prose: &str) -> Cow<'_, str> {
    let is_end = |at: &usize| prose.as_bytes().get(at + 1) == Some(&b' ');
    let mut ends = memchr::memchr_iter(b'.', prose.as_bytes()).filter(is_end);
    match (ends.next(), ends.next_back()) {
        (Some(first), Some(last)) => [&prose[..first], &prose[last..]].concat().into(),
        _ => prose.into(),
    }
}

/// An opening verb such as "Mocked" or "Sorting" is known by its ending, as there are too many to list.
fn opens_account(word: &str, earlier: &[Cue], rest: &[Token]) -> bool {
    let is_label = matches!(rest, [_, Token::Colon, ..]);
    earlier.last().is_none_or(|cue| *cue == Cue::Stop)
        && !is_label
        && (word.ends_with("ed") || word.ends_with("ing"))
}

fn longest_phrase(tokens: &[Token]) -> Option<(Cue, usize)> {
    let keys = tokens.iter().scan(0, |so_far, token| {
        *so_far = key(*so_far, *token);
        PHRASES.get(so_far)
    });
    keys.zip(1..)
        .filter_map(|(cue, length)| Some(((*cue)?, length)))
        .last()
}

/// Splits folded prose. "don't", "no-op" and "main.rs" are one word each, and so is each Chinese
/// character. Numbers and dates say nothing about a span, and are dropped.
fn tokens(prose: &str) -> impl Iterator<Item = Token<'_>> {
    let mut rest = prose;
    std::iter::from_fn(move || {
        loop {
            rest = rest.trim_start_matches(' ');
            let c = rest.chars().next()?;
            let token;
            (token, rest) = rest.split_at(word_length(rest).max(c.len_utf8()));
            if c.is_ascii_alphabetic() {
                return Some(Token::Word(token));
            }
            let is_spaced = rest.is_empty() || rest.starts_with([' ', '\n', '*', '_', ')']);
            return Some(Token::Mark(match c {
                _ if matches!(c, '✅' | '❌') || c.is_alphabetic() => {
                    return Some(Token::Word(token));
                }
                ':' | '：' => return Some(Token::Colon),
                '.' | '!' | '?' if is_spaced => Cue::Stop,
                ';' | '|' | '。' | '；' | '！' | '？' => Cue::Stop,
                '\n' if rest
                    .trim_start_matches([' ', '\t'])
                    .starts_with(['-', '*', '\n']) =>
                {
                    Cue::Stop
                }
                ',' | '，' | '(' | '（' | ')' | '）' => Cue::Pause,
                '/' | '、' => Cue::And,
                '+' | '=' => Cue::Other,
                '-' if is_spaced => Cue::Break,
                '—' | '–' | '→' | '⇒' | '>' => Cue::Break,
                _ => continue,
            }));
        }
    })
}

fn word_length(text: &str) -> usize {
    let mut end = 0;
    loop {
        end += text[end..]
            .bytes()
            .take_while(u8::is_ascii_alphanumeric)
            .count();
        let after = text[end..].strip_prefix(['\'', '’', '-', '.', '_']);
        match after.filter(|it| end > 0 && it.starts_with(|c: char| c.is_ascii_alphanumeric())) {
            Some(after) => end = text.len() - after.len(),
            None => return end,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Cue::*, *};

    #[test]
    fn no_phrase_has_two_meanings() {
        let mut seen = FxHashMap::default();
        for (cue, phrase) in listed() {
            assert_eq!(seen.insert(phrase.trim(), cue), None, "{phrase}");
        }
    }

    #[test]
    fn case_accents_and_apostrophes_do_not_matter() {
        for entry in ["DON’T use `x`", "NÃO usar `x`", "Na\u{303}o usar `x`"] {
            let pieces = Vec::from_iter(cerebrum::pieces(entry));
            assert_eq!(read(&pieces), [Not, Use, Span], "{entry}");
        }
    }
}
