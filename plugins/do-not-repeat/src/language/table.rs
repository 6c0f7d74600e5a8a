//! The table of cue words, and an entry as a row of those cues.

use super::cue::{Cue, is_boundary};
use super::lexer::{Lexeme, Unlisted, lex};
use cerebrum::Piece;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Deserialize, de::IntoDeserializer, de::value::Error};
use std::sync::LazyLock;

/// The languages of `cues.txt`. An entry is read in the one with the most cues in it, or the
/// earlier one in a tie. English and Chinese cues count in every entry.
const LANGUAGES: [&str; 5] = ["en", "zh", "nl", "es", "pt"];

/// How many of an entry's first words decide its language.
const SAMPLED_WORDS: usize = 48;

#[derive(Default, Clone, Copy)]
struct Phrase {
    cues: [Option<Cue>; LANGUAGES.len()],
    /// Whether a longer phrase begins with this one.
    continues: bool,
}

/// The phrases, by the hash of their words.
static TABLE: LazyLock<FxHashMap<u64, Phrase>> = LazyLock::new(|| {
    let mut table = FxHashMap::with_capacity_and_hasher(1700, FxBuildHasher);
    for (cue, language, phrases) in rows() {
        let (mut key, mut words) = (0, Vec::new());
        lex(phrases, &mut words);
        for word in words.into_iter().chain([Lexeme::Mark(Cue::Comma)]) {
            let phrase: &mut Phrase = table.entry(key).or_default();
            if let Lexeme::Word(hash, _) = word {
                phrase.continues = true;
                key = chain(key, hash);
            } else {
                phrase.cues[language] = Some(cue);
                key = 0;
            }
        }
    }
    table
});

fn rows() -> impl Iterator<Item = (Cue, usize, &'static str)> {
    let groups = include_str!("cues.txt").split("\n[").skip(1);
    groups.flat_map(|group| {
        let (name, rows) = group.split_once("]\n").expect("a group has a name");
        let cue: Result<Cue, Error> = Cue::deserialize(name.into_deserializer());
        let cue = cue.expect("a group is named after a cue");
        rows.lines().map(move |row| {
            let language = LANGUAGES.iter().position(|name| row.starts_with(name));
            (cue, language.expect("a row has a language"), &row[2..])
        })
    })
}

fn chain(key: u64, word: u64) -> u64 {
    (key.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// The entry's cues in order, with one [`Cue::Span`] for each code span.
pub fn read(pieces: &[Piece]) -> Vec<Cue> {
    let mut lexemes = Vec::with_capacity(128);
    for piece in pieces {
        lex(piece.prose, &mut lexemes);
        lexemes.extend(piece.code.as_ref().map(|_| Lexeme::Mark(Cue::Span)));
    }
    // The entry's language is chosen first, because "no" forbids in Spanish but means "in the" in
    // Portuguese.
    let mut votes = [0; LANGUAGES.len()];
    for lexeme in lexemes.iter().take(SAMPLED_WORDS) {
        let Lexeme::Word(hash, _) = lexeme else {
            continue;
        };
        let cues = TABLE.get(&chain(0, *hash)).map(|phrase| phrase.cues);
        for (votes, cue) in votes.iter_mut().zip(cues.unwrap_or_default()) {
            *votes += usize::from(cue.is_some());
        }
    }
    let language = (0..votes.len()).rev().max_by_key(|index| votes[*index]);
    let languages = [language.unwrap_or(0), 0, 1];

    let (mut cues, mut rest) = (Vec::with_capacity(lexemes.len()), &lexemes[..]);
    let mut half_word = false;
    while let Some(first) = rest.first() {
        let (cue, length) = match (*first, longest_phrase(rest, languages)) {
            (Lexeme::Mark(cue), _) => (cue, 1),
            (_, Some(found)) => found,
            // An opening verb such as "Mocked" or "Sorting" is known by its ending, as there are
            // too many to list.
            (Lexeme::Word(_, Unlisted::Verb(cue)), _) if cues.is_empty() && !is_label(rest) => {
                (cue, 1)
            }
            // Chinese has about two characters to a word, so every second unknown one is dropped.
            (Lexeme::Word(_, Unlisted::Character), _) if half_word => (Cue::Filler, 1),
            _ => (Cue::Other, 1),
        };
        half_word = cue == Cue::Other;
        match cue {
            Cue::Filler => {}
            // The marks around a date must not hide the start of the first sentence.
            _ if cues.is_empty() && is_boundary(cue) => {}
            Cue::If => cues.extend([Cue::Break, Cue::Place]),
            _ => cues.push(cue),
        }
        rest = &rest[length..];
    }
    cues
}

fn is_label(lexemes: &[Lexeme]) -> bool {
    matches!(lexemes, [_, Lexeme::Mark(Cue::Colon), ..])
}

fn longest_phrase(lexemes: &[Lexeme], languages: [usize; 3]) -> Option<(Cue, usize)> {
    let (mut key, mut longest) = (0, None);
    for (index, lexeme) in lexemes.iter().enumerate() {
        let Lexeme::Word(hash, _) = lexeme else {
            break;
        };
        key = chain(key, *hash);
        let Some(phrase) = TABLE.get(&key) else { break };
        let cue = languages.iter().find_map(|language| phrase.cues[*language]);
        longest = cue.map(|cue| (cue, index + 1)).or(longest);
        if !phrase.continues {
            break;
        }
    }
    longest
}

#[cfg(test)]
mod tests {
    use super::{Cue::*, *};
    use cerebrum::pieces;

    fn cues(entry: &str) -> Vec<Cue> {
        read(&pieces(entry).collect::<Vec<_>>())
    }

    #[test]
    fn no_phrase_has_two_meanings_in_one_language() {
        let mut seen = FxHashMap::default();
        for (cue, language, phrases) in rows() {
            for phrase in phrases.split(',') {
                assert_eq!(seen.insert((language, phrase), cue), None, "{phrase}");
            }
        }
    }

    #[test]
    fn case_accents_and_apostrophes_do_not_matter() {
        for entry in ["DON’T use `x`", "NÃO usar `x`", "Na\u{303}o usar `x`"] {
            assert_eq!(cues(entry), [Not, Use, Span], "{entry}");
        }
    }

    #[test]
    fn a_word_is_read_in_the_language_of_its_entry() {
        assert_eq!(cues("No uses `x`"), [Not, Use, Span]);
        assert_eq!(cues("Sempre rodar no `x`"), [Advise, Use, Place, Span]);
    }
}
